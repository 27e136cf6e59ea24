//! Integer arithmetic over whichever vectors this CPU has. As with the float kernels, all of it must be inlined.

use bytemuck::{cast, cast_slice};
use pulp::{Arch, Scalar128b, Simd, WithSimd};

/// Vectors that have the one instruction that `pulp` does not offer for all.
pub(super) trait IntegerSimd: Simd {
    /// The products of 16-bit lanes, with each two neighbours added.
    fn pair_products(self, a: Self::i16s, b: Self::i16s) -> Self::i32s;
}

impl IntegerSimd for Scalar128b {
    #[inline(always)]
    fn pair_products(self, a: Self::i16s, b: Self::i16s) -> Self::i32s {
        let [a, b]: [[i16; 8]; 2] = [cast(a), cast(b)];
        let product = |lane: usize| i32::from(a[lane]) * i32::from(b[lane]);
        cast(std::array::from_fn::<i32, 4, _>(|pair| product(2 * pair).wrapping_add(product(2 * pair + 1))))
    }
}

#[cfg(target_arch = "x86_64")]
impl IntegerSimd for pulp::x86::V3 {
    #[inline(always)]
    fn pair_products(self, a: Self::i16s, b: Self::i16s) -> Self::i32s {
        self.multiply_wrapping_add_adjacent_i16x16(a, b)
    }
}

#[cfg(target_arch = "x86_64")]
impl IntegerSimd for pulp::x86::V4 {
    #[inline(always)]
    fn pair_products(self, a: Self::i16s, b: Self::i16s) -> Self::i32s {
        self.multiply_wrapping_add_adjacent_i16x32(a, b)
    }
}

#[cfg(target_arch = "wasm32")]
impl IntegerSimd for pulp::wasm::Simd128 {
    #[inline(always)]
    fn pair_products(self, a: Self::i16s, b: Self::i16s) -> Self::i32s {
        pulp::cast!(self.simd128.i32x4_dot_i16x8(pulp::cast!(a), pulp::cast!(b)))
    }
}

/// Work that can be done with any [`IntegerSimd`].
pub(super) trait IntegerPass: Sized {
    type Output;

    fn with_simd<S: IntegerSimd>(self, simd: S) -> Self::Output;

    fn run(self, arch: Arch) -> Self::Output {
        match arch {
            #[cfg(target_arch = "x86_64")]
            Arch::V4(simd) => Simd::vectorize(simd, Bound(self, simd)),
            #[cfg(target_arch = "x86_64")]
            Arch::V3(simd) => Simd::vectorize(simd, Bound(self, simd)),
            #[cfg(target_arch = "wasm32")]
            Arch::Simd128(simd) => Simd::vectorize(simd, Bound(self, simd)),
            _ => Simd::vectorize(Scalar128b, Bound(self, Scalar128b)),
        }
    }
}

/// A pass with its vectors, in the form that `pulp` compiles for their instruction set.
struct Bound<P, S>(P, S);

impl<P: IntegerPass, S: IntegerSimd> WithSimd for Bound<P, S> {
    type Output = P::Output;

    #[inline(always)]
    fn with_simd<Same: Simd>(self, _: Same) -> P::Output {
        self.0.with_simd(self.1)
    }
}

/// A row to add, and 1 or −1.
pub(super) type Change = (u32, i16);

/// Sets `sums` to `start` plus the changed rows of `weights`, and `active` to the same with no negative value.
#[inline(always)]
pub(super) fn apply_changes<S: Simd>(
    simd: S,
    weights: &[i16],
    start: &[i16],
    changes: &[Change],
    sums: &mut [i16],
    active: &mut [i16],
) {
    let (weights, start) = (S::as_simd_i16s(weights).0, S::as_simd_i16s(start).0);
    let (sums, active) = (S::as_mut_simd_i16s(sums).0, S::as_mut_simd_i16s(active).0);
    let mut column = 0;
    while column < sums.len() {
        column += match sums.len() - column {
            8.. => change_block::<S, 8>(simd, weights, start, changes, column, sums, active),
            6.. => change_block::<S, 6>(simd, weights, start, changes, column, sums, active),
            4.. => change_block::<S, 4>(simd, weights, start, changes, column, sums, active),
            2.. => change_block::<S, 2>(simd, weights, start, changes, column, sums, active),
            _ => change_block::<S, 1>(simd, weights, start, changes, column, sums, active),
        };
    }
}

