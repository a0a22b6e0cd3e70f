//! The leading eigenpairs of `BᵀB`, to the accuracy of `B` rather than of its square.
//!
//! Squaring blurs singular values below `√ε·σ₁`. So `f32` is trusted only while the spectrum is
//! narrow, and `f64` resolves it in stages, each on what the stages before it left.

use faer::reborrow::ReborrowMut;
use faer::{Mat, MatMut, MatRef};
use lsa_core::{Operator, Panel, Progress, Real};

use crate::dense::{orthonormalize, project_out};
use crate::eigen::is_small;
use crate::{EigenOptions, Eigenpairs, SvdError};

/// Share of the tolerance that rounding, `ε·λ₁/λₖ`, may reach. It is a generous bound: at the
/// default tolerance `f32` is kept until `σ₁/σₖ` is about 200.
const ROUNDING_ALLOWANCE: f64 = 24.0;
/// A stage keeps the eigenvalues above this share of its largest.
const STAGE_SPAN: f64 = 1e-7;
/// Singular values below this multiple of `ε·σ₁` are zero.
const NULL_EPSILONS: f64 = 32.0;

pub(crate) fn leading<T: Real>(
    b: &impl Operator,
    options: &EigenOptions,
    progress: &dyn Progress,
) -> Result<Pairs<T>, SvdError> {
    let (size, magnitude) = (b.shape().1, b.magnitude());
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
        let pairs =
            options.solve::<T>(size, &mut |x, out| b.gram(x, out, &mut scratch), progress)?;
        let largest = pairs.values[0] + magnitude.cancelled;
        if largest <= rounding_allowed * pairs.values[options.count - 1] {
            return Ok(Pairs::Narrow(pairs));
        }
        products = pairs.products;
    }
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
    let (size, magnitude) = (b.shape().1, b.magnitude());
    let (mut values, mut locked) = (Vec::new(), Mat::<f64>::zeros(size, 0));
    let (mut converged, mut products) = (true, 0);
    let (mut scratch, mut input) = (Panel::default(), Panel::default());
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
        let count = options.count - values.len();
        let stage = EigenOptions { count, ..*options }.solve(size, &mut apply, progress)?;
        converged &= stage.converged;
        products += stage.products;

        let largest = values.first().unwrap_or(&stage.values[0]) + magnitude.cancelled;
        // A streamed operator is centred after squaring.
        let blur =
            if b.is_streamed() { NULL_EPSILONS * f64::EPSILON * magnitude.cancelled } else { 0.0 };
        let null = magnitude
            .rounding
            .max((NULL_EPSILONS * f64::EPSILON).powi(2) * largest.abs())
            .max(blur);
        let floor = null.max(STAGE_SPAN * stage.values[0]);
        let resolved = stage.values.partition_point(|&value| value > floor);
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
        if resolved == count || floor == null {
            return Ok(Eigenpairs {
                values,
                vectors: Panel::copy_of(locked.as_ref()),
                converged,
                products,
            });
        }
    }
}
