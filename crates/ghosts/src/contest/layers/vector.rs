//! Running a kernel on vector instructions. Its portable twin is the same source, compiled without them.

use gridwright_base::Vectors;

/// Runs `kernel`, which must be inlined together with all that it calls if it is to gain.
#[inline(always)]
pub(super) fn vectorised<T>(tier: Vectors, kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if tier.min(Vectors::detect()) >= Vectors::Avx2 {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        // SAFETY: the detected tier includes every feature that `with_avx2` enables.
        #[allow(unsafe_code)]
        return unsafe { with_avx2(kernel) };
    }
    portable(tier, kernel)
}

/// Out of line, so that a machine pages in only the twin that it runs.
#[inline(never)]
fn portable<T>(_: Vectors, kernel: impl FnOnce() -> T) -> T {
    kernel()
}
