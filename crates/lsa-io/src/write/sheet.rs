//! A table that was read, written again with more columns.

use std::io::{self, Write};

use super::grid::{Grid, NewColumn};
use super::{delimited, plain_text};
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
