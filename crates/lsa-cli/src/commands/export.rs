use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use lsa_core::Panel;
use lsa_io::{Cell, write_word2vec};
use lsa_model::{Model, ModelError};

use crate::args::Common;
use crate::console::{Console, counted};
use crate::input::ModelSource;
use crate::method::MethodName;
use crate::output::{self, Printer};

#[derive(Clone, Copy, ValueEnum)]
enum What {
    Documents,
    /// From the most frequent down
    Terms,
}

/// Write the vectors of a model's documents or terms
#[derive(Args)]
#[command(after_help = "Example:\n  lsa export wiki.lsa terms -o wiki.vec")]
pub struct Export {
    /// A .tsv, .csv or .jsonl file, or .vec for word2vec's text form
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    model: ModelSource,
    /// Whose vectors
    #[arg(help_heading = "Arguments")]
    what: What,
}

impl Export {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let is_word2vec =
            self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vec"));
        let format = (!is_word2vec).then(|| output::format_of(&self.output)).transpose()?;
        let model = self.model.load(MethodName::Lsa, common, console)?;
        let (names, vectors) = self.model.ask(self.vectors(&model))?;
        let rows: Vec<_> = names.iter().map(|(name, row)| (&**name, vectors.row(*row))).collect();

        let mut file = output::create(&self.output, std::slice::from_ref(&self.model.path))?;
        let written = match format {
            None => write_word2vec(&mut file, &rows),
            Some(format) => {
                let mut printer = Printer::new(
                    &mut file,
                    format,
                    &[["id", "word"][self.what as usize], "vector"],
                );
                let cells: Vec<_> = rows
                    .iter()
                    .map(|&(name, vector)| vec![name.into(), Cell::Vector(vector)])
                    .collect();
                printer.write(&cells).and_then(|()| printer.finish().map(drop))
            }
        };
        written.and_then(|()| file.commit()).with_context(|| output::cannot_write(&self.output))?;
        console.note(&format!(
            "Wrote {} to {}.",
            counted(rows.len(), "vector"),
            self.output.display()
        ));
        Ok(())
    }

    fn vectors<'a>(&self, model: &'a Model) -> Result<(NamedRows<'a>, Panel<f32>), ModelError> {
        let (rows, vectors) = match self.what {
            What::Documents => {
                ((0..model.info().documents).collect(), Panel::copy_of(model.document_vectors()?))
            }
            What::Terms => (model.columns_by_frequency()?, model.term_vectors()?),
        };
        let name = |row| match self.what {
            What::Documents => model.documents().name(row),
            What::Terms => model.term(row).map(Cow::from),
        };
        Ok((
            rows.into_iter().map(|row| Ok((name(row)?, row))).collect::<Result<_, ModelError>>()?,
            vectors,
        ))
    }
}

type NamedRows<'a> = Vec<(Cow<'a, str>, usize)>;
