use pulp::Arch;

/// Runs `work` compiled for the widest SIMD that the processor has. Mark it `#[inline(always)]`.
///
/// The bound makes it a plain `FnOnce`. Given straight to pulp, a closure that could be called again
/// is reached through a shim, which is compiled without those instructions.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    Arch::new().dispatch(work)
}
