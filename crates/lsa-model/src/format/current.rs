//! Format 3's records. Each gives the names under which a public type is written.
//!
//! The compiler holds a record to its type, so a new field or variant must be added here too. Give
//! a new field a `#[serde(default)]` that means what earlier models did, and leave it out of the
//! file while it has that value. Then those models open unchanged, and an earlier release refuses
//! only a model that uses the new option. To rename a public field, keep its name here with
//! `#[serde(rename)]`.

use lsa_counts::{Analyzer, Frequency};
use lsa_weight::Weighting;
use serde::{Deserialize, Serialize};

use super::methods::{FittedRecord, MethodRecord};
use super::text::{AnalyzerRecord, FrequencyRecord, optional_frequency, optional_weighting};
use crate::info::Info;
use crate::method::{Fitted, Method};
use crate::options::{FitOptions, TermOptions};

#[derive(Serialize, Deserialize)]
pub(super) struct Settings(#[serde(with = "InfoRecord")] pub Info);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Info", deny_unknown_fields)]
pub(super) struct InfoRecord {
    #[serde(with = "FitOptionsRecord")]
    options: FitOptions,
    #[serde(with = "AnalyzerRecord")]
    analyzer: Analyzer,
    stemmers: String,
    documents: usize,
    empty_documents: usize,
    terms: usize,
    all_terms: usize,
    tokens: f64,
    #[serde(with = "FrequencyRecord")]
    min_df: Frequency,
    mean_size: (f64, f64),
    #[serde(with = "FittedRecord")]
    fitted: Fitted,
    #[serde(with = "FittedRecord")]
    ensemble: Fitted,
    changed: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "FitOptions", deny_unknown_fields)]
pub(super) struct FitOptionsRecord {
    #[serde(with = "MethodRecord")]
    method: Method,
    #[serde(with = "TermOptionsRecord")]
    terms: TermOptions,
    #[serde(with = "optional_weighting")]
    weighting: Option<Weighting>,
    thorough: bool,
    seed: u64,
    memory: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TermOptions", deny_unknown_fields)]
pub(super) struct TermOptionsRecord {
    #[serde(with = "optional_frequency")]
    min_df: Option<Frequency>,
    #[serde(with = "optional_frequency")]
    max_df: Option<Frequency>,
    max_terms: Option<usize>,
}
