//! Latent search from the stage crates alone: counts, weights, SVD and the nearest documents.

use lsa_core::Reducer;
use lsa_counts::{Pruning, TextOptions, Vocabulary};
use lsa_linalg::SparseOperator;
use lsa_neighbors::Nearest;
use lsa_svd::{Rank, SvdOptions};
use lsa_weight::Scheme;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let texts = ["cats purr", "kittens purr", "stock markets fell", "stock prices rose"];
    let options = TextOptions { language: "english".parse()?, ..TextOptions::default() };

    // Each stage is fitted to what the one before it gives.
    let (vocabulary, counts) = Vocabulary::fit(&texts, &options, &Pruning::default())?;
    let weigher = Scheme::TFIDF.fit(counts.view())?;
    let weights = weigher.transform::<_, f32>(counts.view())?;
    let (svd, _) = SvdOptions::new(Rank::Exactly(2)).fit(&SparseOperator::new(weights.view())?)?;
    let nearest = Nearest::fit(svd.transform(weights.view())?);

    // New text takes the same steps.
    let counts = vocabulary.transform(&["a cat"])?;
    let query = svd.transform(weigher.transform(counts.view())?.view())?;

    for hit in &nearest.transform(query.view(), 2)?[0] {
        println!("{:.2} {}", hit.score, texts[hit.row]);
        assert!(texts[hit.row].ends_with("purr"));
    }
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
