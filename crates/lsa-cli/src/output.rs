//! Rows on standard output, for people or for programs.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use clap::{Args, ValueEnum};
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use lsa_io::{Cell, TableFormat, TableWriter, fields_of, plain_text};
use rayon::prelude::*;
use serde::Serialize;

/// A table for people that grows past this many rows is printed in parts.
const ROWS_HELD: usize = 10_000;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Table,
    Tsv,
    Csv,
    Jsonl,
}

#[derive(Args)]
pub struct FormatArg {
    /// [default: table on a terminal, tsv in a pipe]
    #[arg(long, help_heading = "Options")]
    pub format: Option<Format>,
}

impl FormatArg {
    pub fn resolved(&self) -> Format {
        self.format.unwrap_or(if io::stdout().is_terminal() { Format::Table } else { Format::Tsv })
    }
}

impl Format {
    /// `None` for the table that is meant for people.
    pub fn for_programs(self) -> Option<TableFormat> {
        match self {
            Self::Tsv => Some(TableFormat::Tsv),
            Self::Csv => Some(TableFormat::Csv),
            Self::Jsonl => Some(TableFormat::Jsonl),
            Self::Table => None,
        }
    }
}

pub fn stdout() -> BufWriter<Stdout> {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

/// Rows, for people or for programs.
pub enum Printer<W> {
    Table(W, Box<Table>),
    Stream(TableWriter<W>),
}

impl<W: Write> Printer<W> {
    pub fn new(out: W, format: Format, columns: &[&str]) -> Self {
        match format.for_programs() {
            Some(format) => Self::Stream(TableWriter::new(out, format, columns)),
            None => Self::Table(out, empty_table(columns).into()),
        }
    }

    /// Writes these fields of each row. One that a row lacks is empty.
    pub fn write_fields(
        &mut self,
        columns: &[&str],
        rows: &[impl Serialize + Sync],
    ) -> io::Result<()> {
        let cells = |row| -> Vec<Cell> {
            let mut fields = fields_of(row);
            let cell = |&name| {
                let at = fields.iter().position(|field| field.0 == name);
                at.map_or(Cell::Empty, |at| fields.swap_remove(at).1)
            };
            columns.iter().map(cell).collect()
        };
        self.write(&rows.par_iter().with_min_len(256).map(cells).collect::<Vec<_>>())
    }

    pub fn write(&mut self, rows: &[Vec<Cell>]) -> io::Result<()> {
        let table = match self {
            Self::Stream(writer) => return writer.write(rows),
            Self::Table(out, table) => {
                if table.row_count() >= ROWS_HELD {
                    writeln!(out, "{}", table.trim_fmt())?;
                    let header = table.header().cloned().unwrap_or_default();
                    **table = empty_table(header);
                }
                table
            }
        };
        for (index, column) in table.column_iter_mut().enumerate() {
            let is_number = |row: &Vec<Cell>| {
                matches!(
                    row[index],
                    Cell::Whole(_) | Cell::Single(_) | Cell::Double(_) | Cell::Empty
                )
            };
            if rows.iter().all(is_number) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.add_rows(rows.iter().map(|row| row.iter().map(for_people).collect::<Vec<_>>()));
        Ok(())
    }

    pub fn finish(self) -> io::Result<W> {
        match self {
            Self::Stream(writer) => writer.finish(),
            Self::Table(mut out, table) => {
                if !table.is_empty() {
                    writeln!(out, "{}", table.trim_fmt())?;
                }
                out.flush().map(|()| out)
            }
        }
    }
}

fn empty_table(header: impl Into<comfy_table::Row>) -> Table {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    table.set_header(header).column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table
}

fn for_people(cell: &Cell) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match cell {
        Cell::Empty => String::new(),
        Cell::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
        Cell::Whole(number) => number.to_string(),
        Cell::Single(number) if number.abs() < 5e-4 => "0.000".into(),
        Cell::Single(number) => format!("{number:.3}"),
        Cell::Double(number) if *number != 0.0 && number.abs() < 1e-3 => format!("{number:.1e}"),
        Cell::Double(number) => format!("{number:.4}"),
        Cell::Text(text) => plain_text(text).into(),
        Cell::List(items) => list(items.iter().map(for_people).collect()),
        Cell::Record(fields) => list(fields.iter().map(|field| for_people(&field.1)).collect()),
        Cell::Vector(numbers) => {
            list(numbers.iter().map(|&number| for_people(&number.into())).collect())
        }
    }
}
