//! Standard output and output files.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use lsa_core::Progress;
use lsa_io::{Cell, TableFormat, TableWriter, plain_text};
use lsa_model::Model;
use lsa_store::{AtomicFile, WriteLock};

use crate::console::Console;
use crate::embed::MODEL;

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

    /// Prints one record: as an object in JSON, and otherwise as a row for each field.
    pub fn print_fields(&self, fields: Vec<(&str, Cell)>, console: &Console) -> Result<()> {
        if self.resolved() == Format::Jsonl {
            let (names, cells): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
            return self.print(&names, &[cells], console);
        }
        let rows: Vec<_> = fields.into_iter().map(|(name, cell)| vec![name.into(), cell]).collect();
        self.print(&["field", "value"], &rows, console)
    }

    /// Prints a whole result.
    pub fn print(&self, columns: &[&str], rows: &[Vec<Cell>], console: &Console) -> Result<()> {
        console.clear_progress();
        let mut printer = Printer::new(console.stdout(), self.resolved(), columns);
        printer.write(rows)?;
        printer.finish()?;
        Ok(())
    }
}

/// Rows, for people or for programs.
pub enum Printer<W> {
    Table(W, Box<Table>),
    Stream(TableWriter<W>),
}

impl<W: Write> Printer<W> {
    pub fn new(out: W, format: Format, columns: &[&str]) -> Self {
        let format = match format {
            Format::Tsv => TableFormat::Tsv,
            Format::Csv => TableFormat::Csv,
            Format::Jsonl => TableFormat::Jsonl,
            Format::Table => return Self::Table(out, empty_table(columns).into()),
        };
        Self::Stream(TableWriter::new(out, format, columns))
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
        Cell::Vector(numbers) => {
            list(numbers.iter().map(|&number| for_people(&number.into())).collect())
        }
    }
}

/// Starts an output file that was claimed. It appears only when it is committed.
pub fn create(path: &Path) -> Result<AtomicFile> {
    AtomicFile::create(path).with_context(|| cannot_write(path))
}

/// Writes a whole file, or for `-` standard output.
pub fn write(
    path: &Path,
    console: &Console,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> Result<()> {
    if path.as_os_str() == "-" {
        let mut out = console.stdout();
        return Ok(write(&mut out).and_then(|()| out.flush())?);
    }
    let mut file = create(path)?;
    write(&mut file)
        .and_then(|()| file.commit())
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn cannot_write(path: &Path) -> String {
    format!(
        "cannot write {} (check its folder, the permissions and the free space)",
        path.display()
    )
}

pub fn save(model: Model, path: &Path, console: &Console) -> Result<()> {
    if let Some(host) = console.host_of(path, MODEL) {
        host.outcome().model = Some(model);
        return Ok(());
    }
    console.update("saving", 0, None)?;
    save_in_turn(&model, path)
}

/// Saves a model, once any `add` or `remove` on the file has ended.
pub fn save_in_turn(model: &Model, path: &Path) -> Result<()> {
    // An `add` that is under way would otherwise put its older model over this one.
    let _lock = lock(path)?;
    model.save(path).with_context(|| cannot_write(path))
}

/// Waits for the other writers of a model. Where there is no file yet, there is nothing to lock.
pub fn lock(path: &Path) -> Result<Option<WriteLock>> {
    let lock = path.is_file().then(|| WriteLock::acquire(path)).transpose();
    lock.with_context(|| format!("cannot lock {} for writing", path.display()))
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// What a report calls a file: its name, without the folders above it.
pub fn title(path: &Path) -> String {
    let is_own = [MODEL, "-"].map(Path::new).contains(&path);
    path.file_name()
        .filter(|_| !is_own)
        .map_or("Model".into(), |name| name.to_string_lossy().into())
}
