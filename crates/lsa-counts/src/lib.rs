//! From text to tokens, a vocabulary and a document × term matrix, on all threads.
//!
//! ```
//! use lsa_counts::{Pruning, TextOptions};
//!
//! let texts = ["The cat sat on the mat.", "Cats chase cats, and the dog watches them."];
//! let corpus = TextOptions { language: "english".parse()?, ..Default::default() }.read(&texts)?;
//! let counts = corpus.tally().prune(&Pruning::default())?;
//!
//! let terms: Vec<_> = counts.terms.iter().collect();
//! assert_eq!(terms, ["cats", "chase", "dog", "mat", "sat", "watches"]);
//! assert_eq!(counts.matrix.get(0, 0), Some(&1)); // "cat" and "cats" are one term
//! assert_eq!(counts.matrix.get(1, 0), Some(&2));
//! # Ok::<(), lsa_counts::CountError>(())
//! ```
//!
//! A [`Vocabulary`] does the same, and then gives new text the same columns.
//!
//! A [`Counter`] takes the texts in batches, and keeps four bytes for each token. It only cuts
//! them into spans; folding, stop words and stemming are then done once for each distinct word.
//! The [`Corpus`] also gives word × context counts ([`WindowOptions`]) and word sequences.

mod analyzer;
mod corpus;
mod counter;
mod counting;
mod error;
mod function_words;
mod korean;
mod language;
mod lexicon;
mod merging;
mod ngrams;
mod normalize;
mod order;
mod pairs;
mod passages;
mod prose;
mod pruning;
mod sample;
mod scan;
mod segment;
mod sequences;
mod shape;
mod span_table;
mod spelling;
#[cfg(feature = "spill")]
mod spilling;
mod stream;
mod strings;
mod tally;
mod vocabulary;
mod window;

pub use analyzer::{Analyzer, TextOptions, Tokenizer};
pub use corpus::Corpus;
pub use counter::{Counter, WordsMet};
pub use error::CountError;
pub use language::{Language, LanguageChoice, Languages};
pub use lexicon::Lexicon;
pub use order::VisitDocument;
pub use pairs::Pairs;
pub use passages::{paragraphs, passages, sentences};
pub use prose::{NEGATED, without_markup};
pub use pruning::{Frequency, Pruning};
pub use sequences::{MAX_WORDS, Sequence};
pub use shape::{Accents, Characters, Ngrams, Pattern, TermShape};
#[cfg(feature = "spill")]
pub use spilling::{Bounds, SpillingCorpus, SpillingCounter, VisitCounts};
pub use strings::Strings;
pub use tally::{Count, Counts, Tally, TermStatistics, TermSums, merge_columns};
pub use vocabulary::Vocabulary;
pub use window::{Decay, Side, WindowOptions};

/// Stands for "no such column" in a map of columns.
pub const NO_COLUMN: u32 = u32::MAX;
