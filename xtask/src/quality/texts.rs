//! The order of sentences, and what unrelated texts score.

use anyhow::Result;
use lsa_analysis::TextUnit;
use lsa_model::{Document, Method};

use super::{Sheet, count, fit};

pub fn check(sheet: &mut Sheet) -> Result<()> {
    let (articles, _) = lsa_io::read_lines(&sheet.data.join("wiki/text.txt.gz"), None)?;
    // The background has not seen the articles that are scored.
    let [background, scored] =
        [0, 1].map(|first| articles.iter().skip(first).step_by(2).collect::<Vec<_>>());
    let documents = background.into_iter().enumerate().map(|(id, text)| Document::new(id, text));
    let model = fit(&count(documents.collect())?, Method::default())?;

    let mut long = lsa_analysis::cohesion(&model, &scored, TextUnit::Sentence)?;
    long.retain(|article| article.steps.len() >= 30);
    let ordered = long.iter().filter(|article| article.mean > article.shuffled).count();
    sheet.figure(
        "wiki: articles more cohesive than their shuffles",
        ordered as f64 / long.len() as f64,
        0.95,
    );

    for length in [20, 200, 2000] {
        let start = |article: &&String| {
            let words: Vec<_> = article.split(' ').take(length).collect();
            (words.len() == length).then(|| words.join(" "))
        };
        let texts: Vec<_> = scored.iter().filter_map(start).collect();
        let pairs: Vec<_> =
            (0..texts.len() / 2).map(|first| [first, first + texts.len() / 2]).collect();
        let found = lsa_analysis::similarity(&model, &texts, &pairs, 0)?;
        let both: Vec<_> = found.iter().filter_map(|pair| pair.cosine.zip(pair.baseline)).collect();
        let mean = |value: fn(&(f32, lsa_analysis::Baseline)) -> f32| {
            f64::from(both.iter().map(value).sum::<f32>()) / both.len() as f64
        };
        let real = mean(|pair| pair.0);
        let said = mean(|pair| pair.1.mean);
        let name = format!(
            "wiki, {length} words: baseline {said:.3} beside real {real:.3}, lesser over greater"
        );
        sheet.figure(&name, real.min(said) / real.max(said), 0.6);
    }
    Ok(())
}
