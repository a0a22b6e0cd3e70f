//! Saying what a fit did.

use lsa_model::{Analyzer, Fitted, Frequency, Info, LpiFit, PlsiFit};

use crate::console::{Console, counted};

/// Counted words in a document, on average, from which passages are suggested.
const LONG_DOCUMENT: f64 = 600.0;

pub fn describe_frequency(limit: Frequency) -> String {
    match limit {
        Frequency::Documents(count) => count.to_string(),
        Frequency::Share(share) => format!("{share:?}"),
    }
}

pub fn describe_fit(info: &Info, console: &Console) {
    let k = info.fitted.dimensions().map(|k| format!(" with -k {k}")).unwrap_or_default();
    let (terms, min_df) = (counted(info.terms, "term"), describe_frequency(info.min_df));
    console
        .note(&format!("Fitted {}{k} on {terms} (--min-df {min_df}).", info.options.method.name()));
    match &info.fitted {
        Fitted::Plsi(fit) => describe_plsi(fit, console),
        Fitted::Lpi(fit) => describe_graph(fit, console),
        Fitted::None | Fitted::Svd(_) | Fitted::Words(_) => {}
    }
    match info.analyzer.passages {
        Some(_) => console.note(&format!("Cut them into {}.", counted(info.documents, "passage"))),
        None if info.tokens / info.documents as f64 > LONG_DOCUMENT => console
            .note("These documents are long; --passages 150 lets search find the place in each."),
        None => {}
    }
    warn_of_empty_rows(info.empty_documents, &info.analyzer, console);
    warn_unless_converged(info, console);
}

pub fn warn_unless_converged(info: &Info, console: &Console) {
    if !info.fitted.converged() {
        let is_plsi = matches!(info.fitted, Fitted::Plsi(_));
        let remedy = if is_plsi { "raise --max-iterations" } else { "try another --seed" };
        console
            .warn(&format!("the solver did not converge; {remedy}, or give a larger --tolerance"));
    }
}

fn describe_graph(LpiFit { report, recall, .. }: &LpiFit, console: &Console) {
    let recall = recall
        .map(|recall| format!(" is approximate (sampled recall {recall:.2}) and"))
        .unwrap_or_default();
    console.note(&format!(
        "The graph{recall} has {}. Folded in without a say: {} isolated or repeated, {} in small cliques.",
        counted(report.pieces, "piece"), report.isolated, report.set_aside
    ));
}

fn describe_plsi(fit: &PlsiFit, console: &Console) {
    if let Some(curve) = &fit.curve {
        console.note("Topics  Held-out perplexity");
        let highest = curve.points.iter().fold(0.0, |highest, point| point.1.max(highest));
        for &(k, perplexity) in &curve.points {
            let bar = "#".repeat((40.0 * perplexity / highest).round() as usize);
            console.note(&format!(
                "{k:6}  {perplexity:9.1}  {bar}{}",
                if k == curve.best { "  chosen" } else { "" }
            ));
        }
    }
    let held_out = fit.held_out.map(|held_out| format!(", {:.1} held out", held_out.perplexity));
    let tempered = (fit.mixing.beta < 1.0).then(|| format!(" at --temper {:.3}", fit.mixing.beta));
    let (held_out, tempered) = (held_out.unwrap_or_default(), tempered.unwrap_or_default());
    console.note(&format!("Perplexity{tempered}: {:.1} in training{held_out}.", fit.perplexity));
}

pub fn warn_of_empty(documents: usize, console: &Console) {
    warn_of_empty_units(documents, "document", console);
}

/// Of a model's own rows, which may be passages.
pub fn warn_of_empty_rows(rows: usize, analyzer: &Analyzer, console: &Console) {
    warn_of_empty_units(rows, analyzer.passages.map_or("document", |_| "passage"), console);
}

fn warn_of_empty_units(count: usize, unit: &str, console: &Console) {
    if count > 0 {
        let units = counted(count, unit);
        console.warn(&format!("{units} had no words that the model uses, and will match nothing"));
    }
}
