//! Text to a count matrix.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use lsa_counts::{Pruning, TextOptions, WindowOptions};
use lsa_testkit::generate::Zipf;

fn counts(criterion: &mut Criterion) {
    let ascii: Vec<String> = Zipf::new(20_000, 100_000, 0).texts().collect();
    let accented = ascii.iter().map(|text| text.replace('e', "é")).collect();
    let mut group = criterion.benchmark_group("counts");
    for (name, texts, language) in
        [("plain", &ascii, "none"), ("stemmed", &ascii, "english"), ("accented", &accented, "none")]
    {
        let options = TextOptions { language: language.parse().unwrap(), ..Default::default() };
        group.throughput(Throughput::Bytes(texts.concat().len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| options.read(texts).unwrap().tally().prune(&Pruning::default()))
        });
    }
    let corpus = TextOptions { language: "none".parse().unwrap(), ..Default::default() }
        .read(&ascii)
        .unwrap();
    group.bench_function("windows", |bencher| {
        bencher.iter(|| WindowOptions::new(5).count(&corpus, 0, None).is_ok())
    });
    group.bench_function("sequences", |bencher| bencher.iter(|| corpus.sequences(4, 5)));
}

criterion_group!(benches, counts);
criterion_main!(benches);
