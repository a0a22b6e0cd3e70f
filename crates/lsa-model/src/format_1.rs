//! The metadata of format 1, whose analyzer has no [`TermShape`].

use std::collections::BTreeSet;

use lsa_counts::{Frequency, Language, TermShape, Tokenizer};
use serde::{Deserialize, Serialize};

use crate::{FitOptions, Fitted};

#[derive(Serialize, Deserialize)]
pub(crate) struct Info {
    options: FitOptions,
    analyzer: Analyzer,
    stemmers: String,
    documents: usize,
    empty_documents: usize,
    terms: usize,
    all_terms: usize,
    tokens: f64,
    min_df: Frequency,
    mean_size: (f64, f64),
    fitted: Fitted,
    ensemble: Fitted,
    changed: usize,
}

#[derive(Serialize, Deserialize)]
struct Analyzer {
    tokenizer: Tokenizer,
    language: Option<Language>,
    stop_words: BTreeSet<String>,
    stem: bool,
    numbers: bool,
    phrases: BTreeSet<String>,
    passages: Option<usize>,
}

impl From<Info> for crate::Info {
    fn from(old: Info) -> Self {
        let Analyzer { tokenizer, language, stop_words, stem, numbers, phrases, passages } =
            old.analyzer;
        let shape = TermShape::default();
        Self {
            options: old.options,
            analyzer: crate::Analyzer {
                tokenizer,
                language,
                stop_words,
                stem,
                numbers,
                phrases,
                passages,
                shape,
            },
            stemmers: old.stemmers,
            documents: old.documents,
            empty_documents: old.empty_documents,
            terms: old.terms,
            all_terms: old.all_terms,
            tokens: old.tokens,
            min_df: old.min_df,
            mean_size: old.mean_size,
            fitted: old.fitted,
            ensemble: old.ensemble,
            changed: old.changed,
        }
    }
}
