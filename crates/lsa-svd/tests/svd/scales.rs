//! Matrices whose columns or rows differ hugely in size, and matrices of low rank.

use lsa_linalg::{BlockOperator, DenseOperator};
use lsa_testkit::assert_close;
use lsa_testkit::generate::from_dense;

use crate::*;

fn noise(rows: usize, cols: usize, seed: u64) -> Mat<f64> {
    let mut random = fastrand::Rng::with_seed(seed);
    Mat::from_fn(rows, cols, |_, _| random.f64() - 0.5)
}

#[test]
fn a_column_of_timestamps_leaves_the_shares_of_variance_true() {
    let mut matrix = noise(500, 400, 1);
    matrix.col_mut(7).iter_mut().for_each(|entry| *entry += 1.7e9);
    let expected = centered(matrix.as_ref());
    let share = |sigma: &f64| sigma * sigma / expected.squared_norm_l2();
    let shares: Vec<f64> = expected.singular_values().unwrap().iter().map(share).collect();

    let options = SvdOptions { center: true, ..exactly(3) };
    let rows = [from_dense::<f64>(matrix.as_ref())];
    let dense = DenseOperator::new(matrix.as_ref()).unwrap();
    for fitted in [
        fit(&rows[0], &options),
        options.fit(&dense),
        options.fit(&dense.squared()),
        options.fit(&BlockOperator::new(&rows[..]).unwrap()),
    ] {
        assert_close(&fitted.unwrap().1.energy, &shares[..3], 1e-5);
    }
}

#[test]
fn a_huge_column_or_row_hides_no_other_direction() {
    for shape @ (rows, cols) in [(500, 400), (400, 500), (60, 20)] {
        for (row_scale, column_scale) in [(1.0, 1e8), (1e8, 1.0), (1e4, 1e4)] {
            let mut matrix = noise(rows, cols, 2);
            matrix.row_mut(3).iter_mut().for_each(|entry| *entry *= row_scale);
            matrix.col_mut(5).iter_mut().for_each(|entry| *entry *= column_scale);
            let stored = from_dense::<f32>(matrix.as_ref());
            let expected = dense(&stored).singular_values().unwrap();
            let (svd, report) = fit(&stored, &exactly(5)).unwrap();
            assert!(report.converged, "{shape:?}");
            let ratios: Vec<f64> = svd
                .singular_values()
                .iter()
                .zip(expected)
                .map(|(got, true_)| got / true_)
                .collect();
            assert_close(&ratios, &[1.0; 5], 1e-4);
        }
    }
}

#[test]
fn a_rank_below_k_takes_fewer_products_than_a_full_one() {
    fn products<T: Real>(matrix: &Mat<f64>, rank: usize, tolerance: f64) -> usize {
        let options = SvdOptions { tolerance, ..SvdOptions::new(Rank::Padded(10)) };
        let (svd, report) = check(&from_dense::<T>(matrix.as_ref()), &options);
        assert_eq!(svd.singular_values().iter().filter(|&&sigma| sigma > 0.0).count(), rank);
        report.products
    }
    for (cols, tolerance) in [(400, 1e-4), (400, 1e-12), (250, 1e-4)] {
        let (low, full) = (noise(500, 5, 3) * noise(5, cols, 4), noise(500, cols, 5));
        assert!(products::<f64>(&low, 5, tolerance) < products::<f64>(&full, 10, tolerance));
        assert!(products::<f32>(&low, 5, tolerance) < products::<f32>(&full, 10, tolerance));
    }
}
