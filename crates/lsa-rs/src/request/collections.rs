//! Jobs on a whole collection that leave no model.

use std::path::PathBuf;

use super::questions::Judgements;
use super::terms::TermRequest;
use super::text::TextRequest;
use super::window::WindowRequest;

/// Which matrix of counts to write.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct CountsRequest {
    /// With a window, the matrix is of words × contexts
    #[cfg_attr(feature = "clap", command(flatten))]
    pub window: WindowRequest,
    /// How text becomes terms
    #[cfg_attr(feature = "clap", command(flatten))]
    pub text: TextRequest,
    /// Which terms get a column, and their weights
    #[cfg_attr(feature = "clap", command(flatten))]
    pub terms: TermRequest,
}

/// How to compare the methods.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct CompareRequest {
    /// Number of dimensions [default: each method's own]
    #[cfg_attr(feature = "clap", arg(short, value_name = "N"))]
    pub k: Option<usize>,
    /// Also draw the methods side by side, in this HTML file
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub report: Option<PathBuf>,
    /// The queries to score search on
    #[cfg_attr(feature = "clap", command(flatten))]
    pub judgements: Judgements,
    /// How text becomes terms
    #[cfg_attr(feature = "clap", command(flatten))]
    pub text: TextRequest,
    /// Which terms the methods see, and their weights
    #[cfg_attr(feature = "clap", command(flatten))]
    pub terms: TermRequest,
}
