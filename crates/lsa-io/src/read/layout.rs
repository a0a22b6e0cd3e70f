//! What the first rows of a table show: further header rows, and which column is the text.

use std::collections::BTreeMap;

use super::fields::Selector;
use super::prose::is_prose_column;
use super::{Origin, Place, Problem, ReadError, Row, Rows};
use crate::Value;

/// The text column is chosen from this many rows, or from fewer that have this many bytes.
const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 1 << 20;

/// Looks at the first rows, and puts them back.
pub(super) fn settle(
    table: &mut Rows,
    selector: &mut Selector,
    place: &Place,
) -> Result<(), ReadError> {
    let mut first = Vec::new();
    let mut records = 0;
    let mut bytes = 0;
    let mut has_text = !selector.may_choose_text;
    for row in table.rows.by_ref() {
        let is_last = row.as_ref().is_err_and(|error| !error.problem.is_local());
        if let Ok(Row { names, values, .. }) = &row {
            has_text |= selector.finds_text(names);
            bytes +=
                size_of::<Row>() + values.iter().map(|value| value.plain().len()).sum::<usize>();
        }
        records += usize::from(!row.as_ref().is_ok_and(|row| row.number.is_none()));
        first.push(row);
        let enough = if has_text { 2 } else { SAMPLE_ROWS };
        if is_last || records >= enough || bytes > SAMPLE_BYTES {
            break;
        }
    }

    let mut rows: Vec<&Row> = first.iter().flatten().filter(|row| row.number.is_some()).collect();
    let last_header = rows.iter().take(2).rposition(|row| is_survey_header(row));
    table.further_headers = last_header.map_or(0, |last| last as u64 + 1);
    rows.drain(..table.further_headers as usize);
    if !has_text && let Some(row) = rows.first() {
        let place = table.header.clone().unwrap_or_else(|| place.at(row.line));
        match &prose_columns(&rows, selector)[..] {
            // Later records of JSON may still have the field.
            [] if table.header.is_none() => {}
            [] => return Err(place.error(selector.no_text(&row.names))),
            [only] => {
                selector.choose_text(only);
                table.chosen_text = Some(only.clone());
            }
            several => return Err(place.error(Problem::SeveralTexts(several.to_vec()))),
        }
        if let (Origin::Workbook(book), Some(at)) =
            (&mut table.origin, selector.text_column(&row.names))
        {
            book.text_column = book.columns[at];
        }
    }

    // Header rows stay in the table, as blank rows do, but are no documents.
    let headers = table.further_headers;
    let renumber = move |mut row: Row| {
        row.number = row.number.and_then(|number| number.checked_sub(headers)).filter(|&n| n > 0);
        row
    };
    let rest = std::mem::replace(&mut table.rows, Box::new(std::iter::empty()));
    table.rows = Box::new(first.into_iter().chain(rest).map(move |row| row.map(renumber)));
    Ok(())
}

/// Qualtrics puts its questions and their import ids below the header, and SurveyMonkey its kinds of answer.
fn is_survey_header(row: &Row) -> bool {
    let mut cells = row.names.iter().zip(&row.values);
    cells.any(|(name, value)| match (name.trim(), value) {
        (_, Value::Text(text)) if text.starts_with("{\"ImportId\":") => true,
        ("ResponseId" | "ResponseID" | "V1", Value::Text(text)) => {
            matches!(&**text, "Response ID" | "ResponseID")
        }
        ("Respondent ID" | "RespondentID", value) => {
            value.is_blank() && row.values.iter().any(is_kind_of_answer)
        }
        _ => false,
    })
}

fn is_kind_of_answer(value: &Value) -> bool {
    matches!(value, Value::Text(text) if matches!(&**text, "Response" | "Open-Ended Response"))
}

/// Those that no option names, in the order of the table.
fn prose_columns(rows: &[&Row], selector: &Selector) -> Vec<String> {
    let mut columns = BTreeMap::<&String, (usize, Vec<&str>)>::new();
    for row in rows {
        for (at, (name, value)) in row.names.iter().zip(&row.values).enumerate() {
            if let Value::Text(text) = value
                && !text.trim().is_empty()
            {
                columns.entry(name).or_insert((at, Vec::new())).1.push(text);
            }
        }
    }
    columns.retain(|name, (_, values)| is_prose_column(values) && !selector.has_use_for(name));
    let mut columns: Vec<_> = columns.into_iter().map(|(name, (at, _))| (at, name)).collect();
    columns.sort();
    columns.into_iter().map(|column| column.1.clone()).collect()
}
