//! Format 3's records of how text is cut, counted and weighted.

use std::collections::BTreeSet;

use lsa_counts::{
    Accents, Analyzer, Characters, Decay, Frequency, Language, Ngrams, Pattern, Pruning, Side,
    TermShape, Tokenizer, WindowOptions,
};
use lsa_weight::{Association, Global, Local, Norm, PmiOptions, Scheme, Weighting};
use serde::{Deserialize, Serialize};

use super::optional::optional;

optional!(optional_characters, Characters, "CharactersRecord");
optional!(optional_frequency, Frequency, "FrequencyRecord");
optional!(optional_weighting, Weighting, "WeightingRecord");

#[derive(Serialize, Deserialize)]
#[serde(remote = "Analyzer", deny_unknown_fields)]
pub(super) struct AnalyzerRecord {
    #[serde(with = "TokenizerRecord")]
    tokenizer: Tokenizer,
    language: Option<Language>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_languages: Vec<Language>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    syllable_pairs: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    negations: bool,
    stop_words: BTreeSet<String>,
    stem: bool,
    numbers: bool,
    phrases: BTreeSet<String>,
    passages: Option<usize>,
    #[serde(with = "TermShapeRecord")]
    shape: TermShape,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Tokenizer")]
pub(super) enum TokenizerRecord {
    Unicode,
    Sklearn,
    Whitespace,
    Prose,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TermShape", deny_unknown_fields)]
pub(super) struct TermShapeRecord {
    pattern: Option<Pattern>,
    ngrams: Ngrams,
    #[serde(with = "optional_characters")]
    characters: Option<Characters>,
    #[serde(with = "AccentsRecord")]
    accents: Accents,
    keep_case: bool,
    vocabulary: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Characters")]
pub(super) enum CharactersRecord {
    InWords,
    Anywhere,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Accents")]
pub(super) enum AccentsRecord {
    Keep,
    Strip,
    StripAll,
    Ascii,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Frequency")]
pub(super) enum FrequencyRecord {
    Documents(u64),
    Share(f64),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Pruning", deny_unknown_fields)]
pub(super) struct PruningRecord {
    #[serde(with = "FrequencyRecord")]
    min_df: Frequency,
    #[serde(with = "FrequencyRecord")]
    max_df: Frequency,
    max_terms: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "WindowOptions", deny_unknown_fields)]
pub(super) struct WindowOptionsRecord {
    size: usize,
    #[serde(with = "DecayRecord")]
    decay: Decay,
    #[serde(with = "SideRecord")]
    side: Side,
    subsample: f64,
    min_count: u64,
    #[serde(with = "PruningRecord")]
    focus: Pruning,
    #[serde(with = "PruningRecord")]
    contexts: Pruning,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Decay")]
pub(super) enum DecayRecord {
    Flat,
    Linear,
    Harmonic,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Side")]
pub(super) enum SideRecord {
    Both,
    Left,
    Right,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Weighting", deny_unknown_fields)]
pub(super) struct WeightingRecord {
    #[serde(with = "SchemeRecord")]
    documents: Scheme,
    #[serde(with = "SchemeRecord")]
    queries: Scheme,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Scheme", deny_unknown_fields)]
pub(super) struct SchemeRecord {
    #[serde(with = "LocalRecord")]
    local: Local,
    #[serde(with = "GlobalRecord")]
    global: Global,
    #[serde(with = "NormRecord")]
    norm: Norm,
    log_base: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Local")]
pub(super) enum LocalRecord {
    Raw,
    Binary,
    Log,
    LogOnePlus,
    DoubleLog,
    Augmented,
    LogAverage,
    Bm25 { k1: f64, b: f64 },
    PlainLog,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Global")]
pub(super) enum GlobalRecord {
    None,
    Idf,
    SmoothIdf,
    SklearnIdf,
    Probabilistic,
    Bm25,
    Entropy,
    IdfPlusOne,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Norm")]
pub(super) enum NormRecord {
    None,
    L1,
    L2,
    PivotedUnique { slope: f64 },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "PmiOptions", deny_unknown_fields)]
pub(super) struct PmiOptionsRecord {
    #[serde(with = "AssociationRecord")]
    association: Association,
    shift: f64,
    smoothing: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Association")]
pub(super) enum AssociationRecord {
    Pmi,
    Ppmi,
    Npmi,
    Signed,
}
