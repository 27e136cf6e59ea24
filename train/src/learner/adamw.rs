//! AdamW (Loshchilov and Hutter, 2019) over the flat parameters. tch's own cannot save its state.

use pulp::{Arch, Simd, WithSimd};

const BETAS: [f64; 2] = [0.9, 0.99];
pub(super) const EPSILON: f32 = 1e-8;
/// Added to every gradient. The moments of an unused row would otherwise decay into subnormal numbers, on which
/// many CPUs are a hundred times slower.
pub(super) const GRADIENT_FLOOR: f32 = 1e-15;
/// Parameters whose gradients are added up at a time, so that the sums stay in the nearest cache.
const BLOCK: usize = 512;

/// The share of a step's gradient in its running mean, and the same for its square.
pub(super) fn moment_rates() -> [f32; 2] {
    BETAS.map(|beta| (1.0 - beta) as f32)
}

/// What one step does to every parameter.
#[derive(Clone, Copy)]
pub(super) struct AdamWStep {
    pub size: f32,
    pub kept_share: f32,
}

impl AdamWStep {
    /// Step number `step`, from 1.
    pub fn new(step: u64, rate: f64, weight_decay: f64) -> Self {
        let [mean_share, square_share] = BETAS.map(|beta| 1.0 - beta.powf(step as f64));
        Self {
            size: (rate * square_share.sqrt() / mean_share) as f32,
            kept_share: (1.0 - rate * weight_decay) as f32,
        }
    }
}

/// A stretch of the parameters, with the same stretch of the moments and of each chunk's gradient.
pub(super) struct Stretch<'a> {
    pub parameters: &'a mut [f32],
    /// The running means of the gradient and of its square.
    pub moments: [&'a mut [f32]; 2],
    pub gradients: Vec<&'a mut [f32]>,
}

impl Stretch<'_> {
    /// Steps by the sum of the gradients, taken in their order, and sets them to zero.
    pub fn take(self, step: AdamWStep) {
        Arch::new().dispatch(Update(self, step));
    }
}

struct Update<'a>(Stretch<'a>, AdamWStep);

impl WithSimd for Update<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self(Stretch { parameters, moments: [means, squares], mut gradients }, step) = self;
        let [mean_rate, square_rate] = moment_rates();
        for start in (0..parameters.len()).step_by(BLOCK) {
            let block = start..parameters.len().min(start + BLOCK);
            let mut sums = [GRADIENT_FLOOR; BLOCK];
            for gradient in &mut gradients {
                for (sum, part) in sums.iter_mut().zip(&mut gradient[block.clone()]) {
                    *sum += std::mem::take(part);
                }
            }
            let moments = means[block.clone()].iter_mut().zip(&mut squares[block.clone()]);
            for ((parameter, (mean, square)), &sum) in parameters[block].iter_mut().zip(moments).zip(&sums) {
                *mean += mean_rate * (sum - *mean);
                *square += square_rate * (sum * sum - *square);
                *parameter = *parameter * step.kept_share - step.size * *mean / (square.sqrt() + EPSILON);
            }
        }
    }
}

#[cfg(all(test, feature = "tch"))]
mod tests {
    use tch::nn::{self, OptimizerConfig};
    use tch::{Device, Kind, Tensor};

    use super::*;

    #[test]
    fn agrees_with_libtorch() {
        let mut ours = [1.0f32, -2.0, 0.5];
        let store = nn::VarStore::new(Device::Cpu);
        let theirs = store.root().var_copy("x", &Tensor::from_slice(&ours));
        let mut reference = nn::adamw(BETAS[0], BETAS[1], 0.1).build(&store, 0.05).unwrap();
        let [mut mean, mut square] = [[0.0; 3]; 2];
        for step in 1..=30 {
            // The gradient of the sum of squares, in two chunks.
            let [mut half, mut other_half] = [ours; 2];
            let gradients = vec![&mut half[..], &mut other_half];
            Stretch { parameters: &mut ours, moments: [&mut mean, &mut square], gradients }
                .take(AdamWStep::new(step, 0.05, 0.1));
            reference.backward_step(&theirs.square().sum(Kind::Float));
            assert_eq!([half, other_half], [[0.0; 3]; 2]);
        }
        assert!(Tensor::from_slice(&ours).allclose(&theirs, 1e-4, 1e-5, false), "{ours:?} {theirs}");
    }
}
