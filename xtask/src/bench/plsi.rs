//! PLSI: how soon it reaches the peers' perplexity, and how coherent its topics are.

use anyhow::Result;

use super::case::Case;
use super::table::Table;
use crate::process::{Run, best, once};

pub fn race(case: &Case, k: usize) -> Result<()> {
    let Case { tools, counts, .. } = case;
    let k = k.to_string();
    let peers = [
        ("BigARTM, 15 passes of 10", "bigartm", "plsi"),
        ("enstop, 50 iterations", "plsi", "enstop"),
        ("scikit-learn KL NMF, 50 iterations", "plsi", "kl_nmf"),
    ];
    let mut rows = Vec::new();
    for (name, script, job) in peers.into_iter().filter(|_| tools.with_peers) {
        rows.push((name.to_owned(), best(&mut tools.peer(script, args![job, counts, k])?)?));
    }
    let to_the_end = best(&mut tools.worker(args!["plsi", counts, k])?)?;
    let trace = to_the_end.numbers("trace");
    let target = rows.iter().map(|row| row.1.number("perplexity")).reduce(f64::min);
    rows.insert(0, (format!("lsa-plsi, to its own stop: {} iterations", trace.len()), to_the_end));
    if let Some(reached) =
        target.and_then(|target| trace.iter().position(|&perplexity| perplexity <= target))
    {
        let iterations = (reached + 1).to_string();
        let run = best(&mut tools.worker(args!["plsi", counts, k, iterations])?)?;
        rows.insert(0, (format!("lsa-plsi, to the best peer's: {iterations} iterations"), run));
    }
    let mut table = Table::new(&format!("PLSI, {}, k = {k}", case.name), "Training perplexity");
    rows.iter()
        .for_each(|(name, run)| table.row(name, run, &format!("{:.1}", run.number("perplexity"))));
    Ok(())
}

pub fn coherence(case: &Case, k: usize) -> Result<()> {
    let Case { tools, texts, .. } = case;
    let k = k.to_string();
    let counts = case.folder.join("default-counts");
    let mut table =
        Table::new(&format!("Topics, {}, k = {k}", case.name), "Mean NPMI of the top 10 words");
    let mut row = |name: &str, run: Run| -> Result<()> {
        let scored = once(&mut tools.worker(args![
            "coherence",
            counts,
            run.report["topics"].to_string()
        ])?)?;
        table.row(name, &run, &format!("{:.3}", scored.number("npmi")));
        Ok(())
    };
    row(
        "PLSI, the command's defaults",
        once(&mut tools.worker(args!["topics", texts, k, counts])?)?,
    )?;
    for (name, job) in [("scikit-learn LDA", "lda"), ("scikit-learn NMF", "nmf")]
        .into_iter()
        .filter(|_| tools.with_peers)
    {
        row(name, once(&mut tools.peer("plsi", args![job, counts, k])?)?)?;
    }
    Ok(())
}
