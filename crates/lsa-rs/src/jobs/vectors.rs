//! Vectors of new texts and of the model's own rows, and files of them.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use lsa_core::{Progress, TermId};
use lsa_io::{Cell, TableFormat, TableWriter, write_lines, write_npy, write_word2vec};
use lsa_linalg::Panel;
use lsa_model::{Transformed, Vectors, counted};

use crate::error::{Error, Result};
use crate::files::{self, Product};
use crate::input::{Input, reading};
use crate::model::Model;
use crate::notes::warn_of_empty;
use crate::request::VectorsOf;

/// Each name, with its row among the vectors.
type NamedRows<'a> = Vec<(Cow<'a, str>, usize)>;

/// The format of a file of named vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VectorFormat {
    /// TSV, CSV or JSON Lines.
    Rows(TableFormat),
    /// word2vec's text.
    Word2vec,
    /// numpy's, with the names in `FILE.ids`.
    Npy,
    /// A column of names, and one of lists.
    #[cfg(feature = "parquet")]
    Parquet,
}

impl VectorFormat {
    /// The format that a path's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match &*files::extension(path) {
            "tsv" => Self::Rows(TableFormat::Tsv),
            "csv" => Self::Rows(TableFormat::Csv),
            "jsonl" => Self::Rows(TableFormat::Jsonl),
            "vec" => Self::Word2vec,
            "npy" => Self::Npy,
            #[cfg(feature = "parquet")]
            "parquet" => Self::Parquet,
            _ => {
                let known = ".tsv, .csv or .jsonl; or .parquet, .npy or .vec";
                return Err(files::unknown_extension(path, known));
            }
        })
    }

    /// The extensions of the files that it writes beside its own.
    pub fn lists(self) -> &'static [&'static str] {
        if self == Self::Npy { &["ids"] } else { &[] }
    }

    /// `column` is what the names are called.
    fn save(self, path: &Path, column: &str, rows: &[(&str, &[f32])]) -> Result<()> {
        let mut file = files::create(path)?;
        let written = match self {
            Self::Word2vec => write_word2vec(&mut file, rows),
            #[cfg(feature = "parquet")]
            Self::Parquet => lsa_io::write_parquet_vectors(&mut file, column, rows),
            Self::Npy => {
                let mut names = files::create(&path.with_added_extension("ids"))?;
                let vectors: Vec<_> = rows.iter().map(|row| row.1).collect();
                write_npy(&mut file, &vectors)
                    .and_then(|()| write_lines(&mut names, rows.iter().map(|row| row.0)))
                    .and_then(|()| names.commit())
            }
            Self::Rows(format) => {
                let mut writer = TableWriter::new(&mut file, format, &[column, "vector"]);
                let cells =
                    rows.iter().map(|&(name, vector)| vec![name.into(), Cell::Vector(vector)]);
                writer.write(&cells.collect::<Vec<_>>()).and_then(|()| writer.finish().map(drop))
            }
        };
        written.and_then(|()| file.commit()).map_err(|error| Error::from(error).writing(path))
    }
}

