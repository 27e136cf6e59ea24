//! A game that is one of several, with every method forwarded once.

/// Defines methods that go to the game at hand, with the state unwrapped where they take one.
macro_rules! forwarded {
    (#[$inline:meta] $vis:vis, $trait:ident of the game by $forward:ident:
        $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)+
    ) => {$(
        #[doc = concat!("As [`", stringify!($trait), "::", stringify!($name), "`].")]
        #[$inline]
        $vis fn $name(&self $(, $argument: $type)*) -> $result {
            $forward!(self, |game| $trait::$name(game $(, $argument)*))
        }
    )+};
    (#[$inline:meta] $vis:vis, $trait:ident of a $state:ident by $forward:ident:
        $(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)+
    ) => {$(
        #[doc = concat!("As [`", stringify!($trait), "::", stringify!($name), "`].")]
        #[$inline]
        $vis fn $name(&self, state: &$state $(, $argument: $type)*) $(-> $result)? {
            $forward!(self, &state.0, |game, state| $trait::$name(game, state $(, $argument)*))
        }
    )+};
}

/// Defines the methods of one of the three traits, for an `impl` block.
macro_rules! methods_of {
    (Rules, #[$inline:meta] $vis:vis, $state:ident, $forward:ident, $wrap:ident) => {
        $crate::one_of::forwarded! {
            #[$inline] $vis, Rules of the game by $forward:
            fn variant() -> &Variant;
            fn max_length() -> usize;
        }
        $crate::one_of::forwarded! {
            #[inline] $vis, Rules of a $state by $forward:
            fn turn() -> Turn;
            fn mover() -> Player;
        }
        $crate::one_of::forwarded! {
            #[$inline] $vis, Rules of a $state by $forward:
            fn first_mover() -> Player;
            fn is_setting_up() -> bool;
            fn legal_actions(actions: &mut Vec<Action>);
            fn chance_weight(outcome: Action) -> u32;
            fn plain_evaluation() -> f32;
            fn winning_action(actions: &[Action]) -> Option<Action>;
            fn obvious_win(actions: &[Action]) -> Option<Action>;
            fn random_action(rng: &mut GameRng, scratch: &mut Vec<Action>) -> Action;
        }

        /// As [`Rules::start`].
        $vis fn start(&self) -> $state {
            $wrap!(self, |game, _same, wrap| wrap(game.start()))
        }

        /// As [`Rules::apply`].
        #[$inline]
        $vis fn apply(&self, state: &mut $state, action: Action) {
            $forward!(self, &mut state.0, |game, state| Rules::apply(game, state, action))
        }

        /// As [`Rules::after`].
        #[$inline]
        $vis fn after(&self, state: &$state, action: Action) -> $state {
            $wrap!(self, &state.0, |game, state, wrap| wrap(Rules::after(game, state, action)))
        }

        /// As [`Rules::take_turn_counts`].
        #[$inline]
        $vis fn take_turn_counts(&self, state: &mut $state) -> $crate::TurnsLeft {
            $forward!(self, &mut state.0, |game, state| Rules::take_turn_counts(game, state))
        }

        /// As [`Rules::playout`].
        $vis fn playout(&self, state: &mut $state, rng: &mut GameRng, scratch: &mut Vec<Action>) -> (Outcome, usize) {
            $forward!(self, &mut state.0, |game, state| Rules::playout(game, state, rng, scratch))
        }
    };
    (Notation, #[$inline:meta] $vis:vis, $state:ident, $forward:ident, $wrap:ident) => {
        $crate::one_of::forwarded! {
            #[inline(never)] $vis, Notation of the game by $forward:
            fn special_rules() -> &[&'static str];
        }
        $crate::one_of::forwarded! {
            #[inline(never)] $vis, Notation of a $state by $forward:
            fn position() -> String;
            fn action_text(action: Action) -> String;
            fn view() -> View;
            fn action_view(action: Action) -> ActionView;
            fn ending() -> &'static str;
            fn rules_used(action: Action) -> u32;
        }

        /// As [`Notation::parse_position`].
        $vis fn parse_position(&self, text: &str) -> Result<$state, EnvError> {
            $wrap!(self, |game, _same, wrap| game.parse_position(text).map(wrap))
        }
    };
    (Encode, #[$inline:meta] $vis:vis, $state:ident, $forward:ident, $wrap:ident) => {
        $crate::one_of::forwarded! {
            #[$inline] $vis, Encode of the game by $forward:
            fn encoding() -> Encoding;
            fn max_actions() -> usize;
            fn schema() -> Option<Schema>;
            fn action_shape(index: usize) -> ActionShape;
            fn pattern_rules(index: usize) -> [PatternRule; PATTERNS_PER_ACTION];
            fn symmetries() -> usize;
        }
        $crate::one_of::forwarded! {
            #[$inline] $vis, Encode of a $state by $forward:
            fn observe(observation: &mut Observation<'_>);
            fn action_index(action: Action) -> usize;
            fn action_parts(actions: &[Action], parts: &mut Vec<ActionParts>);
            fn action_patterns(actions: &[Action], patterns: &mut Vec<[u16; PATTERNS_PER_ACTION]>);
            fn map_action(action: Action, symmetry: usize) -> Action;
        }

        /// As [`Encode::in_encoding`].
        $vis fn in_encoding(&self, version: u32) -> Option<Self> {
            $wrap!(self, |game, same, _wrap| game.in_encoding(version).map(same).map(Self))
        }

        /// As [`Encode::for_waiting_side`].
        $vis fn for_waiting_side(&self, state: &$state) -> $state {
            $wrap!(self, &state.0, |game, state, wrap| wrap(game.for_waiting_side(state)))
        }

        /// As [`Encode::map_state`].
        $vis fn map_state(&self, state: &$state, symmetry: usize) -> Option<$state> {
            $wrap!(self, &state.0, |game, state, wrap| game.map_state(state, symmetry).map(wrap))
        }
    };
}

/// Declares the enums `Games` and `States`, and makes a game of their wrappers `$any` and `$state`.
///
/// Each game is listed with the type that holds its state, which may be a box. The first token must be `$`. The
/// attribute after it says whether the methods that a search calls are inlined.
macro_rules! one_of {
    ($d:tt #[$inline:meta] $vis:vis $any:ident, $state:ident, $forward:ident, $wrap:ident: $($name:ident($game:ty, $held:ty)),+ $(,)?) => {
        #[derive(Clone, Debug)]
        #[allow(clippy::large_enum_variant, reason = "there are few games, and a box would slow each call")]
        $vis enum Games {
            $($name($game)),+
        }

        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        $vis enum States {
            $($name($held)),+
        }

        macro_rules! $forward {
            ($d any:expr, |$d game:ident| $d call:expr) => {
                match &$d any.0 {
                    $(Games::$name($d game) => $d call),+
                }
            };
            ($d any:expr, $d given:expr, |$d game:ident, $d own:ident| $d call:expr) => {
                match (&$d any.0, $d given) {
                    $((Games::$name($d game), States::$name($d own)) => $d call,)+
                    _ => panic!("a state of one game was given to another"),
                }
            };
        }

        // The same, with functions that wrap a game or a state of the game at hand.
        macro_rules! $wrap {
            ($d any:expr, |$d game:ident, $d same:ident, $d wrap:ident| $d call:expr) => {
                match &$d any.0 {
                    $(Games::$name($d game) => {
                        let $d same = Games::$name;
                        let $d wrap = |own: <$game as Rules>::State| $state(States::$name(own.into()));
                        $d call
                    }),+
                }
            };
            ($d any:expr, $d given:expr, |$d game:ident, $d own:ident, $d wrap:ident| $d call:expr) => {
                match (&$d any.0, $d given) {
                    $((Games::$name($d game), States::$name($d own)) => {
                        let $d wrap = |own: <$game as Rules>::State| $state(States::$name(own.into()));
                        $d call
                    })+
                    _ => panic!("a state of one game was given to another"),
                }
            };
        }

        // A provided method that is not forwarded would silently hide the games' own.
        #[deny(clippy::missing_trait_methods)]
        impl Rules for $any {
            type State = $state;

            $crate::one_of::methods_of!(Rules, #[$inline] , $state, $forward, $wrap);
        }

        #[deny(clippy::missing_trait_methods)]
        impl Notation for $any {
            $crate::one_of::methods_of!(Notation, #[$inline] , $state, $forward, $wrap);
        }

        #[deny(clippy::missing_trait_methods)]
        impl Encode for $any {
            $crate::one_of::methods_of!(Encode, #[$inline] , $state, $forward, $wrap);
        }
    };
}

/// The names that these macros use.
pub(crate) mod prelude {
    pub(crate) use crate::view::{ActionView, View};
    pub(crate) use crate::{
        Action, ActionParts, ActionShape, Encode, Encoding, EnvError, GameRng, Notation, Observation,
        Outcome, PATTERNS_PER_ACTION, PatternRule, Player, Rules, Schema, Turn, Variant,
    };
}

pub(crate) use {forwarded, methods_of, one_of};
