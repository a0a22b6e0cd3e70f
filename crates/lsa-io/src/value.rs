//! What a cell of someone else's table holds.

use std::borrow::Cow;

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};

/// A cell as its file has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// The record has no such field.
    #[default]
    Missing,
    /// Null, or an empty cell.
    Empty,
    /// True or false.
    Flag(bool),
    /// A whole number.
    Whole(i64),
    /// Any other number.
    Number(f64),
    /// Text.
    Text(String),
    /// A day.
    Date(NaiveDate),
    /// A day and a time.
    Moment(NaiveDateTime),
    /// A length of time.
    Duration(TimeDelta),
    /// A list, an object, or a number with all its digits.
    Json(String),
}

impl Value {
    /// As it would stand in a CSV file. Dates follow ISO 8601.
    pub fn plain(&self) -> Cow<'_, str> {
        match self {
            Self::Missing | Self::Empty => "".into(),
            Self::Flag(flag) => flag.to_string().into(),
            Self::Whole(number) => number.to_string().into(),
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) | Self::Json(text) => text.into(),
            Self::Date(date) => date.to_string().into(),
            Self::Moment(moment) => moment.to_string().into(),
            Self::Duration(duration) => hours_minutes_seconds(*duration).into(),
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.plain().trim().is_empty()
    }

    pub(crate) fn json(&self) -> Cow<'_, str> {
        match self {
            Self::Missing | Self::Empty => "null".into(),
            Self::Number(number) => serde_json::json!(number).to_string().into(),
            Self::Flag(_) | Self::Whole(_) | Self::Json(_) => self.plain(),
            _ => serde_json::json!(self.plain()).to_string().into(),
        }
    }

    /// If an `f64` holds it exactly, or as exactly as it was written.
    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Self::Whole(number) => (number.unsigned_abs() < 1 << 53).then_some(*number as f64),
            Self::Number(number) => Some(*number),
            Self::Json(json) if json.contains(['.', 'e', 'E']) => json.parse().ok(),
            _ => None,
        }
    }
}

/// As spreadsheets and pandas read it, such as `26:00:01.5`.
fn hours_minutes_seconds(duration: TimeDelta) -> String {
    let sign = if duration < TimeDelta::zero() { "-" } else { "" };
    let seconds = duration.abs().num_seconds();
    let fraction = format!(".{:09}", duration.abs().subsec_nanos());
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}{}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
