//! A table, written again with each row's theme.

use std::path::{Path, PathBuf};

use lsa_analysis::Annotation;
use lsa_core::ThemeId;
use lsa_io::{Encoding, NewColumn, SheetFormat, Table, TableRow, Value};
use lsa_model::{Classes, Document, counted};

use super::coding;
use crate::context::Context;
use crate::error::{Error, Result, about};
use crate::files::{self, Product};
use crate::input::{Input, reading};
use crate::model::Model;
use crate::request::{AnnotateRequest, FitRequest, Purpose, refuse};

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
    /// `theme`, `theme_name`, `strength` and `second_theme`, each with a value for each row. Labels
    /// also have `theme_source` and `code_next`.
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
        request.labels.validate()?;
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
        refuse_taken(&table, &names, path.as_deref())?;
        let documents = table.rows.iter().filter(|row| row.text.is_some()).count();
        self.note(format!("Read {}, one per record.", counted(documents, "document")));
        reading::warn_of_unread(&table.unread, self);
        table.chosen_text.iter().for_each(|name| reading::note_chosen_text(name, self));
        Ok(Sheet { table, names, path, encoding, output, request: request.clone(), context })
    }
}

impl Sheet {
    /// What a model of it is for: labels if some of its rows have them and some do not, and otherwise topics.
    pub fn purpose(&self) -> Purpose {
        let has_text =
            |row: &&TableRow| row.text.as_ref().is_some_and(|text| !text.trim().is_empty());
        let rows = self.table.rows.iter().filter(has_text);
        let Classes { names, of_row } =
            Classes::of(rows.map(|row| row.label.as_deref().unwrap_or_default()));
        let is_partly_coded = names.len() > 1 && of_row.contains(&None);
        match is_partly_coded && self.request.clustering.clusters.is_none() {
            true => Purpose::Labels,
            false => Purpose::Topics,
        }
    }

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
    /// Gives each row of a table its theme: a supervised model's label, PLSI's topic, or else its cluster. If the sheet was read
    /// with an output, that is written too.
    pub fn annotate(&self, sheet: Sheet) -> Result<Annotated> {
        let Sheet { table, names, path, output, request, .. } = sheet;
        let mut names = names.to_vec();
        let (columns, themes) = match self.parts()?.info().fitted.labeller() {
            Some(labeller) if request.clustering.clusters.is_none() => {
                names.extend(
                    coding::FURTHER_COLUMNS.map(|name| format!("{}{name}", request.prefix)),
                );
                refuse_taken(&table, &names, path.as_deref())?;
                (
                    self.ask(coding::columns(self, labeller, &table, &request))?,
                    counted(labeller.names.len(), "label"),
                )
            }
            _ => self.theme_columns(&table, &request)?,
        };
        let without = columns[1].iter().filter(|name| matches!(name, Value::Empty)).count();
        let added: Vec<_> = names.into_iter().zip(columns).collect();
        if let Some((path, format)) = output {
            files::write(&path, |mut out| table.write(&mut out, format, &added))?;
            let rows = counted(table.rows.len(), "row");
            let path = path.display();
            self.context
                .note(format!("Wrote {rows} with {themes} to {path}; {without} have none."));
        }
        Ok(Annotated { table, added })
    }

    /// The new columns, and how many themes there are in words.
    fn theme_columns(
        &self,
        table: &Table,
        request: &AnnotateRequest,
    ) -> Result<(Vec<Vec<Value>>, String)> {
        let clustering = request.clustering.options(self.context.seed())?;
        let themes = self.ask(lsa_analysis::themes(self.parts()?, &clustering))?;
        let texts: Vec<&str> =
            table.rows.iter().map(|row| row.text.as_deref().unwrap_or_default()).collect();
        let mut found = self.ask(lsa_analysis::annotate(self.parts()?, &themes, &texts))?;
        found
            .iter_mut()
            .for_each(|found| _ = found.take_if(|found| !request.labels.accepts(found.strength)));

        let number = |theme: ThemeId| Value::Whole(theme.number() as i64);
        let column = |cell: &dyn Fn(&Annotation) -> Value| -> Vec<Value> {
            found.iter().map(|found| found.as_ref().map_or(Value::Empty, cell)).collect()
        };
        let columns = vec![
            column(&|found| number(found.theme)),
            column(&|found| Value::Text(themes.names[found.theme].clone())),
            column(&|found| coding::rounded(found.strength)),
            column(&|found| found.second.map_or(Value::Empty, number)),
        ];
        Ok((columns, counted(themes.in_use().len(), "theme")))
    }
}

fn refuse_taken(table: &Table, names: &[String], path: Option<&Path>) -> Result<()> {
    let is_taken =
        |name: &&String| table.columns.iter().any(|old| old.trim().eq_ignore_ascii_case(name));
    names.iter().find(is_taken).map_or(Ok(()), |name| {
        let problem =
            format!("it already has a column `{name}`; name the new ones otherwise with --prefix");
        about(path.map(Path::display), Err(Error::input(problem)))
    })
}

pub(super) fn format_of(path: &Path) -> Result<SheetFormat> {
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
