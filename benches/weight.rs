//! Fitting and applying a weighting.

use criterion::{Criterion, criterion_group, criterion_main};
use lsa_testkit::generate::Zipf;
use lsa_weight::Weighting;

fn weight(criterion: &mut Criterion) {
    let counts = Zipf::new(20_000, 100_000, 0).counts::<f32>();
    for name in ["tfidf", "log-entropy", "bm25"] {
        let scheme = name.parse::<Weighting>().unwrap().documents;
        criterion.bench_function(&format!("weight/{name}"), |bencher| {
            bencher.iter(|| scheme.fit(counts.view()).unwrap().transform::<_, f32>(counts.view()))
        });
    }
}

criterion_group!(benches, weight);
criterion_main!(benches);
