//! Random matrices, and the ordinary inputs that break a plain block Lanczos.

use fastrand::Rng;
use lsa_core::Csr;
use lsa_svd::{EigenOptions, Rank, SvdOptions};
use lsa_testkit::generate::{Zipf, entries, from_dense, sparse, tfidf, uniform, with_spectrum};

use crate::*;

#[test]
fn random_matrices_of_all_shapes() {
    let mut random = Rng::with_seed(1);
    for seed in 0..36 {
        let most = if seed % 3 == 0 { 30 } else { 650 };
        let shape = (random.usize(most / 2..most), random.usize(most / 2..most));
        let rank = Rank::AtMost(random.usize(1..50));
        let options = SvdOptions { center: random.bool(), seed, ..SvdOptions::new(rank) };
        match seed % 4 {
            0 => drop(check(&uniform::<f32>(shape, 0.05 + random.f64() / 4.0, seed), &options)),
            1 => drop(check(&uniform::<f64>(shape, 0.05, seed), &options)),
            2 => drop(check(&Zipf::new(shape.0, shape.1, seed).counts::<f32>(), &options)),
            _ => drop(check(&tfidf(&Zipf::new(shape.0, shape.1, seed).counts::<f32>()), &options)),
        }
    }
}

#[test]
fn a_tighter_tolerance_is_met() {
    let matrix = tfidf(&Zipf::new(700, 800, 1).counts::<f64>());
    check(&matrix, &SvdOptions { tolerance: 1e-12, ..exactly(20) });
    let matrix = tfidf(&Zipf::new(700, 800, 1).counts::<f32>());
    check(&matrix, &SvdOptions { tolerance: 1e-6, ..exactly(20) });
}

#[test]
fn template_documents_repeat_a_value_more_often_than_the_block_is_wide() {
    let mut rows = entries(&Zipf::new(700, 900, 2).counts::<f32>());
    for page in (0..100).flat_map(|page| [page; 3]) {
        rows.push(
            [5, 900, 901, 902, 903 + 2 * page, 904 + 2 * page].map(|column| (column, 1.0)).into(),
        );
    }
    let (svd, _) = check(&tfidf(&sparse::<f32>(1103, rows)), &exactly(140));
    let values = svd.singular_values();
    assert!(
        values.windows(60).any(|run| run[0] - run[59] < 1e-4),
        "the case must have the repeats"
    );
}

/// The true values are known, so this can try many clusters of many widths.
#[test]
fn clusters_of_any_size_and_width() {
    let mut random = Rng::with_seed(3);
    for seed in 0..48 {
        let (copies, width) =
            (random.usize(10..90), [0.0, 1e-6, 1e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2][seed % 8]);
        let (centre, k) = (1.0 / (random.usize(2..60) as f64).powf(0.3), random.usize(5..100));
        let mut values: Vec<f64> = (1..2000).map(|rank| 1.0 / f64::from(rank).powf(0.3)).collect();
        values.extend((0..copies).map(|_| centre * (1.0 + width * random.f64())));
        values.sort_by(|a, b| b.total_cmp(a));
        let matrix =
            sparse::<f32>(values.len(), values.iter().copied().enumerate().map(|entry| [entry]));

        let (svd, report) = fit(&matrix, &SvdOptions { seed: seed as u64, ..exactly(k) }).unwrap();
        let error = svd
            .singular_values()
            .iter()
            .zip(&values)
            .map(|(a, b)| (a / b - 1.0).abs())
            .fold(0.0, f64::max);
        assert!(
            report.converged && error <= 1e-4,
            "{error}: {copies} copies within {width}, k = {k}"
        );
    }
}

#[test]
fn a_nearly_flat_spectrum() {
    for spread in [0.0, 1e-3, 1e-2, 1e-1] {
        let matrix =
            sparse::<f32>(600, (0..600).map(|at| [(at, 1.0 + spread * at as f64 / 600.0)]));
        check(&matrix, &exactly(5));
    }
}

