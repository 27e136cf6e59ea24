//! A game that is one of several, with every method forwarded once.

/// Methods that go to the game at hand as they are, with the state unwrapped where they take one.
macro_rules! forwarded {
    (of the game by $forward:ident: $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)+) => {$(
        #[inline]
        fn $name(&self $(, $argument: $type)*) -> $result {
            $forward!(self, |game| game.$name($($argument),*))
        }
    )+};
    (of a $state:ident by $forward:ident: $(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)+) => {$(
        #[inline]
        fn $name(&self, state: &$state $(, $argument: $type)*) $(-> $result)? {
            $forward!(self, &state.0, |game, state| game.$name(state $(, $argument)*))
        }
    )+};
}

/// Declares the enums `Rules` and `State` over some games, and implements `Game` for their wrappers `$any` and `$state`.
macro_rules! one_of {
    ($dollar:tt $vis:vis $any:ident, $state:ident, $forward:ident: $($name:ident($game:ty)),+) => {
        #[derive(Clone, Debug)]
        #[allow(clippy::large_enum_variant, reason = "there are few games, and a box would slow each call")]
        $vis enum Rules {
            $($name($game)),+
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        enum State {
            $($name(<$game as Game>::State)),+
        }

        $(impl From<<$game as Game>::State> for State {
            fn from(state: <$game as Game>::State) -> Self {
                Self::$name(state)
            }
        })+

        macro_rules! $forward {
            ($dollar any:expr, |$dollar g:ident| $dollar call:expr) => {
                match &$dollar any.0 {
                    $(Rules::$name($dollar g) => $dollar call),+
                }
            };
            ($dollar any:expr, $dollar given:expr, |$dollar g:ident, $dollar s:ident| $dollar call:expr) => {
                match (&$dollar any.0, $dollar given) {
                    $((Rules::$name($dollar g), State::$name($dollar s)) => $dollar call,)+
                    _ => panic!("a state of one game was given to another"),
                }
            };
        }

        // A provided method that is not forwarded would silently hide the games' own.
        #[deny(clippy::missing_trait_methods)]
        impl Game for $any {
            type State = $state;

            $crate::any_game::one_of::forwarded! {
                of the game by $forward:
                fn variant() -> &Variant;
                fn max_actions() -> usize;
                fn max_length() -> usize;
                fn encoding() -> Encoding;
                fn action_shape(index: usize) -> ActionShape;
                fn pattern_rules(index: usize) -> [PatternRule; PATTERNS_PER_ACTION];
                fn symmetries() -> usize;
                fn special_rules() -> &'static [&'static str];
            }

            $crate::any_game::one_of::forwarded! {
                of a $state by $forward:
                fn turn() -> Turn;
                fn mover() -> Player;
                fn first_mover() -> Player;
                fn is_setting_up() -> bool;
                fn legal_actions(actions: &mut Vec<Action>);
                fn actions() -> Vec<Action>;
                fn chance_weight(outcome: Action) -> u32;
                fn position() -> String;
                fn action_text(action: Action) -> String;
                fn parse_action(text: &str) -> Result<Action, EnvError>;
                fn features(features: &mut Vec<Feature>);
                fn input_features(features: &mut Vec<Feature>);
                fn input_bits(words: &mut [u64], scratch: &mut Vec<Feature>);
                fn observation_bits(words: &mut [u64], scratch: &mut Vec<Feature>);
                fn waiting_features(features: &mut Vec<Feature>);
                fn action_index(action: Action) -> usize;
                fn action_at(index: usize) -> Result<Action, EnvError>;
                fn action_parts(actions: &[Action], parts: &mut Vec<ActionParts>);
                fn action_patterns(actions: &[Action], patterns: &mut Vec<[u16; PATTERNS_PER_ACTION]>);
                fn plain_evaluation() -> f32;
                fn map_action(action: Action, symmetry: usize) -> Action;
                fn ending() -> &'static str;
                fn rules_used(action: Action) -> u32;
                fn view() -> View;
                fn action_view(action: Action) -> ActionView;
                fn winning_action(actions: &[Action]) -> Option<Action>;
                fn known_outcome(patience: $crate::plumbing::Patience) -> Option<Outcome>;
                fn random_action(rng: &mut GameRng, scratch: &mut Vec<Action>) -> Action;
                fn perft(depth: usize) -> u64;
            }

            fn start(&self) -> $state {
                $forward!(self, |game| $state(game.start().into()))
            }

            fn parse_position(&self, text: &str) -> Result<$state, EnvError> {
                $forward!(self, |game| game.parse_position(text).map(|state| $state(state.into())))
            }

            #[inline]
            fn apply(&self, state: &mut $state, action: Action) {
                $forward!(self, &mut state.0, |game, state| game.apply(state, action))
            }

            #[inline]
            fn after(&self, state: &$state, action: Action) -> $state {
                $forward!(self, &state.0, |game, state| $state(game.after(state, action).into()))
            }

            fn map_state(&self, state: &$state, symmetry: usize) -> Option<$state> {
                $forward!(self, &state.0, |game, state| game
                    .map_state(state, symmetry)
                    .map(|image| $state(image.into())))
            }

            fn playout(
                &self,
                state: &mut $state,
                rng: &mut GameRng,
                scratch: &mut Vec<Action>,
            ) -> (Outcome, usize) {
                $forward!(self, &mut state.0, |game, state| game.playout(state, rng, scratch))
            }
        }
    };
}

pub(super) use {forwarded, one_of};
