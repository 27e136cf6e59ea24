//! Bitboard code with this CPU's own instructions.

/// Runs `work` as compiled for a CPU that counts and finds bits in one instruction, if this is one. Only what is
/// inlined into `work` gains. AVX2 machines have those instructions, so AVX-512 gets no copy of its own.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn natively<T>(work: impl FnOnce() -> T) -> T {
    use pulp::x86::V3;
    use pulp::{Simd, WithSimd};

    struct Work<F>(F);

    impl<T, F: FnOnce() -> T> WithSimd for Work<F> {
        type Output = T;

        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> T {
            self.0()
        }
    }

    match V3::try_new() {
        Some(cpu) => Simd::vectorize(cpu, Work(work)),
        None => work(),
    }
}

/// Other targets have those instructions from the start.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(crate) fn natively<T>(work: impl FnOnce() -> T) -> T {
    work()
}
