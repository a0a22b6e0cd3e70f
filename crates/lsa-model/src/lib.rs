//! The whole pipeline: documents in, and a model that searches, explains and folds in new text.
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

mod baseline;
mod budget;
mod classes;
mod classify;
mod clusters;
mod cohesion;
mod collection;
mod dates;
mod documents;
mod error;
mod evaluate;
mod fit;
mod format_1;
mod groups;
mod growing_strings;
mod intake;
mod keywords;
mod lpi_fit;
mod metadata;
mod model;
mod nearest;
mod options;
mod postings;
mod reading;
mod reduce;
mod retrieval;
mod running_text;
mod search;
mod shelved_fit;
mod shelved_mixes;
mod shelved_postings;
mod similarity;
mod space;
mod sparse;
mod themes;
mod topics;
mod update;
mod vocabulary;
mod word_fit;
mod word_order;
mod words;

pub use baseline::Baseline;
pub use budget::Budget;
pub use classes::Classes;
pub use classify::Prediction;
pub use clusters::{Cluster, Clusters};
pub use cohesion::{Cohesion, TextUnit};
pub use collection::{Collection, Document};
pub use dates::{DateOrder, Period};
pub use documents::Documents;
pub use error::ModelError;
pub use evaluate::{ClusterScores, Trial, compare, compare_and_inspect};
pub use fit::WeightedCounts;
pub use groups::{GroupOptions, GroupShare};
pub use intake::Intake;
pub use keywords::Keyword;
pub use metadata::{Fitted, Info, LpiFit, PlsiFit, SvdFit};
pub use model::{Model, Transformed, Vectors};
pub use options::{
    Dimensions, FitOptions, LpiSettings, Method, PlsiSettings, SvdSettings, TermOptions, TopicCount,
};
pub use reading::in_batches;
pub use retrieval::TestQuery;
pub use running_text::{Collocation, CollocationOptions, Ranking, RunningText};
pub use search::{Explanation, Mode, SearchOptions};
pub use similarity::{Comparison, Similarity, TextSize};
pub use themes::{Annotation, Sign, Themes};
pub use topics::{Pole, Topic, TopicOptions};
pub use update::{Change, Drift};
pub use word_fit::{WordIntake, WordSettings};
pub use words::WordScore;

pub use lsa_counts::{
    Accents, Analyzer, Characters, Frequency, Language, LanguageChoice, Ngrams, Pattern, TermShape,
    TextOptions, Tokenizer,
};
pub use lsa_eval::{ClassScores, Coherence, RetrievalScores};
pub use lsa_neighbors::{Hit, KMeansOptions};
pub use lsa_search::Answer;
pub use lsa_weight::Weighting;

type Result<T, E = ModelError> = std::result::Result<T, E>;
