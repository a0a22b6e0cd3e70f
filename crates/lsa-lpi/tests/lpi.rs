//! LPI against dense solvers, and graphs that defeat the plain method.

use lsa_core::{Csr, Reducer, Silent};
use lsa_linalg::faer::{Mat, MatRef, Side};
use lsa_lpi::{Affinity, Lpi, LpiError, LpiOptions, LpiReport, Solver};
use lsa_neighbors::GraphOptions;
use lsa_testkit::generate::{Zipf, entries, from_dense, sparse, tfidf, uniform};
use lsa_testkit::reference::{dense, widened};
use lsa_testkit::{assert_close, reducer_suite};

const DIRECT: Solver = Solver::Direct { span: 1000 };

fn edges(rows: &Csr<f64>, neighbors: usize) -> Csr<f32> {
    GraphOptions::new(neighbors)
        .build(rows.map(|&value| value as f32).view(), &Silent)
        .unwrap()
        .symmetric()
}

fn exact(
    rows: &Csr<f64>,
    graph: &Affinity,
    k: usize,
    solver: Solver,
    ridge: f64,
) -> (Lpi<f64>, LpiReport) {
    let options =
        LpiOptions { solver, ridge, tolerance: 1e-16, avoid_cliques: false, ..LpiOptions::new(k) };
    options.fit(rows.view(), graph, &Silent).unwrap()
}

/// `X·L·Xᵀ` and `X·D·Xᵀ`, for documents centred by their degree-weighted mean.
fn pencil(rows: &Csr<f64>, w: &Mat<f64>) -> [Mat<f64>; 2] {
    let (x, n) = (dense(rows), rows.rows());
    let d = Mat::from_fn(n, n, |row, column| if row == column { w.row(row).sum() } else { 0.0 });
    let centred = &x - Mat::<f64>::ones(n, n) * &d * &x / w.sum();
    [&d - w, d].map(|middle| centred.transpose() * middle * &centred)
}

/// The eigenpairs of `a·v = λ·b·v` for a definite `b`, from the smallest up.
fn generalized([a, b]: &[Mat<f64>; 2]) -> (Vec<f64>, Mat<f64>) {
    let b = b.self_adjoint_eigen(Side::Lower).unwrap();
    let whiten = Mat::from_fn(a.nrows(), a.nrows(), |row, column| {
        b.U()[(row, column)] / b.S()[column].sqrt()
    });
    let pairs = (whiten.transpose() * a * &whiten).self_adjoint_eigen(Side::Lower).unwrap();
    (pairs.S().column_vector().iter().copied().collect(), whiten * pairs.U())
}

fn subspace_distance(a: MatRef<f64>, b: MatRef<f64>) -> f64 {
    let [a, b] = [a, b].map(|basis| basis.qr().compute_thin_Q());
    (&a * a.transpose() - &b * b.transpose()).norm_l2()
}

#[test]
fn the_direct_solver_satisfies_the_eigenproblem_and_equals_a_dense_one() {
    for (documents, terms) in [(150, 40), (60, 300)] {
        let rows = tfidf(&Zipf::new(documents, terms, 1).counts::<f64>());
        let w = edges(&rows, 6);
        let (lpi, report) = exact(&rows, &Affinity::of_edges(w.view()).unwrap(), 5, DIRECT, 0.0);
        let (pencil, map) = (pencil(&rows, &dense(&w)), widened(&lpi.components));
        for (a, &lambda) in map.col_iter().zip(&report.eigenvalues) {
            let (left, right) = (&pencil[0] * a, &pencil[1] * a);
            assert!((left - &right * lambda).norm_l2() < 1e-8 * right.norm_l2());
            assert!(a.transpose() * right > 1.0, "no collapse into the null space");
        }
        if documents > terms {
            let (values, vectors) = generalized(&pencil);
            assert_close(&report.eigenvalues, &values[..5], 1e-9);
            assert!(subspace_distance(map.as_ref(), vectors.get(.., ..5)) < 1e-7);
        }
    }
}

#[test]
fn the_solvers_agree_as_the_ridge_goes_to_zero() {
    let rows = tfidf(&Zipf::new(80, 600, 2).counts::<f64>());
    let graph = Affinity::of_edges(edges(&rows, 6).view()).unwrap();
    let gaps = [1.0, 1e-2, 1e-6].map(|ridge| {
        let [direct, regressed] = [DIRECT, Solver::Regression]
            .map(|solver| widened(&exact(&rows, &graph, 4, solver, ridge).0.components));
        subspace_distance(direct.as_ref(), regressed.as_ref())
    });
    assert!(gaps[0] > gaps[1] && gaps[1] > gaps[2] && gaps[2] < 1e-4, "{gaps:?}");
}

