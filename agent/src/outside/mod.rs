//! Our search over a network that another runtime evaluates, such as onnxruntime or a Python function.

mod evaluator;
mod leaves;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError};

use evaluator::{Asker, Failure};
pub use evaluator::{Outline, Outside, OutsideNetwork};
use evenboard_env::{Action, Game, GameRng};
pub use leaves::{Answers, Leaves, answer, recall};

use crate::{Agent, AgentError, Effort, PlayStyle, SearchAgent, SearchMethod, Wdl};

/// An outside network at the board.
pub(crate) struct OutsideAgent<G: Game> {
    search: SearchAgent<G, Asker<G>>,
    failure: Failure,
}

impl<G: Game> OutsideAgent<G> {
    /// `game` is in the encoding that the network reads.
    pub fn new(game: &G, outside: &Outside, style: PlayStyle, effort: Effort, method: SearchMethod) -> Self {
        let failure = Failure::default();
        let asker = Asker::new(game, outside, &failure);
        Self { search: SearchAgent::new(asker, style, effort).with_method(method), failure }
    }
}

// A provided method that is not forwarded would change results silently.
#[deny(clippy::missing_trait_methods)]
impl<G: Game> Agent<G> for OutsideAgent<G> {
    fn act(&mut self, game: &G, state: &G::State, rng: &mut GameRng) -> Result<Action, AgentError> {
        let action = self.search.act(game, state, rng);
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(action, Err)
    }

    fn new_game(&mut self) -> Result<(), AgentError> {
        self.search.new_game()
    }

    fn end_game(&mut self) {
        self.search.end_game();
    }

    fn estimate(&self) -> Option<Wdl> {
        self.search.estimate()
    }

    fn line(&self) -> &[Action] {
        self.search.line()
    }

    fn visits(&self) -> Vec<(Action, u32)> {
        self.search.visits()
    }

    fn exact_value(&mut self, game: &G, state: &G::State) -> Result<Option<f64>, AgentError> {
        self.search.exact_value(game, state)
    }

    fn set_effort(&mut self, effort: Effort) {
        self.search.set_effort(effort);
    }

    fn stop_on(&mut self, stop: Arc<AtomicBool>) {
        self.search.stop_on(stop);
    }
}
