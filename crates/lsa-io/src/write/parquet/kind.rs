//! The type of a Parquet column that is written from cells.

use std::io::Write;
use std::sync::Arc;

use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{
    BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type,
};
use parquet::errors::Result;
use parquet::file::writer::SerializedRowGroupWriter;
use parquet::schema::types::{Type, TypePtr};
use polars_arrow_format::ipc as arrow;

use crate::Value;

/// Writes the next column, which may have nulls.
pub(super) fn put<T: DataType>(
    group: &mut SerializedRowGroupWriter<impl Write + Send>,
    cells: impl Iterator<Item = Option<T::T>>,
) -> Result<()> {
    let mut defined = Vec::new();
    let values: Vec<_> =
        cells.inspect(|cell| defined.push(cell.is_some().into())).flatten().collect();
    let mut column = group.next_column()?.expect("the schema has it");
    column.typed::<T>().write_batch(&values, Some(&defined), None)?;
    column.close()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Flag,
    Whole,
    Number,
    Date,
    Moment,
    Text,
}

impl Kind {
    /// The narrowest that holds all the cells.
    pub fn of<'a>(cells: impl Iterator<Item = &'a Value> + Clone) -> Self {
        let filled = cells.filter(|cell| !matches!(cell, Value::Missing | Value::Empty));
        let holds = |kind: &Self| {
            filled.clone().all(|cell| match (kind, cell) {
                (Self::Number, cell) => cell.number().is_some(),
                (Self::Flag, Value::Flag(_)) | (Self::Whole, Value::Whole(_)) => true,
                (Self::Date | Self::Moment, Value::Date(_)) | (Self::Moment, Value::Moment(_)) => {
                    true
                }
                _ => false,
            })
        };
        let kinds = [Self::Whole, Self::Flag, Self::Number, Self::Date, Self::Moment];
        kinds.into_iter().find(holds).unwrap_or(Self::Text)
    }

    pub fn field(self, name: &str) -> Result<TypePtr> {
        let of = |physical| {
            Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL)
        };
        let field = match self {
            Self::Flag => of(Physical::BOOLEAN),
            Self::Whole => of(Physical::INT64),
            Self::Number => of(Physical::DOUBLE),
            Self::Date => of(Physical::INT32).with_converted_type(ConvertedType::DATE),
            Self::Moment => of(Physical::INT64)
                .with_logical_type(Some(LogicalType::timestamp(false, TimeUnit::MICROS))),
            Self::Text => of(Physical::BYTE_ARRAY).with_converted_type(ConvertedType::UTF8),
        };
        field.build().map(Arc::new)
    }

    pub fn arrow(self) -> arrow::Type {
        use arrow::{DateUnit, Precision, TimeUnit, Type};
        match self {
            Self::Flag => Type::Bool(Box::default()),
            Self::Whole => Type::Int(arrow::Int { bit_width: 64, is_signed: true }.into()),
            Self::Number => {
                Type::FloatingPoint(arrow::FloatingPoint { precision: Precision::Double }.into())
            }
            Self::Date => Type::Date(arrow::Date { unit: DateUnit::Day }.into()),
            Self::Moment => Type::Timestamp(
                arrow::Timestamp { unit: TimeUnit::Microsecond, timezone: None }.into(),
            ),
            Self::Text => Type::Utf8(Box::default()),
        }
    }

    pub fn spark(self) -> &'static str {
        match self {
            Self::Flag => "boolean",
            Self::Whole => "long",
            Self::Number => "double",
            Self::Date => "date",
            Self::Moment => "timestamp_ntz",
            Self::Text => "string",
        }
    }

    pub fn write<'a>(
        self,
        group: &mut SerializedRowGroupWriter<impl Write + Send>,
        cells: impl Iterator<Item = &'a Value>,
    ) -> Result<()> {
        let integer = |cell: &Value| match cell {
            Value::Flag(flag) => Some(i64::from(*flag)),
            Value::Whole(number) => Some(*number),
            Value::Date(date) if self == Self::Date => Some(date.to_epoch_days().into()),
            Value::Date(date) => Some(i64::from(date.to_epoch_days()) * 86_400_000_000),
            Value::Moment(moment) => Some(moment.and_utc().timestamp_micros()),
            _ => None,
        };
        let text = |cell: &Value| {
            (!matches!(cell, Value::Missing | Value::Empty))
                .then(|| ByteArray::from(&*cell.plain()))
        };
        match self {
            Self::Flag => put::<BoolType>(group, cells.map(|cell| Some(integer(cell)? != 0))),
            Self::Date => put::<Int32Type>(group, cells.map(|cell| Some(integer(cell)? as i32))),
            Self::Whole | Self::Moment => put::<Int64Type>(group, cells.map(integer)),
            Self::Number => put::<DoubleType>(group, cells.map(Value::number)),
            Self::Text => put::<ByteArrayType>(group, cells.map(text)),
        }
    }
}
