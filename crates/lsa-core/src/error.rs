/// Why a matrix was refused, or a product did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Columns are numbered in 32 bits.
    #[error(
        "the matrix has {columns} columns, and must have fewer than 2³²; leave out the empty ones"
    )]
    TooWide {
        /// How many it has.
        columns: usize,
    },
    /// The matrix holds a NaN or an infinity.
    #[error("the entry in row {row}, column {column} is {value}; every entry must be finite")]
    NonFinite {
        /// Counted from 0.
        row: usize,
        /// Counted from 0.
        column: usize,
        /// What was found there.
        value: f64,
    },
    /// A count is negative, NaN or infinite.
    #[error(
        "the count in row {row}, column {column} is {value}; counts must be finite and not negative"
    )]
    InvalidCount {
        /// Counted from 0.
        row: usize,
        /// Counted from 0.
        column: usize,
        /// What was found there.
        value: f64,
    },
    /// The rows have another number of columns than was expected.
    #[error("the input has {got} terms, not {expected}; count it with the same vocabulary")]
    TermMismatch {
        /// Columns of the input.
        got: usize,
        /// Columns that were expected.
        expected: usize,
    },
    /// A source of row blocks broke its word on how many rows it has.
    #[error("the row blocks hold {got} rows, not the {expected} that their source declares")]
    RowMismatch {
        /// Rows seen so far.
        got: usize,
        /// Rows declared.
        expected: usize,
    },
    /// The sparse matrix is stored by columns.
    #[error("the sparse matrix is stored by columns; convert it with `to_csr()`")]
    NotRowMajor,
    /// A [`Progress`](crate::Progress) hook or a source asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// A source of row blocks failed.
    #[error("could not read the matrix")]
    Source(#[source] Box<dyn std::error::Error + Send + Sync>),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Source(error.into())
    }
}

impl Error {
    /// The same error for a block that has `rows` rows above it.
    pub fn below(mut self, rows: usize) -> Self {
        if let Self::NonFinite { row, .. } | Self::InvalidCount { row, .. } = &mut self {
            *row += rows;
        }
        self
    }
}
