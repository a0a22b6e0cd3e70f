/// Why a map could not be fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LpiError {
    /// More dimensions were asked for than the graph and the data have.
    #[error(
        "{asked} dimensions were asked for, but the documents and their graph give only {max}; ask for at most {max}"
    )]
    TooManyDimensions {
        /// Dimensions asked for.
        asked: usize,
        /// The most that are possible.
        max: usize,
    },
    /// The graph tells no documents apart.
    #[error(
        "there is nothing to preserve: LPI needs distinct documents that share words, or two classes"
    )]
    NoStructure,
    /// An option or the graph is not what it must be.
    #[error("{name} must be {allowed}")]
    Invalid {
        /// What is wrong.
        name: &'static str,
        /// What it must be.
        allowed: &'static str,
    },
    /// The eigensolver failed.
    #[error(transparent)]
    Solver(#[from] lsa_svd::SvdError),
    /// An entry is not finite, or the fit was cancelled.
    #[error(transparent)]
    Matrix(#[from] lsa_core::Error),
}

pub(crate) fn require(ok: bool, name: &'static str, allowed: &'static str) -> Result<(), LpiError> {
    if ok { Ok(()) } else { Err(LpiError::Invalid { name, allowed }) }
}