#[test]
fn one_huge_count_or_document_moves_the_solver_to_f64() {
    let rows = entries(&Zipf::new(650, 700, 4).counts::<f32>());
    let joined = Zipf::new(20_000, 700, 5).tokens().flatten().map(|word| (word, 1.0)).collect();
    for extra in [vec![(3, 1e6)], vec![(3, 16_777_216.0)], joined] {
        let (_, report) = check(&sparse::<f32>(700, [&rows[..], &[extra]].concat()), &exactly(50));
        assert!(report.double_precision);
    }
    assert!(!check(&sparse::<f32>(700, rows), &exactly(50)).1.double_precision);
}

#[test]
fn duplicate_rows_exhaust_the_krylov_space() {
    let rows = entries(&tfidf(&Zipf::new(70, 900, 6).counts::<f32>()));
    let matrix = sparse::<f32>(900, (0..10).flat_map(|_| rows.clone()));
    check(&matrix, &exactly(50));
    check(&matrix, &exactly(70));
    assert_eq!(check(&matrix, &SvdOptions::new(Rank::AtMost(90))).0.singular_values().len(), 70);
    assert!(matches!(
        fit(&matrix, &exactly(71)),
        Err(SvdError::RankTooLarge { asked: 71, max: 70 })
    ));
}

#[test]
fn values_spread_over_twelve_orders_and_then_zeros() {
    for (shape, orders) in
        [((450, 500), 8.0), ((500, 450), 12.0), ((40, 60), 8.0), ((60, 40), 12.0)]
    {
        let values: Vec<f64> =
            (0..25).map(|at| 10f64.powf(-orders * f64::from(at) / 24.0)).collect();
        let matrix: Csr<f64> = from_dense(with_spectrum(shape, &values, 7).as_ref());
        check(&matrix, &exactly(25));

        let (svd, _) = check(&matrix, &SvdOptions::new(Rank::Padded(30)));
        assert_eq!(svd.singular_values()[25..], [0.0; 5]);
        let new = svd.transform(uniform((1, shape.1), 1.0, 8).view()).unwrap();
        assert_eq!(new.row(0)[25..], [0.0; 5], "null directions give coordinate 0");
    }
}

#[test]
fn centring_a_large_mean_and_extreme_scales() {
    let base = dense(&uniform::<f64>((450, 420), 0.3, 9));
    let shifted = Mat::from_fn(450, 420, |row, column| base[(row, column)] + 300.0);
    check(&from_dense::<f32>(shifted.as_ref()), &SvdOptions { center: true, ..exactly(8) });
    for scale in [1e-20, 1e-5, 1e4, 1e20] {
        check(&from_dense::<f32>((&base * scale).as_ref()), &exactly(8));
    }
    let huge = from_dense::<f64>((&base * 1e100).as_ref());
    assert!(matches!(fit(&huge, &exactly(8)), Err(SvdError::OutOfRange { .. })));
}

#[test]
fn the_eigensolver_finds_the_top_of_an_indefinite_operator() {
    let half = dense(&uniform::<f64>((600, 600), 0.02, 10));
    let matrix = &half + half.transpose() - Mat::<f64>::identity(600, 600) * 2.0;
    let mut expected = matrix.self_adjoint_eigenvalues(lsa_linalg::faer::Side::Lower).unwrap();
    expected.reverse();
    let mut apply = |x: lsa_linalg::faer::MatRef<f64>, mut out: lsa_linalg::faer::MatMut<f64>| {
        out.copy_from(&matrix * x);
        Ok(())
    };
    let options = EigenOptions { count: 20, tolerance: 1e-10, max_restarts: 100, seed: 0 };
    let pairs = options.solve(600, &mut apply, &lsa_core::Silent).unwrap();
    assert!(pairs.converged && -expected[599] > expected[0]);
    lsa_testkit::assert_close(&pairs.values, &expected[..20], 1e-9);
}
