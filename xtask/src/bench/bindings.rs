//! What calling from Python costs.

use anyhow::Result;

use super::case::Case;
use super::table::Table;
use crate::process::{best, once};
use crate::python;

pub fn overhead(case: &Case) -> Result<()> {
    python::install_package(&python::interpreter("requirements")?)?;
    let Case { tools, texts, counts, terms, weights, name, .. } = case;
    let pairs = [
        (
            "CountVectorizer",
            args!["counts", texts, counts, terms].to_vec(),
            args!["counts", texts].to_vec(),
        ),
        (
            "TruncatedSVD(100)",
            args!["svd", weights, "100"].to_vec(),
            args!["fit", weights, "svd", "100"].to_vec(),
        ),
        (
            "PLSI(32)",
            args!["plsi", counts, "32"].to_vec(),
            args!["fit", counts, "plsi", "32"].to_vec(),
        ),
        (
            "LPI(20)",
            args!["lpi", weights, "20", "15"].to_vec(),
            args!["fit", weights, "lpi", "20"].to_vec(),
        ),
    ];
    for (estimator, rust, python) in pairs {
        let mut table = Table::new(&format!("{estimator}, {name}"), "");
        table.row("Rust", &best(&mut tools.worker(rust)?)?, "");
        table.row("Python", &best(&mut tools.peer("bindings", python)?)?, "");
    }
    let single = once(&mut tools.peer("bindings", args!["single", texts])?)?;
    println!("\nOne short document, in µs, here and in scikit-learn:");
    for name in single.report.as_object().into_iter().flat_map(|all| all.keys()) {
        println!("{name}: {:.0?}", single.numbers(name));
    }
    Ok(())
}

pub fn shapes(case: &Case) -> Result<()> {
    python::install_package(&python::interpreter("requirements")?)?;
    let run = once(&mut case.tools.peer("shapes", args!["races", case.texts])?)?;
    let races: Vec<(String, f64, f64)> = serde_json::from_value(run.report["races"].clone())?;
    println!("\n| {} | lsa_rs, ms | scikit-learn, ms | Ratio |\n|---|---|---|---|", case.name);
    for (name, ours, theirs) in races {
        println!("| {name} | {:.2} | {:.2} | {:.1}x |", 1e3 * ours, 1e3 * theirs, theirs / ours);
    }
    Ok(())
}
