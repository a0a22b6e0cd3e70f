//! Latent semantic analysis of text: search, topics, clusters, labels and word vectors.
//!
//! ```
//! let texts = vec!["cats purr", "kittens purr", "stock markets fell", "stock prices rose"];
//! let model = lsa_rs::Model::fit(texts, &Default::default())?;
//! let found = model.search("cats", &Default::default())?;
//! assert_eq!([&found[0].id, &found[1].id], ["1", "2"]); // "kittens purr" has no word of the query
//! # Ok::<(), lsa_rs::Error>(())
//! ```
//!
//! An [`Input`] and a [request] go in, and serialisable [rows] come out. A [`Context`] sets the seed
//! and the memory, and hears of progress and warnings. The `lsa` command and the Python package are
//! thin layers over this crate, so all three give the same answers.
//!
//! The features `documents`, `xlsx`, `parquet` and `report` are on by default. Text, HTML, Markdown, CSV, JSON
//! and count matrices need none of them.

mod context;
mod error;
pub mod files;
mod input;
mod jobs;
mod memory;
mod message;
mod model;
mod notes;
pub mod request;
pub mod rows;

pub use context::{Context, Observer};
pub use error::{Error, ErrorKind, Result};
pub use input::Input;
pub use jobs::annotate::{Annotated, Sheet};
pub use jobs::vectors::VectorFormat;
pub use memory::{parse_size, threads_within_address_limit};
pub use message::Message;
pub use model::Model;

pub use lsa_core::{DocumentId, RowId, TermId, ThemeId};
pub use lsa_io::Value;
pub use lsa_linalg::Panel;
pub use lsa_model::{Document, Transformed, Vectors, counted};

/// Runs the Rust in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
