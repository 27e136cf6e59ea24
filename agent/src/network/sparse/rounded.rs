//! Plays the rounded weights.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use evenboard_env::Player;
use evenboard_env::plumbing::list_bits;
use pulp::Arch;

use super::floats::FloatBranch;
use super::integers::{Change, IntegerPass, IntegerSimd, apply_changes, dense, dots};
use super::rounding::{RoundedWeights, peak};
use super::row_set::RowSet;
use crate::network::{Aligned, Architecture, Network, VALUE_OUTPUTS, kernels};

/// Begins the memo of a state that was played in floats. No pair of activations has these bits, as none is negative.
const OVERFLOWED: f32 = -1.0;

/// A state's inputs, with its first layer before the ReLU.
#[derive(Debug)]
struct Accumulator {
    inputs: Vec<u64>,
    /// They wrap, so they are right again in a later state whose true sums fit.
    sums: Aligned<i16>,
    /// The largest absolute value of the true sums.
    peak: u32,
}

/// The states that one side's next evaluation may start from.
#[derive(Debug)]
struct Starts {
    /// The first of this search, near which a broad search stays.
    first: Accumulator,
    /// The last, near which a deep search stays.
    last: Accumulator,
    has_first: bool,
}

#[derive(Debug)]
pub struct RoundedBranch {
    network: Arc<RoundedWeights>,
    /// One for each side to move, since the inputs are from that side.
    starts: [Starts; 2],
    current: Accumulator,
    changes: Vec<Change>,
    products: Vec<i32>,
    activations: [Vec<f32>; 2],
    row_set: RowSet,
    /// For the states that overflow, with its memo.
    floats: Option<(FloatBranch, Vec<f32>)>,
}

impl RoundedBranch {
    pub fn new(network: Arc<RoundedWeights>, architecture: &Architecture) -> Self {
        let of_no_input = || {
            let mut sums = Aligned::zeros(network.width);
            sums.copy_from_slice(&network.first[architecture.inputs * network.width..]);
            Accumulator { inputs: vec![0; architecture.inputs.div_ceil(64)], peak: peak(&sums).into(), sums }
        };
        let widest = architecture.layers.iter().copied().max().unwrap_or_default();
        Self {
            starts: Player::BOTH.map(|_| Starts {
                first: of_no_input(),
                last: of_no_input(),
                has_first: false,
            }),
            current: of_no_input(),
            changes: vec![(0, 0); architecture.inputs],
            products: vec![0; network.second.weights.len() / network.width],
            activations: [vec![0.0; widest], vec![0.0; widest]],
            row_set: RowSet::new(architecture.policy_rows),
            floats: None,
            network,
        }
    }

    pub fn memo_len(&self) -> usize {
        self.network.width / 2
    }

    /// Whether the policy of this memo's state needs its inputs again.
    #[inline]
    pub fn has_overflowed(memo: &[f32]) -> bool {
        memo[0] == OVERFLOWED
    }

    pub fn begin_search(&mut self) {
        self.starts.iter_mut().for_each(|starts| starts.has_first = false);
    }

    pub fn value(
        &mut self,
        arch: Arch,
        unrounded: &Network,
        inputs: &[u64],
        mover: Player,
        memo: &mut [f32],
    ) -> [f32; VALUE_OUTPUTS] {
        self.current.inputs.copy_from_slice(inputs);
        ValuePass { evaluator: self, mover, trunk: cast_slice_mut(memo) }.run(arch).unwrap_or_else(|| {
            memo[0] = OVERFLOWED;
            self.value_in_floats(arch, unrounded, inputs).0
        })
    }

    pub fn policy(
        &mut self,
        arch: Arch,
        unrounded: &Network,
        inputs: &[u64],
        memo: &[f32],
        rows: &[u32],
        logits: &mut [f32],
    ) {
        if Self::has_overflowed(memo) {
            let (_, floats, memo) = self.value_in_floats(arch, unrounded, inputs);
            return floats.policy(arch, unrounded, memo, rows, logits);
        }
        let Self { network, row_set, .. } = self;
        PolicyPass { network, row_set, trunk: cast_slice(memo), rows, logits }.run(arch);
    }

    /// Values a state with the unrounded weights, and gives their branch and its memo too.
    #[cold]
    fn value_in_floats(
        &mut self,
        arch: Arch,
        unrounded: &Network,
        inputs: &[u64],
    ) -> ([f32; VALUE_OUTPUTS], &mut FloatBranch, &[f32]) {
        let architecture = unrounded.architecture();
        let (floats, memo) = self
            .floats
            .get_or_insert_with(|| (FloatBranch::new(architecture), vec![0.0; architecture.width()]));
        let mut features = Vec::new();
        list_bits(inputs, &mut features);
        // Sums of floats depend on their order, so each state starts afresh, and its side makes no difference.
        floats.begin_search();
        (floats.value(arch, unrounded, &features, Player::White, memo), floats, memo)
    }
}

struct ValuePass<'a> {
    evaluator: &'a mut RoundedBranch,
    mover: Player,
    trunk: &'a mut [i16],
}

