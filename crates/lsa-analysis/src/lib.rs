//! Questions about a fitted model: its topics, clusters and labels, key words, and how well it does.
//!
//! ```
//! use lsa_analysis::{KMeansOptions, cluster};
//! use lsa_core::Silent;
//! use lsa_model::{Collection, Document, Model};
//!
//! let texts = ["cats purr", "kittens purr", "stock markets fell", "stock prices rose"];
//! let documents = texts.iter().enumerate().map(|(id, text)| Document::new(id, *text));
//! let collection = Collection::from_documents(documents, &Default::default())?;
//! let model = Model::fit(collection, &Default::default(), &Silent)?;
//!
//! let found = cluster(&model, &KMeansOptions { clusters: Some(2), ..Default::default() })?;
//! assert_eq!(found.assignments[0], found.assignments[1]);
//! assert_ne!(found.assignments[0], found.assignments[2]);
//! # Ok::<(), lsa_model::ModelError>(())
//! ```
//!
//! No analysis knows the model's method. It asks only for the [geometry](lsa_model::Geometry) of
//! the vectors.

mod baseline;
mod basis;
mod bins;
mod classify;
mod clusters;
mod cohesion;
mod collocations;
mod dates;
mod distributions;
mod duplicates;
mod error;
mod evaluation;
mod extremes;
mod group_words;
mod groups;
mod keywords;
mod names;
mod quotes;
mod scored;
mod search;
mod similarity;
mod themes;
mod topic;
mod topics;
mod words;

pub use baseline::Baseline;
pub use basis::{Annotation, Sign};
pub use bins::GroupOptions;
pub use classify::{Prediction, classify, guesses, worth_coding};
pub use clusters::{Cluster, Clusters, cluster};
pub use cohesion::{Cohesion, TextUnit, cohesion};
pub use collocations::{Collocation, CollocationOptions, Ranking, avoided_pairs, collocations};
pub use dates::{DateOrder, Period};
pub use distributions::relevant_terms;
pub use duplicates::{Duplicate, duplicates};
pub use error::AnalysisError;
pub use evaluation::compare::{Trial, compare, compare_and_inspect};
pub use evaluation::labels::{ClusterScores, score_classes, score_clusters};
pub use evaluation::retrieval::{TestQuery, score_answers, score_retrieval};
pub use evaluation::words::{WordScore, score_analogies, score_pairs};
pub use group_words::{GroupWords, group_words};
pub use groups::{GroupShare, themes_by};
pub use keywords::{Keyword, keywords, related_words};
pub use scored::Scored;
pub use search::{Condition, Demands, Excerpt, Filters, Relation, excerpt};
pub use similarity::{Comparison, Similarity, TextSize, comparison, similarity};
pub use themes::{Themes, annotate, cluster_themes, themes, topic_themes};
pub use topic::{Pole, Topic, TopicOptions};
pub use topics::{coherence, dimensions, term_shares, topics};
pub use words::similar_words;

pub use lsa_eval::{ClassScores, Coherence, RetrievalScores};
pub use lsa_neighbors::KMeansOptions;
