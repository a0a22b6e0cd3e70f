//! Word vectors and collocations, from the text file on.

use std::path::Path;

use anyhow::Result;

use super::case::Tools;
use super::table::Table;
use crate::process::{Run, best, once};

pub fn vectors(tools: Tools, data: &Path) -> Result<()> {
    let text = data.join("wiki/text.txt.gz");
    let tests = data.join("wordsim");
    let folder = crate::scratch("wiki")?;
    let model = folder.join("words.lsa");
    let exported = folder.join("words.vec");
    let scores = |run: &Run| {
        let pairs = run.numbers("pairs");
        format!(
            "{:.3} {pairs:.3?}; {:.3}",
            pairs.iter().sum::<f64>() / 5.0,
            run.number("analogies")
        )
    };
    let mut table = Table::new(
        "Word vectors, wiki",
        "Similarity [wordsim353, simlex999, men3000, rw2034, mturk771]; analogies",
    );
    let run = best(&mut tools.lsa(args!["words", text, "-o", model])?)?;
    if !tools.with_peers {
        table.row("lsa words", &run, "see `cargo xtask quality`");
        return Ok(());
    }
    once(&mut tools.lsa(args!["export", model, "terms", "-o", exported])?)?;
    table.row(
        "lsa words, scored by gensim",
        &run,
        &scores(&once(&mut tools.peer("words", args!["exported", exported, tests])?)?),
    );
    for kind in ["CBOW", "skip-gram"] {
        let run = once(&mut tools.peer("words", args!["word2vec", text, tests, kind])?)?;
        table.row(&format!("gensim word2vec, {kind}"), &run, &scores(&run));
    }
    Ok(())
}

pub fn collocations(tools: Tools, data: &Path) -> Result<()> {
    let text = data.join("wiki/text.txt.gz");
    let mut table = Table::new("Collocations, wiki", "");
    table.row(
        "lsa collocations, up to four words",
        &best(&mut tools.lsa(args!["collocations", text])?)?,
        "",
    );
    if tools.with_peers {
        let run = once(&mut tools.peer("words", args!["phrases", text])?)?;
        table.row("gensim Phrases, up to four words", &run, "");
        table.row("gensim Phrases, pairs only", &Run { seconds: run.number("first"), ..run }, "");
    }
    Ok(())
}
