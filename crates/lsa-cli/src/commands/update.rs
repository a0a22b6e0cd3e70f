use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use lsa_io::ReadOptions;
use lsa_model::Model;
use lsa_store::WriteLock;

use crate::args::ReadArgs;
use crate::console::{Console, counted};
use crate::embed::MODEL;
use crate::summary;
use crate::{input, output};

/// Beyond this share of changed documents, a refit is advised.
const STALE: f64 = 0.3;

/// Fold new documents into a model; one with a known id replaces the old one
#[derive(Args)]
#[command(after_help = "Example:\n  lsa add news.lsa today.jsonl")]
pub struct Add {
    /// The model file, which is replaced
    model: PathBuf,
    /// The documents, in any form that `lsa fit` reads
    #[arg(required_unless_present = "refit", value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Fit again to all documents, so that the dimensions learn the new words
    #[arg(long)]
    refit: bool,
    #[command(flatten)]
    read: ReadArgs,
}

impl Add {
    pub fn run(self, console: &Console) -> Result<()> {
        change(&self.model, console, |model| {
            let new = match input::matrix(&self.inputs, &self.read, console)? {
                Some(counts) if self.read.matrix.ids.is_some() => counts,
                Some(counts) => counts.numbered_after(model.documents().highest_number()?),
                None if self.inputs.is_empty() => model
                    .read_additions(std::iter::empty::<Result<_, lsa_io::ReadError>>(), console)?,
                None => {
                    let names: Vec<String> =
                        model.documents().field_names().map(String::from).collect();
                    let options = ReadOptions {
                        kept_fields: names.clone(),
                        may_lack_kept_fields: true,
                        ..self.read.options()
                    };
                    let mut reader = input::open(&self.inputs, &options, console)?
                        .numbered_after(model.documents().highest_number()?);
                    let new = model.read_additions(input::documents(&mut reader), console)?;
                    input::note_reading(&reader, console);
                    new.with_fields(names.into_iter().zip(reader.take_kept()).collect())
                }
            };
            let (changed, drift) = model
                .add(&new, self.refit, console)
                .with_context(|| self.model.display().to_string())?;
            if drift.replaced > 0 {
                console.note(&format!(
                    "Replaced {} that had the same id.",
                    counted(drift.replaced, "document")
                ));
            }
            if self.refit {
                summary::describe_fit(changed.info(), console);
            } else {
                let (unknown, usual) = (100.0 * drift.unknown, 100.0 * drift.usual_unknown);
                console.note(&format!("Drift: the dimensions do not know {unknown:.1}% of the new words, against {usual:.1}% before."));
            }
            Ok(changed)
        })
    }
}

/// Take documents out of a model, with their excerpts and the words that only they held
#[derive(Args)]
#[command(after_help = "Example:\n  lsa remove news.lsa 17 18")]
pub struct Remove {
    /// The model file, which is replaced
    model: PathBuf,
    /// The documents' ids
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
}

impl Remove {
    pub fn run(self, console: &Console) -> Result<()> {
        let ids: Vec<_> = self.ids.iter().map(String::as_str).collect();
        change(&self.model, console, |model| {
            model.remove(&ids, console).with_context(|| self.model.display().to_string())
        })
    }
}

/// Holds the lock from opening to saving, so that a second writer builds on the first.
fn change(
    path: &Path,
    console: &Console,
    change: impl FnOnce(&Model) -> Result<Model>,
) -> Result<()> {
    if let Some(host) = console.host_of(path, MODEL) {
        return output::save(change(&*host.model()?)?, path, console);
    }
    let name = || path.display().to_string();
    let _lock = WriteLock::acquire(path).with_context(name)?;
    let model = change(&Model::open(path).with_context(name)?)?;
    model.save(path).with_context(|| output::cannot_write(path))?;
    let (info, documents) = (model.info(), counted(model.documents().count()?, "document"));
    let share = (info.changed as f64 / info.documents as f64).min(1.0);
    let advice = if share > STALE { "; `lsa add --refit` would renew its dimensions" } else { "" };
    console.note(&format!(
        "Saved {} with {documents}, {:.0}% changed since it was fitted{advice}.",
        name(),
        100.0 * share
    ));
    Ok(())
}
