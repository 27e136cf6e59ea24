//! The arithmetic of inference.
//!
//! These are plain loops over fixed blocks, inlined into a function that `pulp` compiles once for each instruction
//! set. They add in one fixed order and never fuse a multiply, so every vector width gives the same bits.

/// Sets `out` to `bias` plus the listed rows of `weights`, each times its factor. Widths are multiples of 4.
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
            16.. => sum_block::<16, R>(weights, bias, rows.clone(), column, out),
            _ => sum_block::<4, R>(weights, bias, rows.clone(), column, out),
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
pub(super) fn relu(values: &mut [f32]) {
    for value in values {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
}

/// Lists the positive entries, which after a ReLU are the few that matter to the next layer.
#[inline(always)]
pub(super) fn positive_entries<'a>(values: &[f32], room: &'a mut [u16]) -> &'a [u16] {
    let mut count = 0;
    for (block, values) in values.chunks(64).enumerate() {
        let mut set = 0u64;
        for (group, values) in values.as_chunks::<16>().0.iter().enumerate() {
            let mut bits = 0u32;
            for (bit, &value) in values.iter().enumerate() {
                bits |= u32::from(value > 0.0) << bit;
            }
            set |= u64::from(bits) << (16 * group);
        }
        while set != 0 {
            room[count] = (64 * block) as u16 + set.trailing_zeros() as u16;
            count += 1;
            set &= set - 1;
        }
    }
    &room[..count]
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
