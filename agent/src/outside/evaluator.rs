//! An outside network as a search's evaluator.

use std::sync::{Arc, Mutex, PoisonError};

use evenboard_env::{Encoding, Game};

use super::leaves::{Answers, Leaves, answer, recall};
use crate::{AgentError, Evaluator, Query};

/// A network that another runtime evaluates. Any thread may ask it.
pub trait OutsideNetwork: Send + Sync {
    /// Answers all the leaves in one call.
    fn answer(&self, encoding: &Encoding, leaves: &Leaves) -> Result<Answers, AgentError>;
}

/// Such a network, with what a search must know of it.
#[derive(Clone)]
pub struct Outside {
    /// What is asked.
    pub network: Arc<dyn OutsideNetwork>,
    /// Whether it is also asked about positions before a roll, in games that can observe them.
    pub values_chance: bool,
}

/// Stands for an outside network in a search whose queries the caller answers.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    values_chance: bool,
}

impl Outline {
    /// For a network that reads `game` in its present encoding.
    pub fn new<G: Game>(game: &G, values_chance: bool) -> Self {
        Self { values_chance: values_chance && game.encoding().observes_chance }
    }
}

impl<G: Game> Evaluator<G> for Outline {
    /// It answers only policy queries, from the logits in the memos.
    fn evaluate(&mut self, _: &G, queries: &mut [Query<'_, G>]) {
        queries.iter_mut().for_each(recall);
    }

    fn memo_len_per_action(&self) -> usize {
        1
    }

    fn values_chance(&self) -> bool {
        self.values_chance
    }
}

/// An evaluator cannot fail, so it leaves its error here and lets the search run out on empty answers.
pub(super) type Failure = Arc<Mutex<Option<AgentError>>>;

pub(super) struct Asker<G> {
    /// In the network's encoding, which need not be the search's.
    game: G,
    network: Arc<dyn OutsideNetwork>,
    outline: Outline,
    leaves: Leaves,
    failure: Failure,
}

impl<G: Game> Asker<G> {
    pub fn new(game: &G, outside: &Outside, failure: &Failure) -> Self {
        Self {
            game: game.clone(),
            network: Arc::clone(&outside.network),
            outline: Outline::new(game, outside.values_chance),
            leaves: Leaves::default(),
            failure: Arc::clone(failure),
        }
    }
}

impl<G: Game> Evaluator<G> for Asker<G> {
    fn evaluate(&mut self, _: &G, queries: &mut [Query<'_, G>]) {
        self.leaves.clear();
        let mut waiting: Vec<_> = queries.iter_mut().collect();
        waiting.retain_mut(|query| self.leaves.take(&self.game, query));
        let mut failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner);
        if waiting.is_empty() || failure.is_some() {
            return;
        }
        match self.network.answer(&self.game.encoding(), &self.leaves) {
            Ok(answers) => {
                waiting
                    .into_iter()
                    .zip(self.leaves.rows(&answers))
                    .for_each(|(query, row)| answer(query, row));
            }
            Err(error) => *failure = Some(error),
        }
    }

    fn memo_len_per_action(&self) -> usize {
        Evaluator::<G>::memo_len_per_action(&self.outline)
    }

    fn values_chance(&self) -> bool {
        self.outline.values_chance
    }

    fn prefers_batches(&self) -> bool {
        true
    }
}
