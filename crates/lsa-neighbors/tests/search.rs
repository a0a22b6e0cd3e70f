//! Cosines and top-n against brute force.

use lsa_linalg::Panel;
use lsa_neighbors::{DenseIndex, NO_SCORE, SparseIndex, inverse_lengths, top};
use lsa_testkit::generate::uniform;
use lsa_testkit::reference::dense;
use lsa_testkit::same_on_any_threads;

#[test]
fn top_equals_a_full_sort_with_ties_by_row() {
    let mut random = fastrand::Rng::with_seed(1);
    for len in [0, 1, 33, 1000] {
        let scores: Vec<f32> = (0..len)
            .map(|_| [NO_SCORE, f32::from(random.i8(-9..9))][random.usize(..8).min(1)])
            .collect();
        let mut expected: Vec<usize> = (0..len).filter(|&row| scores[row] != NO_SCORE).collect();
        expected.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        for n in [0, 1, 7, 500, usize::MAX] {
            let rows: Vec<_> = top(&scores, n).iter().map(|hit| hit.row).collect();
            assert_eq!(rows, expected[..n.min(expected.len())]);
        }
    }
}

#[test]
fn dense_and_sparse_cosines_equal_brute_force() {
    let rows = uniform::<f32>((2500, 30), 0.08, 2);
    let (exact, vectors) = (dense(&rows), Panel::<f32>::copy_of(dense(&rows).as_ref()));
    let scales = inverse_lengths(vectors.view());
    let (by_dense, by_sparse) = same_on_any_threads(|| {
        let by_dense =
            DenseIndex::new(vectors.view(), &scales).cosines(vectors.view().subrows(0, 40));
        (by_dense, SparseIndex::new(rows.view()).cosines(rows.slice_outer(0..40)))
    });
    assert!(scales[..40].contains(&0.0), "the case must have an empty query");
    for (query, row) in (0..40).flat_map(|query| (0..2500).map(move |row| (query, row))) {
        let (a, b) = (exact.row(query), exact.row(row));
        let cosine = (a * b.transpose() / a.norm_l2() / b.norm_l2()) as f32;
        let (dense, sparse) = (by_dense.row(query)[row], by_sparse.row(query)[row]);
        assert!(if cosine.is_nan() { dense == NO_SCORE } else { (dense - cosine).abs() < 1e-6 });
        assert!(if cosine.abs() > 0.0 {
            (sparse - cosine).abs() < 1e-6
        } else {
            sparse == NO_SCORE
        });
    }
}
