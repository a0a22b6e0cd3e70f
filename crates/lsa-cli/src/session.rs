//! What a running command has at hand.

use std::path::PathBuf;
use std::sync::Arc;

use lsa_io::Cell;
use lsa_rs::request::ReadRequest;
use lsa_rs::{Context, Input, Result};
use serde::Serialize;

use crate::console::Console;
use crate::output::{Format, Printer, stdout};

pub struct Session {
    pub context: Context,
    pub console: Arc<Console>,
}

impl Session {
    /// Prints a whole result.
    pub fn print_cells(&self, format: Format, columns: &[&str], rows: &[Vec<Cell>]) -> Result<()> {
        self.console.clear_progress();
        let mut printer = Printer::new(stdout(), format, columns);
        printer.write(rows)?;
        printer.finish()?;
        Ok(())
    }

    /// Prints these fields of each row.
    pub fn print_columns(
        &self,
        format: Format,
        columns: &[&str],
        rows: &[impl Serialize + Sync],
    ) -> Result<()> {
        self.console.clear_progress();
        let mut printer = Printer::new(stdout(), format, columns);
        printer.write_fields(columns, rows)?;
        printer.finish()?;
        Ok(())
    }

    /// Prints every field of rows that are never none.
    pub fn print(&self, format: Format, rows: &[impl Serialize + Sync]) -> Result<()> {
        let first = rows.first().map(lsa_io::fields_of).unwrap_or_default();
        let columns: Vec<&str> = first.iter().map(|field| &*field.0).collect();
        self.print_columns(format, &columns, rows)
    }

    /// Prints one record: as an object in JSON, and otherwise as a row for each field.
    pub fn print_record(&self, format: Format, fields: Vec<lsa_io::Field>) -> Result<()> {
        let (names, cells): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        if format == Format::Jsonl {
            return self.print_cells(format, &names, &[cells]);
        }
        let rows = names.iter().zip(cells).map(|(&name, cell)| vec![name.into(), cell]);
        self.print_cells(format, &["field", "value"], &rows.collect::<Vec<_>>())
    }
}

pub fn input(paths: &[PathBuf], read: &ReadRequest) -> Input {
    Input::files(paths).read_with(read.clone())
}
