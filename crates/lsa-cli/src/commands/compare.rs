use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use lsa_io::Cell;
use lsa_model::{FitOptions, compare_and_inspect};
use lsa_report::{Comparison, Thumbnail};

use crate::args::{Common, MatrixArgs, ReadArgs, TextArgs, positive};
use crate::console::Console;
use crate::files::Product;
use crate::input;
use crate::output::{self, FormatArg};
use crate::queries::{self, TestQueries};

/// Fit TF-IDF, LSA, LPI and PLSI to the same documents, and show their time and quality
#[derive(Args)]
#[command(after_help = "Example:\n  lsa compare labelled.jsonl --report methods.html")]
pub struct Compare {
    /// The documents, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Number of dimensions [default: each method's own]
    #[arg(short, value_name = "N", value_parser = positive())]
    k: Option<usize>,
    /// Also draw the methods side by side, in this HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    tests: TestQueries,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    matrix: MatrixArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Compare {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let weighting = self.matrix.chosen_weighting(Default::default())?;
        let budget = common.budget();
        let base = FitOptions {
            terms: self.matrix.terms(),
            weighting,
            seed: common.seed(),
            memory: Some(budget.memory),
            ..Default::default()
        };
        self.report.iter().try_for_each(|path| console.files.claim(path, Product::Report))?;
        let queries = self.tests.read(console)?;
        let collection =
            input::intake(&self.inputs, &self.read, &self.text, &[], (&base, &budget), console)?
                .into_collection()?;
        queries::check_documents(&queries, collection.ids().iter(), console)
            .with_context(|| input::naming(&self.inputs))?;
        let (mut maps, mut trials) = (Vec::new(), Vec::new());
        let mut draw = |model: &_, clusters: &_| {
            maps.extend(
                self.report
                    .as_ref()
                    .map(|_| Thumbnail::of(model, clusters, common.seed()))
                    .transpose()?,
            );
            Ok(())
        };
        for (name, trial) in
            compare_and_inspect(&collection, &base, self.k, &queries, console, &mut draw)
        {
            match trial {
                Ok(trial) => trials.push((name, trial)),
                // The first reduces nothing, so it fails only if the input is at fault.
                Err(error) if trials.is_empty() => {
                    return Err(error).context(input::naming(&self.inputs));
                }
                Err(error) => console.warn(&format!("{name} is left out: {error}")),
            }
        }
        if let Some(path) = &self.report {
            let comparison =
                Comparison { title: &output::title(&self.inputs[0]), trials: &trials, maps };
            output::write(path, console, |out| out.write_all(comparison.page().as_bytes()))?;
        }
        console.note("With labels, accuracy and macro_f1 are on a held-out fifth; nmi and ari judge clusters of the rest.");
        let row = |(name, trial): &(&'static str, lsa_model::Trial)| -> Vec<Cell> {
            let scores =
                trial.scores().into_iter().map(|score| score.1.map(|score| score as f32).into());
            [(*name).into(), trial.k.into()].into_iter().chain(scores).collect()
        };
        let columns: Vec<_> = ["method", "k"]
            .into_iter()
            .chain(trials[0].1.scores().into_iter().map(|score| score.0))
            .collect();
        self.format.print(&columns, &trials.iter().map(row).collect::<Vec<_>>(), console)
    }
}
