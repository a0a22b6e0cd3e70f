//! Fits that go through the disk, beside the same fits in memory, at two sizes.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::case::Tools;
use super::table::Table;
use crate::process::{Run, once};

const K: &str = "100";
const TERMS: &str = "100000";

pub fn from_disk(tools: Tools, documents: usize, only: Option<&str>) -> Result<()> {
    let folder = crate::scratch("scale")?;
    for method in ["lsa", "pca", "plsi", "words", "lpi"] {
        if only.is_some_and(|only| only != method) {
            continue;
        }
        // LPI holds its documents in memory, so it gets a tenth of them.
        let most = if method == "lpi" { documents / 10 } else { documents };
        for size in [most / 10, most] {
            let texts = folder.join(format!("{size}.jsonl"));
            if !texts.exists() {
                let unfinished = texts.with_extension("part");
                once(&mut tools.worker(args!["growing", unfinished, size.to_string()])?)?;
                std::fs::rename(unfinished, &texts)?;
            }
            let title = format!("{method}, {size} documents, k = {K}");
            let mut table = Table::new(&title, "Largest relative difference from the first row");
            let held = fit(tools, method, &texts, "1000G")?;
            table.row("in memory", &held, &describe(&held));
            if method == "lpi" {
                continue;
            }
            // The smaller corpus would fit in the larger budget.
            let budget = if size == most { "1G" } else { "500M" };
            let streamed = fit(tools, method, &texts, budget)?;
            table.row(&format!("--memory {budget}"), &streamed, &difference(&streamed, &held));
            if method == "lsa" && size < most && tools.with_peers {
                let run = once(&mut tools.peer("scale", args!["lsi", texts, K, TERMS])?)?;
                let lsi = Run { seconds: run.number("lsi"), ..run.clone() };
                table.row("gensim, from the text to the vectors", &run, "");
                table.row("gensim, LsiModel alone", &lsi, &difference(&lsi, &held));
            }
        }
    }
    Ok(())
}

/// With what `info` says of the model as its report.
fn fit(tools: Tools, method: &str, texts: &Path, memory: &str) -> Result<Run> {
    let model = texts.with_extension("lsa");
    let folder = crate::scratch("scale")?;
    let command: Vec<OsString> = match method {
        "words" => args!["words"].into(),
        // The weights that gensim's defaults give.
        "lsa" => args!["fit", "--weighting", "nfc"].into(),
        _ => args!["fit", "--method", method].into(),
    };
    let sizes = args!["-k", K, "--max-terms", TERMS, "--memory", memory, "--temp-dir", folder];
    let arguments = command.into_iter().chain(args![texts, "-o", model]).chain(sizes);
    let run = once(&mut tools.lsa(arguments)?)?;
    let report = once(&mut tools.lsa(args!["info", model, "--format", "jsonl"])?)?.report;
    std::fs::remove_file(model)?;
    Ok(Run { report, ..run })
}

fn describe(run: &Run) -> String {
    let fields = ["tokens", "terms_before_pruning", "terms", "iterations", "converged"];
    let known = fields.into_iter().filter_map(|name| Some((name, run.report.get(name)?)));
    known.map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ")
}

fn difference(run: &Run, exact: &Run) -> String {
    let name = if exact.report.get("perplexity").is_some() { "perplexity" } else { "σ" };
    let figures = |run: &Run| match name {
        "perplexity" => vec![run.number(name)],
        _ => run.numbers("singular_values"),
    };
    let pairs = figures(run).into_iter().zip(figures(exact));
    let largest = pairs.map(|(got, exact)| (got / exact - 1.0).abs()).fold(f64::NAN, f64::max);
    format!("{name} {largest:.0e}")
}
