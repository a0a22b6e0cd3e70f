//! A table that was read, written again with more columns.

use std::io::{self, Write};

use super::table::{separated, write_csv_field};
use super::write_in_parallel;
use crate::read::Origin;
use crate::{Table, Value};

/// A format that holds a whole [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetFormat {
    /// With commas, or with semicolons if the table came with those.
    Csv,
    /// With tabs, and quotes as in CSV.
    Tsv,
    /// A JSON object for each row.
    Jsonl,
    /// From a workbook, all of it is kept: formats, formulas and other sheets.
    #[cfg(feature = "xlsx")]
    Xlsx,
    /// From Parquet, the columns are copied as they are.
    #[cfg(feature = "parquet")]
    Parquet,
}

/// A name, and a value for each row.
pub type NewColumn = (String, Vec<Value>);

impl Table {
    /// Writes every row and column, and then the `added` ones.
    ///
    /// # Panics
    /// If an added column is shorter than the table.
    pub fn write(
        &self,
        out: &mut (impl Write + Send),
        format: SheetFormat,
        added: &[NewColumn],
    ) -> io::Result<()> {
        let grid = Grid { table: self, added };
        match (format, &self.origin) {
            (SheetFormat::Csv, Origin::Delimited(';')) => grid.write_delimited(out, b';'),
            (SheetFormat::Csv, _) => grid.write_delimited(out, b','),
            (SheetFormat::Tsv, _) => grid.write_delimited(out, b'\t'),
            (SheetFormat::Jsonl, _) => grid.write_json(out),
            #[cfg(feature = "xlsx")]
            (SheetFormat::Xlsx, Origin::Workbook { bytes, sheet, header_row, .. }) => {
                super::xlsx_patch::write(out, bytes, sheet, *header_row, &grid)
            }
            #[cfg(feature = "xlsx")]
            (SheetFormat::Xlsx, _) => super::xlsx::write(out, &grid),
            #[cfg(feature = "parquet")]
            (SheetFormat::Parquet, _) => super::parquet::write(out, &grid),
        }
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

    pub fn row(&self, row: usize) -> impl Iterator<Item = &Value> {
        (0..self.table.columns.len() + self.added.len()).map(move |column| self.cell(row, column))
    }

    fn write_delimited(&self, out: &mut impl Write, delimiter: u8) -> io::Result<()> {
        let line = |cells: &mut dyn Iterator<Item = &Value>, out: &mut Vec<u8>| {
            separated(out, &[delimiter], cells, |cell, out| match cell {
                // Where cells end at semicolons, numbers have a decimal comma.
                Value::Number(number) if delimiter == b';' => {
                    out.write_all(number.to_string().replace('.', ",").as_bytes())
                }
                _ => write_csv_field(cell.plain().as_bytes(), delimiter, out),
            })?;
            out.write_all(b"\n")
        };
        let (mut head, names) = (Vec::new(), self.names().cloned().map(Value::Text).collect());
        for row in self.table.titles.iter().chain([&names]) {
            line(&mut row.iter(), &mut head)?;
        }
        out.write_all(&head)?;
        write_in_parallel(out, self.table.rows.len(), |row, out| line(&mut self.row(row), out))
    }

    fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let names: Vec<_> = self.distinct_names().into_iter().map(Value::Text).collect();
        write_in_parallel(out, self.table.rows.len(), |row, out| {
            let fields = names.iter().zip(self.row(row)).filter(|field| *field.1 != Value::Missing);
            out.push(b'{');
            // In JSON a raw line break can only be space between values.
            separated(out, b",", fields, |(name, value), out| {
                write!(out, "{}:{}", name.json(), value.json().replace('\n', " "))
            })?;
            out.write_all(b"}\n")
        })
    }
}
