//! Parquet files.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use chrono::{DateTime, NaiveDate, TimeDelta};
use parquet::basic::{LogicalType, TimeUnit};
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;

use super::fields::Selector;
use super::stream::{self, expansion_limit, too_expanded};
use super::{Origin, Place, Problem, ReadError, Row, Rows};
use crate::Value;
use crate::arrow_schema::ArrowSchema;

fn damaged(error: ParquetError) -> Problem {
    Problem::damaged("Parquet", error)
}

/// Reads only the columns that are wanted. Every row also gets the columns of the `partition`.
pub(super) fn rows(
    place: &Place,
    partition: &[(String, Value)],
    selector: &Selector,
) -> Result<Rows, ReadError> {
    let mut start = [0; 4];
    let file = (place.path.is_file() && !selector.wants_all).then(|| File::open(&place.path).ok());
    let file = file.flatten().filter(|mut file| file.read_exact(&mut start).is_ok());
    let (columns, origin) = match file.filter(|_| &start == b"PAR1") {
        Some(file) => (Columns::open(file, selector), Origin::Other),
        None => {
            let bytes = bytes::Bytes::from(stream::whole(place, selector.memory)?);
            (Columns::open(bytes.clone(), selector), Origin::Parquet(vec![bytes]))
        }
    };
    let mut columns = columns.map_err(|problem| place.error(problem))?;
    let header = Some(place.clone());
    let place = place.clone();
    let is_new = |column: &&(String, Value)| !columns.names.contains(&column.0);
    let (names, values): (Vec<_>, _) = partition.iter().filter(is_new).cloned().unzip();
    columns.names = [&columns.names[..], &names].concat().into();
    columns.constants = values;
    let rows = (1..).map_while(move |number| {
        let row = Problem::unless_panic("Parquet", || columns.next(number));
        row.map_err(|problem| place.at(number).error(problem)).transpose()
    });
    Ok(Rows { origin, header, ..Rows::new(rows) })
}

struct Columns {
    rows: RowIter<'static>,
    names: Arc<[String]>,
    /// For each column that is read: its place, and what its bare values mean.
    read: Vec<(usize, Meaning)>,
    /// The values of the last columns, which are not in the file.
    constants: Vec<Value>,
}

/// The types that the library's reader of rows gives as bare integers or bytes.
#[derive(Clone, Copy)]
enum Meaning {
    Plain,
    Uuid,
    NanosSince1970,
    /// In units of so many nanoseconds. A time of day is the duration since midnight.
    Duration(i64),
}

impl Meaning {
    fn of(field: &Type, arrow: Option<&ArrowSchema>) -> Self {
        match field.get_basic_info().logical_type_ref() {
            Some(LogicalType::Timestamp(it)) if it.unit == TimeUnit::NANOS => Self::NanosSince1970,
            Some(LogicalType::Uuid) => Self::Uuid,
            Some(LogicalType::Time(it)) if it.unit == TimeUnit::NANOS => Self::Duration(1),
            _ => {
                let unit = arrow.and_then(|schema| schema.duration_unit(field.name()));
                unit.map_or(Self::Plain, Self::Duration)
            }
        }
    }

    fn value(self, integer: i64) -> Value {
        match self {
            Self::Plain | Self::Uuid => Value::Whole(integer),
            Self::NanosSince1970 => {
                Value::Moment(DateTime::from_timestamp_nanos(integer).naive_utc())
            }
            Self::Duration(unit) => {
                let per_second = 1_000_000_000 / unit;
                let nanos = integer.rem_euclid(per_second) * unit;
                let duration = TimeDelta::new(integer.div_euclid(per_second), nanos as u32);
                duration.map_or(Value::Whole(integer), Value::Duration)
            }
        }
    }
}

