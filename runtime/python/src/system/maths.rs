//! The C library's mathematics, and the processor's.

use crate::numbers::Complex;

// What Rust's `f64` lacks, or computes less exactly than the C library that CPython calls.
unsafe extern "C" {
    pub safe fn acosh(x: f64) -> f64;
    pub safe fn asinh(x: f64) -> f64;
    pub safe fn atanh(x: f64) -> f64;
    /// Under the name `cbrt`, Rust's own would be linked.
    pub safe fn cbrtf64(x: f64) -> f64;
    pub safe fn erf(x: f64) -> f64;
    pub safe fn erfc(x: f64) -> f64;
    pub safe fn remainder(x: f64, y: f64) -> f64;
}

// Both targets pass a C `double complex` as they do a structure of its parts.
unsafe extern "C" {
    pub safe fn cacos(z: Complex) -> Complex;
    pub safe fn cacosh(z: Complex) -> Complex;
    pub safe fn casinh(z: Complex) -> Complex;
    pub safe fn catanh(z: Complex) -> Complex;
    pub safe fn ccosh(z: Complex) -> Complex;
    pub safe fn cexp(z: Complex) -> Complex;
    pub safe fn clog(z: Complex) -> Complex;
    pub safe fn csinh(z: Complex) -> Complex;
    pub safe fn csqrt(z: Complex) -> Complex;
    pub safe fn ctanh(z: Complex) -> Complex;
}

/// Runs `work` compiled for the processor's own `mul_add`, if it has one. Otherwise that is a call.
#[inline(always)]
pub fn with_fused_instructions<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("fma") {
        #[target_feature(enable = "fma")]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has the instructions.
        return unsafe { run(work) };
    }
    work()
}
