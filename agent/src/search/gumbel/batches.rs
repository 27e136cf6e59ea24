//! Asking an evaluator about several leaves of one search at once.
//!
//! Sequential halving visits its survivors in turn, and each visit stays in the subtree of its own action. So a
//! simulation can wait at its leaf while the next begins, and the search finds exactly what it would one leaf at a time.

use evenboard_env::{Game, GameRng};

use super::tree::{NodeId, ROOT};
use super::{Pending, Search};
use crate::{Evaluator, Query, Wdl};

/// A simulation that waits for the value of its leaf.
pub(super) struct Waiting {
    leaf: NodeId,
    path: Vec<NodeId>,
}

impl<G: Game> Search<G> {
    /// Searches on, and asks about all the leaves that can wait together. Gives their number, which is 0 at the end.
    pub(super) fn ask_batch(
        &mut self,
        game: &G,
        evaluator: &mut impl Evaluator<G>,
        rng: &mut GameRng,
    ) -> u32 {
        while self.advance(game, rng) {
            let Some(Pending::Value(leaf)) = self.pending else {
                evaluator.evaluate(game, &mut [self.query()]);
                continue;
            };
            self.pending = None;
            self.waiting.push(Waiting { leaf, path: std::mem::take(&mut self.path) });
            if leaf == ROOT {
                break;
            }
        }
        let waiting = std::mem::take(&mut self.waiting);
        let room = |each: &Waiting| (vec![0.0; self.memo_len_of(each.leaf)], Wdl::default());
        let mut answers: Vec<_> = waiting.iter().map(room).collect();
        let mut queries: Vec<_> = (waiting.iter().zip(&mut answers))
            .map(|(each, (memo, wdl))| Query::Value { state: &self.tree.nodes[each.leaf].state, memo, wdl })
            .collect();
        if !queries.is_empty() {
            evaluator.evaluate(game, &mut queries);
        }
        let count = waiting.len() as u32;
        for (Waiting { leaf, path }, (memo, wdl)) in waiting.into_iter().zip(answers) {
            let span = self.tree.nodes[leaf].memo;
            if self.memos.get(span).is_some() {
                self.memos.get_mut(span).copy_from_slice(&memo);
            }
            self.path = path;
            self.take_value(game, leaf, wdl);
        }
        count
    }

    /// Whether the next simulation depends on one that waits.
    #[inline]
    pub(super) fn must_wait(&self) -> bool {
        if self.waiting.is_empty() {
            return false;
        }
        let Some(edge) = self.halving.settled_next(&self.tree) else { return true };
        self.waiting.iter().any(|each| self.tree.child_id(edge) == Some(each.path[1]))
    }
}
