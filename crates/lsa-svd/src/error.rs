/// Why a decomposition could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SvdError {
    /// More dimensions were asked for than the matrix has.
    #[error(
        "{asked} dimensions were asked for, but the data has only {max}; ask for at most {max}"
    )]
    RankTooLarge {
        /// Dimensions asked for.
        asked: usize,
        /// The rank, or the bound that the matrix's shape puts on it.
        max: usize,
    },
    /// The matrix is empty or zero, or its rows are all equal and were centred.
    #[error(
        "there is nothing to decompose: the matrix is all zeros, or centred rows are all equal"
    )]
    ZeroMatrix,
    /// Powers of the entries would overflow or vanish.
    #[error("the matrix has norm {norm:e}; scale it to between 1e-60 and 1e60")]
    OutOfRange {
        /// The Frobenius norm.
        norm: f64,
    },
    /// An option is outside its range.
    #[error("{name} must be {allowed}")]
    InvalidOption {
        /// The option.
        name: &'static str,
        /// The values that it may take.
        allowed: &'static str,
    },
    /// The solver would take more memory than it may.
    #[error("the solver needs at least {} MB; allow more, or ask for fewer dimensions", needed.div_ceil(1 << 20))]
    OverBudget {
        /// An estimate, in bytes.
        needed: u64,
    },
    /// A small dense problem had no solution, which finite products do not cause.
    #[error("the solver broke down; check that the operator's products are finite")]
    Breakdown,
    /// A product failed or was cancelled.
    #[error(transparent)]
    Operator(#[from] lsa_core::Error),
}

pub(crate) fn require(ok: bool, name: &'static str, allowed: &'static str) -> Result<(), SvdError> {
    if ok { Ok(()) } else { Err(SvdError::InvalidOption { name, allowed }) }
}
