//! The sparse branch in 16-bit integers, which is how searches play it.
//!
//! Integer sums are exact, so the first layer can be worked out from any other state's by their difference alone,
//! and the result is the same on every CPU.
//!
//! The scales suit the sums of a well-trained network. The evaluator checks each state against bounds that are worked
//! out here, and plays in floats any state in which a sum would overflow.

use crate::network::{Aligned, Network, VALUE_OUTPUTS};

/// Rows are padded to whole vectors of the widest kind.
const ROW_STEP: usize = 32;
/// Units of the first layer for 1.0, at most. Its sums then reach ±64 before they overflow.
const MAX_FIRST_SCALE: f32 = 512.0;
/// A sum of this many of the first layer's largest weight still fits. Those of trained networks reach a few.
const FIRST_HEADROOM: f32 = 24.0;
/// A later layer's largest weight, in its units.
const LARGEST_WEIGHT: f32 = 2047.0;

/// Weights that read the first layer.
#[derive(Debug)]
pub(super) struct Head {
    pub weights: Aligned<i16>,
    pub bias: Vec<f32>,
    /// Turns a sum of products back into a real number.
    pub unit: f32,
}

#[derive(Debug)]
pub struct RoundedWeights {
    pub(super) inputs: usize,
    /// The first layer's width, padded.
    pub(super) width: usize,
    /// A row for each input, and last the bias.
    pub(super) first: Aligned<i16>,
    /// The largest absolute value in each of those rows.
    pub(super) row_peaks: Vec<u16>,
    /// Up to this activation, no sum of either head can overflow.
    pub(super) max_activation: i16,
    /// For each two units of the first layer, for each output, their two weights.
    pub(super) second: Head,
    /// The narrow layers after that, as they are. Each weight is inputs × outputs.
    pub(super) rest: Vec<(Vec<f32>, Vec<f32>)>,
    pub(super) policy: Head,
}

impl RoundedWeights {
    pub fn new(network: &Network) -> Self {
        let architecture = network.architecture();
        let (true_width, hidden_layers) = (architecture.width(), architecture.layers.len());
        let width = true_width.next_multiple_of(ROW_STEP);
        let in_rows = |values: &[f32], scale: f32, rows: &mut [i16]| {
            for (row, values) in rows.chunks_exact_mut(width).zip(values.chunks_exact(true_width)) {
                row.iter_mut().zip(values).for_each(|(slot, &value)| *slot = round(value * scale));
            }
        };

        let (weights, bias) = network.layer(0);
        let first_scale = (f32::from(i16::MAX) / (FIRST_HEADROOM * magnitude(weights) + magnitude(bias)))
            .min(MAX_FIRST_SCALE);
        let mut first = Aligned::zeros((architecture.inputs + 1) * width);
        in_rows(weights, first_scale, &mut first);
        in_rows(bias, first_scale, &mut first[architecture.inputs * width..]);

        let head = |layer: usize, len: usize| {
            let (weights, bias) = network.layer(layer);
            let scale = LARGEST_WEIGHT / magnitude(weights);
            (
                weights,
                scale,
                Head { weights: Aligned::zeros(len), bias: bias.to_vec(), unit: 1.0 / (scale * first_scale) },
            )
        };
        let outputs = architecture.layers.get(1).copied().unwrap_or(VALUE_OUTPUTS);
        let padded_outputs = outputs.next_multiple_of(ROW_STEP / 2);
        let (weights, scale, mut second) = head(1, width * padded_outputs);
        for (input, row) in weights.chunks_exact(outputs).enumerate() {
            for (output, &weight) in row.iter().enumerate() {
                second.weights[2 * (input / 2 * padded_outputs + output) + input % 2] = round(weight * scale);
            }
        }
        let (weights, scale, mut policy) = head(hidden_layers + 1, architecture.policy_rows * width);
        in_rows(weights, scale, &mut policy.weights);

        let row_peaks = first.chunks_exact(width).map(peak).collect();
        let second_gains = (0..outputs).map(|output| {
            gain(second.weights.chunks_exact(2 * padded_outputs).flat_map(|row| &row[2 * output..][..2]))
        });
        let policy_gains = policy.weights.chunks_exact(width).map(|row| gain(row.iter()));
        let largest_gain = second_gains.chain(policy_gains).fold(1, i32::max);
        let max_activation = i16::try_from(i32::MAX / largest_gain).unwrap_or(i16::MAX);

        let rest = (2..=hidden_layers)
            .map(|layer| network.layer(layer))
            .map(|(weights, bias)| (weights.to_vec(), bias.to_vec()));
        let inputs = architecture.inputs;
        Self { inputs, width, first, row_peaks, max_activation, second, rest: rest.collect(), policy }
    }
}

pub(super) fn peak(values: &[i16]) -> u16 {
    values.iter().map(|value| value.unsigned_abs()).fold(0, u16::max)
}

/// The largest absolute sum of products that activations from 0 to 1 can give with these weights.
fn gain<'a>(weights: impl Iterator<Item = &'a i16>) -> i32 {
    let add = |[up, down]: [i32; 2], &weight: &i16| {
        [up + i32::from(weight.max(0)), down - i32::from(weight.min(0))]
    };
    let [up, down] = weights.fold([0, 0], add);
    up.max(down)
}

/// The largest absolute value, and never zero.
fn magnitude(values: &[f32]) -> f32 {
    // Positive floats are in the order of their bits, and a maximum of integers vectorises.
    f32::from_bits(values.iter().map(|value| value.abs().to_bits()).fold(1e-9f32.to_bits(), u32::max))
}

/// The nearest integer to a number that fits.
fn round(value: f32) -> i16 {
    // Adding 1.5 × 2²³ leaves it in the low bits, which vectorises where `round` does not.
    (value + 12_582_912.0).to_bits() as i16
}
