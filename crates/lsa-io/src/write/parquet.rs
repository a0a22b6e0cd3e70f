//! Parquet tables.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{
    Compression, ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical,
};
use parquet::column::writer::ColumnCloseResult;
use parquet::data_type::{
    BoolType, ByteArray, ByteArrayType, DataType, DoubleType, FloatType, Int32Type, Int64Type,
};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::{Type, TypePtr};

use super::sheet::Grid;
use crate::Value;
use crate::read::Origin;

const GROUP_ROWS: usize = 1 << 16;

/// Writes named vectors as a column of text called `name`, and one of lists called `vector`.
pub fn write_parquet_vectors(
    out: &mut (impl Write + Send),
    name: &str,
    vectors: &[(&str, &[f32])],
) -> io::Result<()> {
    let list = "message list { required group vector (LIST) { repeated group list { required float element; } } }";
    let mut file = start(
        out,
        vec![Kind::Text.field(name)?, parse_message_type(list)?.get_fields()[0].clone()],
    )?;
    for vectors in vectors.chunks(GROUP_ROWS) {
        let mut group = file.next_row_group()?;
        put::<ByteArrayType>(&mut group, vectors.iter().map(|row| Some(row.0.into())))?;
        let values: Vec<f32> = vectors.iter().flat_map(|row| row.1).copied().collect();
        let continues = vectors.iter().flat_map(|row| (0..row.1.len()).map(|at| i16::from(at > 0)));
        let mut column = group.next_column()?.expect("the schema has it");
        let (defined, continues): (_, Vec<_>) = (vec![1; values.len()], continues.collect());
        column.typed::<FloatType>().write_batch(&values, Some(&defined), Some(&continues))?;
        column.close()?;
        group.close()?;
    }
    Ok(file.close().map(drop)?)
}

pub(super) fn write(out: &mut (impl Write + Send), grid: &Grid) -> io::Result<()> {
    let (rows, names) = (grid.table.rows.len(), grid.distinct_names());
    let source = match &grid.table.origin {
        Origin::Parquet(bytes) => Some((bytes, SerializedFileReader::new(bytes.clone())?)),
        _ => None,
    };
    let source = source.as_ref().map(|(bytes, reader)| (*bytes, reader.metadata()));
    let mut fields =
        source.map_or(Vec::new(), |source| source.1.file_metadata().schema().get_fields().to_vec());
    let kind = |column| (column, Kind::of((0..rows).map(|row| grid.cell(row, column))));
    let kinds: Vec<_> = (fields.len()..names.len()).map(kind).collect();
    for (column, kind) in &kinds {
        fields.push(kind.field(&names[*column])?);
    }

    let mut file = start(out, fields)?;
    let (mut old_groups, mut first) = (source.map(|source| source.1.row_groups().iter()), 0);
    while first < rows {
        let old = old_groups.as_mut().and_then(Iterator::next);
        let len = old.map_or(GROUP_ROWS, |old| old.num_rows() as usize).min(rows - first);
        let mut group = file.next_row_group()?;
        for (chunk, (bytes, _)) in
            old.iter().flat_map(|old| old.columns()).zip(source.iter().cycle())
        {
            let copied = ColumnCloseResult {
                bytes_written: chunk.compressed_size() as u64,
                rows_written: len as u64,
                metadata: chunk.clone(),
                bloom_filter: None,
                column_index: None,
                offset_index: None,
            };
            group.append_column(*bytes, copied)?;
        }
        for (column, kind) in &kinds {
            kind.write(&mut group, (first..first + len).map(|row| grid.cell(row, *column)))?;
        }
        group.close()?;
        first += len;
    }
    // pandas' own notes, which hold time zones and the index.
    let notes = source.and_then(|source| source.1.file_metadata().key_value_metadata());
    for note in notes.into_iter().flatten().filter(|note| note.key == "pandas") {
        file.append_key_value_metadata(note.clone());
    }
    Ok(file.close().map(drop)?)
}

fn start<W: Write + Send>(out: W, fields: Vec<TypePtr>) -> Result<SerializedFileWriter<W>> {
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(false)
        .build();
    SerializedFileWriter::new(out, schema.into(), properties.into())
}

/// Writes the next column, which may have nulls.
fn put<T: DataType>(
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
enum Kind {
    Flag,
    Whole,
    Number,
    Date,
    Moment,
    Text,
}

impl Kind {
    /// The narrowest that holds all the cells.
    fn of<'a>(cells: impl Iterator<Item = &'a Value> + Clone) -> Self {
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

    fn field(self, name: &str) -> Result<TypePtr> {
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

    fn write<'a>(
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
