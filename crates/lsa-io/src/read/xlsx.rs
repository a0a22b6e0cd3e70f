//! Excel workbooks.

use std::io::Cursor;
use std::sync::Arc;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use chrono::{NaiveTime, TimeDelta};

use super::fields::Selector;
use super::header::{self, HEADER_ROWS};
use super::{Origin, Place, Problem, ReadError, Row, Rows, Workbook, archive, stream};
use crate::Value;

/// A sheet's cells that hold something: by row from 1, each with its column from 0.
type Cells = Vec<(u64, Vec<(usize, Value)>)>;

/// A longer run of empty rows or columns is shortened to this, since one stray cell would
/// otherwise make a table of billions.
const LONGEST_GAP: usize = 100;

/// The rows of the sheet called `named`, or else of the first visible one that has the text field.
/// If none has, it is the longest.
pub(super) fn rows(
    place: &Place,
    named: Option<&str>,
    selector: &Selector,
) -> Result<Rows, ReadError> {
    let bytes = stream::whole(place, selector.memory)?;
    let found = Problem::unless_panic("Excel", || find_sheet(&bytes, named, selector));
    let Sheet { name, others, mut cells, header } =
        found.map_err(|problem| place.error(problem))?;
    let columns = close_gaps(&mut cells);
    let spread_out: usize = cells.iter().filter_map(|row| Some(row.1.last()?.0 + 1)).sum();
    let limit = stream::expansion_limit(bytes.len() as u64);
    if selector.wants_all && (spread_out * size_of::<Value>()) as u64 > limit {
        return Err(place.error(Problem::TooExpanded));
    }
    if selector.no_header && selector.wants_all {
        return Err(place.error(Problem::NeedsHeader));
    }
    let body = cells.split_off(header.map_or(0, |header| header + 1));
    let (header_row, mut names) = match cells.pop() {
        Some((row, header)) => (row, names(&header)),
        None => (0, header::numbered(columns.len())),
    };
    names.resize(columns.len(), String::new());
    let text_column = selector.text_column(&names).map_or(0, |at| columns[at]);
    let titles = cells.into_iter().map(|row| spread(row.1, None)).collect();

    let wanted = selector.wanted(&names);
    let names = Arc::<[String]>::from(names);
    let mut previous = header_row;
    let rows = body.into_iter().zip(1..).flat_map(move |((line, cells), number)| {
        let gap = std::mem::replace(&mut previous, line) + 1..line;
        let blanks = gap.take(LONGEST_GAP).map(|line| (line, None, vec![]));
        let names = names.clone();
        let rows = blanks.chain([(line, Some(number), spread(cells, Some(&wanted)))]);
        rows.map(move |(line, number, values)| {
            Ok(Row { line, number, names: names.clone(), values })
        })
    });
    let workbook =
        Workbook { bytes, sheet: name, other_sheets: others, header_row, columns, text_column };
    let header = Some(place.clone());
    Ok(Rows { titles, origin: Origin::Workbook(workbook), header, ..Rows::new(rows) })
}

/// Renumbers the cells' columns, and gives the sheet's column for each new number.
fn close_gaps(cells: &mut Cells) -> Vec<usize> {
    let mut is_used = vec![false; 1 << 14];
    cells.iter().flat_map(|row| &row.1).for_each(|cell| is_used[cell.0] = true);
    let mut columns = Vec::new();
    let mut next = 0;
    for used in (0..is_used.len()).filter(|&column| is_used[column]) {
        columns.extend((next..used).take(LONGEST_GAP).chain([used]));
        next = used + 1;
    }
    for cell in cells.iter_mut().flat_map(|row| &mut row.1) {
        cell.0 = columns.partition_point(|&column| column < cell.0);
    }
    columns
}

struct Sheet {
    name: String,
    others: usize,
    cells: Cells,
    /// The header's place in `cells`, if there is one.
    header: Option<usize>,
}

