//! A network that learns in another runtime, such as a PyTorch module. The run plays its games and keeps its files.

#![allow(missing_docs)]

use std::sync::Arc;

use evenboard_agent::AgentError;
use evenboard_agent::plumbing::{Leaves, OutsideNetwork};
use evenboard_env::Encoding;

use crate::config::keys::LearnerKeys;
use crate::replay::Example;

/// It is never asked about positions while it learns.
pub trait Module: OutsideNetwork {
    /// What the config calls it. A run goes on only with a module of the same name.
    fn name(&self) -> String;

    /// Takes one step, and gives the mean cross-entropies of the policy and of the value.
    fn learn(&self, encoding: &Encoding, batch: ModuleBatch) -> Result<[f64; 2], AgentError>;

    /// All that it carries from one step to the next.
    fn save(&self) -> Result<Vec<u8>, AgentError>;

    fn load(&self, state: &[u8]) -> Result<(), AgentError>;

    /// A model with the interface of docs/onnx.md.
    fn to_onnx(&self) -> Result<Vec<u8>, AgentError>;
}

/// Gives the module for a game in the run's encoding, and for the run's seed.
pub type ModuleMaker<'a, G> = &'a (dyn Fn(&G, u64) -> Result<Arc<dyn Module>, AgentError> + Sync);

pub struct ModuleBatch {
    /// One that has no policy to learn has no legal actions.
    pub positions: Leaves,
    /// A probability for each legal action of each position in turn.
    pub policies: Vec<f32>,
    /// The mover's chances of a win, a draw and a loss in each position in turn.
    pub wdl: Vec<f32>,
    pub learning_rate: f64,
    pub weight_decay: f64,
    pub value_weight: f64,
}

impl ModuleBatch {
    pub(crate) fn new(encoding: &Encoding, examples: &[Example<'_>], rate: f64, keys: &LearnerKeys) -> Self {
        let mut positions = Leaves::default();
        for example in examples {
            positions.push_encoded(encoding.observation_len(), example.features, example.rows);
        }
        Self {
            positions,
            policies: examples.iter().flat_map(|example| &example.sample.policy).copied().collect(),
            wdl: examples.iter().flat_map(|example| &example.sample.value[..3]).copied().collect(),
            learning_rate: rate,
            weight_decay: keys.weight_decay,
            value_weight: keys.value_weight,
        }
    }
}