#[inline(always)]
fn change_block<S: Simd, const N: usize>(
    simd: S,
    weights: &[S::i16s],
    start: &[S::i16s],
    changes: &[Change],
    column: usize,
    sums: &mut [S::i16s],
    active: &mut [S::i16s],
) -> usize {
    let mut block = [simd.splat_i16s(0); N];
    block.copy_from_slice(&start[column..column + N]);
    for &(row, sign) in changes {
        let (row, sign) = (&weights[row as usize * sums.len() + column..][..N], simd.splat_i16s(sign));
        for i in 0..N {
            block[i] = simd.add_i16s(block[i], simd.mul_i16s(sign, row[i]));
        }
    }
    sums[column..column + N].copy_from_slice(&block);
    for (active, sum) in active[column..column + N].iter_mut().zip(block) {
        *active = simd.max_i16s(sum, simd.splat_i16s(0));
    }
    N
}

/// Sets `out` to `input` times `weights`, which hold two inputs' weights side by side for each output.
#[inline(always)]
pub(super) fn dense<S: IntegerSimd>(simd: S, weights: &[i16], input: &[i16], out: &mut [i32]) {
    let (weights, pairs, out) = (S::as_simd_i16s(weights).0, cast_slice(input), S::as_mut_simd_i32s(out).0);
    match out.len() {
        1 => dense_block::<S, 1, 4>(simd, weights, pairs, 0, out),
        2 => dense_block::<S, 2, 4>(simd, weights, pairs, 0, out),
        len if len.is_multiple_of(4) => {
            for column in (0..len).step_by(4) {
                dense_block::<S, 4, 2>(simd, weights, pairs, column, out);
            }
        }
        len => {
            for column in 0..len {
                dense_block::<S, 1, 4>(simd, weights, pairs, column, out);
            }
        }
    }
}

/// `N` vectors of outputs and `K` pairs of inputs at a time.
#[inline(always)]
fn dense_block<S: IntegerSimd, const N: usize, const K: usize>(
    simd: S,
    weights: &[S::i16s],
    pairs: &[i32],
    column: usize,
    out: &mut [S::i32s],
) {
    let (width, mut sums) = (out.len(), [simd.splat_i32s(0); N]);
    for (pairs, rows) in pairs.as_chunks::<K>().0.iter().zip(weights.chunks_exact(K * width)) {
        for k in 0..K {
            let (row, pair) = (&rows[k * width + column..][..N], cast(simd.splat_i32s(pairs[k])));
            for i in 0..N {
                sums[i] = simd.add_i32s(sums[i], simd.pair_products(pair, row[i]));
            }
        }
    }
    out[column..column + N].copy_from_slice(&sums);
}

/// The dot products of `input` with `N` rows of `weights`.
#[inline(always)]
pub(super) fn dots<S: IntegerSimd, const N: usize>(
    simd: S,
    weights: &[i16],
    rows: [u32; N],
    input: &[i16],
) -> [i32; N] {
    let (weights, input) = (S::as_simd_i16s(weights).0, S::as_simd_i16s(input).0);
    let (mut slices, mut sums, mut products) = ([input; N], [simd.splat_i32s(0); N], [0; N]);
    for i in 0..N {
        slices[i] = &weights[rows[i] as usize * input.len()..][..input.len()];
    }
    for (column, &values) in input.iter().enumerate() {
        for i in 0..N {
            sums[i] = simd.add_i32s(sums[i], simd.pair_products(values, slices[i][column]));
        }
    }
    for i in 0..N {
        products[i] = cast_slice::<_, i32>(&sums[i..=i]).iter().fold(0, |sum, &lane| lane.wrapping_add(sum));
    }
    products
}
