//! A table that was read, written again with more columns.

use std::io::{self, Write};

use super::table::{separated, write_inert_json};
use super::{delimited, plain_text, write_in_parallel};
use crate::{Table, Value};

/// A format that holds a whole [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetFormat {
    /// With commas. From CSV or TSV, the encoding, byte-order mark and line ends are kept, and
    /// from CSV the delimiter too.
    Csv,
    /// With tabs, and quotes as in CSV.
    Tsv,
    /// A JSON object for each row.
    Jsonl,
    /// From a workbook, all of it is kept: formats, formulas and other sheets.
    #[cfg(feature = "xlsx")]
    Xlsx,
    /// The same, with the macros that an `.xlsx` file cannot hold.
    #[cfg(feature = "xlsx")]
    Xlsm,
    /// From Parquet, the columns are copied as they are, with their types and notes.
    #[cfg(feature = "parquet")]
    Parquet,
}

/// A name, and a value for each row.
pub type NewColumn = (String, Vec<Value>);

impl Table {
    /// Writes every row and column, and then the `added` ones, which lose any control characters.
    ///
    /// # Panics
    /// If an added column is shorter than the table.
    pub fn write(
        &self,
        out: &mut (impl Write + Send),
        format: SheetFormat,
        added: &[NewColumn],
    ) -> io::Result<()> {
        let plain = |cell: &Value| match cell {
            Value::Text(text) => Value::Text(plain_text(text).into()),
            other => other.clone(),
        };
        let plain = |(name, cells): &NewColumn| {
            (plain_text(name).into(), cells.iter().map(plain).collect())
        };
        let grid = Grid { table: self, added: &added.iter().map(plain).collect::<Vec<_>>() };
        match format {
            SheetFormat::Csv => delimited::write(out, &grid, false),
            SheetFormat::Tsv => delimited::write(out, &grid, true),
            SheetFormat::Jsonl => grid.write_json(out),
            #[cfg(feature = "xlsx")]
            SheetFormat::Xlsx => super::xlsx::write(out, &grid, false),
            #[cfg(feature = "xlsx")]
            SheetFormat::Xlsm => super::xlsx::write(out, &grid, true),
            #[cfg(feature = "parquet")]
            SheetFormat::Parquet => super::parquet::write(out, &grid),
        }
    }

    /// Whether it is from a workbook with macros, which only [`SheetFormat::Xlsm`] keeps.
    #[cfg(feature = "xlsx")]
    pub fn has_macros(&self) -> bool {
        matches!(&self.origin, crate::read::Origin::Workbook(book) if super::xlsx::has_macros(&book.bytes))
    }
}

/// A table and the columns added to it, side by side.
pub(super) struct Grid<'a> {
    pub table: &'a Table,
    pub added: &'a [NewColumn],
}

impl Grid<'_> {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.table.columns.iter().chain(self.added.iter().map(|column| &column.0))
    }

    /// For formats in which a name stands for its column: with a number after one that repeats.
    pub fn distinct_names(&self) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        let distinct = |(name, number): (&String, usize)| {
            let mut name = if name.is_empty() { format!("column_{number}") } else { name.clone() };
            while !seen.insert(name.clone()) {
                name += &format!("_{number}");
            }
            name
        };
        self.names().zip(1..).map(distinct).collect()
    }

    pub fn cell(&self, row: usize, column: usize) -> &Value {
        match column.checked_sub(self.table.columns.len()) {
            Some(added) => &self.added[added].1[row],
            None => self.table.rows[row].values.get(column).unwrap_or(&Value::Missing),
        }
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &Value> + Clone {
        (0..self.table.rows.len()).map(move |row| self.cell(row, column))
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = &Value> {
        (0..self.table.columns.len() + self.added.len()).map(move |column| self.cell(row, column))
    }

    fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let names: Vec<_> = self.distinct_names().into_iter().map(Value::Text).collect();
        write_in_parallel(out, self.table.rows.len(), |row, out| {
            let fields = names.iter().zip(self.row(row)).filter(|field| *field.1 != Value::Missing);
            out.push(b'{');
            separated(out, b",", fields, |(name, value), out| {
                write_inert_json(&name.json(), out)?;
                out.push(b':');
                write_inert_json(&value.json(), out)
            })?;
            out.write_all(b"}\n")
        })
    }
}
