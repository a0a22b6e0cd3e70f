//! The neighbour graph, the map, and k-means on its vectors.

use criterion::{Criterion, criterion_group, criterion_main};
use lsa_core::{Reducer, Silent};
use lsa_lpi::{Affinity, LpiOptions};
use lsa_neighbors::{GraphOptions, KMeansOptions, Points, Search};
use lsa_testkit::generate::{Zipf, tfidf};

fn lpi(criterion: &mut Criterion) {
    let rows = tfidf(&Zipf::new(10_000, 30_000, 0).counts::<f32>());
    let build = |search| {
        GraphOptions { search, ..GraphOptions::new(15) }.build(rows.view(), &Silent).unwrap()
    };
    let graph = Affinity::of_edges(build(Search::Exact).symmetric().view()).unwrap();
    let fit = || LpiOptions::new(11).fit(rows.view(), &graph, &Silent).unwrap().0;
    let points = Points::unit_dense(fit().transform(rows.view()).unwrap().view(), 0.4);

    let mut group = criterion.benchmark_group("lpi");
    group.sample_size(10);
    group.bench_function("exact graph", |bencher| bencher.iter(|| build(Search::Exact)));
    group
        .bench_function("approximate graph", |bencher| bencher.iter(|| build(Search::Approximate)));
    group.bench_function("map", |bencher| bencher.iter(fit));
    group.bench_function("k-means", |bencher| {
        bencher.iter(|| KMeansOptions::default().fit(&points))
    });
}

criterion_group!(benches, lpi);
criterion_main!(benches);
