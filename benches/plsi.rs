//! Ten iterations of EM, and folding in.

use criterion::{Criterion, criterion_group, criterion_main};
use lsa_core::Reducer;
use lsa_plsi::PlsiOptions;
use lsa_testkit::generate::Zipf;

fn plsi(criterion: &mut Criterion) {
    let counts = Zipf::new(20_000, 50_000, 0).counts::<f32>();
    let mut group = criterion.benchmark_group("plsi");
    group.sample_size(10);
    for k in [12, 32, 128, 200] {
        let options = PlsiOptions { max_iterations: 10, ..PlsiOptions::new(k) };
        let (plsi, _) = options.fit(counts.view()).unwrap();
        group.bench_function(format!("fit k={k}"), |bencher| {
            bencher.iter(|| options.fit(counts.view()))
        });
        group.bench_function(format!("fold in k={k}"), |bencher| {
            bencher.iter(|| plsi.transform(counts.view()))
        });
    }
}

criterion_group!(benches, plsi);
criterion_main!(benches);