impl IntegerPass for ValuePass<'_> {
    /// `None` if a sum would overflow.
    type Output = Option<[f32; VALUE_OUTPUTS]>;

    #[inline(always)]
    fn with_simd<S: IntegerSimd>(self, simd: S) -> Option<[f32; VALUE_OUTPUTS]> {
        let RoundedBranch { network, starts, current, changes, products, activations, .. } = self.evaluator;
        let starts = &mut starts[self.mover.index()];
        let is_last_nearer =
            distance(&starts.last.inputs, &current.inputs) < distance(&starts.first.inputs, &current.inputs);
        let start = std::hint::select_unpredictable(is_last_nearer, &starts.last, &starts.first);
        let count = list_changes(&start.inputs, &current.inputs, changes);
        apply_changes(simd, &network.first, &start.sums, &changes[..count], &mut current.sums, self.trunk);
        let reach =
            changes[..count].iter().map(|&(row, _)| u32::from(network.row_peaks[row as usize])).sum::<u32>();
        let cannot_wrap = start.peak + reach <= i16::MAX as u32;
        let [lowest, highest] =
            if cannot_wrap { range(&current.sums) } else { wide_range(network, &current.inputs) };
        current.peak = lowest.unsigned_abs().max(highest.unsigned_abs());
        std::mem::swap(current, if starts.has_first { &mut starts.last } else { &mut starts.first });
        starts.has_first = true;
        if lowest < i16::MIN.into() || highest > network.max_activation.into() {
            return None;
        }

        let (second, [sums, hidden]) = (&network.second, activations);
        dense(simd, &second.weights, self.trunk, products);
        let mut width = second.bias.len();
        for ((sum, &product), bias) in sums.iter_mut().zip(products.iter()).zip(&second.bias) {
            *sum = product as f32 * second.unit + bias;
        }
        for (weights, bias) in &network.rest {
            kernels::relu(sums, &mut hidden[..width]);
            if bias.len() == VALUE_OUTPUTS {
                sums[..VALUE_OUTPUTS].copy_from_slice(&kernels::value_outputs(
                    weights,
                    bias,
                    &hidden[..width],
                ));
            } else {
                kernels::dense(simd, weights, bias, &hidden[..width], &mut sums[..bias.len()]);
            }
            width = bias.len();
        }
        sums.first_chunk().copied()
    }
}

/// The lowest and the highest of the sums and zero.
#[inline(always)]
fn range(sums: &[i16]) -> [i32; 2] {
    let mut lowest = 0;
    let mut highest = 0;
    for &sum in sums {
        lowest = sum.min(lowest);
        highest = sum.max(highest);
    }
    [lowest.into(), highest.into()]
}

/// The same for the first layer of these inputs, summed in 32 bits.
#[inline(always)]
fn wide_range(network: &RoundedWeights, inputs: &[u64]) -> [i32; 2] {
    let row = |input: usize| &network.first[input * network.width..][..network.width];
    let bias = row(network.inputs);
    let mut sums: Vec<i32> = bias.iter().map(|&bias| bias.into()).collect();
    for (word, mut bits) in inputs.iter().copied().enumerate() {
        while bits != 0 {
            for (sum, &weight) in sums.iter_mut().zip(row(64 * word + bits.trailing_zeros() as usize)) {
                *sum += i32::from(weight);
            }
            bits &= bits - 1;
        }
    }
    [sums.iter().copied().fold(0, i32::min), sums.iter().copied().fold(0, i32::max)]
}

#[inline(always)]
fn distance(one: &[u64], other: &[u64]) -> u32 {
    let mut bits = 0;
    for (one, other) in one.iter().zip(other) {
        bits += (one ^ other).count_ones();
    }
    bits
}

/// Lists the inputs that came and went, and gives their number.
#[inline(always)]
fn list_changes(before: &[u64], now: &[u64], changes: &mut [Change]) -> usize {
    let mut count = 0;
    for (group, (before, now)) in before.chunks(64).zip(now.chunks(64)).enumerate() {
        let mut changed_words = 0u64;
        for (word, (before, now)) in before.iter().zip(now).enumerate() {
            changed_words |= u64::from(before != now) << word;
        }
        // One loop over the bits of all words, since the end of a loop for each word could not be predicted.
        let mut not_listed = u64::MAX;
        while changed_words != 0 {
            let word = changed_words.trailing_zeros() as usize;
            let bits = (before[word] ^ now[word]) & not_listed;
            let bit = bits.trailing_zeros();
            changes[count] =
                (64 * (64 * group + word) as u32 + bit, 2 * (now[word] >> (bit % 64) & 1) as i16 - 1);
            count += 1;
            let rest = bits & bits.wrapping_sub(1);
            not_listed = std::hint::select_unpredictable(rest == 0, u64::MAX, rest);
            changed_words &= changed_words.wrapping_sub(u64::from(rest == 0));
        }
    }
    count
}

struct PolicyPass<'a> {
    network: &'a RoundedWeights,
    row_set: &'a mut RowSet,
    trunk: &'a [i16],
    rows: &'a [u32],
    logits: &'a mut [f32],
}

impl IntegerPass for PolicyPass<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: IntegerSimd>(self, simd: S) {
        let Self { network: RoundedWeights { policy, .. }, row_set, trunk, rows, logits } = self;
        let weights: &[i16] = &policy.weights;
        row_set.score(
            rows,
            &policy.bias,
            #[inline(always)]
            |group| dots(simd, weights, group, trunk).map(|product| product as f32 * policy.unit),
            logits,
        );
    }
}
