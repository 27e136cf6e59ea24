//! What a game implements: its [`Rules`], its [`Notation`], and how to [`Encode`] it for a network.

mod action_text;
mod builders;
mod encode;
mod notation;
mod rules;
mod types;

pub use encode::Encode;
pub use notation::Notation;
pub use rules::Rules;
pub use types::{Action, Outcome, Player, Turn, TurnsLeft};

use crate::encoding::list_entries;
use crate::{EnvError, Feature, Observation};

/// A two-player, zero-sum game of perfect information, with or without dice.
///
/// Every type with [`Rules`], [`Notation`] and [`Encode`] is one, and gains these conveniences.
/// [`testing::check_game`](crate::testing::check_game) tests all that the traits promise, and `examples/twelve`
/// implements them for a small dice game.
///
/// ```
/// use evenboard_env::{AnyGame, Game, GameRng, Turn};
///
/// let game = AnyGame::parse("dice-chess:setup=standard")?;
/// let (mut state, mut rng, mut actions) = (game.start(), GameRng::new(1), Vec::new());
/// while game.turn(&state).outcome().is_none() {
///     let action = game.random_action(&state, &mut rng, &mut actions);
///     game.apply(&mut state, action);
/// }
/// assert!(matches!(game.turn(&state), Turn::Over(_)) && game.actions(&state).is_empty());
/// # Ok::<(), evenboard_env::EnvError>(())
/// ```
pub trait Game: Rules + Notation + Encode {
    /// [`Rules::legal_actions`] in a new list, for code that is in no hurry.
    fn actions(&self, state: &Self::State) -> Vec<Action> {
        let mut actions = Vec::new();
        self.legal_actions(state, &mut actions);
        actions
    }

    /// The number of sequences of exactly `depth` actions, chance outcomes included.
    ///
    /// ```
    /// # use evenboard_env::{AnyGame, Game};
    /// let chess = AnyGame::parse("dice-chess:setup=standard,dice=false")?;
    /// assert_eq!(chess.perft(&chess.start(), 3), 8902);
    /// # Ok::<(), evenboard_env::EnvError>(())
    /// ```
    fn perft(&self, state: &Self::State, depth: usize) -> u64 {
        if depth > self.max_length() {
            return 0;
        }
        let mut nodes = 0;
        let mut actions = Vec::new();
        // An explicit stack, since a forced line can be longer than the call stack is deep.
        let mut stack = vec![(state.clone(), depth)];
        while let Some((state, depth)) = stack.pop() {
            self.legal_actions(&state, &mut actions);
            match depth {
                0 => nodes += 1,
                1 => nodes += actions.len() as u64,
                _ => stack.extend(actions.iter().map(|&action| (self.after(&state, action), depth - 1))),
            }
        }
        nodes
    }

    /// The legal action or chance outcome that `text` names: its own text in either letter case, or, in a game that
    /// draws a board, the notation of chess or draughts.
    ///
    /// ```
    /// # use evenboard_env::{AnyGame, Game};
    /// let chess = AnyGame::parse("chess")?;
    /// assert_eq!(chess.parse_action(&chess.start(), "Nf3")?, chess.parse_action(&chess.start(), "g1f3")?);
    /// # Ok::<(), evenboard_env::EnvError>(())
    /// ```
    fn parse_action(&self, state: &Self::State, text: &str) -> Result<Action, EnvError> {
        action_text::parse(self, state, text)
    }

    /// As [`parse_action`](Self::parse_action), but the text may also be a piece's whole path, such as `c3xe5xc7`.
    fn parse_move(&self, state: &Self::State, text: &str) -> Result<Vec<Action>, EnvError> {
        action_text::parse_move(self, state, text)
    }

    /// The player's legal action that has this index.
    fn action_at(&self, state: &Self::State, index: usize) -> Result<Action, EnvError> {
        if !matches!(self.turn(state), Turn::Player(_)) {
            return Err(EnvError::action(index, "no player is to act"));
        }
        let found = self.actions(state).into_iter().find(|&action| self.action_index(state, action) == index);
        found.ok_or_else(|| EnvError::action(index, format!("not legal in `{}`", self.position(state))))
    }

    /// Lists the entries of the flat observation that are 1, in order.
    fn features(&self, state: &Self::State, features: &mut Vec<Feature>) {
        list_entries(self.encoding().observation_len(), features, |entries| self.observe(state, entries));
    }

    /// As [`features`](Self::features), but only those below [`Encoding::inputs`](crate::Encoding::inputs).
    fn input_features(&self, state: &Self::State, features: &mut Vec<Feature>) {
        list_entries(self.encoding().inputs, features, |entries| self.observe(state, entries));
    }

    /// Overwrites `words` with the flat observation: entry `i` is bit `i % 64` of `words[i / 64]`.
    fn observation_bits(&self, state: &Self::State, words: &mut [u64]) {
        self.observe(state, &mut Observation::new(words, self.encoding().observation_len()));
    }
}

impl<G: Rules + Notation + Encode> Game for G {}
