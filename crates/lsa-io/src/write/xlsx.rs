//! A new Excel workbook.

use std::io::{self, Write};

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use super::sheet::Grid;
use crate::Value;

pub(super) fn write(out: &mut impl Write, grid: &Grid) -> io::Result<()> {
    out.write_all(&workbook(grid).map_err(|(row, error)| {
        let what = format!("row {row} does not fit in a workbook ({error}); write .csv or .jsonl");
        io::Error::new(io::ErrorKind::InvalidData, what)
    })?)
}

fn workbook(grid: &Grid) -> Result<Vec<u8>, (u32, XlsxError)> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    let [day, moment] =
        ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(|format| Format::new().set_num_format(format));
    let names = grid.names().cloned().map(Value::Text).collect();
    let head = grid.table.titles.iter().chain([&names]).map(|row| (false, row.iter().collect()));
    let body = (0..grid.table.rows.len()).map(|row| (true, grid.row(row).collect::<Vec<_>>()));
    let is_untyped = matches!(grid.table.origin, crate::read::Origin::Delimited(_));
    for ((is_body, cells), row) in head.chain(body).zip(0..) {
        for (column, cell) in cells.into_iter().enumerate() {
            let column = u16::try_from(column).unwrap_or(u16::MAX);
            // A CSV's number is one only if it reads back the same: 007 is text.
            let spelled =
                |text: &str| text.parse().ok().filter(|number: &f64| number.to_string() == text);
            let number = match cell {
                Value::Text(text) if is_untyped && is_body => spelled(text),
                _ => cell.number(),
            };
            let written = match (cell, number.filter(|number| number.abs() < 1e15)) {
                (_, Some(number)) => sheet.write_number(row, column, number),
                (Value::Flag(flag), _) => sheet.write_boolean(row, column, *flag),
                (Value::Date(date), _) => sheet.write_datetime_with_format(row, column, date, &day),
                (Value::Moment(at), _) => {
                    sheet.write_datetime_with_format(row, column, at, &moment)
                }
                _ => sheet.write_string(row, column, cell.plain()),
            };
            written.map_err(|error| (row + 1, error))?;
        }
    }
    book.save_to_buffer().map_err(|error| (1, error))
}
