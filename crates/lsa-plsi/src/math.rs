//! Logarithms and powers of positive, normal numbers, in a form that the compiler vectorises.
//!
//! pulp has neither, and the standard ones are calls. In `f32` these are good to about 2e-7.

use lsa_linalg::Real;

#[inline(always)]
pub(crate) fn ln<T: Real>(value: T) -> T {
    T::of(if size_of::<T>() == 4 {
        ln_f32(value.widen() as f32).into()
    } else {
        value.widen().ln()
    })
}

/// Raises each of `values` to `power`.
#[inline(always)]
pub(crate) fn raise<T: Real>(values: &mut [T], power: f64) {
    if power == 1.0 {
        return;
    }
    for value in values {
        *value = T::of(match size_of::<T>() {
            4 => exp_f32(power as f32 * ln_f32(value.widen() as f32)).into(),
            _ => value.widen().powf(power),
        });
    }
}

/// `Σ weight·ln(value)`, in short runs so that `f32` loses nothing that matters.
#[inline(always)]
pub(crate) fn weighted_log_sum<T: Real>(weights: &[T], values: &[T]) -> f64 {
    const LANES: usize = 16;
    let mut total = 0.0;
    for (weights, values) in weights.chunks(16 * LANES).zip(values.chunks(16 * LANES)) {
        let mut terms = [T::of(0.0); 16 * LANES];
        for ((term, &weight), &value) in terms.iter_mut().zip(weights).zip(values) {
            *term = weight * ln(value);
        }
        let mut sums = [0.0; LANES];
        for group in terms[..values.len().next_multiple_of(LANES)].as_chunks::<LANES>().0 {
            sums = std::array::from_fn(|lane| sums[lane] + group[lane].widen());
        }
        total += sums.iter().sum::<f64>();
    }
    total
}

#[inline(always)]
fn ln_f32(value: f32) -> f32 {
    // value = 2^exponent · m with m within √2 of 1, and ln m = 2·artanh((m − 1)/(m + 1)).
    let bits = value.to_bits() as i32;
    let exponent = bits.wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let m = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32);
    let s = (m - 1.0) / (m + 1.0);
    let z = s * s;
    exponent as f32 * std::f32::consts::LN_2
        + s * (2.0 + z * (2.0 / 3.0 + z * (2.0 / 5.0 + z * (2.0 / 7.0))))
}

#[inline(always)]
fn exp_f32(value: f32) -> f32 {
    // Adding 1.5·2²³ rounds to a whole number, which is then in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let value = value.clamp(-87.0, 88.0);
    let shifted = value * std::f32::consts::LOG2_E + ROUNDER;
    let r = value - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0
        + r * (1.0
            + r * (1.0 / 2.0 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r / 720.0)))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    #[test]
    fn they_agree_with_the_standard_library() {
        for value in (-3000..3000).map(|step| 1.02f32.powi(step)) {
            let exact = f64::from(value).ln();
            assert!(
                (f64::from(super::ln(value)) - exact).abs() <= 2e-7 * exact.abs().max(1.0),
                "{value}"
            );
            let mut raised = [value];
            super::raise(&mut raised, 0.75);
            assert!((f64::from(raised[0]) / (0.75 * exact).exp() - 1.0).abs() < 2e-5, "{value}");
        }
    }
}
