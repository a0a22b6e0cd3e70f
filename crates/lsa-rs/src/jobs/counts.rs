//! Writing a matrix of counts.

use std::path::Path;

use lsa_core::{Progress, RowBlocks};
use lsa_counts::{Strings, WindowOptions};
use lsa_io::{write_lines, write_matrix_market, write_npz};
use lsa_model::{FitOptions, Keep, Method, ModelError, counted};
use lsa_store::AtomicFile;
use lsa_weight::Scheme;

use crate::context::Context;
use crate::error::{Error, Result, about};
use crate::files::{self, Product};
use crate::input::{Input, reading};
use crate::notes::{describe_frequency, note_spilling, warn_of_empty};
use crate::request::{CountsRequest, WindowRequest, refuse};

/// Formats that a user may expect a matrix to be written in, and that it is not.
const OTHER_EXTENSIONS: [&str; 8] = ["npy", "gz", "zst", "csv", "tsv", "jsonl", "parquet", "xlsx"];

impl Context {
    /// Writes the document × term matrix, or with a window the word × context matrix, as Matrix
    /// Market or scipy's `.npz`. The names of its columns go to `FILE.terms`, and of its rows to `FILE.ids`.
    pub fn counts(
        &self,
        documents: impl Into<Input>,
        output: &Path,
        request: &CountsRequest,
    ) -> Result<()> {
        let input = documents.into();
        if OTHER_EXTENSIONS.contains(&&*files::extension(output)) {
            return Err(Error::usage(
                "a matrix is written as Matrix Market or for scipy; name the file .mtx or .npz",
            ));
        }
        let context = self.writing(input.paths(), output, &["terms", "ids"], Product::Matrix)?;
        match request.window.window {
            Some(size) => context.count_pairs(input, size, output, request),
            None => context.count_documents(input, output, request),
        }
    }

    fn count_documents(&self, input: Input, output: &Path, request: &CountsRequest) -> Result<()> {
        let has_window_option = request.window != WindowRequest::default();
        refuse(&[("an option of windows", has_window_option)], "without --window")?;
        let scheme = request.terms.weighting(Scheme::RAW.into())?.documents;
        let limits = FitOptions {
            terms: request.terms.terms()?,
            method: Method::None,
            ..FitOptions::default()
        };
        let keep = Keep { text: false, fields: Vec::new() };
        let name = input.name();
        let budget = self.budget()?;
        let rows = reading::count(input, &request.text, &keep, &limits, &budget, self)?;
        if rows.spills() {
            note_spilling(&budget, self);
        }
        let matrix = about(name, rows.into_matrix(&scheme, self))?;
        let terms = counted(matrix.terms.len(), "term");
        self.note(format!("Kept {terms} (--min-df {}).", describe_frequency(matrix.min_df)));
        let noun = if matrix.documents.has_passages() { "passage" } else { "document" };
        warn_of_empty(matrix.empty_rows, noun, self);
        self.write_matrix(&matrix, matrix.documents.ids()?.into_iter(), &matrix.terms, output)
    }

    fn count_pairs(
        &self,
        input: Input,
        size: usize,
        output: &Path,
        request: &CountsRequest,
    ) -> Result<()> {
        let (window, pmi) =
            request.window.options(&request.terms, WindowOptions::new(size), None)?;
        let name = input.name();
        let text = reading::running_text(input, &request.text, false, &self.budget()?, self)?;
        self.update("counting", 0, None)?;
        let (pairs, [words, contexts]) = about(name, text.pairs(&window, self.seed()))?;
        drop(text);
        match pmi {
            Some(pmi) => {
                let weights = pmi.fit(&pairs).map_err(ModelError::from)?;
                self.write_matrix(&weights, words.iter(), &contexts, output)
            }
            None => self.write_matrix(&pairs, words.iter(), &contexts, output),
        }
    }

    fn write_matrix<'a>(
        &self,
        matrix: &impl RowBlocks<Value = f64>,
        rows: impl Iterator<Item = &'a str>,
        columns: &Strings,
        output: &Path,
    ) -> Result<()> {
        self.update("writing", 0, None)?;
        let beside = |extension| files::create(&output.with_added_extension(extension));
        let mut files = [files::create(output)?, beside("terms")?, beside("ids")?];
        let write = || {
            match &*files::extension(output) {
                "npz" => write_npz(&mut files[0], matrix)?,
                _ => write_matrix_market(&mut files[0], matrix)?,
            }
            write_lines(&mut files[1], columns.iter())?;
            write_lines(&mut files[2], rows)?;
            files.into_iter().try_for_each(AtomicFile::commit)
        };
        write().map_err(|error| Error::from(error).writing(output))?;
        let path = output.display();
        self.note(format!(
            "Wrote {path}, with its columns' names in {path}.terms and its rows' in {path}.ids."
        ));
        Ok(())
    }
}
