/// Why counts could not be weighted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightError {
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
        /// The values that it may take.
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
    /// A count is negative or not finite, or the matrix has the wrong layout or width.
    #[error(transparent)]
    Matrix(#[from] lsa_core::Error),
}
