//! Sizes, options and how the fit went.

use std::collections::BTreeMap;

use lsa_model::{Frequency, Geometry, Method, Model};
use serde_json::{Value, json};

use crate::Result;
use crate::page::short;

pub(crate) fn of(model: &Model) -> Result<Value> {
    let info = model.info();
    let documents = model.documents();
    let analyzer = &info.analyzer;
    let terms = info.options.terms;
    let limit = |limit: Frequency| match limit {
        Frequency::Documents(count) => count.to_string(),
        Frequency::Share(share) => format!("{}%", short(100.0 * share)),
    };
    let (shortest, longest) = analyzer.shape.ngrams.lengths().into_inner();
    let unit = if analyzer.shape.characters.is_some() { "characters" } else { "words" };
    let mut options = vec![
        ("Language", Some(analyzer.language_names())),
        ("Stop words", Some(analyzer.stop_words.len().to_string())),
        ("Stemming", Some(if analyzer.stem { "yes" } else { "no" }.into())),
        ("N-grams", (longest > 1).then(|| format!("{shortest} to {longest} {unit}"))),
        ("Phrases", (!analyzer.phrases.is_empty()).then(|| analyzer.phrases.len().to_string())),
        ("Passages", analyzer.passages.map(|words| format!("about {words} words"))),
        ("Fewest documents of a term", (info.documents > 0).then(|| limit(info.min_df))),
        ("Most documents of a term", terms.max_df.map(limit)),
        ("Most terms", terms.max_terms.map(|most| most.to_string())),
    ];
    match &info.options.method {
        Method::Words(words) => options.extend([
            ("Window", Some(format!("{} words", words.window.size))),
            ("Fewest occurrences", Some(words.window.min_count.to_string())),
            ("Weighting", Some(format!("{:?}", words.pmi.association).to_uppercase())),
        ]),
        _ => options.push(("Weighting", Some(info.options.weighting().to_string()))),
    }
    let rows = if documents.has_passages() { "Passages" } else { "Documents" };
    let mut left_out = vec![
        (
            "Terms that were pruned".to_owned(),
            (info.all_terms - info.terms.min(info.all_terms)) as u64,
        ),
        (format!("{rows} without a usable word"), info.empty_documents as u64),
        (format!("{rows} added or removed since the fit"), info.changed as u64),
    ];
    left_out.extend(
        documents
            .skipped()
            .iter()
            .map(|(reason, count)| (format!("Skipped on reading: {reason}"), *count)),
    );
    let summary = info.summary();
    let highlights = summary.highlights.iter();
    options.extend(highlights.map(|&(title, value)| (title, Some(short(value).to_string()))));
    let unused_rows = summary.left_out.iter();
    left_out.extend(unused_rows.map(|&(why, count)| (format!("{rows} {why}"), count as u64)));
    // A log-likelihood ends by changing in its last digits, so it keeps them all.
    let curve = |(name, values): (&'static str, Vec<f64>)| match name {
        "likelihood" => (name, values),
        _ => (name, values.into_iter().map(short).collect()),
    };
    let curves: BTreeMap<_, Vec<f64>> = summary.curves.into_iter().map(curve).collect();
    options.push(("Seed", Some(info.options.seed.to_string())));
    options.retain(|option| option.1.is_some());
    left_out.retain(|entry| entry.1 > 0);
    Ok(json!({
        "method": info.options.method.name(),
        "title": info.options.method.title(),
        "hasMixes": info.fitted.geometry() == Some(Geometry::Mixes),
        "supervised": info.options.method.is_supervised(),
        "converged": info.fitted.converged(),
        "documents": documents.count()?,
        "terms": info.terms,
        "tokens": info.tokens.round(),
        "k": info.fitted.dimensions(),
        "topicalShare": 1.0 - summary.background,
        "options": options,
        "leftOut": left_out,
        "curves": curves,
    }))
}
