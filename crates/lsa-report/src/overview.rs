//! Sizes, options and how the fit went.

use lsa_model::{Fitted, Frequency, Method, Model};
use serde_json::{Value, json};

use crate::Result;
use crate::page::short;

pub(crate) fn of(model: &Model) -> Result<Value> {
    let (info, documents) = (model.info(), model.documents());
    let (analyzer, terms) = (&info.analyzer, info.options.terms);
    let limit = |limit: Frequency| match limit {
        Frequency::Documents(count) => count.to_string(),
        Frequency::Share(share) => format!("{}%", short(100.0 * share)),
    };
    let (shortest, longest) = analyzer.shape.ngrams.lengths().into_inner();
    let unit = if analyzer.shape.characters.is_some() { "characters" } else { "words" };
    let mut options = vec![
        ("Language", Some(analyzer.language.map_or("none", |language| language.name()).into())),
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
    let shorts = |values: &[f64]| values.iter().copied().map(short).collect::<Vec<_>>();
    let background = if let Fitted::Plsi(fit) = &info.fitted { fit.mixing.background } else { 0.0 };
    let curves = match &info.fitted {
        Fitted::None => json!({}),
        Fitted::Svd(fit) | Fitted::Words(fit) => {
            json!({ "scree": shorts(&fit.singular_values), "energy": shorts(&fit.energy) })
        }
        Fitted::Plsi(fit) => {
            options.push(("Tempering", Some(short(fit.mixing.beta).to_string())));
            options.push(("Background share", Some(short(fit.mixing.background).to_string())));
            options.push(("Perplexity", Some(short(fit.perplexity).to_string())));
            json!({ "likelihood": fit.log_likelihood.iter().map(|sum| sum / info.tokens).collect::<Vec<_>>() })
        }
        Fitted::Lpi(fit) => {
            left_out.push((
                format!("{rows} without neighbours, or repeated"),
                fit.report.isolated as u64,
            ));
            left_out.push((format!("{rows} in small cliques"), fit.report.set_aside as u64));
            json!({ "locality": shorts(&fit.report.eigenvalues) })
        }
    };
    options.push(("Seed", Some(info.options.seed.to_string())));
    options.retain(|option| option.1.is_some());
    left_out.retain(|entry| entry.1 > 0);
    Ok(json!({
        "method": info.options.method.name(),
        "supervised": info.options.method.is_supervised(),
        "converged": info.fitted.converged(),
        "documents": documents.count()?,
        "terms": info.terms,
        "tokens": info.tokens.round(),
        "k": info.fitted.dimensions(),
        "topicalShare": 1.0 - background,
        "options": options,
        "leftOut": left_out,
        "curves": curves,
    }))
}
