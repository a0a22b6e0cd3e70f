//! The whole pipeline: documents in, and a model that searches, explains and folds in new text.
//!
//! Most programs want `lsa-rs`, which adds files, defaults and rows of results. Topics, clusters
//! and labels are in `lsa-analysis`.
//!
//! ```
//! use lsa_core::Silent;
//! use lsa_model::{Collection, Document, FitOptions, Model, SearchOptions, TextOptions};
//!
//! let texts = ["cats purr", "kittens purr", "stock markets fell", "stock prices rose"];
//! let documents = texts.iter().enumerate().map(|(id, text)| Document::new(id, *text));
//! let collection = Collection::from_documents(documents, &TextOptions::default())?;
//! let model = Model::fit(collection, &FitOptions::default(), &Silent)?;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("pets.lsa");
//! model.save(&path)?;
//! let hits = Model::open(&path)?.search(&["cats"], &SearchOptions::top(2))?.remove(0).hits;
//! let mut found: Vec<_> = hits.iter().map(|hit| hit.row).collect();
//! found.sort();
//! assert_eq!(found, [0, 1]); // "kittens purr" has no word of the query
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod budget;
mod corpus;
mod error;
mod fit;
mod format;
mod info;
mod method;
mod model;
mod options;
mod query;
mod stored;
mod update;

pub use budget::Budget;
pub use corpus::catalog::Keep;
pub use corpus::classes::Classes;
pub use corpus::collection::{Collection, sum_rows};
pub use corpus::document::{Document, Entry, in_batches};
pub use corpus::running_text::{Chance, RunningText};
pub use error::ModelError;
pub use fit::counted::Counted;
pub use fit::intake::Intake;
pub use fit::matrix::WeightedCounts;
pub use fit::words::CountedPairs;
pub use info::Info;
pub use method::lpi::{Code, Guess, Labeller, LpiFit, LpiSettings, is_short};
pub use method::plsi::{Judge, PlsiFit, PlsiSettings, ThemeNotes, TopicCount, Verdict};
pub use method::summary::{Figure, Summary, counted};
pub use method::svd::{Dimensions, SvdFit, SvdSettings};
pub use method::vectors::{Folded, Geometry};
pub use method::words::{WordFit, WordSettings};
pub use method::{Fitted, Method};
pub use model::Model;
pub use options::{FitOptions, TermOptions};
pub use query::asked::{Asked, Mode};
pub use query::evidence::Evidence;
pub use query::explain::Explanation;
pub use query::search::{Scope, SearchOptions};
pub use query::snapshot::Snapshot;
pub use query::transform::{Transformed, Vectors};
pub use stored::documents::Documents;
pub use stored::reading_notes::ReadingNotes;
pub use stored::space::Space;
pub use stored::vocabulary::Vocabulary;
pub use update::change::{Change, Drift};
pub use update::differences::Differences;
pub use update::live::LiveModel;

pub use lsa_counts::{
    Accents, Analyzer, Characters, Frequency, Language, LanguageChoice, Ngrams, Pattern, TermShape,
    TextOptions, Tokenizer,
};
pub use lsa_neighbors::Hit;
pub use lsa_search::{Answer, Blend, RowSet};
pub use lsa_weight::Weighting;
