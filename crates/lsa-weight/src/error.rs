use lsa_core::CsrView;

/// Why counts could not be weighted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightError {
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
    /// The name is neither a preset nor SMART letters.
    #[error(
        "unknown weighting `{name}`; use one of {}, or SMART letters such as `ltc` or `lnc.ltc` \
         (count: n l a b L d; rarity: n t f p; length: n c u)",
        crate::Weighting::PRESETS.join(", ")
    )]
    UnknownWeighting {
        /// The name given.
        name: String,
    },
    /// A parameter is outside its range.
    #[error("{name} must be {allowed}")]
    InvalidParameter {
        /// The parameter.
        name: &'static str,
        /// Its range.
        allowed: &'static str,
    },
    /// The statistics given lack what the scheme needs.
    #[error(
        "this weighting needs {needed}; measure the statistics from counts, or supply that too"
    )]
    MissingStatistic {
        /// What is missing.
        needed: &'static str,
    },
    /// A document frequency exceeds the number of documents.
    #[error("term {term} has df {df}, but there are only {documents} documents")]
    InvalidFrequency {
        /// Counted from 0.
        term: usize,
        /// Its document frequency.
        df: u64,
        /// `N`.
        documents: u64,
    },
    /// The matrix has the wrong layout or width.
    #[error(transparent)]
    Matrix(#[from] lsa_core::Error),
}

/// Checks that `counts` is stored by rows, and that each is finite and not negative.
pub fn check_counts<C: Copy + Into<f64>>(counts: CsrView<C>) -> Result<(), WeightError> {
    if !counts.is_csr() {
        return Err(lsa_core::Error::NotRowMajor.into());
    }
    let is_valid = |&count: &C| (0.0..f64::INFINITY).contains(&count.into());
    if counts.data().iter().all(is_valid) {
        return Ok(());
    }
    counts.iter().find(|(count, _)| !is_valid(count)).map_or(Ok(()), |(&count, (row, column))| {
        Err(WeightError::InvalidCount {
            row: row as usize,
            column: column as usize,
            value: count.into(),
        })
    })
}
