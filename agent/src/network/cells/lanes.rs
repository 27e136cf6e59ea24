//! Arithmetic on 16 channels at a time, which is one to four vectors. As with the other kernels, all of it must be
//! inlined into the function that `pulp` compiles for an instruction set.

use pulp::Simd;

/// The weights of a 3×3 filter.
pub const TAPS: usize = 9;
/// The channels of a [`Lane`].
pub const LANE: usize = 16;
/// The cells that share one pass over a matrix.
pub const TILE: usize = 4;

/// A group of channels of one cell.
pub type Lane = [f32; LANE];

/// All zeros.
pub const ZERO: Lane = [0.0; LANE];

/// Numbers as lanes.
#[inline(always)]
pub fn lanes(values: &[f32]) -> &[Lane] {
    values.as_chunks().0
}

/// The same, to change them.
#[inline(always)]
pub fn lanes_mut(values: &mut [f32]) -> &mut [Lane] {
    values.as_chunks_mut().0
}

macro_rules! lane_operation {
    ($(#[$doc:meta])* $name:ident = $method:ident(a, $($other:ident),+)) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<S: Simd>(simd: S, mut a: Lane, $($other: Lane),+) -> Lane {
            for (i, a) in S::as_mut_simd_f32s(&mut a).0.iter_mut().enumerate() {
                *a = simd.$method(*a, $(S::as_simd_f32s(&$other).0[i]),+);
            }
            a
        }
    };
}

lane_operation! {
    /// a + b.
    add = add_f32s(a, b)
}
lane_operation! {
    /// a × b.
    mul = mul_f32s(a, b)
}
lane_operation! {
    /// The larger of a and b.
    max = max_f32s(a, b)
}
lane_operation! {
    /// a × b + c.
    mul_add = mul_add_e_f32s(a, b, c)
}

/// The sum of the channels.
#[inline(always)]
pub fn total<S: Simd>(simd: S, lane: Lane) -> f32 {
    let vectors = S::as_simd_f32s(&lane).0;
    let mut sum = vectors[0];
    for &vector in &vectors[1..] {
        sum = simd.add_f32s(sum, vector);
    }
    simd.reduce_sum_f32s(sum)
}

/// The 3×3 filters of one group of channels, from weights that are taps × groups.
#[inline(always)]
pub fn filter(weights: &[Lane], group: usize) -> [Lane; TAPS] {
    let mut taps = [ZERO; TAPS];
    for (tap, lane) in taps.iter_mut().enumerate() {
        *lane = weights[tap * (weights.len() / TAPS) + group];
    }
    taps
}

/// `start` plus a filter over the 3×3 square around a slot.
#[inline(always)]
pub fn depthwise<S: Simd>(
    simd: S,
    taps: &[Lane; TAPS],
    input: &[Lane],
    [slot, stride]: [usize; 2],
    start: Lane,
) -> Lane {
    let mut sum = start;
    for rank in 0..3 {
        let row = &input[slot + rank * stride - stride - 1..][..3];
        for file in 0..3 {
            sum = mul_add(simd, taps[3 * rank + file], row[file], sum);
        }
    }
    sum
}

/// Adds one group of outputs of a square matrix to the `sums` of a tile of cells. `inputs` is groups × cells.
#[inline(always)]
pub fn pointwise<S: Simd>(
    simd: S,
    weights: &[Lane],
    inputs: &[Lane],
    [groups, group, first_cell]: [usize; 3],
    mut sums: [Lane; TILE],
) -> [Lane; TILE] {
    let cells = inputs.len() / groups;
    for input_group in 0..groups {
        let tile = &inputs[input_group * cells + first_cell..][..TILE];
        let rows = &weights[input_group * LANE * groups + group..];
        for channel in 0..LANE {
            let row = rows[channel * groups];
            for cell in 0..TILE {
                sums[cell] = mul_add(simd, [tile[cell][channel]; LANE], row, sums[cell]);
            }
        }
    }
    sums
}
