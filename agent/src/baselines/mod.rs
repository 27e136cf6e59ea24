//! Players that know nothing but the rules and the plain evaluation. Results are quoted against them, so their
//! definitions are fixed.

mod mcts;
mod minimax;

use evenboard_env::{Action, Game, GameRng};
pub(crate) use mcts::Mcts;
pub(crate) use minimax::Minimax;

use crate::agent::require_decision;
use crate::{Agent, AgentError};

#[derive(Default)]
pub(crate) struct Random {
    scratch: Vec<Action>,
}

impl<G: Game> Agent<G> for Random {
    fn act(&mut self, game: &G, state: &G::State, rng: &mut GameRng) -> Result<Action, AgentError> {
        require_decision(game, state)?;
        Ok(game.random_action(state, rng, &mut self.scratch))
    }
}
