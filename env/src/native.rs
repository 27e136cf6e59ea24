//! Bitboard code with this CPU's own instructions.

use pulp::{Arch, Simd, WithSimd};

/// Runs `work` as compiled for a CPU that counts and finds bits in one instruction, if this is one. Only what is
/// inlined into `work` gains.
#[inline(always)]
pub(crate) fn natively<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);

    impl<T, F: FnOnce() -> T> WithSimd for Work<F> {
        type Output = T;

        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> T {
            self.0()
        }
    }

    // WebAssembly is built for one instruction set, and a second copy of the work would only make a page larger.
    if cfg!(target_family = "wasm") { work() } else { Arch::new().dispatch(Work(work)) }
}