impl Model {
    /// The vector of each text.
    pub fn transform(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Transformed> {
        self.ask(self.snapshot().transform(texts))
    }

    /// Hands over the ids and vectors of new documents, some at a time, as they are read.
    pub fn transform_in_batches(
        &self,
        documents: impl Into<Input>,
        mut take: impl FnMut(&[&str], &Panel<f32>) -> io::Result<()> + Send,
    ) -> Result<()> {
        let input = documents.into();
        let mut empty = 0;
        let mut hand_over = |ids: Vec<&str>, found: Transformed| {
            empty += found.empty.len();
            Ok(visit_dense(&ids, &found.vectors, &mut take)?)
        };
        if input.matrix_file()?.is_some() {
            let counts = reading::new_documents(self.parts()?, input, &self.context)?;
            hand_over(
                counts.ids().iter().collect(),
                self.ask(self.parts()?.transform_counted(&counts))?,
            )?;
        } else {
            reading::for_each_batch(input, &self.context, |batch| {
                let ids = batch.iter().map(|entry| &*entry.document.id).collect();
                hand_over(ids, self.transform(batch)?)
            })?;
        }
        warn_of_empty(empty, "document", &self.context);
        Ok(())
    }

    /// Writes the vectors of new documents to a file.
    pub fn transform_to_file(
        &self,
        documents: impl Into<Input>,
        path: &Path,
        format: VectorFormat,
    ) -> Result<()> {
        let input = documents.into();
        let inputs = [input.paths(), self.path.as_slice()].concat();
        let model = self.with_context(self.context.writing(
            &inputs,
            path,
            format.lists(),
            Product::Vectors,
        )?);
        let mut done = 0;
        let mut count = |ids: &[&str]| {
            done += ids.len();
            self.context.update("folding in", done, None).map_err(io::Error::other)
        };
        if let VectorFormat::Rows(format) = format {
            let mut writer = TableWriter::new(files::create(path)?, format, &["id", "vector"]);
            model.transform_in_batches(input, |ids, vectors| {
                count(ids)?;
                let row = |row: usize| vec![ids[row].into(), Cell::Vector(vectors.row(row))];
                writer.write(&(0..ids.len()).map(row).collect::<Vec<_>>())
            })?;
            let written = writer.finish().and_then(|file| file.commit());
            return written.map_err(|error| Error::from(error).writing(path));
        }
        // The other formats say how many vectors there are before they give the first.
        let mut all_ids = Vec::<String>::new();
        let mut numbers = Vec::new();
        model.transform_in_batches(input, |ids, vectors| {
            all_ids.extend(ids.iter().map(|&id| id.into()));
            numbers.extend_from_slice(vectors.as_slice());
            count(ids)
        })?;
        let vectors = numbers.chunks(self.parts()?.info().dimensions());
        let rows: Vec<_> = all_ids.iter().map(String::as_str).zip(vectors).collect();
        format.save(path, "id", &rows)
    }

    /// A copy of the vectors of its [`ids`](Self::ids) or of its [`terms`](Self::terms).
    pub fn vectors(&self, what: VectorsOf) -> Result<Panel<f32>> {
        self.ask(match what {
            VectorsOf::Documents => self.parts()?.document_vectors().map(Panel::copy_of),
            VectorsOf::Terms => self.parts()?.term_vectors(),
        })
    }

    /// Writes its vectors, in the format that the path's extension names.
    pub fn export(&self, what: VectorsOf, path: &Path) -> Result<()> {
        let format = VectorFormat::of(path)?;
        self.context.writing(self.path.as_slice(), path, format.lists(), Product::Vectors)?;
        let vectors = self.vectors(what)?;
        let (column, names): (_, Result<NamedRows>) = match what {
            VectorsOf::Documents => {
                let named = |row| Ok((self.parts()?.documents().name(row)?, row));
                ("id", (0..vectors.rows()).map(named).collect())
            }
            VectorsOf::Terms => {
                let named = |term: TermId| Ok((self.parts()?.term(term)?.into(), term.0));
                let terms = self.ask(self.parts()?.vocabulary().by_frequency())?;
                ("word", terms.into_iter().map(named).collect())
            }
        };
        let names = self.ask(names)?;
        let rows: Vec<_> = names.iter().map(|(name, row)| (&**name, vectors.row(*row))).collect();
        format.save(path, column, &rows)?;
        self.context.note(format!(
            "Wrote {} to {}.",
            counted(rows.len(), "vector"),
            path.display()
        ));
        Ok(())
    }
}

fn visit_dense(
    ids: &[&str],
    vectors: &Vectors,
    visit: &mut impl FnMut(&[&str], &Panel<f32>) -> io::Result<()>,
) -> io::Result<()> {
    let rows = match vectors {
        Vectors::Dense(vectors) => return visit(ids, vectors),
        Vectors::Sparse(rows) => rows,
    };
    // A few at a time, since each is as long as the vocabulary.
    for (ids, first) in ids.chunks(64).zip((0..).step_by(64)) {
        let mut vectors = Panel::zeros(ids.len(), rows.cols());
        for (&value, (row, column)) in rows.slice_outer(first..first + ids.len()).iter() {
            vectors.row_mut(row as usize)[column as usize] = value;
        }
        visit(ids, &vectors)?;
    }
    Ok(())
}
