/// Why topics could not be fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlsiError {
    /// More topics were asked for than the counts can tell apart.
    #[error(
        "{asked} topics were asked for, but there are only {max} documents or terms; ask for at most {max}"
    )]
    TooManyTopics {
        /// Topics asked for.
        asked: usize,
        /// The smaller of the numbers of documents and terms that are not empty.
        max: usize,
    },
    /// The counts are all zero, or their sum is beyond what the arithmetic holds.
    #[error("the counts add up to {total:e}; PLSI needs a total from 1e-10 to 1e20")]
    Total {
        /// Their sum.
        total: f64,
    },
    /// Too few tokens could be held out to measure anything.
    #[error(
        "there is too little text to hold some of it out; give more, or fix the number of topics and the temperature"
    )]
    TooLittleToHoldOut,
    /// An option is outside its range.
    #[error("{name} must be {allowed}")]
    InvalidOption {
        /// The option.
        name: &'static str,
        /// The values that it may take.
        allowed: &'static str,
    },
    /// An entry is negative or not finite, the shapes do not fit, or the fit was cancelled.
    #[error(transparent)]
    Matrix(#[from] lsa_core::Error),
}

pub(crate) fn require(
    ok: bool,
    name: &'static str,
    allowed: &'static str,
) -> Result<(), PlsiError> {
    if ok { Ok(()) } else { Err(PlsiError::InvalidOption { name, allowed }) }
}
