//! Answering one query from a cold start, and batches of them.

use anyhow::Result;

use super::case::Case;
use super::table::Table;
use crate::process::{best, once};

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
