//! AdamW (Loshchilov and Hutter, 2019) over one flat tensor. tch's own cannot save its state.

use tch::Tensor;

const BETAS: [f64; 2] = [0.9, 0.99];
const EPSILON: f64 = 1e-8;
/// Added to every gradient. The moments of an unused row would otherwise decay into subnormal numbers, on which
/// many CPUs are a hundred times slower.
const GRADIENT_FLOOR: f64 = 1e-15;

pub(super) struct AdamW {
    /// The running means of the gradient and of its square.
    pub moments: [Tensor; 2],
    pub steps: u64,
}

impl AdamW {
    /// Takes one step, using up `gradient` as scratch space.
    pub fn step(&mut self, parameters: &mut Tensor, gradient: &mut Tensor, rate: f64, weight_decay: f64) {
        self.steps += 1;
        let [mean, square] = &mut self.moments;
        let [mean_share, square_share] = BETAS.map(|beta| 1.0 - beta.powf(self.steps as f64));
        let _ = mean.lerp_(&gradient.g_add_scalar_(GRADIENT_FLOOR), 1.0 - BETAS[0]);
        let _ = square.lerp_(&gradient.square_(), 1.0 - BETAS[1]);
        // The step size goes into the divisor, since tch's `addcdiv` takes no factor.
        let step_size = rate * square_share.sqrt() / mean_share;
        if step_size > 0.0 {
            let divisor = square.sqrt_out(gradient).g_add_scalar_(EPSILON).g_mul_scalar_(-1.0 / step_size);
            let _ = parameters.g_mul_scalar_(1.0 - rate * weight_decay).addcdiv_(mean, &divisor);
        }
    }
}

#[cfg(test)]
mod tests {
    use tch::nn::{self, OptimizerConfig};
    use tch::{Device, Kind};

    use super::*;

    #[test]
    fn agrees_with_libtorch() {
        let mut ours = Tensor::from_slice(&[1.0f32, -2.0, 0.5]);
        let store = nn::VarStore::new(Device::Cpu);
        let theirs = store.root().var_copy("x", &ours);
        let mut reference = nn::adamw(BETAS[0], BETAS[1], 0.1).build(&store, 0.05).unwrap();
        let mut optimiser = AdamW { moments: [ours.zeros_like(), ours.zeros_like()], steps: 0 };
        for _ in 0..30 {
            let mut gradient = 2.0 * &ours;
            optimiser.step(&mut ours, &mut gradient, 0.05, 0.1);
            reference.backward_step(&theirs.square().sum(Kind::Float));
        }
        assert!(ours.allclose(&theirs, 1e-4, 1e-5, false), "{ours} {theirs}");
    }
}
