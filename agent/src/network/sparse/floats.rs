//! The sparse branch in 32-bit floats.

use evenboard_env::{Feature, Player};
use pulp::{Arch, Simd, WithSimd};

use super::RowSet;
use super::accumulator::Accumulator;
use crate::network::kernels::{dense, dots, relu, value_outputs};
use crate::network::{Architecture, Network, VALUE_OUTPUTS};

#[derive(Debug)]
pub struct FloatBranch {
    /// One for each side to move, since the features are from that side.
    accumulators: [Accumulator; 2],
    scratch: Scratch,
}

#[derive(Debug)]
struct Scratch {
    /// A layer before its ReLU and after.
    activations: [Vec<f32>; 2],
    rows: RowSet,
}

impl FloatBranch {
    pub fn new(architecture: &Architecture) -> Self {
        let widest = architecture.layers.iter().copied().max().unwrap_or_default();
        let activations = [vec![0.0; widest], vec![0.0; widest]];
        Self {
            accumulators: Player::BOTH.map(|_| Accumulator::new(architecture)),
            scratch: Scratch { activations, rows: RowSet::new(architecture.policy_rows) },
        }
    }

    pub fn begin_search(&mut self) {
        self.accumulators.iter_mut().for_each(Accumulator::clear);
    }

    pub fn value(
        &mut self,
        arch: Arch,
        network: &Network,
        features: &[Feature],
        mover: Player,
        trunk: &mut [f32],
    ) -> [f32; VALUE_OUTPUTS] {
        let accumulator = &mut self.accumulators[mover.index()];
        arch.dispatch(ValuePass { network, features, accumulator, trunk, scratch: &mut self.scratch })
    }

    pub fn policy(&mut self, arch: Arch, network: &Network, trunk: &[f32], rows: &[u32], logits: &mut [f32]) {
        arch.dispatch(PolicyPass { network, trunk, rows, logits, scratch: &mut self.scratch });
    }
}

struct ValuePass<'a> {
    network: &'a Network,
    features: &'a [Feature],
    accumulator: &'a mut Accumulator,
    trunk: &'a mut [f32],
    scratch: &'a mut Scratch,
}

impl WithSimd for ValuePass<'_> {
    type Output = [f32; VALUE_OUTPUTS];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { network, features, accumulator, trunk, scratch } = self;
        let ([sums, hidden], layers) = (&mut scratch.activations, &network.architecture().layers);
        accumulator.first_layer(simd, network, features, &mut sums[..trunk.len()]);
        relu(sums, trunk);
        for layer in 1..layers.len() {
            let ((weights, bias), width) = (network.layer(layer), layers[layer]);
            let input = if layer == 1 { &*trunk } else { &hidden[..layers[layer - 1]] };
            dense(simd, weights, bias, input, &mut sums[..width]);
            relu(sums, &mut hidden[..width]);
        }
        let (weights, bias) = network.layer(layers.len());
        value_outputs(weights, bias, if layers.len() == 1 { trunk } else { hidden })
    }
}

struct PolicyPass<'a> {
    network: &'a Network,
    trunk: &'a [f32],
    rows: &'a [u32],
    logits: &'a mut [f32],
    scratch: &'a mut Scratch,
}

impl WithSimd for PolicyPass<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { network, trunk, rows, logits, scratch } = self;
        let (weights, bias) = network.layer(network.architecture().layers.len() + 1);
        scratch.rows.score(
            rows,
            bias,
            #[inline(always)]
            |group| dots(simd, weights, group, trunk),
            logits,
        );
    }
}