impl Columns {
    fn open(file: impl ChunkReader + 'static, selector: &Selector) -> Result<Self, Problem> {
        Problem::unless_panic("Parquet", || {
            let limit = expansion_limit(file.len());
            let reader = SerializedFileReader::new(file).map_err(damaged)?;
            let chunks = reader.metadata().row_groups().iter().flat_map(|group| group.columns());
            if chunks.map(|chunk| chunk.uncompressed_size() as f64).sum::<f64>() > limit as f64 {
                return Err(too_expanded().into());
            }
            let schema = reader.metadata().file_metadata().schema();
            let fields = schema.get_fields();
            let names: Arc<[String]> = fields.iter().map(|field| field.name().into()).collect();
            if !selector.finds_text(&names) && !selector.may_choose_text {
                return Err(selector.no_text(&names));
            }
            let wanted = selector.wanted(&names);
            let arrow = ArrowSchema::of(reader.metadata().file_metadata());
            let column = |at: usize| (at, Meaning::of(&fields[at], arrow.as_ref()));
            let read: Vec<_> = (0..names.len()).filter(|&at| wanted[at]).map(column).collect();
            let some = read.iter().map(|column| fields[column.0].clone()).collect();
            let some = Type::group_type_builder(schema.name()).with_fields(some).build();
            let rows =
                RowIter::from_file_into(Box::new(reader)).project(Some(some.map_err(damaged)?));
            Ok(Self { rows: rows.map_err(damaged)?, names, read, constants: Vec::new() })
        })
    }

    fn next(&mut self, number: u64) -> Result<Option<Row>, Problem> {
        let Some(row) = self.rows.next().transpose().map_err(damaged)? else { return Ok(None) };
        let mut values = vec![Value::Missing; self.names.len() - self.constants.len()];
        values.extend_from_slice(&self.constants);
        for ((_, field), &(at, meaning)) in row.into_columns().into_iter().zip(&self.read) {
            values[at] = match field {
                Field::Long(integer) => meaning.value(integer),
                Field::Bytes(bytes) if matches!(meaning, Meaning::Uuid) => uuid(bytes.data()),
                field => value(field),
            };
        }
        Ok(Some(Row { line: number, number: Some(number), names: self.names.clone(), values }))
    }
}

/// In its usual spelling, with four hyphens.
fn uuid(bytes: &[u8]) -> Value {
    let digits = |(at, byte): (usize, &u8)| {
        format!("{}{byte:02x}", if matches!(at, 4 | 6 | 8 | 10) { "-" } else { "" })
    };
    Value::Text(bytes.iter().enumerate().map(digits).collect())
}

fn value(field: Field) -> Value {
    let moment = |time: Option<DateTime<_>>| {
        time.map_or(Value::Empty, |time: DateTime<chrono::Utc>| Value::Moment(time.naive_utc()))
    };
    let json = |field: &Field| value(field.clone()).json().into_owned();
    let member = |name: &str, field| format!("{}:{}", serde_json::json!(name), json(field));
    let joined = |open: &str, items: Vec<String>, close: &str| {
        Value::Json([open, &items.join(","), close].concat())
    };
    match field {
        Field::Null => Value::Empty,
        Field::Bool(flag) => Value::Flag(flag),
        Field::Str(text) => Value::Text(text),
        Field::Long(number) => Value::Whole(number),
        // pandas once wrote NaN where it meant nothing.
        Field::Double(number) if number.is_nan() => Value::Empty,
        Field::Double(number) => Value::Number(number),
        Field::Float(number) => {
            value(Field::Double(number.to_string().parse().unwrap_or(f64::NAN)))
        }
        Field::Date(days) => NaiveDate::from_epoch_days(days).map_or(Value::Empty, Value::Date),
        Field::TimestampMillis(millis) => moment(DateTime::from_timestamp_millis(millis)),
        Field::TimestampMicros(micros) => moment(DateTime::from_timestamp_micros(micros)),
        Field::Bytes(bytes) => match bytes.as_utf8() {
            Ok(text) => Value::Text(text.into()),
            Err(_) => Value::Json(format!("{{\"bytes\":{:?}}}", bytes.data())),
        },
        Field::ListInternal(list) => joined("[", list.elements().iter().map(json).collect(), "]"),
        Field::Group(row) => joined(
            "{",
            row.get_column_iter().map(|(name, field)| member(name, field)).collect(),
            "}",
        ),
        Field::MapInternal(map) => {
            let members = map.entries().iter();
            let members = members.map(|(key, field)| member(&value(key.clone()).plain(), field));
            joined("{", members.collect(), "}")
        }
        // The other integers, decimals and times of day.
        other => match other.to_string() {
            text if serde_json::from_str::<f64>(&text).is_err() => Value::Text(text),
            number => number.parse().map_or(Value::Json(number), Value::Whole),
        },
    }
}
