//! The network, as our own code plays it.

mod adapting;
mod aligned;
mod architecture;
pub mod cells;
mod evaluator;
pub mod kernels;
mod policy_rows;
mod sparse;

pub(crate) use adapting::Layout;
pub use aligned::Aligned;
pub use architecture::{Architecture, TensorSlot};
pub(crate) use architecture::{table_sizes, table_starts};
pub use evaluator::{NetworkEvaluator, QuantisedNetwork};
use evenboard_env::GameRng;
pub use kernels::VALUE_OUTPUTS;
pub use policy_rows::PolicyRows;
use rand::RngExt;
pub use sparse::RowSet;

/// About how many features are active at once, which the first layer's initial scale goes by.
const TYPICAL_FEATURES: usize = 64;
/// The heads start small, so that an untrained network has no strong opinions to unlearn.
const HEAD_GAIN: f32 = 0.1;

/// The weights, as they are trained and stored.
#[derive(Debug)]
pub struct Network {
    architecture: Architecture,
    slots: Vec<TensorSlot>,
    parameters: Aligned<f32>,
}

impl Network {
    /// A network whose flat parameters, zero at first, are written by `fill`.
    pub fn new(architecture: Architecture, fill: impl FnOnce(&mut [f32])) -> Self {
        let mut parameters = Aligned::zeros(architecture.parameter_len());
        fill(&mut parameters);
        Self { slots: architecture.tensors(), architecture, parameters }
    }

    /// An untrained network: uniform weights scaled by fan-in, and no biases.
    pub fn random(architecture: Architecture, rng: &mut GameRng) -> Self {
        let width = architecture.width();
        let hidden = architecture.layers.len();
        Self::new(architecture.clone(), |parameters| {
            let sparse = architecture.tensors().into_iter().take(architecture.sparse_tensors());
            for (layer, slot) in sparse.step_by(2).enumerate() {
                let bound = match layer {
                    0 => (1.0 / TYPICAL_FEATURES as f32).sqrt(),
                    _ if layer < hidden => (6.0 / slot.shape[0] as f32).sqrt(),
                    _ if layer == hidden => HEAD_GAIN * (6.0 / slot.shape[0] as f32).sqrt(),
                    _ => HEAD_GAIN * (1.0 / width as f32).sqrt(),
                };
                parameters[slot.range].fill_with(|| rng.random_range(-bound..bound));
            }
            if let Some(cells) = &architecture.cells {
                cells.randomise(&architecture.cell_tensors(cells), parameters, rng);
            }
        })
    }

    /// The same weights in an architecture with as many inputs and policy rows or more. The new rows are zero.
    pub fn padded(&self, architecture: Architecture) -> Self {
        let slots = architecture.tensors();
        Self::new(architecture, |parameters| {
            for (wide, own) in slots.into_iter().zip(&self.slots) {
                parameters[wide.range][..own.range.len()]
                    .copy_from_slice(&self.parameters()[own.range.clone()]);
            }
        })
    }

    /// Its shape.
    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    /// All parameters, laid out as [`Architecture::tensors`] says.
    pub fn parameters(&self) -> &[f32] {
        &self.parameters
    }

    /// The same, for a learner to change.
    pub fn parameters_mut(&mut self) -> &mut [f32] {
        &mut self.parameters
    }

    /// The weight and bias of a hidden layer of the sparse branch; the value head comes next, and the policy head last.
    #[inline(always)]
    pub fn layer(&self, index: usize) -> (&[f32], &[f32]) {
        let tensor = |slot: usize| &self.parameters()[self.slots[slot].range.clone()];
        (tensor(2 * index), tensor(2 * index + 1))
    }
}
