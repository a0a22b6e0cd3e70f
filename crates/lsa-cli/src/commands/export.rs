use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use lsa_linalg::Panel;
use lsa_model::{Model, ModelError};

use crate::args::Common;
use crate::console::{Console, counted};
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::vector_file::VectorFormat;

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
    /// A .csv, .tsv, .jsonl, .parquet, .npy or .vec (word2vec text) file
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
        let format = VectorFormat::of(&self.output)?;
        format.claim(&self.output, console)?;
        let model = self.model.load(MethodName::Lsa, common, console)?;
        let (names, vectors) = self.model.ask(self.vectors(&model))?;
        let rows: Vec<_> = names.iter().map(|(name, row)| (&**name, vectors.row(*row))).collect();

        let column = ["id", "word"][self.what as usize];
        format.save(&self.output, column, &rows)?;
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
