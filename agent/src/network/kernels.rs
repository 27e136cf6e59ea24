//! The floating-point arithmetic of the network, over whichever vectors `pulp` found on this CPU.
//!
//! Widths are multiples of 16, so every row is a whole number of vectors. All of this must be inlined into the
//! function that `pulp` compiles for an instruction set, or it loses those instructions.

use pulp::Simd;

/// The value head gives the logits of a win, a draw and a loss, then the predicted change in material.
pub const VALUE_OUTPUTS: usize = 4;

#[inline(always)]
fn vectors<S: Simd>(values: &[f32]) -> &[S::f32s] {
    S::as_simd_f32s(values).0
}

/// Sets `out` to `start` plus the listed rows of `weights`, each times its factor.
#[inline(always)]
pub fn sum_rows<S, R>(simd: S, weights: &[f32], start: &[f32], rows: R, out: &mut [f32])
where
    S: Simd,
    R: Iterator<Item = (usize, f32)> + Clone,
{
    let (weights, start, out) = (vectors::<S>(weights), vectors::<S>(start), S::as_mut_simd_f32s(out).0);
    let mut column = 0;
    while column < out.len() {
        column += match out.len() - column {
            8.. => sum_block::<S, R, 8>(simd, weights, start, rows.clone(), column, out),
            4.. => sum_block::<S, R, 4>(simd, weights, start, rows.clone(), column, out),
            _ => sum_block::<S, R, 1>(simd, weights, start, rows.clone(), column, out),
        };
    }
}

/// `N` vectors of columns at a time, so that the sums stay in registers while the rows stream past.
#[inline(always)]
fn sum_block<S: Simd, R: Iterator<Item = (usize, f32)>, const N: usize>(
    simd: S,
    weights: &[S::f32s],
    start: &[S::f32s],
    rows: R,
    column: usize,
    out: &mut [S::f32s],
) -> usize {
    let mut sums = [simd.splat_f32s(0.0); N];
    sums.copy_from_slice(&start[column..column + N]);
    for (row, factor) in rows {
        let (row, factor) = (&weights[row * out.len() + column..][..N], simd.splat_f32s(factor));
        for i in 0..N {
            sums[i] = simd.mul_add_e_f32s(factor, row[i], sums[i]);
        }
    }
    out[column..column + N].copy_from_slice(&sums);
    N
}

/// Copies `values` with zero in place of each negative one.
#[inline(always)]
pub fn relu(values: &[f32], out: &mut [f32]) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = if value > 0.0 { value } else { 0.0 };
    }
}

/// Sets `out` to `bias` plus `input` times `weights`, for a narrow layer.
#[inline(always)]
pub fn dense<S: Simd>(simd: S, weights: &[f32], bias: &[f32], input: &[f32], out: &mut [f32]) {
    let (weights, bias, out) = (vectors::<S>(weights), vectors::<S>(bias), S::as_mut_simd_f32s(out).0);
    let mut column = 0;
    while column < out.len() {
        column += match out.len() - column {
            4.. => dense_block::<S, 4, 2>(simd, weights, bias, input, column, out),
            2.. => dense_block::<S, 2, 4>(simd, weights, bias, input, column, out),
            _ => dense_block::<S, 1, 8>(simd, weights, bias, input, column, out),
        };
    }
}

/// `N` vectors of columns and `K` inputs at a time. Each input has sums of its own, since one running sum would
/// wait on every addition.
#[inline(always)]
fn dense_block<S: Simd, const N: usize, const K: usize>(
    simd: S,
    weights: &[S::f32s],
    bias: &[S::f32s],
    input: &[f32],
    column: usize,
    out: &mut [S::f32s],
) -> usize {
    let (width, mut sums) = (out.len(), [[simd.splat_f32s(0.0); N]; K]);
    sums[0].copy_from_slice(&bias[column..column + N]);
    for (inputs, rows) in input.as_chunks::<K>().0.iter().zip(weights.chunks_exact(K * width)) {
        for k in 0..K {
            let (row, factor) = (&rows[k * width + column..][..N], simd.splat_f32s(inputs[k]));
            for i in 0..N {
                sums[k][i] = simd.mul_add_e_f32s(factor, row[i], sums[k][i]);
            }
        }
    }
    for i in 0..N {
        let mut total = sums[0][i];
        for partial in &sums[1..] {
            total = simd.add_f32s(total, partial[i]);
        }
        out[column + i] = total;
    }
    N
}

/// The last layer, which is narrower than a vector.
#[inline(always)]
pub fn value_outputs(weights: &[f32], bias: &[f32], input: &[f32]) -> [f32; VALUE_OUTPUTS] {
    // Four inputs at a time with sums of their own, since one running sum would wait on every addition.
    let mut sums = [0.0; 4 * VALUE_OUTPUTS];
    for (rows, factors) in weights.as_chunks::<{ 4 * VALUE_OUTPUTS }>().0.iter().zip(input.as_chunks::<4>().0)
    {
        for i in 0..4 * VALUE_OUTPUTS {
            sums[i] += factors[i / VALUE_OUTPUTS] * rows[i];
        }
    }
    let sums = sums.as_chunks::<VALUE_OUTPUTS>().0;
    std::array::from_fn(|i| bias[i] + ((sums[0][i] + sums[1][i]) + (sums[2][i] + sums[3][i])))
}

/// The dot products of `input` with `N` rows of `weights`, which share its loads and hide each other's latency.
#[inline(always)]
pub fn dots<S: Simd, const N: usize>(simd: S, weights: &[f32], rows: [u32; N], input: &[f32]) -> [f32; N] {
    let (weights, input) = (vectors::<S>(weights), vectors::<S>(input));
    let (mut slices, mut sums, mut products) = ([input; N], [simd.splat_f32s(0.0); N], [0.0; N]);
    for i in 0..N {
        slices[i] = &weights[rows[i] as usize * input.len()..][..input.len()];
    }
    for (column, &values) in input.iter().enumerate() {
        for i in 0..N {
            sums[i] = simd.mul_add_e_f32s(values, slices[i][column], sums[i]);
        }
    }
    for i in 0..N {
        products[i] = simd.reduce_sum_f32s(sums[i]);
    }
    products
}

/// Adds `input`, times each listed row's factor, to that row of `sums`.
#[inline(always)]
pub fn add_to_rows<S, R>(simd: S, sums: &mut [f32], rows: R, input: &[f32])
where
    S: Simd,
    R: Iterator<Item = (usize, f32)> + Clone,
{
    let (sums, input) = (S::as_mut_simd_f32s(sums).0, vectors::<S>(input));
    let mut column = 0;
    while column < input.len() {
        column += match input.len() - column {
            8.. => add_block::<S, R, 8>(simd, sums, rows.clone(), column, input),
            4.. => add_block::<S, R, 4>(simd, sums, rows.clone(), column, input),
            _ => add_block::<S, R, 1>(simd, sums, rows.clone(), column, input),
        };
    }
}

#[inline(always)]
fn add_block<S: Simd, R: Iterator<Item = (usize, f32)>, const N: usize>(
    simd: S,
    sums: &mut [S::f32s],
    rows: R,
    column: usize,
    input: &[S::f32s],
) -> usize {
    let mut block = [simd.splat_f32s(0.0); N];
    block.copy_from_slice(&input[column..column + N]);
    for (row, factor) in rows {
        let (row, factor) = (&mut sums[row * input.len() + column..][..N], simd.splat_f32s(factor));
        for i in 0..N {
            row[i] = simd.mul_add_e_f32s(factor, block[i], row[i]);
        }
    }
    N
}
