use bytemuck::Pod;
use lsa_core::Float;
use pulp::Simd;

/// `f32` or `f64`, with the SIMD operations that let a kernel be written once for both.
///
/// It is sealed, as [`Float`] is.
pub trait Real: Float + faer::traits::RealField {
    /// One SIMD register of this type.
    type Vector<S: Simd>: Pod;

    /// Numbers in a register.
    #[inline(always)]
    fn lanes<S: Simd>() -> usize {
        size_of::<Self::Vector<S>>() / size_of::<Self>()
    }
    /// `value` in every lane.
    fn splat<S: Simd>(simd: S, value: Self) -> Self::Vector<S>;
    /// `a + b` in each lane.
    fn vadd<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    /// `a·b` in each lane.
    fn vmul<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    /// `a/b` in each lane.
    fn vdiv<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    /// The larger of `a` and `b` in each lane.
    fn vmax<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    /// `a·b + c` in each lane, fused where the processor can.
    fn vmul_add<S: Simd>(
        simd: S,
        a: Self::Vector<S>,
        b: Self::Vector<S>,
        c: Self::Vector<S>,
    ) -> Self::Vector<S>;
    /// The sum of the lanes.
    fn vsum<S: Simd>(simd: S, a: Self::Vector<S>) -> Self;
    /// Loads up to a register's worth of `values`; lanes beyond them are zero.
    fn load_partial<S: Simd>(simd: S, values: &[Self]) -> Self::Vector<S>;
    /// Stores as many lanes as `out` has room for.
    fn store_partial<S: Simd>(simd: S, out: &mut [Self], a: Self::Vector<S>);
}

macro_rules! real {
    ($t:ident, $vector:ident, $splat:ident, $mul_add:ident, $sum:ident, $load:ident, $store:ident,
     $($name:ident = $binary:ident),*) => {
        impl Real for $t {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn splat<S: Simd>(simd: S, value: Self) -> S::$vector {
                simd.$splat(value)
            }
            $(#[inline(always)]
            fn $name<S: Simd>(simd: S, a: S::$vector, b: S::$vector) -> S::$vector {
                simd.$binary(a, b)
            })*
            #[inline(always)]
            fn vmul_add<S: Simd>(
                simd: S,
                a: S::$vector,
                b: S::$vector,
                c: S::$vector,
            ) -> S::$vector {
                simd.$mul_add(a, b, c)
            }
            #[inline(always)]
            fn vsum<S: Simd>(simd: S, a: S::$vector) -> Self {
                simd.$sum(a)
            }
            #[inline(always)]
            fn load_partial<S: Simd>(simd: S, values: &[Self]) -> S::$vector {
                simd.$load(values)
            }
            #[inline(always)]
            fn store_partial<S: Simd>(simd: S, out: &mut [Self], a: S::$vector) {
                simd.$store(out, a)
            }
        }
    };
}

real! {
    f32, f32s, splat_f32s, mul_add_e_f32s, reduce_sum_f32s, partial_load_f32s, partial_store_f32s,
    vadd = add_f32s, vmul = mul_f32s, vdiv = div_f32s, vmax = max_f32s
}
real! {
    f64, f64s, splat_f64s, mul_add_e_f64s, reduce_sum_f64s, partial_load_f64s, partial_store_f64s,
    vadd = add_f64s, vmul = mul_f64s, vdiv = div_f64s, vmax = max_f64s
}
