//! The network in tch: the route to a GPU. The weights and the optimiser stay on the device.

mod bags;
mod batch;
mod cells;
mod evaluator;
mod loss;
mod model;
mod sparse;

use batch::to_vec;
pub use evaluator::TchEvaluator;
use evenboard_agent::plumbing::Network;
use model::Model;
use rayon::prelude::*;
use tch::Tensor;

use super::adamw::{AdamWStep, EPSILON, GRADIENT_FLOOR, moment_rates};
use super::loss::{Descent, Losses, Objective, chunk_count};
use crate::TrainError;
use crate::config::keys::{Device, TrainingKeys};
use crate::replay::Example;

/// libtorch's overhead for each call wants larger chunks than our own code does.
const FEWEST_CHUNK_POSITIONS: usize = 256;

pub(super) struct TchDescent {
    /// All parameters in one tensor, so that a step takes a few calls.
    parameters: Tensor,
    moments: [Tensor; 2],
    /// A GPU takes a batch whole.
    chunks: Vec<Chunk>,
}

struct Chunk {
    model: Model,
    gradient: Tensor,
    /// Views of the `gradient`.
    by_tensors: Vec<Tensor>,
}

impl TchDescent {
    pub fn new(network: &Network, moments: &[Vec<f32>; 2], settings: &TrainingKeys) -> Self {
        let architecture = network.architecture();
        let on_device = |values: &[f32]| Tensor::from_slice(values).to_device(settings.device.into());
        let parameters = on_device(network.parameters());
        let count = match settings.device {
            Device::Cpu => chunk_count(architecture, settings.learner.batch_size, FEWEST_CHUNK_POSITIONS),
            Device::Cuda => 1,
        };
        let chunk = |_| {
            let gradient = parameters.zeros_like();
            let by_tensors = model::split(&gradient, architecture);
            Chunk { model: Model::new(architecture, &parameters).learning(), gradient, by_tensors }
        };
        let chunks = (0..count).map(chunk).collect();
        Self { parameters, moments: moments.each_ref().map(|moment| on_device(moment)), chunks }
    }
}

impl Descent for TchDescent {
    fn differentiate(&mut self, batch: &[Example<'_>], objective: Objective) -> Losses {
        let parts = batch.par_chunks(batch.len().div_ceil(self.chunks.len()));
        let run = |(chunk, examples): (&mut Chunk, _)| {
            let (losses, gradients) = loss::differentiate(&mut chunk.model, examples, objective);
            chunk.by_tensors.iter_mut().zip(&gradients).for_each(|(view, gradient)| view.copy_(gradient));
            losses
        };
        self.chunks.par_iter_mut().zip(parts).map(run).collect::<Vec<_>>().into_iter().sum()
    }

    // In place throughout, since a new tensor of this size costs as much as a pass over it.
    fn update(&mut self, step: AdamWStep) {
        model::leave_cores_to_rayon();
        let [means, squares] = &mut self.moments;
        let [mean_rate, square_rate] = moment_rates().map(f64::from);
        let (Chunk { gradient, .. }, others) = self.chunks.split_first_mut().expect("a batch has a chunk");
        for other in others {
            *gradient += &other.gradient;
        }
        *gradient += f64::from(GRADIENT_FLOOR);
        let _ = means.lerp_(gradient, mean_rate);
        let _ = squares.lerp_(&gradient.square_(), square_rate);
        let mut divisor = squares.sqrt_out(gradient);
        divisor += f64::from(EPSILON);
        divisor *= -1.0 / f64::from(step.size);
        self.parameters *= f64::from(step.kept_share);
        let _ = self.parameters.addcdiv_(means, &divisor);
        // The gaps between tensors get no gradient, and must not keep the divisor as one.
        let _ = gradient.zero_();
    }

    fn parameters(&self) -> Vec<f32> {
        to_vec(&self.parameters)
    }

    fn moments(&self) -> [Vec<f32>; 2] {
        self.moments.each_ref().map(to_vec)
    }
}

pub(super) fn check_device(device: Device) -> Result<(), TrainError> {
    if device == Device::Cuda && !tch::Cuda::is_available() {
        return Err(TrainError::setting(
            "device",
            "CUDA is not available to this libtorch (allowed here: \"cpu\")",
        ));
    }
    Ok(())
}
