//! The whole pipeline, and questions to its model.

use criterion::{Criterion, criterion_group, criterion_main};
use lsa_core::Silent;
use lsa_model::{Collection, Document, FitOptions, Model, SearchOptions, TextOptions};
use lsa_testkit::generate::Zipf;

fn model(criterion: &mut Criterion) {
    let texts: Vec<String> = Zipf::new(5000, 30_000, 0).texts().collect();
    let fit = || {
        let documents = texts.iter().enumerate().map(|(id, text)| Document::new(id, text));
        let collection = Collection::from_documents(documents, &TextOptions::default()).unwrap();
        Model::fit(collection, &FitOptions::default(), &Silent).unwrap()
    };
    let (model, mut group) = (fit(), criterion.benchmark_group("model"));
    group.sample_size(10);
    group.bench_function("fit", |bencher| bencher.iter(fit));
    group.bench_function("transform one", |bencher| {
        bencher.iter(|| model.transform(&texts[..1]).unwrap())
    });
    group.bench_function("search 100", |bencher| {
        bencher.iter(|| model.search(&texts[..100], &SearchOptions::top(10)).unwrap())
    });
}

criterion_group!(benches, model);
criterion_main!(benches);
