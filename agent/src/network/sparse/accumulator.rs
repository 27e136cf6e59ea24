//! The first layer by difference: the states of one search share most of their features.

use evenboard_env::Feature;
use pulp::Simd;

use crate::network::kernels::sum_rows;
use crate::network::{Architecture, Network};

/// The first state that a search evaluated for one side, with its sums before the ReLU. Later states start from
/// these sums and never from each other's, so rounding errors do not pile up.
#[derive(Clone, Debug)]
pub(super) struct Accumulator {
    features: Vec<Feature>,
    sums: Vec<f32>,
    /// For each input, whether `features` has it.
    is_active: Vec<bool>,
    /// For each input, the last call that had it.
    last_call: Vec<u64>,
    calls: u64,
    changes: Vec<(Feature, f32)>,
}

impl Accumulator {
    pub fn new(architecture: &Architecture) -> Self {
        let inputs = architecture.inputs;
        Self {
            features: Vec::new(),
            sums: vec![0.0; architecture.width()],
            is_active: vec![false; inputs],
            last_call: vec![0; inputs],
            calls: 0,
            changes: vec![(0, 0.0); inputs + 1],
        }
    }

    pub fn clear(&mut self) {
        self.features.drain(..).for_each(|feature| self.is_active[usize::from(feature)] = false);
    }

    /// Writes the first layer's sums for a state.
    #[inline(always)]
    pub fn first_layer<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        features: &[Feature],
        out: &mut [f32],
    ) {
        let (weights, bias) = network.layer(0);
        let count = if self.features.is_empty() { usize::MAX } else { self.list_changes(features) };
        if count < features.len() {
            let changes = self.changes[..count].iter().map(|&(feature, sign)| (feature.into(), sign));
            return sum_rows(simd, weights, &self.sums, changes, out);
        }
        sum_rows(simd, weights, bias, features.iter().map(|&feature| (feature.into(), 1.0)), out);
        if self.features.is_empty() {
            self.sums.copy_from_slice(out);
            self.features.extend_from_slice(features);
            features.iter().for_each(|&feature| self.is_active[usize::from(feature)] = true);
        }
    }

    /// Lists the features that came and went. Each is written, and kept only if it changed: a branch could not be
    /// predicted.
    #[inline(always)]
    fn list_changes(&mut self, features: &[Feature]) -> usize {
        self.calls += 1;
        let (call, mut count) = (self.calls, 0);
        let (changes, is_active, last_call) =
            (&mut self.changes[..], &self.is_active[..], &mut self.last_call[..]);
        for &feature in features {
            last_call[usize::from(feature)] = call;
            changes[count] = (feature, 1.0);
            count += usize::from(!is_active[usize::from(feature)]);
        }
        for &feature in &self.features {
            changes[count] = (feature, -1.0);
            count += usize::from(last_call[usize::from(feature)] != call);
        }
        count
    }
}
