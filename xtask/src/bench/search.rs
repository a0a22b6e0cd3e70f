//! Answering one query from a cold start, and batches of them.

use anyhow::Result;

use super::case::Case;
use super::table::Table;
use crate::process::{best, once};
use crate::python;

pub fn search(case: &Case, k: usize) -> Result<()> {
    let Case { tools, texts, folder, name, .. } = case;
    let k = k.to_string();
    let [model, one, many] =
        ["model.lsa", "query.jsonl", "queries.jsonl"].map(|file| folder.join(file));
    once(&mut tools.worker(args!["queries", texts, one, "1"])?)?;
    once(&mut tools.worker(args!["queries", texts, many, "2000"])?)?;
    once(&mut tools.lsa(args!["fit", texts, "-o", model, "-k", k])?)?;
    if tools.with_peers {
        once(&mut tools.peer("search", args!["build_lsi", texts, k, folder])?)?;
    }
    for (title, queries, mode, peer, job) in [
        (
            "Open and answer one query",
            &one,
            "blend",
            "gensim: load and query",
            args!["query_lsi", folder, one],
        ),
        (
            "2,000 queries, latent",
            &many,
            "latent",
            "gensim MatrixSimilarity, loaded",
            args!["query_lsi", folder, many],
        ),
        (
            "2,000 queries, lexical",
            &many,
            "lexical",
            "bm25s with numba, loaded",
            args!["query_bm25", texts, many],
        ),
    ] {
        let mut table = Table::new(&format!("{title}, {name}, k = {k}"), "");
        // Ids and scores, as the peers give.
        let search = |mode| {
            best(&mut tools.lsa(args![
                "search",
                model,
                "--queries",
                queries,
                "--mode",
                mode,
                "--format",
                "trec"
            ])?)
        };
        table.row(&format!("lsa search --mode {mode}"), &search(mode)?, "");
        if tools.with_peers {
            let mut command = tools.peer("search", job)?;
            table.row(
                peer,
                &if mode == "lexical" { once(&mut command)? } else { best(&mut command)? },
                "",
            );
        }
        if mode != "lexical" {
            let other = if mode == "blend" { "latent" } else { "blend" };
            table.row(&format!("lsa search --mode {other}"), &search(other)?, "");
        }
    }
    Ok(())
}

/// One call at a time from Python, on the collection and on ten times that.
pub fn service(case: &Case) -> Result<()> {
    let Case { tools, texts, folder, name, .. } = case;
    python::install_package(&python::interpreter("service")?)?;
    let queries = folder.join("queries.jsonl");
    once(&mut tools.worker(args!["queries", texts, queries, "1000"])?)?;
    for times in ["1", "10"] {
        let report =
            once(&mut tools.peer("service", args!["races", texts, queries, times])?)?.report;
        let races: Vec<(String, f64, String, Option<f64>)> =
            serde_json::from_value(report["races"].clone())?;
        println!("\n| {name}, {} documents | lsa_rs, ms | Peer, ms | Ratio |", report["documents"]);
        println!("|---|---|---|---|");
        for (job, ours, peer, theirs) in races {
            let beside = |theirs: f64| format!("{peer}: {theirs:.3} | {:.1}x", theirs / ours);
            println!("| {job} | {ours:.3} | {} |", theirs.map_or("|".into(), beside));
        }
    }
    Ok(())
}
