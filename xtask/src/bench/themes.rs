//! From texts to named themes, beside tomotopy's LDA.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::case::Tools;
use super::table::Table;
use crate::corpora::{LABELLED_SETS, labelled};
use crate::process::{best, once};

pub fn beside_lda(tools: Tools, data: &Path) -> Result<()> {
    let folder = crate::scratch("themes")?;
    let [texts, counts] = ["docs.jsonl", "counts.npz"].map(|name| folder.join(name));
    for (name, _) in LABELLED_SETS {
        let documents = labelled(data, name)?;
        let lines = documents
            .iter()
            .map(|row| format!("{}\n", json!({"label": row.label, "text": row.text})));
        std::fs::write(&texts, lines.collect::<String>())?;
        let k = documents.iter().map(|row| &row.label).collect::<BTreeSet<_>>().len().to_string();
        let mut table = Table::new(&format!("{name}, {k} themes"), "NMI");
        let run = best(&mut tools.lsa(args!["topics", texts, "-k", k])?)?;
        table.row("lsa topics", &run, "see cargo xtask quality");
        if tools.with_peers {
            once(&mut tools.lsa(args!["counts", texts, "-o", counts])?)?;
            let run = once(&mut tools.peer("lda", args!["themes", texts, counts, k])?)?;
            table.row("tomotopy's LDA, 500 iterations", &run, &format!("{:.3}", run.number("nmi")));
        }
    }
    Ok(())
}
