//! From short texts to clusters, beside a neural sentence encoder.

use std::path::Path;

use anyhow::Result;

use super::case::Tools;
use super::table::Table;
use crate::corpora::SHORT_SETS;
use crate::process::{best, once};

pub fn short_texts(tools: Tools, data: &Path) -> Result<()> {
    for (name, classes) in SHORT_SETS {
        let texts = data.join("short").join(name).join("docs.jsonl.gz");
        let classes = classes.to_string();
        let mut table = Table::new(&format!("{name}, {classes} clusters"), "NMI");
        let run = best(&mut tools.lsa(args!["cluster", texts, "--clusters", classes])?)?;
        table.row("lsa cluster", &run, "see cargo xtask quality");
        if tools.with_peers {
            let run = once(&mut tools.peer("minilm", args!["cluster", texts, classes])?)?;
            table.row("MiniLM + k-means", &run, &format!("{:.3}", run.number("nmi")));
        }
    }
    Ok(())
}
