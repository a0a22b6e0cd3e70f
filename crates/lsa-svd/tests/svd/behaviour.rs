//! Published values, ranks, signs and reports.

use lsa_svd::{Rank, SvdOptions};
use lsa_testkit::generate::{Zipf, from_rows, tfidf, uniform};
use lsa_testkit::{assert_close, reducer_suite, same_on_any_threads};

use crate::*;

/// The nine titles of Deerwester et al. (1990). Columns: human, interface, computer, user, system,
/// response, time, EPS, survey, trees, graph, minors.
fn deerwester() -> Csr<f64> {
    let titles: [&[usize]; 9] = [
        &[0, 1, 2],
        &[2, 3, 4, 5, 6, 8],
        &[1, 3, 4, 7],
        &[0, 4, 4, 7],
        &[3, 5, 6],
        &[9],
        &[9, 10],
        &[9, 10, 11],
        &[8, 10, 11],
    ];
    lsa_testkit::generate::sparse(12, titles.map(|terms| terms.iter().map(|&term| (term, 1.0))))
}

#[test]
fn deerwesters_singular_values() {
    let published = [3.3409, 2.5417, 2.3539, 1.6445, 1.5048, 1.3064, 0.8459, 0.5601, 0.3637];
    assert_close(fit(&deerwester(), &exactly(9)).unwrap().0.singular_values(), &published, 5e-5);
}

#[test]
fn deerwesters_query_finds_titles_that_share_no_word_with_it() {
    let (svd, _) = fit(&deerwester(), &exactly(2)).unwrap();
    let titles = widened(&svd.transform(deerwester().view()).unwrap());
    let human_computer = lsa_testkit::generate::sparse(12, [[(0, 1.0), (2, 1.0)]]);
    let query = widened(&svd.transform(human_computer.view()).unwrap());
    for (index, title) in titles.row_iter().enumerate() {
        let cosine = title * query.row(0).transpose() / title.norm_l2() / query.norm_l2();
        assert_eq!(cosine > 0.9, index < 5, "title {index} has cosine {cosine}");
    }
}

#[test]
fn lsa_and_pca_pass_the_reducer_suite() {
    for center in [false, true] {
        reducer_suite::run(
            |counts, k| {
                Ok(SvdOptions { center, ..exactly(k) }.fit(&SparseOperator::new(counts)?)?.0)
            },
            |svd: &Svd<f32>| svd.projected_mean().iter().map(|&mean| -mean as f32).collect(),
        );
    }
}

#[test]
fn restarts_and_f64_give_the_same_bits_on_any_threads() {
    let flat = uniform::<f32>((2600, 2100), 0.004, 1);
    let (_, report) = same_on_any_threads(|| fit(&flat, &exactly(30)).unwrap());
    assert!(report.products > 20, "the case must restart");
    let tall = Zipf::new(3000, 1200, 2).counts::<f64>();
    same_on_any_threads(|| fit(&tall, &SvdOptions { center: true, ..exactly(30) }).unwrap());
}

#[test]
fn signs_do_not_depend_on_the_seed() {
    let matrix = tfidf(&Zipf::new(900, 700, 3).counts::<f64>());
    let components = |seed| {
        widened(
            fit(&matrix, &SvdOptions { seed, tolerance: 1e-10, ..exactly(10) })
                .unwrap()
                .0
                .components(),
        )
    };
    assert!((components(1) - components(2)).norm_max() < 1e-4);
    assert!(components(1).col_iter().all(|column| column.max() == Some(column.norm_max())));
}

#[test]
fn the_reported_residuals_are_the_true_ones() {
    let matrix = tfidf(&Zipf::new(900, 700, 4).counts::<f64>());
    let (svd, report) = fit(&matrix, &exactly(40)).unwrap();
    let (a, v) = (dense(&matrix), widened(svd.components()));
    let back = a.transpose() * (&a * &v);
    let residual =
        |(at, sigma): (usize, &f64)| (back.col(at) / (sigma * sigma) - v.col(at)).norm_l2();
    let expected: Vec<f64> = svd.singular_values().iter().enumerate().map(residual).collect();
    assert_close(&report.residuals, &expected, 1e-10);
    assert!(expected[39] > 1e-8, "the case must stop short of exact");
}

#[test]
fn a_share_of_the_energy_gives_the_fewest_dimensions_that_hold_it() {
    let matrix = tfidf(&Zipf::new(500, 600, 5).counts::<f32>());
    for (share, center) in [(0.01, false), (0.3, true), (0.6, false), (1.0, false)] {
        let (_, report) =
            check(&matrix, &SvdOptions { center, ..SvdOptions::new(Rank::Energy(share)) });
        let (held, last) = (report.energy.iter().sum::<f64>(), report.energy.last().unwrap());
        assert!(held >= share - 1e-6 && held - last < share, "{held} for {share}");
    }
}

#[test]
fn power_zero_gives_orthonormal_document_vectors() {
    let (svd, _) = fit(&deerwester(), &SvdOptions { power: 0.0, ..exactly(4) }).unwrap();
    assert!(orthonormality_error(&svd.transform(deerwester().view()).unwrap()) < 1e-12);
}

#[test]
fn the_rank_limits_k() {
    assert_close(
        check(&from_rows::<f32, 2>(&[[3.0, 4.0]]), &exactly(1)).0.singular_values(),
        &[5.0],
        1e-12,
    );
    assert_close(
        check(&from_rows::<f32, 1>(&[[3.0], [4.0]]), &exactly(1)).0.singular_values(),
        &[5.0],
        1e-12,
    );
    assert!(matches!(fit(&deerwester(), &exactly(10)), Err(SvdError::RankTooLarge { max: 9, .. })));
    let pca = |k| SvdOptions { center: true, ..exactly(k) };
    assert!(matches!(fit(&deerwester(), &pca(9)), Err(SvdError::RankTooLarge { max: 8, .. })));
    assert!(matches!(
        fit(&from_rows::<f32, 2>(&[[0.1, 0.7]; 7]), &pca(1)),
        Err(SvdError::ZeroMatrix)
    ));

    // The third row is the sum of the others, but only up to its rounding to `f32`.
    let dependent = from_rows::<f32, 3>(&[[0.1, 0.2, 0.7], [0.3, 0.9, 0.1], [0.4, 1.1, 0.8]]);
    assert!(matches!(fit(&dependent, &exactly(3)), Err(SvdError::RankTooLarge { max: 2, .. })));
}

#[test]
fn running_out_of_restarts_is_reported() {
    let matrix = uniform::<f64>((1500, 1500), 0.01, 6);
    let (_, report) =
        fit(&matrix, &SvdOptions { tolerance: 1e-14, max_restarts: 0, ..exactly(30) }).unwrap();
    assert!(!report.converged && report.residuals[29] > 1e-6);
}
