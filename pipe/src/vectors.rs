//! Wider vectors for plain Rust loops, chosen at run time.

/// Runs `work`, which must be inlined, as code for AVX2 and FMA where there are those.
#[inline(always)]
pub fn with_vectors(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the processor has both.
        return unsafe { with_avx2(work) };
    }
    work();
}
