//! What it takes to write a table in the format that it came in, and lose nothing.

pub(crate) enum Origin {
    Delimited(Dialect),
    Workbook(Workbook),
    /// The file, or all the parts of a folder.
    #[cfg(feature = "parquet")]
    Parquet(Vec<bytes::Bytes>),
    Other,
}

/// How a CSV or TSV file is spelled.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub delimiter: u8,
    pub is_named_tsv: bool,
    pub line_end: &'static str,
    pub encoding: &'static encoding_rs::Encoding,
    /// Whether it starts with a byte-order mark.
    pub has_mark: bool,
}

/// A workbook, and where the table lies in it. Rows count from 1 and columns from 0.
pub(crate) struct Workbook {
    pub bytes: Vec<u8>,
    pub sheet: String,
    pub other_sheets: usize,
    pub header_row: u64,
    /// The sheet's column for each of the table's.
    pub columns: Vec<usize>,
    /// The sheet's column that holds the text.
    pub text_column: usize,
}

impl Origin {
    /// The origin of two tables, one below the other.
    pub fn followed_by(self, next: Self) -> Self {
        match (self, next) {
            (Self::Delimited(first), Self::Delimited(_)) => Self::Delimited(first),
            #[cfg(feature = "parquet")]
            (Self::Parquet(mut parts), Self::Parquet(more)) => {
                parts.extend(more);
                Self::Parquet(parts)
            }
            _ => Self::Other,
        }
    }
}
