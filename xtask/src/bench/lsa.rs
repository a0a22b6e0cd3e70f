//! Counting, weighting, SVD, and all three from a file to a saved model.

use anyhow::Result;
use lsa_svd::SvdOptions;

use super::case::Case;
use super::table::Table;
use crate::process::{Run, best, best_from, once};

const ERROR: &str = "Worst relative error of σ";

pub fn counts(case: &Case) -> Result<()> {
    let Case { tools, texts, counts, terms, .. } = case;
    let mut table = Table::new(&format!("Counting, {}", case.name), "Matrix and terms");
    table.row(
        "lsa-counts, scikit-learn's tokens",
        &best(&mut tools.worker(args!["counts", texts, counts, terms])?)?,
        "",
    );
    table.row(
        "lsa-counts, Unicode words, stop words and stems",
        &best(&mut tools.worker(args!["default-counts", texts])?)?,
        "",
    );
    if tools.with_peers {
        let run = best(&mut tools.peer("lsa", args!["counts", texts, counts, terms])?)?;
        table.row(
            "CountVectorizer",
            &run,
            if run.report["same"] == true { "identical" } else { "DIFFERENT" },
        );
    }
    Ok(())
}

pub fn weight(case: &Case) -> Result<()> {
    let Case { tools, counts, weights, .. } = case;
    let mut table = Table::new(&format!("Weighting, {}", case.name), "Largest difference");
    table.row("lsa-weight", &best(&mut tools.worker(args!["weight", counts, weights])?)?, "");
    if tools.with_peers {
        let run = best(&mut tools.peer("lsa", args!["weight", counts, weights])?)?;
        table.row("TfidfTransformer", &run, &format!("{:.0e}", run.number("difference")));
    }
    Ok(())
}

pub fn svd(case: &Case, k: usize) -> Result<()> {
    let Case { tools, weights, .. } = case;
    let (k, reference) = (k.to_string(), Reference::new(case, k)?);
    let mut table = Table::new(&format!("SVD, {}, k = {k}", case.name), ERROR);
    reference.row(&mut table, "lsa-svd", &best(&mut tools.worker(args!["svd", weights, k])?)?);
    if !tools.with_peers {
        return Ok(());
    }
    reference.row(
        &mut table,
        "TruncatedSVD, randomized",
        &best(&mut tools.peer("lsa", args!["randomized", weights, k])?)?,
    );
    // PROPACK is slower in `f32`. Each gets the loosest tolerance that is as accurate as ours must be.
    for (solver, precision) in [("arpack", "float32"), ("propack", "float64")] {
        for tolerance in ["0.1", "0.05", "0.02", "0.005", "0"] {
            let mut command =
                tools.peer("lsa", args!["lanczos", weights, k, solver, precision, tolerance])?;
            let first = once(&mut command)?;
            if reference.error(&first) <= SvdOptions::TOLERANCE || tolerance == "0" {
                let run = best_from(first, &mut command)?;
                reference.row(
                    &mut table,
                    &format!("scipy {}, {precision}, tol={tolerance}", solver.to_uppercase()),
                    &run,
                );
                break;
            }
        }
    }
    Ok(())
}

pub fn fit(case: &Case, k: usize) -> Result<()> {
    let Case { tools, texts, .. } = case;
    let (k, reference) = (k.to_string(), Reference::new(case, k)?);
    let (model, pickle) = (case.folder.join("model.lsa"), case.folder.join("model.pickle"));
    let mut table = Table::new(&format!("Text file to saved model, {}, k = {k}", case.name), ERROR);
    let fit = || tools.lsa(args!["fit", texts, "-o", model, "-k", k]);
    let same_matrix =
        "--tokenizer sklearn --language none --min-df 2 --weighting sklearn-sublinear".split(' ');
    let run = best(fit()?.args(same_matrix))?;
    let report = once(&mut tools.lsa(args!["info", model, "--format", "jsonl"])?)?.report;
    reference.row(&mut table, "lsa fit, the same matrix", &Run { report, ..run });
    table.row("lsa fit, its defaults", &best(&mut fit()?)?, "");
    if tools.with_peers {
        let run = best(&mut tools.peer("lsa", args!["pipeline", texts, k, pickle])?)?;
        reference.row(&mut table, "TfidfVectorizer + TruncatedSVD", &run);
    }
    Ok(())
}

/// Singular values in `f64`: PROPACK's, or without peers our own at a tight tolerance.
struct Reference(Vec<f64>);

impl Reference {
    fn new(case: &Case, k: usize) -> Result<Self> {
        let Case { tools, weights, .. } = case;
        let k = k.to_string();
        let mut command = match tools.with_peers {
            true => tools.peer("lsa", args!["lanczos", weights, k, "propack", "float64", "0"])?,
            false => tools.worker(args!["svd", weights, k, "1e-10"])?,
        };
        Ok(Self(once(&mut command)?.numbers("singular_values")))
    }

    fn error(&self, run: &Run) -> f64 {
        let values = run.numbers("singular_values");
        let errors = self
            .0
            .iter()
            .enumerate()
            .map(|(at, exact)| (values.get(at).unwrap_or(&0.0) / exact - 1.0).abs());
        errors.fold(0.0, f64::max)
    }

    fn row(&self, table: &mut Table, tool: &str, run: &Run) {
        table.row(tool, run, &format!("{:.0e}", self.error(run)));
    }
}
