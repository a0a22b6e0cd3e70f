//! A new workbook. Each column is typed as a whole, so that it sorts and sums as one.

use std::io;

use chrono::{Datelike, NaiveDate, TimeDelta};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use crate::Value;
use crate::read::Origin;
use crate::write::grid::Grid;

/// Excel keeps this many digits of a whole number.
const DIGITS: usize = 15;

pub(super) fn workbook(grid: &Grid) -> io::Result<Vec<u8>> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    let names: Vec<_> = grid.names().cloned().map(Value::Text).collect();
    let kinds: Vec<_> = (0..names.len()).map(|column| Kind::of(grid, column)).collect();
    let head = grid.table.titles.iter().chain([&names]);
    let head = head.map(|row| row.iter().map(|cell| (cell, Kind::Typed)).collect());
    let body = (0..grid.table.rows.len()).map(|row| grid.row(row).zip(kinds.iter().copied()));
    for (cells, row) in head.chain(body.map(Vec::from_iter)).zip(0..) {
        for (column, (cell, kind)) in cells.into_iter().enumerate() {
            let column = u16::try_from(column).unwrap_or(u16::MAX);
            kind.write(sheet, (row, column), cell).map_err(|error| {
                io::Error::other(format!(
                    "row {} does not fit in a workbook ({error}); write .csv or .jsonl",
                    row + 1
                ))
            })?;
        }
    }
    book.save_to_buffer().map_err(io::Error::other)
}

#[derive(Clone, Copy)]
enum Kind {
    /// Each cell has a type of its own.
    Typed,
    /// Text that spells numbers, with this decimal mark.
    Numerals(char),
    Text,
}

impl Kind {
    fn of(grid: &Grid, column: usize) -> Self {
        let cells = grid.column(column).filter(|cell| !cell.is_blank());
        let delimiter = match grid.table.origin {
            Origin::Delimited(dialect) if column < grid.table.columns.len() => dialect.delimiter,
            _ if cells.clone().all(fits) => return Self::Typed,
            _ => return Self::Text,
        };
        let all_are =
            |mark| cells.clone().all(|cell| Numeral::parse(&cell.plain(), mark).is_some());
        let shows_point = |cell: &Value| {
            cell.plain()
                .split_once('.')
                .is_some_and(|(whole, rest)| whole == "0" || rest.len() != 3)
        };
        // Beside semicolons the mark is usually a comma, and 1.234 may be a thousand and more.
        match delimiter {
            b';' if all_are(',') => Self::Numerals(','),
            b';' if !cells.clone().any(shows_point) => Self::Text,
            _ if all_are('.') => Self::Numerals('.'),
            _ => Self::Text,
        }
    }

    fn write(
        self,
        sheet: &mut Worksheet,
        (row, column): (u32, u16),
        cell: &Value,
    ) -> Result<(), XlsxError> {
        let format = |code: &str| Format::new().set_num_format(code);
        let numeral = match (self, cell) {
            (Self::Numerals(mark), _) => Numeral::parse(&cell.plain(), mark),
            (Self::Typed, Value::Json(json)) => Numeral::of_json(json),
            _ => None,
        };
        match (self, cell, numeral) {
            (.., Some(Numeral { value, padded_to: None })) => {
                sheet.write_number(row, column, value)
            }
            (.., Some(Numeral { value, padded_to: Some(decimals) })) => {
                let format = format(&format!("0.{}", "0".repeat(decimals)));
                sheet.write_number_with_format(row, column, value, &format)
            }
            (Self::Typed, Value::Whole(whole), _) => sheet.write_number(row, column, *whole as f64),
            (Self::Typed, Value::Number(number), _) => sheet.write_number(row, column, *number),
            (Self::Typed, Value::Flag(flag), _) => sheet.write_boolean(row, column, *flag),
            (Self::Typed, Value::Date(date), _) => {
                sheet.write_datetime_with_format(row, column, date, &format("yyyy-mm-dd"))
            }
            (Self::Typed, Value::Moment(at), _) => {
                sheet.write_datetime_with_format(row, column, at, &format("yyyy-mm-dd hh:mm:ss"))
            }
            (Self::Typed, Value::Duration(duration), _) => {
                let days = duration.as_seconds_f64() / 86_400.0;
                sheet.write_number_with_format(row, column, days, &format("[h]:mm:ss"))
            }
            _ => sheet.write_string(row, column, cell.plain()),
        }
        .map(drop)
    }
}

/// Whether a workbook can hold the value in its own type.
fn fits(cell: &Value) -> bool {
    // Excel has no days before 1900, and programs disagree on those before its false leap day.
    let is_known = |day: NaiveDate| (day.year(), day.month()) >= (1900, 3) && day.year() <= 9999;
    match cell {
        Value::Whole(number) => number.unsigned_abs() < 10u64.pow(DIGITS as u32),
        Value::Number(number) => number.is_finite(),
        Value::Json(json) => json.starts_with(['[', '{']) || Numeral::of_json(json).is_some(),
        Value::Date(day) => is_known(*day),
        Value::Moment(moment) => is_known(moment.date()),
        Value::Duration(duration) => *duration >= TimeDelta::zero(),
        Value::Missing | Value::Empty | Value::Flag(_) | Value::Text(_) => true,
    }
}

/// A number that loses nothing by being stored as one. `007`, `+44` and `12E3` are codes.
struct Numeral {
    value: f64,
    /// Its decimals, if the last is a zero.
    padded_to: Option<usize>,
}

impl Numeral {
    fn parse(text: &str, mark: char) -> Option<Self> {
        if mark != '.' && text.contains('.') {
            return None;
        }
        let text = text.trim().replace(mark, ".");
        let value = text.parse().ok().filter(|value: &f64| value.is_finite())?;
        if ["e-", "e+", "E-", "E+"].iter().any(|exponent| text.contains(exponent)) {
            return Some(Self { value, padded_to: None });
        }
        let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
        let reads_back = format!("{value:.*}", decimals.len().min(30)) == text;
        let padded_to = decimals.ends_with('0').then_some(decimals.len());
        (reads_back && whole.trim_start_matches('-').len() <= DIGITS)
            .then_some(Self { value, padded_to })
    }

    fn of_json(json: &str) -> Option<Self> {
        let value = json.parse().ok().filter(|value: &f64| value.is_finite())?;
        let with_exponent = json.contains(['e', 'E']).then_some(Self { value, padded_to: None });
        with_exponent.or_else(|| Self::parse(json, '.'))
    }
}
