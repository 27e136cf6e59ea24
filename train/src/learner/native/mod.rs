//! The gradient by our own vector code, one position at a time.

mod cells;
mod sparse;

use cells::CellBackprop;
use evenboard_agent::plumbing::{Aligned, Network, VALUE_OUTPUTS, softmax};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;
use sparse::SparseBackprop;

use super::adamw::{AdamWStep, Stretch};
use super::loss::{Descent, Losses, Objective, chunk_count};
use crate::replay::Example;

const FEWEST_CHUNK_POSITIONS: usize = 128;
/// Parameters that one thread steps at a time.
const STRETCH: usize = 16_384;
/// A smaller slope matters to nothing, and products with it would be subnormal and slow.
const LEAST_SLOPE: f32 = 1e-12;

pub(super) struct NativeDescent {
    network: Network,
    moments: [Vec<f32>; 2],
    chunks: Vec<Chunk>,
}

struct Chunk {
    sparse: Option<SparseBackprop>,
    cells: Option<CellBackprop>,
    /// Each action's logit, and then the loss's slope by it.
    logits: Vec<f32>,
    gradient: Aligned<f32>,
}

impl NativeDescent {
    pub fn new(network: Network, moments: [Vec<f32>; 2], batch_size: usize) -> Self {
        let architecture = network.architecture();
        let chunk = |_| Chunk {
            sparse: SparseBackprop::new(architecture),
            cells: CellBackprop::new(architecture),
            logits: Vec::new(),
            gradient: Aligned::zeros(network.parameters().len()),
        };
        let chunks = (0..chunk_count(architecture, batch_size, FEWEST_CHUNK_POSITIONS)).map(chunk).collect();
        Self { network, moments, chunks }
    }
}

impl Descent for NativeDescent {
    fn differentiate(&mut self, batch: &[Example<'_>], objective: Objective) -> Losses {
        let network = &self.network;
        let parts = batch.par_chunks(batch.len().div_ceil(self.chunks.len()));
        let run = |(chunk, examples)| Arch::new().dispatch(Pass { chunk, network, examples, objective });
        self.chunks.par_iter_mut().zip(parts).map(run).collect::<Vec<_>>().into_iter().sum()
    }

    fn update(&mut self, step: AdamWStep) {
        let [means, squares] = &mut self.moments;
        let mut gradients: Vec<_> =
            self.chunks.iter_mut().map(|chunk| chunk.gradient.chunks_mut(STRETCH)).collect();
        let moments = means.chunks_mut(STRETCH).zip(squares.chunks_mut(STRETCH));
        let stretch = |(parameters, moments): (_, (_, _))| Stretch {
            parameters,
            moments: moments.into(),
            gradients: gradients.iter_mut().filter_map(Iterator::next).collect(),
        };
        let stretches: Vec<_> =
            self.network.parameters_mut().chunks_mut(STRETCH).zip(moments).map(stretch).collect();
        stretches.into_par_iter().for_each(|stretch| stretch.take(step));
    }

    fn parameters(&self) -> Vec<f32> {
        self.network.parameters().to_vec()
    }

    fn moments(&self) -> [Vec<f32>; 2] {
        self.moments.clone()
    }
}

struct Pass<'a> {
    chunk: &'a mut Chunk,
    network: &'a Network,
    examples: &'a [Example<'a>],
    objective: Objective,
}

impl WithSimd for Pass<'_> {
    type Output = Losses;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Losses {
        let Self { chunk: Chunk { sparse, cells, logits, gradient }, network, examples, objective } = self;
        sparse.iter_mut().for_each(|branch| branch.begin(network));
        cells.iter_mut().for_each(|branch| branch.begin(network));
        let mut losses = Losses::default();
        for example in examples {
            logits.clear();
            logits.resize(example.sample.policy.len(), 0.0);
            let mut outputs = [0.0; VALUE_OUTPUTS];
            if let Some(branch) = sparse {
                outputs = branch.forward(simd, network, example, logits);
            }
            if let Some(branch) = cells {
                let own = branch.forward(simd, network, example, logits);
                outputs.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
            }
            losses += value_slopes(&mut outputs, &example.sample.value, objective.factors);
            losses.policy += policy_slopes(logits, &example.sample.policy, objective.factors.policy as f32);
            if let Some(branch) = sparse {
                branch.backward(simd, network, example, outputs, logits, gradient);
            }
            if let Some(branch) = cells {
                branch.policy_backward(simd, network, example, logits, gradient);
                losses.owner +=
                    branch.owner_backward(simd, network, example, objective.factors.owner as f32, gradient);
                branch.backward(simd, network, outputs, gradient);
            }
        }
        sparse.iter().for_each(|branch| branch.finish(gradient));
        losses
    }
}

/// Turns the value outputs into the objective's slopes by them, and gives their two losses.
#[inline(always)]
fn value_slopes(
    outputs: &mut [f32; VALUE_OUTPUTS],
    target: &[f32; VALUE_OUTPUTS],
    factors: Losses,
) -> Losses {
    let mut chances = [outputs[0], outputs[1], outputs[2]];
    let log_total = softmax(&mut chances);
    let mut losses = Losses::default();
    for i in 0..3 {
        losses.value += f64::from(target[i] * (log_total - outputs[i]));
        outputs[i] = slope(factors.value as f32, chances[i] - target[i]);
    }
    let miss = outputs[3] - target[3];
    losses.material = f64::from(miss * miss);
    outputs[3] = factors.material as f32 * 2.0 * miss;
    losses
}

/// The same for the logits.
#[inline(always)]
fn policy_slopes(logits: &mut [f32], target: &[f32], factor: f32) -> f64 {
    if target.is_empty() {
        return 0.0;
    }
    let hit: f32 = logits.iter().zip(target).map(|(logit, share)| logit * share).sum();
    let loss = softmax(logits) - hit;
    logits.iter_mut().zip(target).for_each(|(chance, share)| *chance = slope(factor, *chance - share));
    loss.into()
}

#[inline(always)]
fn slope(factor: f32, miss: f32) -> f32 {
    if miss.abs() < LEAST_SLOPE { 0.0 } else { factor * miss }
}
