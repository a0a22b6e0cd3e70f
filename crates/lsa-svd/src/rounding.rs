//! Whether a weak direction is in the data, or only in the rounding of its entries.
//!
//! Rounding changes `σ = uᵀ·B·v` by at most `ε·|u|ᵀ·|B|·|v|`. With the stronger triplets in place
//! of `B`, that is at most `ε·Σₖ σₖ·(|uₖ|·|u|)·(|vₖ|·|v|)`. Unlike `ε·‖B‖`, this bound stays small
//! for a direction that avoids a huge column or row.

use faer::{ColRef, Mat, MatRef};
use lsa_linalg::{Operator, Panel};

use crate::SvdError;
use crate::dense::project_out;
use crate::eigen::BLOCK;

/// Entries are often rounded several times on their way.
const ROUNDINGS: f64 = 4.0;

/// Whether rounding could account for all the `weak` directions of `b`. The columns of `strong`
/// are its other right singular vectors, and `values` their squared singular values.
pub(crate) fn explains(
    b: &impl Operator,
    (strong, values): (MatRef<f64>, &[f64]),
    weak: MatRef<f64>,
) -> Result<bool, SvdError> {
    let magnitude = b.magnitude();
    let epsilon = (magnitude.rounding / (magnitude.energy + magnitude.cancelled)).sqrt();
    let mut weak = Panel::<f64>::copy_of(weak.subcols(0, weak.ncols().min(BLOCK)));
    project_out(strong, weak.view_mut());
    let mut overlaps = absolute_overlaps(strong, weak.view());

    let sigmas: Vec<f64> = if b.is_streamed() {
        // The left vectors cannot be held, so their overlaps are taken to be 1.
        let mut back = Panel::zeros(weak.rows(), weak.cols());
        b.gram(weak.view(), back.view_mut(), &mut Panel::default())?;
        for (row, value) in overlaps.row_iter_mut().zip(values) {
            row.iter_mut().for_each(|overlap| *overlap *= value.sqrt());
        }
        let square = |at| weak.view().col(at).transpose() * back.view().col(at);
        (0..weak.cols()).map(|at| f64::max(square(at), 0.0).sqrt()).collect()
    } else {
        let left = image(b, weak.view())?;
        let sigmas: Vec<f64> = left.view().col_iter().map(|column| column.norm_l2()).collect();
        for first in (0..strong.ncols()).step_by(BLOCK) {
            let width = BLOCK.min(strong.ncols() - first);
            // The image of `vₖ` is `σₖ·uₖ`.
            let strong_left = image(b, strong.subcols(first, width))?;
            let on_left = absolute_overlaps(strong_left.view(), left.view());
            for (at, sigma) in sigmas.iter().enumerate().filter(|sigma| *sigma.1 > 0.0) {
                (0..width).for_each(|k| overlaps[(first + k, at)] *= on_left[(k, at)] / sigma);
            }
        }
        sigmas
    };
    let bounds = overlaps.col_iter().map(|column| ROUNDINGS * epsilon * column.sum());
    Ok(sigmas.iter().zip(bounds).all(|(&sigma, bound)| sigma <= bound))
}

fn image(b: &impl Operator, x: MatRef<f64>) -> Result<Panel<f64>, SvdError> {
    let mut out = Panel::zeros(b.shape().0, x.ncols());
    b.mul(Panel::<f64>::copy_of(x).view(), out.view_mut())?;
    Ok(out)
}

/// `|a|ᵀ·|b|`.
fn absolute_overlaps(a: MatRef<f64>, b: MatRef<f64>) -> Mat<f64> {
    let overlap = |a: ColRef<f64>, b: ColRef<f64>| -> f64 {
        a.iter().zip(b.iter()).map(|(a, b)| (a * b).abs()).sum()
    };
    Mat::from_fn(a.ncols(), b.ncols(), |row, col| overlap(a.col(row), b.col(col)))
}
