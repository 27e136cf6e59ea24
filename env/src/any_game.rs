//! The one place that knows every built-in game.

use std::path::Path;

use crate::dice_chess::{self, DiceChess};
use crate::dragon_chess::{self, DragonChess};
use crate::first_to_8::{self, FirstTo8};
use crate::input::TomlFile;
use crate::view::{ActionView, View};
use crate::{
    Action, ActionParts, ActionShape, Encoding, EnvError, Feature, Game, GameRng, GameSpec, Outcome, Player,
    Turn, Variant,
};

/// Declares the enums over all games, and the macro that forwards a call to the game at hand.
macro_rules! built_in_games {
    ($dollar:tt $($game:ident: $spec:path),+ $(,)?) => {
        const SPECS: &[&GameSpec] = &[$(&$spec),+];

        #[derive(Clone, Debug)]
        enum Rules {
            $($game($game)),+
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        enum State {
            $($game(<$game as Game>::State)),+
        }

        $(impl From<<$game as Game>::State> for State {
            fn from(state: <$game as Game>::State) -> Self {
                Self::$game(state)
            }
        })+

        fn build(variant: Variant) -> Result<Rules, EnvError> {
            match variant.spec().name {
                $(name if name == $spec.name => $game::new(variant).map(Rules::$game),)+
                name => Err(EnvError::Variant(format!("`{name}` is not a built-in game"))),
            }
        }

        macro_rules! forward {
            ($dollar any:expr, |$dollar g:ident| $dollar call:expr) => {
                match &$dollar any.0 {
                    $(Rules::$game($dollar g) => $dollar call),+
                }
            };
            ($dollar any:expr, $dollar state:expr, |$dollar g:ident, $dollar s:ident| $dollar call:expr) => {
                match (&$dollar any.0, $dollar state) {
                    $((Rules::$game($dollar g), State::$game($dollar s)) => $dollar call,)+
                    #[allow(unreachable_patterns)]
                    _ => panic!("a state of one game was given to another"),
                }
            };
        }
    };
}

built_in_games!($ FirstTo8: first_to_8::SPEC, DiceChess: dice_chess::SPEC, DragonChess: dragon_chess::SPEC);

/// Any variant of any built-in game.
///
/// Like an illegal action, a state that came from another game is a bug in the caller, and panics.
#[derive(Clone, Debug)]
pub struct AnyGame(Rules);

/// A state of an [`AnyGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AnyState(State);

impl AnyGame {
    /// The declarations of the built-in games.
    pub fn specs() -> &'static [&'static GameSpec] {
        SPECS
    }

    /// Builds the game, if the variant's options fit together.
    pub fn new(variant: Variant) -> Result<Self, EnvError> {
        build(variant).map(Self)
    }

    /// Reads `game` or `game:option=value,...`.
    pub fn parse(text: &str) -> Result<Self, EnvError> {
        Self::new(Variant::parse(text, SPECS)?)
    }

    /// Reads a variant's text, or the `[variant]` table of the TOML file that `text` names.
    pub fn load(text: &str) -> Result<Self, EnvError> {
        if Self::names_file(text) {
            Self::from_file(&TomlFile::read(Path::new(text))?)
        } else {
            Self::parse(text)
        }
    }

    /// Whether [`load`](Self::load) takes `text` for a path. A game's name wins over a file of that name.
    #[doc(hidden)]
    pub fn names_file(text: &str) -> bool {
        let name = text.split(':').next().unwrap_or_default();
        Variant::parse(name, SPECS).is_err()
            && (text.to_lowercase().ends_with(".toml") || Path::new(text).exists())
    }

    #[doc(hidden)]
    pub fn from_file(file: &TomlFile) -> Result<Self, EnvError> {
        Self::new(Variant::from_file(file, SPECS)?).map_err(|error| match &error {
            EnvError::Option { option, .. } => file.error_at(&format!("variant.{option}"), &error),
            _ => file.error_at("variant", &error),
        })
    }
}

/// Forwards provided methods too: the games override them, and a whole playout then costs one `match`.
impl Game for AnyGame {
    type State = AnyState;

    fn variant(&self) -> &Variant {
        forward!(self, |game| game.variant())
    }

    fn start(&self) -> AnyState {
        forward!(self, |game| AnyState(game.start().into()))
    }

    #[inline]
    fn turn(&self, state: &AnyState) -> Turn {
        forward!(self, &state.0, |game, state| game.turn(state))
    }

    #[inline]
    fn mover(&self, state: &AnyState) -> Player {
        forward!(self, &state.0, |game, state| game.mover(state))
    }

