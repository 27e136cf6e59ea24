//! Learning from batches, on as many threads as are free.
//!
//! A batch is cut into chunks of a fixed size, whose gradients are added in a fixed order. So the weights do not
//! depend on the threads.

mod adamw;
mod loss;
mod native;
#[cfg(feature = "tch")]
mod torch;

use adamw::AdamWStep;
use evenboard_agent::plumbing::Network;
pub(crate) use loss::Losses;
use loss::{Descent, Objective};
use native::NativeDescent;
#[cfg(feature = "tch")]
pub use torch::TchEvaluator;

use crate::TrainError;
use crate::config::keys::{Backend, LearnerKeys, TrainingKeys};
use crate::replay::Example;

/// All that a learner carries from one step to the next.
pub(crate) struct LearnerState {
    pub network: Network,
    pub moments: [Vec<f32>; 2],
    pub steps: u64,
}

impl LearnerState {
    /// Before the first step.
    pub fn fresh(network: &Network) -> Self {
        let zeros = || vec![0.0; network.parameters().len()];
        Self {
            network: network.padded(network.architecture().clone()),
            moments: [zeros(), zeros()],
            steps: 0,
        }
    }
}

pub(crate) struct Learner {
    pub steps: u64,
    descent: Box<dyn Descent>,
}

impl Learner {
    pub fn new(LearnerState { network, moments, steps }: LearnerState, settings: &TrainingKeys) -> Self {
        let descent: Box<dyn Descent> = match settings.learner.backend {
            #[cfg(feature = "tch")]
            Backend::Tch => Box::new(torch::TchDescent::new(&network, &moments, settings)),
            _ => Box::new(NativeDescent::new(network, moments, settings.learner.batch_size)),
        };
        Self { steps, descent }
    }

    /// Learns from one batch, and gives its mean losses. One that is not finite leaves the weights as they were.
    pub fn step(
        &mut self,
        examples: &[Example<'_>],
        rate: f64,
        keys: &LearnerKeys,
    ) -> Result<Losses, TrainError> {
        let objective = Objective::new(examples, keys);
        let losses = objective.means(self.descent.differentiate(examples, objective));
        self.steps += 1;
        if !losses.is_finite() {
            return Err(TrainError::Diverged { step: self.steps });
        }
        self.descent.update(AdamWStep::new(self.steps, rate, keys.weight_decay));
        Ok(losses)
    }

    /// The weights, and the optimiser's two moments.
    pub fn parameters_and_moments(&self) -> [Vec<f32>; 3] {
        let [means, squares] = self.descent.moments();
        [self.descent.parameters(), means, squares]
    }

    /// The weights to play with: `averaging` of the `previous` ones, and the rest from the learner.
    pub fn snapshot(&self, previous: &Network, averaging: f32) -> Result<Network, TrainError> {
        let learned = self.descent.parameters();
        let network = Network::new(previous.architecture().clone(), |parameters| {
            for ((mixed, new), old) in parameters.iter_mut().zip(learned).zip(previous.parameters()) {
                *mixed = new + averaging * (old - new);
            }
        });
        let finite = network.parameters().iter().fold(true, |finite, value| finite & value.is_finite());
        if finite { Ok(network) } else { Err(TrainError::Diverged { step: self.steps }) }
    }
}

/// Refuses what this build or this machine cannot do.
pub(crate) fn check_available(settings: &TrainingKeys) -> Result<(), TrainError> {
    #[cfg(feature = "tch")]
    return torch::check_device(settings.device);
    #[cfg(not(feature = "tch"))]
    {
        use crate::config::keys::Device;
        let key = match settings {
            TrainingKeys { device: Device::Cuda, .. } => "device",
            TrainingKeys { inference: Backend::Tch, .. } => "inference",
            _ => return Ok(()),
        };
        Err(TrainError::setting(key, "needs libtorch, and this Evenboard was built without it"))
    }
}

#[cfg(all(test, feature = "tch"))]
mod tests;
