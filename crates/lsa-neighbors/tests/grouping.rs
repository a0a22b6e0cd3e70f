//! Clusters from vectors and terms together.

use lsa_core::Csr;
use lsa_linalg::Panel;
use lsa_neighbors::{KMeansOptions, Points, joined_points};

/// One subject of 200 documents, in two parts, and ten of 20. Each document has its subject's
/// three main terms and one of nine others, and its vector is near its subject's axis.
fn uneven() -> (Csr<f32>, Points, Vec<usize>) {
    let mut random = fastrand::Rng::with_seed(1);
    let subjects: Vec<usize> = (0..400usize).map(|row| row.saturating_sub(180) / 20).collect();
    let mut indices = Vec::new();
    for &subject in &subjects {
        indices.extend([0, 1, 2, random.usize(3..12)].map(|term| (12 * subject + term) as u32));
    }
    let terms =
        Csr::new((400, 132), (0..=400).map(|row| 4 * row).collect(), indices, vec![1.0; 1600]);
    let vectors = Panel::from_fn(400, 12, |row, axis| match axis {
        11 if subjects[row] == 0 => [-0.8, 0.8][row % 2],
        _ => f32::from(axis == subjects[row]) + 0.1 * random.f32(),
    });
    (terms, Points::unit_dense(vectors.view(), 0.0), subjects)
}

#[test]
fn a_large_subject_stays_whole_where_k_means_splits_it() {
    let (terms, vectors, subjects) = uneven();
    let options = KMeansOptions { clusters: Some(11), ..Default::default() };
    let is_exact = |found: &[Option<usize>]| {
        (0..400).all(|a| (0..400).all(|b| (found[a] == found[b]) == (subjects[a] == subjects[b])))
    };
    assert!(!is_exact(&options.fit(&vectors).unwrap().assignments));
    let groups = options.group(terms.view(), &vectors).unwrap();
    assert!(is_exact(&groups.clustering.assignments));

    let placed =
        Points::Sparse(joined_points(terms.view(), &vectors)).nearest_centres(&groups.centres, 1);
    assert!(placed.iter().map(|hits| Some(hits[0].row)).eq(groups.clustering.assignments));
}
