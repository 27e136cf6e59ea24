//! The arithmetic of inference.
//!
//! These are plain loops over fixed blocks, inlined into a function that `pulp` compiles once for each instruction
//! set. They add in one fixed order and never fuse a multiply, so every vector width gives the same bits.

/// Sets `out` to `bias` plus the listed rows of `weights`, each times its factor. The width is a multiple of 16.
#[inline(always)]
pub(super) fn sum_rows<R>(weights: &[f32], bias: &[f32], rows: R, out: &mut [f32])
where
    R: Iterator<Item = (usize, f32)> + Clone,
{
    let mut column = 0;
    while column < out.len() {
        column += match out.len() - column {
            64.. => sum_block::<64, R>(weights, bias, rows.clone(), column, out),
            32.. => sum_block::<32, R>(weights, bias, rows.clone(), column, out),
            _ => sum_block::<16, R>(weights, bias, rows.clone(), column, out),
        };
    }
}

/// `N` columns at a time, so that the sums stay in registers while the rows stream past.
#[inline(always)]
fn sum_block<const N: usize, R>(
    weights: &[f32],
    bias: &[f32],
    rows: R,
    column: usize,
    out: &mut [f32],
) -> usize
where
    R: Iterator<Item = (usize, f32)>,
{
    let mut sums = [0.0; N];
    sums.copy_from_slice(&bias[column..column + N]);
    for (row, factor) in rows {
        let row = &weights[row * out.len() + column..][..N];
        for i in 0..N {
            sums[i] += factor * row[i];
        }
    }
    out[column..column + N].copy_from_slice(&sums);
    N
}

#[inline(always)]
pub(super) fn relu(values: &[f32], out: &mut [f32]) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = if value > 0.0 { value } else { 0.0 };
    }
}

/// Sets `out` to `bias` plus `input` times `weights`, for a narrow `out` whose width is a multiple of 4.
#[inline(always)]
pub(super) fn dense(weights: &[f32], bias: &[f32], input: &[f32], out: &mut [f32]) {
    match out.len() {
        // The usual widths are spelled out so that their row length is a constant.
        4 => dense_columns::<4>(weights, bias, input, 4, out),
        16 => dense_columns::<16>(weights, bias, input, 16, out),
        32 => dense_columns::<16>(weights, bias, input, 32, out),
        width => dense_columns::<16>(weights, bias, input, width, out),
    }
}

/// Four inputs at a time, each with sums of its own, since one running sum would wait on every addition.
#[inline(always)]
fn dense_columns<const N: usize>(
    weights: &[f32],
    bias: &[f32],
    input: &[f32],
    width: usize,
    out: &mut [f32],
) {
    for column in (0..width / N).map(|block| block * N) {
        let mut sums = [[0.0; N]; 4];
        for (inputs, rows) in input.as_chunks::<4>().0.iter().zip(weights.chunks_exact(4 * width)) {
            for lane in 0..4 {
                let row = &rows[lane * width + column..][..N];
                for i in 0..N {
                    sums[lane][i] += inputs[lane] * row[i];
                }
            }
        }
        let (bias, out) = (&bias[column..][..N], &mut out[column..][..N]);
        for i in 0..N {
            out[i] = bias[i] + ((sums[0][i] + sums[1][i]) + (sums[2][i] + sums[3][i]));
        }
    }
}

/// The dot product of slices whose length is a multiple of 16.
#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for i in 0..16 {
            lanes[i] += a[i] * b[i];
        }
    }
    // Opaque, or the optimiser narrows the loop above to suit the reduction below.
    let lanes = std::hint::black_box(lanes);
    let quarter: [f32; 4] =
        std::array::from_fn(|i| (lanes[i] + lanes[i + 8]) + (lanes[i + 4] + lanes[i + 12]));
    (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
}
