use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use lsa_model::{Method, WordSettings};

use crate::args::{Common, MatrixArgs, ReadArgs, TextArgs, positive, share};
use crate::console::{Console, counted};
use crate::failure::Usage;
use crate::files::Product;
use crate::summary;
use crate::window::WindowArgs;
use crate::{input, output};

/// Fit word vectors to running text, and save them
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa words wiki.txt.gz -o wiki.lsa\n  lsa similar wiki.lsa --word king woman --minus man"
)]
pub struct Words {
    /// The text, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Number of dimensions [default: 300]
    #[arg(short, value_name = "N", value_parser = positive())]
    k: Option<usize>,
    /// p in (U + w·V)·Σ^p
    #[arg(long, value_name = "P", allow_negative_numbers = true, default_value_t = WordSettings::default().power)]
    sigma_power: f64,
    /// w: how much of a word's vector as a context is added to its own
    #[arg(long, value_name = "W", value_parser = share, default_value_t = WordSettings::default().context_weight)]
    context_weight: f64,
    /// Relative error allowed in each singular value
    #[arg(long, value_name = "X", default_value_t = WordSettings::default().tolerance)]
    tolerance: f64,
    #[command(flatten)]
    window: WindowArgs,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    matrix: MatrixArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Words {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let default = WordSettings::default();
        let (window, pmi) = self.window.options(&self.matrix, default.window, Some(default.pmi))?;
        let pmi =
            pmi.ok_or_else(|| Usage("word vectors need a PMI --weighting, not raw".into()))?;
        let Self { k: dimensions, sigma_power: power, context_weight, tolerance, .. } = self;
        let settings = WordSettings { dimensions, window, pmi, power, context_weight, tolerance };
        lsa_model::FitOptions { method: Method::Words(settings.clone()), ..Default::default() }
            .validate()
            .map_err(Usage::of)?;
        console.files.claim(&self.output, Product::Model)?;

        let text =
            input::word_intake(&self.inputs, &self.read, &self.text, &common.budget(), console)?;
        let model = text
            .fit(&settings, common.seed(), console)
            .with_context(|| input::naming(&self.inputs))?;
        let (info, path) = (model.info(), self.output.display());
        let words = counted(info.terms, "word");
        console.note(&format!(
            "Fitted -k {} to {words} (--min-count {}).",
            info.dimensions(),
            settings.window.min_count
        ));
        summary::warn_unless_converged(info, console);
        output::save(model, &self.output, console)?;
        console.note(&format!("Saved {path}. Try: lsa similar {path} --word WORD"));
        Ok(())
    }
}
