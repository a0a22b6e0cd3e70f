//! The sparse product, and the solver on top of it.

use criterion::{Criterion, criterion_group, criterion_main};
use lsa_linalg::{Operator, Panel, SparseOperator};
use lsa_svd::{Rank, SvdOptions};
use lsa_testkit::generate::{Zipf, tfidf};

fn svd(criterion: &mut Criterion) {
    let matrix = tfidf(&Zipf::new(20_000, 50_000, 0).counts::<f32>());
    let operator = SparseOperator::new(matrix.view()).unwrap();
    let mut group = criterion.benchmark_group("svd");
    group.sample_size(10);

    let x = Panel::from_fn(matrix.cols(), 16, |row, column| ((row + column) % 7) as f32);
    let (mut out, mut scratch) = (x.clone(), Panel::default());
    group.bench_function("gram product", |bencher| {
        bencher.iter(|| operator.gram(x.view(), out.view_mut(), &mut scratch))
    });
    for (name, k, center) in
        [("lsa k=100", 100, false), ("lsa k=300", 300, false), ("pca k=100", 100, true)]
    {
        let options = SvdOptions { center, ..SvdOptions::new(Rank::Exactly(k)) };
        group.bench_function(name, |bencher| {
            bencher.iter(|| options.fit::<f32>(&operator).unwrap())
        });
    }
}

criterion_group!(benches, svd);
criterion_main!(benches);
