//! Graphs against brute force, k-means on planted groups, and voting.

use lsa_core::{Csr, Silent};
use lsa_linalg::Panel;
use lsa_neighbors::{
    Block, EdgeWeight, GraphOptions, Hit, KMeansOptions, Points, Search, merge_lists, vote,
};
use lsa_testkit::generate::{Zipf, entries, from_dense, from_rows, sparse, tfidf};
use lsa_testkit::reference::dense;
use lsa_testkit::{assert_close, same_on_any_threads};

fn descending(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(|a, b| b.total_cmp(a));
    values
}

#[test]
fn the_exact_graph_is_right_across_tiles() {
    let rows = tfidf(&Zipf { length: 12, ..Zipf::new(17_000, 3000, 1) }.counts::<f32>());
    let graph = GraphOptions::new(3).build(rows.view(), &Silent).unwrap();
    for (row, found) in graph.neighbors.outer_iterator().enumerate().step_by(499) {
        let others = rows.outer_iterator().enumerate().filter(|other| other.0 != row);
        let best =
            descending(others.map(|(_, other)| other.dot(&rows.outer_view(row).unwrap()).into()));
        assert_close(&descending(found.data().iter().copied().map(f64::from)), &best[..3], 1e-6);
    }
}

#[test]
fn the_exact_graph_equals_brute_force() {
    let mut rows = entries(&Zipf { length: 20, ..Zipf::new(900, 1500, 1) }.counts::<f32>());
    rows[3].clear();
    let rows = tfidf(&sparse::<f32>(1500, rows));
    let graph = same_on_any_threads(|| GraphOptions::new(7).build(rows.view(), &Silent).unwrap());
    let cosines = dense(&rows) * dense(&rows).transpose();
    for (row, found) in graph.neighbors.outer_iterator().enumerate() {
        let mut best = descending(
            (0..900)
                .filter(|&other| other != row)
                .map(|other| cosines[(row, other)])
                .filter(|&c| c > 0.0),
        );
        best.truncate(7);
        assert_close(
            &descending(found.indices().iter().map(|&other| cosines[(row, other as usize)])),
            &best,
            1e-6,
        );
        assert_close(&descending(found.data().iter().copied().map(f64::from)), &best, 1e-6);
    }
    let (own, both) = (dense(&graph.neighbors), dense(&graph.symmetric()));
    assert!((0..900).all(|a| (0..900).all(|b| both[(a, b)] == own[(a, b)].max(own[(b, a)]))));
}

#[test]
fn the_approximate_graph_reports_about_its_true_recall() {
    let rows = tfidf(&Zipf::new(6000, 4000, 2).counts::<f32>());
    let build = |search| {
        GraphOptions { search, ..GraphOptions::new(10) }.build(rows.view(), &Silent).unwrap()
    };
    let (exact, rough) = (build(Search::Exact), same_on_any_threads(|| build(Search::Approximate)));
    let found = exact
        .neighbors
        .iter()
        .filter(|(_, (a, b))| rough.neighbors.get(*a as usize, *b as usize).is_some())
        .count();
    let recall = found as f64 / exact.neighbors.nnz() as f64;
    assert!(
        exact.recall.is_none() && recall > 0.8 && (rough.recall.unwrap() - recall).abs() < 0.03,
        "{recall}"
    );
}

#[test]
fn weights_and_duplicates() {
    let rows: Csr<f32> = from_rows(&[[1., 0.], [3., 4.], [0., 2.], [1., 0.]]);
    let weights = |weight| {
        let options = GraphOptions { weight, skip_duplicates: true, ..GraphOptions::new(1) };
        options.build(rows.view(), &Silent).unwrap().neighbors.data().to_vec()
    };
    assert_close(&weights(EdgeWeight::Cosine), &[0.6, 0.8, 0.8], 1e-6);
    assert_close(&weights(EdgeWeight::Binary), &[1.0; 3], 0.0);
    assert_close(&weights(EdgeWeight::Heat), &[1.5, 0.75, 0.75].map(|x: f64| (-x).exp()), 1e-6);
}