#[test]
fn with_classes_it_is_linear_discriminant_analysis() {
    let class = |row: usize| [0, 0, 0, 1, 1, 2][row % 6];
    let noise = dense(&uniform::<f64>((90, 7), 1.0, 3));
    let x = Mat::from_fn(90, 7, |row, column| {
        noise[(row, column)] + f64::from(column % 3 == class(row))
    });
    let mean = |keep: &dyn Fn(usize) -> bool, column| {
        let rows = (0..90).filter(|&row| keep(row));
        rows.clone().map(|row| x[(row, column)]).sum::<f64>() / rows.count() as f64
    };
    let class_means =
        Mat::from_fn(90, 7, |row, column| mean(&|other| class(other) == class(row), column));
    let (within, between) = (
        &x - &class_means,
        &class_means - Mat::from_fn(90, 7, |_, column| mean(&|_| true, column)),
    );
    let (_, fisher) = generalized(&[between.transpose() * &between, within.transpose() * &within]);

    let graph =
        Affinity::of_classes(&(0..90).map(|row| Some(class(row))).collect::<Vec<_>>(), None)
            .unwrap();
    let rows = from_dense::<f64>(x.as_ref());
    for solver in [DIRECT, Solver::Regression] {
        let map = widened(&exact(&rows, &graph, 2, solver, 0.0).0.components);
        assert!(subspace_distance(map.as_ref(), fisher.get(.., 5..)) < 1e-6, "{solver:?}");
    }
    let too_many = LpiOptions::new(3).fit(rows.view(), &graph, &Silent);
    assert!(matches!(too_many, Err(LpiError::TooManyDimensions { max: 2, .. })));
}

#[test]
fn more_classes_than_a_block_is_wide_all_get_a_dimension() {
    let rows = tfidf(&Zipf { themes: 50, ..Zipf::new(1500, 5000, 4) }.counts::<f32>());
    let graph =
        Affinity::of_classes(&(0..1500).map(|row| Some(row % 50)).collect::<Vec<_>>(), None)
            .unwrap();
    let (_, report) = LpiOptions::new(49).fit(rows.view(), &graph, &Silent).unwrap();
    assert!(
        report.converged && report.eigenvalues.iter().all(|&lambda| lambda < 0.3),
        "{report:?}"
    );
}

#[test]
fn pieces_cliques_and_isolated_documents_take_no_dimension() {
    // Four themes; ten closed cliques of 12; ten more with a word of the rest; one loner.
    let mut rows = entries(&Zipf { themes: 4, ..Zipf::new(800, 1000, 5) }.counts::<f64>());
    for (clique, member) in (0..20).flat_map(|clique| (0..12).map(move |member| (clique, member))) {
        let own =
            (0..13).filter(|&word| word != member).map(|word| (1000 + 13 * clique + word, 1.0));
        rows.push(own.chain((clique >= 10).then_some((300 + clique, 1.0))).collect());
    }
    rows.push(vec![(1260, 1.0)]);
    let rows = tfidf(&sparse::<f64>(1261, rows));
    let graph = Affinity::of_edges(edges(&rows, 12).view()).unwrap();
    let share_in_themes = |avoid_cliques| {
        let (lpi, report) = LpiOptions { avoid_cliques, ..LpiOptions::new(3) }
            .fit(rows.view(), &graph, &Silent)
            .unwrap();
        assert_eq!((report.pieces, report.isolated), (11, 1));
        let vectors = widened(&lpi.transform(rows.view()).unwrap());
        vectors
            .col_iter()
            .map(|column| column.get(..800).squared_norm_l2() / column.squared_norm_l2())
            .fold(1.0, f64::min)
    };
    assert!(share_in_themes(false) < 0.3 && share_in_themes(true) > 0.9);
}

#[test]
fn both_solvers_pass_the_reducer_suite() {
    for solver in [Solver::Regression, Solver::Direct { span: 60 }] {
        reducer_suite::run(
            |counts, k| {
                let graph = Affinity::of_edges(
                    GraphOptions::new(10).build(counts, &Silent)?.symmetric().view(),
                )?;
                Ok(LpiOptions { solver, ..LpiOptions::new(k) }.fit(counts, &graph, &Silent)?.0)
            },
            |lpi: &Lpi<f32>| lpi.offset.iter().map(|&shift| -shift as f32).collect(),
        );
    }
}
