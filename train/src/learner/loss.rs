//! What is minimised, and the interface of the code that minimises it.

use std::iter::Sum;
use std::ops::AddAssign;

use evenboard_agent::plumbing::Architecture;
use serde::{Deserialize, Serialize};

use super::adamw::AdamWStep;
use crate::config::keys::LearnerKeys;
use crate::replay::Example;

/// Each chunk has a gradient as large as the network, which bounds how many are worth having.
const MAX_CHUNKS: usize = 16;
/// A position costs the branch over cells so much that this many are worth a thread.
const FEWEST_CHUNK_BOARDS: usize = 64;

/// The first two are cross-entropies, and the others squared errors.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Losses {
    pub policy: f64,
    pub value: f64,
    pub material: f64,
    pub owner: f64,
}

impl Losses {
    pub fn is_finite(self) -> bool {
        (self.policy + self.value + self.material + self.owner).is_finite()
    }
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        self.policy += other.policy;
        self.value += other.value;
        self.material += other.material;
        self.owner += other.owner;
    }
}

impl Sum for Losses {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum += part);
        sum
    }
}

/// Turns a chunk's sums of losses into its part of the batch's loss.
#[derive(Clone, Copy)]
pub(super) struct Objective {
    /// One over the batch's positions with a policy, and one over all its positions.
    per_decision: f64,
    per_position: f64,
    /// What each sum is multiplied by.
    pub factors: Losses,
}

impl Objective {
    pub fn new(batch: &[Example<'_>], keys: &LearnerKeys) -> Self {
        let decisions = batch.iter().filter(|example| !example.rows.is_empty()).count();
        let per_decision = 1.0 / decisions.max(1) as f64;
        let per_position = 1.0 / batch.len() as f64;
        let factors = Losses {
            policy: per_decision,
            value: per_position * keys.value_weight,
            material: per_position * keys.material_weight,
            owner: per_position * keys.owner_weight,
        };
        Self { per_decision, per_position, factors }
    }

    pub fn means(self, sums: Losses) -> Losses {
        Losses {
            policy: sums.policy * self.per_decision,
            value: sums.value * self.per_position,
            material: sums.material * self.per_position,
            owner: sums.owner * self.per_position,
        }
    }
}

/// Holds the weights and the optimiser's moments, and moves them.
pub(super) trait Descent: Send {
    /// Works out the objective's gradient, and gives the sums of the losses.
    fn differentiate(&mut self, batch: &[Example<'_>], objective: Objective) -> Losses;

    /// Takes a step along that gradient.
    fn update(&mut self, step: AdamWStep);

    fn parameters(&self) -> Vec<f32>;

    /// The running means of the gradient and of its square.
    fn moments(&self) -> [Vec<f32>; 2];
}

/// The chunks of a batch on a CPU, given the positions that are worth a thread with the sparse branch alone.
pub(super) fn chunk_count(architecture: &Architecture, batch_size: usize, fewest_sparse: usize) -> usize {
    let fewest = if architecture.cells.is_some() { FEWEST_CHUNK_BOARDS } else { fewest_sparse };
    (batch_size / fewest).clamp(1, MAX_CHUNKS)
}