#[test]
fn k_means_finds_planted_groups_and_their_number() {
    let mut random = fastrand::Rng::with_seed(3);
    let group = |row: usize| [0, 0, 0, 0, 1, 1, 1, 2, 2, 3][row % 10];
    let vectors = Panel::from_fn(600, 6, |row, at| {
        f32::from(row != 5) * (f32::from(at == group(row)) + 0.3 * random.f32())
    });
    let as_sparse = from_dense::<f32>(lsa_testkit::reference::widened(&vectors).as_ref());
    let expected: Vec<_> = (0..600).map(|row| (row != 5).then_some(group(row))).collect();
    for points in [Points::unit_dense(vectors.view(), 0.0), Points::unit_sparse(as_sparse.view())] {
        let found = same_on_any_threads(|| KMeansOptions::default().fit(&points).unwrap());
        assert!(found.assignments == expected && found.alternatives.len() == 3);
    }
}

#[test]
fn k_means_needs_enough_distinct_points() {
    let twins = Points::unit_sparse(from_rows(&[[1., 2.], [2., 4.], [3., 1.], [3., 1.]]).view());
    let fit = |clusters| KMeansOptions { clusters, ..Default::default() }.fit(&twins);
    assert_eq!((fit(Some(3)).unwrap_err().max, fit(None).unwrap().clusters), (2, 2));
}

#[test]
fn near_neighbours_outvote_far_ones() {
    let hits = [(0, 0.9), (1, 0.6), (3, 0.6)].map(|(row, score)| Hit { row, score });
    let (class, confidence) = vote(&hits, |row| row % 2).unwrap();
    assert!(class == 0 && (confidence - 1.0 / (1.0 + 2.0 * (-3.0f32).exp())).abs() < 1e-6);
    assert_eq!(vote(&[], |row| row), None);
}

#[test]
fn pairs_of_blocks_give_the_whole_graph() {
    let rows = tfidf(&Zipf { length: 30, ..Zipf::new(500, 900, 2) }.counts::<f32>());
    let blocks = [0..130, 130..131, 131..500].map(|range| Block {
        first_row: range.start,
        rows: rows.slice_outer(range),
        skipped: &[],
    });
    let mut found = blocks.map(|block| vec![block.neighbors(4, &Silent).unwrap()]);
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        let [of_a, of_b] = blocks[a].neighbors_with(blocks[b], 4, &Silent).unwrap();
        found[a].push(of_a);
        found[b].push(of_b);
    }
    let lists: Vec<_> = found.iter().flat_map(|parts| merge_lists(parts, 4)).collect();
    let options = GraphOptions::new(4);
    let (got, whole) = (options.of_lists(&lists), options.build(rows.view(), &Silent).unwrap());
    assert_eq!(got.neighbors.indices(), whole.neighbors.indices());
}

#[test]
fn k_means_ends_with_each_point_nearest_its_own_mean() {
    let mut random = fastrand::Rng::with_seed(1);
    let vectors = Panel::from_fn(3000, 4, |_, _| random.f32());
    let options = KMeansOptions { clusters: Some(7), restarts: 2, seed: 0 };
    let found = &options.fit(&Points::Dense(vectors.clone())).unwrap();
    let mean = |cluster: usize| -> [f32; 4] {
        let rows = || (0..3000).filter(move |&row| found.assignments[row] == Some(cluster));
        let sum = |at: usize| rows().map(|row| vectors.row(row)[at]).sum::<f32>();
        std::array::from_fn(|at| sum(at) / rows().count() as f32)
    };
    let means: Vec<_> = (0..7).map(mean).collect();
    for (row, &reported) in found.distances.iter().enumerate() {
        let distance = |mean: &[f32; 4]| -> f32 {
            mean.iter().zip(vectors.row(row)).map(|(a, b)| (a - b).powi(2)).sum()
        };
        let own = distance(&means[found.assignments[row].unwrap()]);
        assert!((own - reported).abs() < 1e-5);
        assert!(means.iter().all(|mean| own <= distance(mean) + 1e-5));
    }
}
