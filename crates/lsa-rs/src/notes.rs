//! Saying what a fit did.

use lsa_model::{Analyzer, Budget, Frequency, Info, counted};

use crate::context::Context;

/// Counted words in a document, on average, from which passages are suggested.
const LONG_DOCUMENT: f64 = 600.0;

pub(crate) fn describe_frequency(limit: Frequency) -> String {
    match limit {
        Frequency::Documents(count) => count.to_string(),
        Frequency::Share(share) => format!("{share:?}"),
    }
}

pub(crate) fn note_spilling(budget: &Budget, context: &Context) {
    let megabytes = budget.memory >> 20;
    let folder = budget.temp_dir.display();
    context.note(format!(
        "That is too much for {megabytes} MB of memory, so it goes through {folder}."
    ));
}

pub(crate) fn describe_fit(info: &Info, context: &Context) {
    let method = info.options.method.name();
    let k = info.fitted.dimensions().map(|k| format!(" with -k {k}")).unwrap_or_default();
    let terms = counted(info.terms, "term");
    let min_df = describe_frequency(info.min_df);
    context.note(format!("Fitted {method}{k} on {terms} (--min-df {min_df})."));
    info.summary().notes.into_iter().for_each(|note| context.note(note));
    let unused = info.fitted.unused_keywords();
    if !unused.is_empty() {
        let quoted: Vec<_> = unused.iter().map(|word| format!("`{word:.60}`")).collect();
        context.warn(format!(
            "these keywords are stop words or in no document, and count for nothing: {}",
            quoted.join(", ")
        ));
    }
    if info.analyzer.passages.is_some() {
        context.note(format!("Cut them into {}.", counted(info.documents, "passage")));
    } else if info.tokens / info.documents as f64 > LONG_DOCUMENT {
        context
            .note("These documents are long; --passages 150 lets search find the place in each.");
    }
    warn_of_empty(info.empty_documents, row_noun(&info.analyzer), context);
    warn_unless_converged(info, context);
}

pub(crate) fn warn_unless_converged(info: &Info, context: &Context) {
    if !info.fitted.converged() {
        let remedy = if info.summary().needs_iterations {
            "raise --max-iterations"
        } else {
            "try another --seed"
        };
        context
            .warn(format!("the solver did not converge; {remedy}, or give a larger --tolerance"));
    }
}

/// What a row of a model with these rules is.
pub(crate) fn row_noun(analyzer: &Analyzer) -> &'static str {
    if analyzer.passages.is_some() { "passage" } else { "document" }
}

pub(crate) fn warn_of_empty(count: usize, noun: &str, context: &Context) {
    if count > 0 {
        let units = counted(count, noun);
        context.warn(format!(
            "{units} had no words that the model uses, and so no vector, theme or label"
        ));
    }
}
