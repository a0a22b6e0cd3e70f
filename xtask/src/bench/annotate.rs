//! From a spreadsheet of stories to the same one with themes.

use std::path::Path;

use anyhow::Result;

use super::case::Tools;
use super::table::Table;
use crate::process::{best, once};

pub fn spreadsheet(tools: Tools, data: &Path) -> Result<()> {
    let [stories, out] = ["stories", "themes"].map(|name| {
        crate::scratch("annotate").map(|folder| folder.join(name).with_extension("xlsx"))
    });
    let stories = stories?;
    let out = out?;
    once(
        &mut tools
            .peer("annotate", args!["workbook", data.join("reuters/docs.jsonl.gz"), stories])?,
    )?;
    let mut table = Table::new("5,000 Reuters stories, xlsx to xlsx", "Cells unchanged");
    let run = best(&mut tools.lsa(args!["annotate", stories, "-o", out])?)?;
    let check = once(&mut tools.peer("annotate", args!["unchanged", stories, out])?)?;
    table.row("lsa annotate", &run, &check.report["same"].to_string());
    table.row(
        "pandas + scikit-learn's LDA",
        &once(&mut tools.peer("annotate", args!["annotate", stories, out])?)?,
        "",
    );
    Ok(())
}
