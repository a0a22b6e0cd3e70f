//! The Arrow schema that pandas, pyarrow and polars keep in a Parquet file's notes.
//!
//! It holds the types that Parquet lacks: durations, time zones and categories. Readers ignore it
//! unless it lists every column.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parquet::file::metadata::FileMetaData;
use polars_arrow_format::ipc::planus::{Builder, ReadAsRoot};
use polars_arrow_format::ipc::{Field, Message, MessageHeader, MessageRef, TimeUnit, Type};

pub(crate) const KEY: &str = "ARROW:schema";
/// Stands before the length of a message, except in files from before Arrow 0.15.
const CONTINUATION: [u8; 4] = [0xff; 4];

pub(crate) struct ArrowSchema(Message);

impl ArrowSchema {
    /// `None` if the file has none that can be read.
    pub fn of(file: &FileMetaData) -> Option<Self> {
        let note = file.key_value_metadata()?.iter().find(|note| note.key == KEY)?;
        let bytes = STANDARD.decode(note.value.as_ref()?).ok()?;
        let message = bytes.strip_prefix(&CONTINUATION).unwrap_or(&bytes).get(4..)?;
        MessageRef::read_as_root(message).ok()?.try_into().ok().map(Self)
    }

    /// If the column holds durations, the nanoseconds in one of its units.
    pub fn duration_unit(&self, column: &str) -> Option<i64> {
        let Some(MessageHeader::Schema(schema)) = &self.0.header else { return None };
        let mut fields = schema.fields.iter().flatten();
        let field = fields.find(|field| field.name.as_deref() == Some(column))?;
        let Some(Type::Duration(duration)) = &field.type_ else { return None };
        Some(match duration.unit {
            TimeUnit::Second => 1_000_000_000,
            TimeUnit::Millisecond => 1_000_000,
            TimeUnit::Microsecond => 1000,
            TimeUnit::Nanosecond => 1,
        })
    }

    /// The note for a file with more columns, which may hold nulls.
    pub fn with_columns(mut self, columns: impl Iterator<Item = (String, Type)>) -> String {
        if let Some(MessageHeader::Schema(schema)) = &mut self.0.header {
            schema.fields.get_or_insert_default().extend(columns.map(|(name, kind)| Field {
                name: Some(name),
                nullable: true,
                type_: Some(kind),
                children: Some(Vec::new()),
                ..Field::default()
            }));
        }
        let mut message = Builder::new().finish(&self.0, None).to_vec();
        message.resize(message.len().next_multiple_of(8), 0);
        let length = (message.len() as u32).to_le_bytes();
        STANDARD.encode([&CONTINUATION[..], &length, &message].concat())
    }
}
