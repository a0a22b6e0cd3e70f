use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use lsa_io::ReadOptions;
use lsa_model::{Change, Collection, Model};

use crate::args::{Common, ReadArgs};
use crate::console::{Console, counted};
use crate::embed::MODEL;
use crate::summary;
use crate::{input, model_source, output};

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
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        change(&self.model, console, |model| {
            let new = self.read(model, console)?;
            let change = Change { add: new.as_ref(), ..settings(self.refit, common) };
            let (changed, drift) =
                model.change(&change, console).with_context(|| self.model.display().to_string())?;
            let is_refitted = self.refit || drift.new_labels > 0;
            if drift.replaced > 0 {
                let replaced = counted(drift.replaced, "document");
                let stale = if is_refitted {
                    ""
                } else {
                    " The dimensions reflect the old text until a --refit."
                };
                console.note(&format!("Replaced {replaced} that had the same id.{stale}"));
            }
            if drift.new_labels > 0 && !self.refit {
                let labels = counted(drift.new_labels, "new label");
                console.note(&format!("The model is fitted again, to learn {labels}."));
            }
            if is_refitted {
                describe_refit(model, &changed, console);
            } else {
                let (unknown, usual) = (100.0 * drift.unknown, 100.0 * drift.usual_unknown);
                console.note(&format!("Drift: the dimensions do not know {unknown:.1}% of the new words, against {usual:.1}% before."));
            }
            Ok(changed)
        })
    }

    fn read(&self, model: &Model, console: &Console) -> Result<Option<Collection>> {
        let highest = model.documents().highest_number()?;
        if let Some(counts) = input::matrix(&self.inputs, &self.read, Some(model), console)? {
            let has_ids = self.read.matrix.ids.is_some();
            return Ok(Some(if has_ids { counts } else { counts.numbered_after(highest) }));
        }
        if self.inputs.is_empty() {
            return Ok(None);
        }
        let names: Vec<String> = model.documents().field_names().map(String::from).collect();
        let options = ReadOptions {
            kept_fields: names.clone(),
            may_lack_kept_fields: true,
            ..self.read.options()
        };
        let mut reader = input::open(&self.inputs, &options, console)?.numbered_after(highest);
        let new = model.read_additions(input::documents(&mut reader), console)?;
        input::note_reading(&reader, console);
        Ok(Some(new.with_fields(names.into_iter().zip(reader.take_kept()).collect())))
    }
}

/// Take documents out of a model, and fit it again so that nothing of them stays
#[derive(Args)]
#[command(after_help = "Example:\n  lsa remove news.lsa 17 18")]
pub struct Remove {
    /// The model file, which is replaced
    model: PathBuf,
    /// The documents' ids
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    /// Skip the fit. This is quicker, but the dimensions still reflect the documents
    #[arg(long)]
    keep_dimensions: bool,
}

impl Remove {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let ids: Vec<_> = self.ids.iter().map(String::as_str).collect();
        change(&self.model, console, |model| {
            let change = Change { remove: &ids, ..settings(!self.keep_dimensions, common) };
            let (changed, _) = model.change(&change, console).map_err(|error| {
                let path = self.model.display();
                let context = match error.is_of_fitting() {
                    true => format!(
                        "{path}: the rest cannot be fitted again (--keep-dimensions skips that)"
                    ),
                    false => path.to_string(),
                };
                anyhow::Error::from(error).context(context)
            })?;
            if !self.keep_dimensions {
                describe_refit(model, &changed, console);
            }
            Ok(changed)
        })
    }
}

fn settings(refit: bool, common: &Common) -> Change<'static> {
    Change { refit, seed: common.seed, memory: Some(common.budget().memory), ..Change::default() }
}

fn describe_refit(old: &Model, new: &Model, console: &Console) {
    summary::describe_fit(new.info(), console);
    if old.info().options.method != new.info().options.method {
        let k = new.info().dimensions();
        console
            .warn(&format!("the documents now give only {k} dimensions, so -k is lowered to that"));
    }
    if !old.can_choose_terms_anew() {
        console.warn(
            "the model holds no word order, so it keeps to the phrases or n-grams that it had; `lsa fit` chooses them anew",
        );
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
    let _lock = output::lock(path)?;
    let model = change(&model_source::open(path, console)?)?;
    model.save(path).with_context(|| output::cannot_write(path))?;
    let (info, documents) = (model.info(), counted(model.documents().count()?, "document"));
    let share = (info.changed as f64 / info.documents as f64).min(1.0);
    let advice = if share > STALE { "; `lsa add --refit` would renew its dimensions" } else { "" };
    console.note(&format!(
        "Saved {} with {documents}, {:.0}% changed since it was fitted{advice}.",
        path.display(),
        100.0 * share
    ));
    Ok(())
}
