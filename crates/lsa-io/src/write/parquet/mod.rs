//! Parquet tables.

mod kind;

use std::io::{self, Write};

use bytes::Bytes;
use kind::{Kind, put};
use parquet::basic::Compression;
use parquet::column::writer::ColumnCloseResult;
use parquet::data_type::{ByteArrayType, FloatType};
use parquet::errors::Result;
use parquet::file::metadata::{
    FileMetaData, KeyValue, ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData,
};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::{Type, TypePtr};
use serde_json::json;

use super::grid::Grid;
use crate::arrow_schema::{self, ArrowSchema};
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
    let parts = if let Origin::Parquet(parts) = &grid.table.origin { &parts[..] } else { &[] };
    let open = |bytes: &Bytes| ParquetMetaDataReader::new().parse_and_finish(bytes);
    let layouts = parts.iter().map(open).collect::<Result<Vec<_>>>()?;
    let source = layouts.first().map(ParquetMetaData::file_metadata);
    let stored = source.map_or(&[][..], |source| source.schema().get_fields());
    if layouts.iter().any(|part| part.file_metadata().schema().get_fields() != stored) {
        return Err(io::Error::other(
            "the folder's Parquet files differ in their columns or types; annotate each by itself, or write .jsonl",
        ));
    }
    let names = grid.distinct_names();
    let column = |at: usize| Column { at, name: &names[at], kind: Kind::of(grid.column(at)) };
    let columns: Vec<_> = (stored.len()..names.len()).map(column).collect();
    let fields = columns.iter().map(|column| column.kind.field(column.name));
    let mut file =
        start(out, stored.iter().cloned().map(Ok).chain(fields).collect::<Result<_>>()?)?;

    let mut old_groups = layouts
        .iter()
        .zip(parts)
        .flat_map(|(layout, bytes)| layout.row_groups().iter().map(move |group| (group, bytes)));
    let rows = grid.table.rows.len();
    let mut first = 0;
    while first < rows {
        let old = old_groups.next();
        let len = old.map_or(GROUP_ROWS, |old| old.0.num_rows() as usize).min(rows - first);
        if len == 0 {
            continue;
        }
        let mut group = file.next_row_group()?;
        if let Some((old, bytes)) = old {
            copy_columns(old, bytes, &mut group)?;
        }
        for Column { at, kind, .. } in &columns {
            kind.write(&mut group, (first..first + len).map(|row| grid.cell(row, *at)))?;
        }
        group.close()?;
        first += len;
    }
    for note in source.into_iter().flat_map(|source| notes(source, &columns)) {
        file.append_key_value_metadata(note);
    }
    Ok(file.close().map(drop)?)
}

/// A column that is written from its cells, and not copied.
struct Column<'a> {
    at: usize,
    name: &'a str,
    kind: Kind,
}

fn copy_columns(
    old: &RowGroupMetaData,
    bytes: &Bytes,
    group: &mut SerializedRowGroupWriter<impl Write + Send>,
) -> Result<()> {
    old.columns().iter().try_for_each(|chunk| {
        let copied = ColumnCloseResult {
            bytes_written: chunk.compressed_size() as u64,
            rows_written: old.num_rows() as u64,
            metadata: chunk.clone(),
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        group.append_column(bytes, copied)
    })
}

/// The source's notes. Those that hold a schema must list the new columns, or else go.
fn notes(source: &FileMetaData, columns: &[Column]) -> Vec<KeyValue> {
    let renewed = |note: &KeyValue| {
        let value = match &*note.key {
            arrow_schema::KEY => {
                let types = columns.iter().map(|column| (column.name.into(), column.kind.arrow()));
                ArrowSchema::of(source)?.with_columns(types)
            }
            "org.apache.spark.sql.parquet.row.metadata" => {
                let mut schema: serde_json::Value =
                    serde_json::from_str(note.value.as_ref()?).ok()?;
                let field = |column: &Column| {
                    let name = &column.name;
                    let kind = column.kind.spark();
                    json!({ "name": name, "type": kind, "nullable": true, "metadata": {} })
                };
                schema.get_mut("fields")?.as_array_mut()?.extend(columns.iter().map(field));
                schema.to_string()
            }
            // Avro's readers then go by Parquet's own schema.
            "parquet.avro.schema" | "avro.schema" => return None,
            _ => return Some(note.clone()),
        };
        Some(KeyValue::new(note.key.clone(), value))
    };
    source.key_value_metadata().into_iter().flatten().filter_map(renewed).collect()
}

fn start<W: Write + Send>(out: W, fields: Vec<TypePtr>) -> Result<SerializedFileWriter<W>> {
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(false)
        .build();
    SerializedFileWriter::new(out, schema.into(), properties.into())
}