fn find_sheet(bytes: &[u8], named: Option<&str>, selector: &Selector) -> Result<Sheet, Problem> {
    // Its cells take about as much memory as their XML, and its shared strings as much again.
    archive::open(bytes, "Excel", selector.memory / 3)?;
    let mut book =
        Xlsx::new(Cursor::new(bytes)).map_err(|error| Problem::damaged("Excel", error))?;
    let all = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let is_chosen = |sheet: &&calamine::Sheet| match named {
        Some(name) => sheet.name.to_lowercase() == name.to_lowercase(),
        None => sheet.visible == SheetVisible::Visible,
    };
    let chosen: Vec<_> = all.filter(is_chosen).map(|sheet| sheet.name.clone()).collect();
    if let (Some(name), []) = (named, &chosen[..]) {
        return Err(Problem::NoSheet { name: name.into(), found: book.sheet_names() });
    }
    let mut longest = None::<(Sheet, Vec<String>)>;
    for name in &chosen {
        let cells = cells(&mut book, name).map_err(|error| Problem::damaged("Excel", error))?;
        let first: Vec<_> = cells.iter().take(HEADER_ROWS).map(|row| names(&row.1)).collect();
        let mut sheet = Sheet { name: name.clone(), others: chosen.len() - 1, cells, header: None };
        if !selector.no_header {
            sheet.header = header::named(&first, selector);
            if sheet.header.is_some() {
                return Ok(sheet);
            }
            sheet.header = header::likely(&first);
        }
        if longest.as_ref().is_none_or(|longest| longest.0.cells.len() < sheet.cells.len()) {
            let names = first.get(sheet.header.unwrap_or(0)).cloned().unwrap_or_default();
            longest = Some((sheet, names.into_iter().filter(|name| !name.is_empty()).collect()));
        }
    }
    match longest {
        Some((sheet, _)) if selector.no_header => Ok(sheet),
        Some((sheet, _)) if selector.may_choose_text && sheet.header.is_some() => Ok(sheet),
        other => Err(selector.no_text(&other.map(|longest| longest.1).unwrap_or_default())),
    }
}

/// Cell by cell, since one stray cell makes the sheet's whole range vast.
fn cells(book: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Cells, calamine::XlsxError> {
    let mut reader = book.worksheet_cells_reader(sheet)?;
    let mut rows = Cells::new();
    while let Some(cell) = reader.next_cell()? {
        let (row, column) = cell.get_position();
        let value = value(cell.get_value());
        let row = u64::from(row) + 1;
        let column = column as usize;
        if value.is_blank() {
            continue;
        }
        let last = rows.last().and_then(|(row, cells)| Some((*row, cells.last()?.0)));
        if row > 1 << 20 || column >= 1 << 14 || last >= Some((row, column)) {
            return Err(calamine::XlsxError::Unexpected("a cell is out of place"));
        }
        match rows.last_mut() {
            Some(last) if last.0 == row => last.1.push((column, value)),
            _ => rows.push((row, vec![(column, value)])),
        }
    }
    Ok(rows)
}

fn value(cell: &DataRef) -> Value {
    match cell {
        DataRef::Empty => Value::Empty,
        DataRef::Bool(flag) => Value::Flag(*flag),
        DataRef::Int(number) => Value::Whole(*number),
        DataRef::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            Value::Whole(*number as i64)
        }
        DataRef::Float(number) => Value::Number(*number),
        DataRef::SharedString(text) => Value::Text((*text).into()),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            Value::Text(text.clone())
        }
        DataRef::DateTime(time) => match time.as_datetime() {
            _ if time.is_duration() => {
                let duration = TimeDelta::try_milliseconds((time.as_f64() * 864e5).round() as i64);
                duration.map_or(Value::Number(time.as_f64()), Value::Duration)
            }
            _ if (0.0..1.0).contains(&time.as_f64()) => {
                let since_midnight =
                    TimeDelta::milliseconds((time.as_f64() * 864e5).round() as i64);
                Value::Text((NaiveTime::MIN + since_midnight).to_string())
            }
            Some(moment) if moment.time() == NaiveTime::MIN => Value::Date(moment.date()),
            Some(moment) => Value::Moment(moment),
            None => Value::Number(time.as_f64()),
        },
        DataRef::Error(error) => Value::Text(error.to_string()),
    }
}

fn names(cells: &[(usize, Value)]) -> Vec<String> {
    spread(cells.to_vec(), None).iter().map(|name| name.plain().into_owned()).collect()
}

/// Each cell in its column.
fn spread(cells: Vec<(usize, Value)>, wanted: Option<&[bool]>) -> Vec<Value> {
    let mut values = Vec::new();
    for (column, value) in cells.into_iter().filter(|cell| wanted.is_none_or(|all| all[cell.0])) {
        values.resize(column, Value::Empty);
        values.push(value);
    }
    values
}