    fn first_mover(&self, state: &AnyState) -> Player {
        forward!(self, &state.0, |game, state| game.first_mover(state))
    }

    #[inline]
    fn legal_actions(&self, state: &AnyState, actions: &mut Vec<Action>) {
        forward!(self, &state.0, |game, state| game.legal_actions(state, actions))
    }

    #[inline]
    fn apply(&self, state: &mut AnyState, action: Action) {
        forward!(self, &mut state.0, |game, state| game.apply(state, action))
    }

    #[inline]
    fn chance_weight(&self, state: &AnyState, outcome: Action) -> u32 {
        forward!(self, &state.0, |game, state| game.chance_weight(state, outcome))
    }

    fn max_actions(&self) -> usize {
        forward!(self, |game| game.max_actions())
    }

    fn max_length(&self) -> usize {
        forward!(self, |game| game.max_length())
    }

    fn position(&self, state: &AnyState) -> String {
        forward!(self, &state.0, |game, state| game.position(state))
    }

    fn parse_position(&self, text: &str) -> Result<AnyState, EnvError> {
        forward!(self, |game| game.parse_position(text).map(|state| AnyState(state.into())))
    }

    fn action_text(&self, state: &AnyState, action: Action) -> String {
        forward!(self, &state.0, |game, state| game.action_text(state, action))
    }

    #[inline]
    fn encoding(&self) -> Encoding {
        forward!(self, |game| game.encoding())
    }

    fn features(&self, state: &AnyState, features: &mut Vec<Feature>) {
        forward!(self, &state.0, |game, state| game.features(state, features))
    }

    #[inline]
    fn input_features(&self, state: &AnyState, features: &mut Vec<Feature>) {
        forward!(self, &state.0, |game, state| game.input_features(state, features))
    }

    #[inline]
    fn action_index(&self, state: &AnyState, action: Action) -> usize {
        forward!(self, &state.0, |game, state| game.action_index(state, action))
    }

    fn action_shape(&self, index: usize) -> ActionShape {
        forward!(self, |game| game.action_shape(index))
    }

    fn action_parts(&self, state: &AnyState, actions: &[Action], parts: &mut Vec<ActionParts>) {
        forward!(self, &state.0, |game, state| game.action_parts(state, actions, parts))
    }

    fn plain_evaluation(&self, state: &AnyState) -> f32 {
        forward!(self, &state.0, |game, state| game.plain_evaluation(state))
    }

    fn symmetries(&self) -> usize {
        forward!(self, |game| game.symmetries())
    }

    fn map_state(&self, state: &AnyState, symmetry: usize) -> Option<AnyState> {
        forward!(self, &state.0, |game, state| game
            .map_state(state, symmetry)
            .map(|image| AnyState(image.into())))
    }

    fn map_action(&self, state: &AnyState, action: Action, symmetry: usize) -> Action {
        forward!(self, &state.0, |game, state| game.map_action(state, action, symmetry))
    }

    fn ending(&self, state: &AnyState) -> &'static str {
        forward!(self, &state.0, |game, state| game.ending(state))
    }

    fn special_rules(&self) -> &'static [&'static str] {
        forward!(self, |game| game.special_rules())
    }

    fn rules_used(&self, state: &AnyState, action: Action) -> u32 {
        forward!(self, &state.0, |game, state| game.rules_used(state, action))
    }

    fn view(&self, state: &AnyState) -> View {
        forward!(self, &state.0, |game, state| game.view(state))
    }

    fn action_view(&self, state: &AnyState, action: Action) -> ActionView {
        forward!(self, &state.0, |game, state| game.action_view(state, action))
    }

    #[inline]
    fn winning_action(&self, state: &AnyState, actions: &[Action]) -> Option<Action> {
        forward!(self, &state.0, |game, state| game.winning_action(state, actions))
    }

    fn random_action(&self, state: &AnyState, rng: &mut GameRng, scratch: &mut Vec<Action>) -> Action {
        forward!(self, &state.0, |game, state| game.random_action(state, rng, scratch))
    }

    fn playout(
        &self,
        state: &mut AnyState,
        rng: &mut GameRng,
        scratch: &mut Vec<Action>,
    ) -> (Outcome, usize) {
        forward!(self, &mut state.0, |game, state| game.playout(state, rng, scratch))
    }

    fn perft(&self, state: &AnyState, depth: usize) -> u64 {
        forward!(self, &state.0, |game, state| game.perft(state, depth))
    }
}
