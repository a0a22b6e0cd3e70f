//! Changing a model's collection.

/// How to add documents.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct AddRequest {
    /// Fit again to all documents, so that the dimensions learn the new words
    #[cfg_attr(feature = "clap", arg(long))]
    pub refit: bool,
}

/// How to remove documents.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct RemoveRequest {
    /// Skip the fit. This is quicker, but the dimensions still reflect the documents
    #[cfg_attr(feature = "clap", arg(long))]
    pub keep_dimensions: bool,
}
