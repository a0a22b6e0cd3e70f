/// Why a file could not be read. The caller knows which file, and says so.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The file does not start as a container does.
    #[error("it is not a model file")]
    NotAContainer,
    /// The file was written by a later release.
    #[error(
        "it is from a newer release (format {found}; this one reads up to {}); upgrade to open it",
        crate::FORMAT_VERSION
    )]
    NewerVersion {
        /// The file's format version.
        found: u32,
    },
    /// The file was written by a later release, with a setting that this one does not know.
    #[error("it is from a newer release ({cause:.200}); upgrade to open it")]
    NewerSetting {
        /// What was not understood.
        cause: String,
    },
    /// The file's end is missing.
    #[error("it is cut short, at {found} bytes of {expected}; copy it again or refit it")]
    Truncated {
        /// The file's length.
        found: u64,
        /// The least that it should have.
        expected: u64,
    },
    /// The file's contents are not what was written.
    #[error(
        "it is damaged or was altered, in the part `{part}`; restore it from a copy or refit it"
    )]
    Damaged {
        /// Where that showed.
        part: String,
    },
    /// The system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl StoreError {
    /// For a reader that finds `part` inconsistent.
    pub fn damaged(part: &str) -> Self {
        Self::Damaged { part: part.into() }
    }
}
