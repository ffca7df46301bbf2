//! Wider vectors for plain Rust loops, chosen at run time.

/// Runs `work`, which must be inlined, as AVX2 code where there is that.
#[inline(always)]
pub fn with_vectors(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(work) };
    }
    work();
}
