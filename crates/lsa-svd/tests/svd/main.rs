//! The solver against dense `f64` SVD.

mod accuracy;
mod behaviour;
mod scales;
mod sources;

use lsa_core::{Csr, Reducer};
use lsa_linalg::faer::Mat;
use lsa_linalg::{Real, SparseOperator};
use lsa_svd::{Rank, Svd, SvdError, SvdOptions, SvdReport};
use lsa_testkit::reference::{centered, dense, orthonormality_error, widened};

fn fit<T: Real>(matrix: &Csr<T>, options: &SvdOptions) -> Result<(Svd<T>, SvdReport), SvdError> {
    options.fit(&SparseOperator::new(matrix.view())?)
}

fn exactly(k: usize) -> SvdOptions {
    SvdOptions::new(Rank::Exactly(k))
}

/// Fits, and holds the values, the vectors and the report to a dense SVD.
#[track_caller]
fn check<T: Real>(matrix: &Csr<T>, options: &SvdOptions) -> (Svd<T>, SvdReport) {
    let a = if options.center { centered(dense(matrix).as_ref()) } else { dense(matrix) };
    let expected = a.singular_values().unwrap();
    let (svd, report) = fit(matrix, options).unwrap();
    let context = format!("{:?} {options:?}", matrix.shape());
    assert!(report.converged, "{context}");
    for (index, (got, wanted)) in svd.singular_values().iter().zip(&expected).enumerate() {
        let null = if *got == 0.0 { T::EPSILON } else { f64::EPSILON };
        let allowed = options.tolerance * wanted + 100.0 * null * expected[0];
        assert!((got - wanted).abs() <= allowed, "σ{index} is {got}, not {wanted}: {context}");
    }
    assert!(orthonormality_error(svd.components()) < 1e-4f64.min(1e6 * T::EPSILON), "{context}");
    assert!((report.total_energy / a.squared_norm_l2() - 1.0).abs() < 1e-6, "{context}");

    let images: Mat<f64> = &a * widened(svd.components());
    let vectors = widened(&svd.transform(matrix.view()).unwrap());
    let rounding = 100.0 * T::EPSILON * dense(matrix).norm_l2();
    assert!((&vectors - &images).norm_max() <= rounding, "{context}");
    for (image, sigma) in images.col_iter().zip(svd.singular_values()) {
        assert!(
            (image.norm_l2() - sigma).abs() <= 2.0 * options.tolerance * sigma + rounding,
            "{context}"
        );
    }
    (svd, report)
}
