//! The leading eigenpairs of `BᵀB`, to the accuracy of `B` rather than of its square.
//!
//! Squaring blurs singular values below `√ε·σ₁`. So `f32` is trusted only while the spectrum is
//! narrow, and `f64` resolves it in stages, each on what the stages before it left.

use faer::reborrow::ReborrowMut;
use faer::{Mat, MatMut, MatRef};
use lsa_core::Progress;
use lsa_linalg::{Operator, Panel, Real};

use crate::dense::{orthonormalize, project_out};
use crate::eigen::{BLOCK, Floor, is_small};
use crate::{EigenOptions, Eigenpairs, SvdError, rounding};

/// Share of the tolerance that rounding, `ε·λ₁/λₖ`, may reach. It is a generous bound: at the
/// default tolerance `f32` is kept until `σ₁/σₖ` is about 200.
const ROUNDING_ALLOWANCE: f64 = 24.0;
/// A stage keeps the eigenvalues above this share of its largest.
const STAGE_SPAN: f64 = 1e-7;
/// Singular values below this multiple of `ε·σ₁` are zero.
const NULL_EPSILONS: f64 = 32.0;
/// Once all but this share of the energy is found, the rank has probably been reached.
const LEFT_AT_FULL_RANK: f64 = 1e-9;

/// `allow_double` is asked before any work in `f64`, which takes twice the memory.
pub(crate) fn leading<T: Real>(
    b: &impl Operator,
    options: &EigenOptions,
    allow_double: impl FnOnce() -> Result<(), SvdError>,
    progress: &dyn Progress,
) -> Result<Pairs<T>, SvdError> {
    let size = b.shape().1;
    let magnitude = b.magnitude();
    // The solver squares the Gram operator's products once more, which must stay in range.
    let in_range = (1e-8..1e14).contains(&(magnitude.energy + magnitude.cancelled));
    let rounding_allowed = ROUNDING_ALLOWANCE * options.tolerance / T::EPSILON;
    let mut products = 0;
    if T::EPSILON > f64::EPSILON
        && in_range
        && rounding_allowed > 1.0
        && !is_small(size, options.count)
    {
        let mut scratch = Panel::default();
        let mut apply = |x: MatRef<T>, out: MatMut<T>| b.gram(x, out, &mut scratch);
        let relative = rounding_allowed.recip();
        let floor = Floor { absolute: relative * magnitude.cancelled, relative };
        let pairs = options.solve_above(Some(floor), size, &mut apply, progress)?;
        let largest = pairs.values[0] + magnitude.cancelled;
        if largest <= rounding_allowed * pairs.values[options.count - 1] {
            return Ok(Pairs::Narrow(pairs));
        }
        products = pairs.products;
    }
    allow_double()?;
    let mut pairs = in_stages(b, options, progress)?;
    pairs.products += products;
    Ok(Pairs::Double(pairs))
}

/// Pairs with non-zero eigenvalues only: fewer than were asked for if the rank is lower.
pub(crate) enum Pairs<T: Real> {
    /// Found in the caller's precision, which is less than `f64`.
    Narrow(Eigenpairs<T>),
    Double(Eigenpairs<f64>),
}

impl<T: Real> Pairs<T> {
    pub fn values(&self) -> &[f64] {
        match self {
            Self::Narrow(pairs) => &pairs.values,
            Self::Double(pairs) => &pairs.values,
        }
    }
}

fn in_stages(
    b: &impl Operator,
    options: &EigenOptions,
    progress: &dyn Progress,
) -> Result<Eigenpairs<f64>, SvdError> {
    let size = b.shape().1;
    let magnitude = b.magnitude();
    let mut values = Vec::new();
    let mut locked = Mat::<f64>::zeros(size, 0);
    let mut converged = true;
    let mut products = 0;
    let mut scratch = Panel::default();
    let mut input = Panel::default();
    // A streamed operator is centred after squaring.
    let blur =
        if b.is_streamed() { NULL_EPSILONS * f64::EPSILON * magnitude.cancelled } else { 0.0 };
    // What the products themselves cannot tell from zero.
    let noise_beside = |largest: f64| {
        blur.max((NULL_EPSILONS * f64::EPSILON).powi(2) * (largest.abs() + magnitude.cancelled))
    };
    // Values up to this may be the rounding of the entries, until one turns out not to be.
    let mut doubtful = magnitude.rounding;
    let mut has_probed = false;
    loop {
        let mut apply = |x: MatRef<f64>, mut out: MatMut<f64>| {
            if locked.ncols() == 0 {
                return b.gram(x, out, &mut scratch);
            }
            input.reshape(size, x.ncols());
            input.view_mut().copy_from(x);
            project_out(locked.as_ref(), input.view_mut());
            b.gram(input.view(), out.rb_mut(), &mut scratch)?;
            project_out(locked.as_ref(), out);
            Ok(())
        };
        // If nothing seems to be left, one block is enough to make sure.
        let left = magnitude.energy - values.iter().sum::<f64>();
        let is_probe =
            !has_probed && !values.is_empty() && left <= LEFT_AT_FULL_RANK * magnitude.energy;
        has_probed |= is_probe;
        let missing = options.count - values.len();
        let count = if is_probe { missing.min(BLOCK) } else { missing };
        let known_noise = noise_beside(values.first().copied().unwrap_or(0.0));
        let floor = Floor { absolute: known_noise.max(doubtful), relative: STAGE_SPAN };
        let stage = EigenOptions { count, ..*options };
        let stage = stage.solve_above(Some(floor), size, &mut apply, progress)?;
        converged &= stage.converged;
        products += stage.products;

        let noise = noise_beside(*values.first().unwrap_or(&stage.values[0]));
        let level = floor.level(stage.values[0]).max(noise);
        let resolved = stage.values.partition_point(|&value| value > level);
        let above_noise = stage.values.partition_point(|&value| value > noise);
        if resolved == options.count {
            return Ok(Eigenpairs { products, ..stage });
        }
        if resolved > 0 {
            // One more product clears the vectors of the weak directions still to be found.
            let mut sharper = Panel::zeros(size, resolved);
            apply(stage.vectors.view().get(.., ..resolved), sharper.view_mut())?;
            let known = values.len();
            locked.resize_with(size, known + resolved, |row, column| {
                sharper.row(row)[column - known] / stage.values[column - known]
            });
            orthonormalize(locked.as_mut())?;
            values.extend(&stage.values[..resolved]);
        }
        if resolved == 0 && above_noise > 0 {
            let weak = stage.vectors.view().get(.., ..above_noise);
            if !rounding::explains(b, (locked.as_ref(), &values), weak)? {
                doubtful = 0.0;
                continue;
            }
        }
        let has_reached_noise = resolved < count && level == noise;
        if resolved == missing || resolved == 0 || has_reached_noise {
            return Ok(Eigenpairs {
                values,
                vectors: Panel::copy_of(locked.as_ref()),
                converged,
                products,
            });
        }
    }
}
