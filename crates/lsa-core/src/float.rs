use bytemuck::Pod;

/// `f32` or `f64`. No other type can be one, since the kernels' unsafe code relies on their layout.
///
/// ```compile_fail
/// #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Half(u16);
///
/// impl lsa_core::Float for Half {
///     const EPSILON: f64 = 1e-3;
///     fn of(_: f64) -> Self { Half(0) }
///     fn widen(self) -> f64 { 0.0 }
/// }
/// ```
pub trait Float: sealed::Sealed + Pod + Default + Send + Sync {
    /// The distance from 1 to the next number.
    const EPSILON: f64;

    /// Rounds `value` to this precision.
    fn of(value: f64) -> Self;

    /// Converts exactly.
    fn widen(self) -> f64;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! float {
    ($type:ident) => {
        impl sealed::Sealed for $type {}

        impl Float for $type {
            const EPSILON: f64 = $type::EPSILON as f64;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as $type
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }
        }
    };
}

float!(f32);
float!(f64);
