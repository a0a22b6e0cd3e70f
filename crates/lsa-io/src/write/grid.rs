//! The cells that are written when a table gets more columns.

use std::io::{self, Write};

use super::table::{separated, write_inert_json};
use super::write_in_parallel;
use crate::{Table, Value};

/// A name, and a value for each row.
pub type NewColumn = (String, Vec<Value>);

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

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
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
