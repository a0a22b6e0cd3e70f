use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use lsa_io::{SheetFormat, Table, Value};
use lsa_model::{Annotation, Document};

use super::cluster::ClusterArgs;
use crate::args::Common;
use crate::console::{Console, counted};
use crate::embed::DOCUMENTS;
use crate::failure::{Usage, refuse};
use crate::files::Product;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::{input, output};

const COLUMNS: [&str; 4] = ["theme", "theme_name", "strength", "second_theme"];

/// Write a table again, with each row's theme added; documents get PLSI
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa annotate stories.xlsx -o themes.xlsx\n  lsa annotate stories.lsa new.csv -o new-themes.csv"
)]
pub struct Annotate {
    /// An .xlsx, .xlsm, .csv, .tsv, .jsonl or .parquet file; - prints JSON Lines
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Put this before the names of the new columns
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    prefix: String,
    #[command(flatten)]
    clustering: ClusterArgs,
    #[command(flatten)]
    model: ModelSource,
    /// The table [default: MODEL, if that is one]
    #[arg(value_name = "INPUT", help_heading = "Arguments")]
    input: Option<PathBuf>,
}

impl Annotate {
    pub fn run(mut self, common: &Common, console: &Console) -> Result<()> {
        let format = self.format()?;
        let input = match self.input.clone() {
            None if self.model.is_saved() => {
                return Err(Usage("give the table to annotate after the model".into()).into());
            }
            input => input.unwrap_or(self.model.path.clone()),
        };
        let is_matrix = self
            .model
            .read
            .matrix
            .file(std::slice::from_ref(&input), self.model.read.input_format)?
            .is_some();
        refuse(
            &[("--skip-bad", self.model.read.skip_bad), ("a count matrix", is_matrix)],
            "where every row is written back",
        )?;
        let names = COLUMNS.map(|name| format!("{}{name}", self.prefix));
        let options = self.model.read.options();
        console
            .files
            .claim(&self.output, Product::Annotated(&names[COLUMNS.len() - 1], &options))?;

        let table = match console.host_of(&input, DOCUMENTS) {
            Some(host) => host.table(&options)?,
            None => Table::read(&input, &input::without_outputs(&options, console))?,
        };
        if format == SheetFormat::Xlsx && table.has_macros() {
            console.warn(
                "an .xlsx file cannot hold the workbook's macros; name it .xlsm to keep them",
            );
        }
        let is_taken =
            |name: &&String| table.columns.iter().any(|old| old.trim().eq_ignore_ascii_case(name));
        if let Some(name) = names.iter().find(is_taken) {
            bail!(
                "{}: it already has a column `{name}`; name the new ones otherwise with --prefix",
                input.display()
            );
        }
        console.note(&format!(
            "Read {}, one per record.",
            counted(table.rows.iter().flat_map(|row| &row.text).count(), "document")
        ));

        self.model.suggest_dozen();
        let model = match input == self.model.path {
            // Their own ids, which may repeat, do not matter here.
            true => {
                let document = |(row, id): (&lsa_io::TableRow, usize)| {
                    Some(Document {
                        label: row.label.clone(),
                        ..Document::new(id, row.text.clone()?)
                    })
                };
                self.model
                    .fit_to(
                        table.rows.iter().zip(1..).filter_map(document),
                        MethodName::Plsi,
                        common,
                        console,
                    )?
                    .into()
            }
            false => self.model.load_beside_input(MethodName::Plsi, common, console)?,
        };
        let themes = self.model.ask(model.themes(&self.clustering.options(common)))?;
        let texts: Vec<&str> =
            table.rows.iter().map(|row| row.text.as_deref().unwrap_or_default()).collect();
        let found = self.model.ask(model.annotate(&themes, &texts))?;

        let number = |theme: usize| Value::Whole(theme as i64 + 1);
        let cell = |column, found: &Annotation| match column {
            0 => number(found.theme),
            1 => Value::Text(themes.names[found.theme].clone()),
            2 => Value::Number((f64::from(found.strength) * 1e4).round() / 1e4),
            _ => found.second.map_or(Value::Empty, number),
        };
        let cells = |column| {
            found
                .iter()
                .map(|found| found.as_ref().map_or(Value::Empty, |found| cell(column, found)))
                .collect()
        };
        let added: Vec<_> = names.into_iter().zip((0..).map(cells)).collect();
        output::write(&self.output, console, |mut out| table.write(&mut out, format, &added))?;

        let (themes, without) = (
            counted(themes.names.len(), "theme"),
            found.iter().filter(|found| found.is_none()).count(),
        );
        console.note(&format!(
            "Wrote {} with {themes} to {}; {without} have none.",
            counted(found.len(), "row"),
            self.output.display()
        ));
        Ok(())
    }

    fn format(&self) -> Result<SheetFormat, Usage> {
        Ok(match &*output::extension(&self.output) {
            _ if self.output.as_os_str() == "-" => SheetFormat::Jsonl,
            "xlsx" => SheetFormat::Xlsx,
            "xlsm" => SheetFormat::Xlsm,
            "csv" => SheetFormat::Csv,
            "tsv" => SheetFormat::Tsv,
            "jsonl" => SheetFormat::Jsonl,
            "parquet" => SheetFormat::Parquet,
            _ => {
                let known = ".xlsx, .csv, .tsv, .jsonl or .parquet";
                return Err(Usage(format!(
                    "the extension of {} names no format; use {known}",
                    self.output.display()
                )));
            }
        })
    }
}
