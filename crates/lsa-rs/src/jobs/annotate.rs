//! A table, written again with each row's theme.

use std::path::{Path, PathBuf};

use lsa_analysis::Annotation;
use lsa_core::ThemeId;
use lsa_io::{Encoding, NewColumn, SheetFormat, Table, TableRow, Value};
use lsa_model::{Document, counted};

use crate::context::Context;
use crate::error::{Error, Result, about};
use crate::files::{self, Product};
use crate::input::{Input, reading};
use crate::model::Model;
use crate::request::{AnnotateRequest, FitRequest, refuse};

const COLUMNS: [&str; 4] = ["theme", "theme_name", "strength", "second_theme"];

/// A whole table that is ready to be annotated, from [`Context::read_sheet`].
pub struct Sheet {
    table: Table,
    /// The names of the new columns.
    names: [String; 4],
    path: Option<PathBuf>,
    encoding: Option<Encoding>,
    output: Option<(PathBuf, SheetFormat)>,
    request: AnnotateRequest,
    context: Context,
}

/// A table with its new columns, from [`Model::annotate`].
pub struct Annotated {
    /// The table as it was read.
    pub table: Table,
    /// `theme`, `theme_name`, `strength` and `second_theme`, each with a value for each row.
    pub added: Vec<NewColumn>,
}

impl Context {
    /// Reads a table to annotate. An `output` is checked now, before any long work, and its
    /// extension names its format. `-` is JSON Lines on standard output.
    pub fn read_sheet(
        &self,
        table: impl Into<Input>,
        output: Option<&Path>,
        request: &AnnotateRequest,
    ) -> Result<Sheet> {
        let input = table.into();
        request.clustering.validate()?;
        let output =
            output.map(|path| Ok::<_, Error>((path.to_owned(), format_of(path)?))).transpose()?;
        let misplaced = [
            ("--skip-bad", input.read.skip_bad),
            ("a count matrix", input.matrix_file()?.is_some()),
        ];
        refuse(&misplaced, "where every row is written back")?;
        let names = COLUMNS.map(|name| format!("{}{name}", request.prefix));
        let context = match &output {
            Some((path, _)) => {
                let [.., last] = &names;
                self.writing(
                    input.paths(),
                    path,
                    &[],
                    Product::Annotated(last, &input.options(self)),
                )?
            }
            None => self.clone(),
        };

        let path = input.paths().first().cloned();
        let encoding = input.read.encoding;
        let options = input.options(&context);
        let table = input.into_table(&options)?;
        #[cfg(feature = "xlsx")]
        if matches!(output, Some((_, SheetFormat::Xlsx))) && table.has_macros() {
            self.warn(
                "an .xlsx file cannot hold the workbook's macros; name it .xlsm to keep them",
            );
        }
        let is_taken =
            |name: &&String| table.columns.iter().any(|old| old.trim().eq_ignore_ascii_case(name));
        if let Some(name) = names.iter().find(is_taken) {
            let problem = format!(
                "it already has a column `{name}`; name the new ones otherwise with --prefix"
            );
            return about(path.as_deref().map(Path::display), Err(Error::input(problem)));
        }
        let documents = table.rows.iter().filter(|row| row.text.is_some()).count();
        self.note(format!("Read {}, one per record.", counted(documents, "document")));
        reading::warn_of_unread(&table.unread, self);
        table.chosen_text.iter().for_each(|name| reading::note_chosen_text(name, self));
        Ok(Sheet { table, names, path, encoding, output, request: request.clone(), context })
    }
}

impl Sheet {
    /// Fits a model to the table's own rows. Their ids, which may repeat, play no part.
    pub fn fit(&self, request: &FitRequest) -> Result<Model> {
        let document = |(row, id): (&TableRow, usize)| {
            Some(Document { label: row.label.clone(), ..Document::new(id, row.text.clone()?) })
        };
        let documents = self.table.rows.iter().zip(1..).filter_map(document);
        let name = self.path.as_ref().map(|path| path.display().to_string());
        let parts = self.context.fit_documents(documents, name, self.encoding, request)?;
        Ok(self.context.model_of(parts, self.path.clone()))
    }

    /// The context that it was read in, in which readers of folders pass over its output.
    pub fn context(&self) -> &Context {
        &self.context
    }
}

impl Model {
    /// Gives each row of a table its theme: PLSI's topic, or else its cluster. If the sheet was read
    /// with an output, that is written too.
    pub fn annotate(&self, sheet: Sheet) -> Result<Annotated> {
        let Sheet { table, names, output, request, .. } = sheet;
        let clustering = request.clustering.options(self.context.seed())?;
        let themes = self.ask(lsa_analysis::themes(&self.parts, &clustering))?;
        let texts: Vec<&str> =
            table.rows.iter().map(|row| row.text.as_deref().unwrap_or_default()).collect();
        let found = self.ask(lsa_analysis::annotate(&self.parts, &themes, &texts))?;

        let number = |theme: ThemeId| Value::Whole(theme.number() as i64);
        let column = |cell: &dyn Fn(&Annotation) -> Value| -> Vec<Value> {
            found.iter().map(|found| found.as_ref().map_or(Value::Empty, cell)).collect()
        };
        let columns = [
            column(&|found| number(found.theme)),
            column(&|found| Value::Text(themes.names[found.theme].clone())),
            column(&|found| Value::Number((f64::from(found.strength) * 1e4).round() / 1e4)),
            column(&|found| found.second.map_or(Value::Empty, number)),
        ];
        let added: Vec<_> = names.into_iter().zip(columns).collect();
        if let Some((path, format)) = output {
            files::write(&path, |mut out| table.write(&mut out, format, &added))?;
            let rows = counted(found.len(), "row");
            let themes = counted(themes.names.len(), "theme");
            let without = found.iter().filter(|found| found.is_none()).count();
            let path = path.display();
            self.context
                .note(format!("Wrote {rows} with {themes} to {path}; {without} have none."));
        }
        Ok(Annotated { table, added })
    }
}

fn format_of(path: &Path) -> Result<SheetFormat> {
    Ok(match &*files::extension(path) {
        _ if path == Path::new("-") => SheetFormat::Jsonl,
        "csv" => SheetFormat::Csv,
        "tsv" => SheetFormat::Tsv,
        "jsonl" => SheetFormat::Jsonl,
        #[cfg(feature = "xlsx")]
        "xlsx" => SheetFormat::Xlsx,
        #[cfg(feature = "xlsx")]
        "xlsm" => SheetFormat::Xlsm,
        #[cfg(feature = "parquet")]
        "parquet" => SheetFormat::Parquet,
        _ => return Err(files::unknown_extension(path, ".xlsx, .csv, .tsv, .jsonl or .parquet")),
    })
}
