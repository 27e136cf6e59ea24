//! A level of play.

use super::runs::{TrainedRuns, training_by, training_in};
use crate::play::opening_tree::OpeningTree;
use crate::play::refutations::Refutations;

/// How strongly the bots play.
#[derive(Clone, Copy)]
pub(crate) struct Level<'a> {
    /// What its games' seeds and files are named after. It tells the tree from any other of the cell's.
    pub name: &'a str,
    /// How often the bots were trained further.
    pub stage: usize,
    pub sims: u32,
    pub tree: Option<&'a OpeningTree>,
}

impl Level<'_> {
    pub fn refutations(&self) -> Refutations {
        self.tree.map(OpeningTree::refutations).unwrap_or_default()
    }

    /// What a new bot has cost by this stage, given a figure of the stage's own training.
    pub fn in_all_stages(&self, runs: &TrainedRuns, key: &str) -> f64 {
        runs.training(key).unwrap_or_default() * f64::from(training_by(self.stage))
            / f64::from(training_in(self.stage))
    }
}
