use std::fmt::Debug;
use std::hash::Hash;

use super::types::{Action, Outcome, Player, Turn, TurnsLeft};
use crate::{GameRng, Variant};

/// How a game is played.
///
/// The value holds the rule options and never changes. Methods that take an [`Action`] expect one that is legal in
/// the given state. Lists are written to a caller's buffer, which is cleared first, so that play allocates nothing.
pub trait Rules: Clone + Send + Sync + 'static {
    /// A position. It holds no random generator, so a search cannot see the dice to come.
    type State: Clone + Debug + Eq + Hash + Send + Sync + 'static;

    /// The game's name and its option values.
    fn variant(&self) -> &Variant;

    /// The position that play begins from.
    fn start(&self) -> Self::State;

    /// Who or what acts next.
    fn turn(&self, state: &Self::State) -> Turn;

    /// The side to move, also at a chance node and after the end. Observations are from this side.
    fn mover(&self, state: &Self::State) -> Player;

    /// Lists a decision's actions or a chance node's outcomes; nothing once the game is over.
    fn legal_actions(&self, state: &Self::State, actions: &mut Vec<Action>);

    /// Plays a legal action or chance outcome.
    fn apply(&self, state: &mut Self::State, action: Action);

    /// A bound on the number of actions, chance included, from any state to the end.
    fn max_length(&self) -> usize;

    /// The positive weight of an outcome at a chance node. Its probability is its share of all the weights.
    ///
    /// ```
    /// # use evenboard_env::{AnyGame, Game};
    /// let game = AnyGame::parse("dice-chess:setup=standard")?;
    /// let roll = game.start();
    /// let weights: Vec<_> = game.actions(&roll).into_iter().map(|face| game.chance_weight(&roll, face)).collect();
    /// assert_eq!(weights, [1; 6]);
    /// # Ok::<(), evenboard_env::EnvError>(())
    /// ```
    fn chance_weight(&self, _state: &Self::State, _outcome: Action) -> u32 {
        1
    }

    /// Whether the players are still making the choices that come before the first turn, such as placing pieces.
    fn is_setting_up(&self, _state: &Self::State) -> bool {
        false
    }

    /// Who makes the first move from here, once any set-up is over.
    fn first_mover(&self, state: &Self::State) -> Player {
        self.mover(state)
    }

    /// White's lead in material (a pawn or man counts 1), plus progress toward the goal in race games.
    ///
    /// The baseline agents play by it, and training predicts its future as a side task.
    fn plain_evaluation(&self, _state: &Self::State) -> f32 {
        0.0
    }

    /// Resets the counts of turns that matter only because a limit on them ends the game, and gives the turns that
    /// each had left. The solver can then use one proof for a position however late it arises.
    ///
    /// States that are equal afterwards must play alike for fewer actions than either has turns left, and to the end
    /// if they have the same turns left. The state that remains serves only to be compared and mapped.
    fn take_turn_counts(&self, _state: &mut Self::State) -> TurnsLeft {
        TurnsLeft::UNLIMITED
    }

    // The rest follow from the above. A game overrides them only to be faster.

    /// The state that follows a legal action.
    #[inline]
    fn after(&self, state: &Self::State, action: Action) -> Self::State {
        let mut next = state.clone();
        self.apply(&mut next, action);
        next
    }

    /// One of a decision's legal `actions` that wins the game at once, if any does.
    fn winning_action(&self, state: &Self::State, actions: &[Action]) -> Option<Action> {
        let won = Turn::Over(Outcome::win(self.mover(state)));
        actions.iter().copied().find(|&action| self.turn(&self.after(state, action)) == won)
    }

    /// As [`winning_action`](Self::winning_action), but it may miss a win that is slow to find. A search asks this of
    /// every leaf, and finds the other wins one action deeper.
    #[inline]
    fn obvious_win(&self, state: &Self::State, actions: &[Action]) -> Option<Action> {
        self.winning_action(state, actions)
    }

    /// A uniformly random action, or a chance outcome by its weight, in a state that is not over.
    fn random_action(&self, state: &Self::State, rng: &mut GameRng, scratch: &mut Vec<Action>) -> Action {
        self.legal_actions(state, scratch);
        if self.turn(state) != Turn::Chance {
            return scratch[rng.below(scratch.len())];
        }
        let weight = |outcome: Action| self.chance_weight(state, outcome) as usize;
        let mut ticket = rng.below(scratch.iter().map(|&outcome| weight(outcome)).sum());
        let mut index = 0;
        while let Some(rest) = ticket.checked_sub(weight(scratch[index])) {
            ticket = rest;
            index += 1;
        }
        scratch[index]
    }

    /// Plays [random actions](Self::random_action) to the end. Gives the result and the number of actions.
    fn playout(
        &self,
        state: &mut Self::State,
        rng: &mut GameRng,
        scratch: &mut Vec<Action>,
    ) -> (Outcome, usize) {
        let mut steps = 0;
        loop {
            if let Turn::Over(outcome) = self.turn(state) {
                return (outcome, steps);
            }
            let action = self.random_action(state, rng, scratch);
            self.apply(state, action);
            steps += 1;
        }
    }
}
