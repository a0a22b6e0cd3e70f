//! Format 3's records of each method's settings, and of what it found.

use lsa_counts::WindowOptions;
use lsa_lpi::{LpiOptions, LpiReport, Solver};
use lsa_neighbors::{EdgeWeight, Search};
use lsa_plsi::{HeldOut, Mixing, PlsiOptions, Temperature, TopicCurve};
use lsa_weight::PmiOptions;
use serde::{Deserialize, Serialize};

use super::optional::optional;
use super::text::{PmiOptionsRecord, WindowOptionsRecord};
use crate::method::lpi::{Code, Labeller, LpiFit, LpiSettings};
use crate::method::plsi::{PlsiFit, PlsiSettings, ThemeNotes, TopicCount};
use crate::method::svd::{Dimensions, SvdFit, SvdSettings};
use crate::method::words::{WordFit, WordSettings};
use crate::method::{Fitted, Method};

optional!(optional_held_out, HeldOut, "HeldOutRecord");
optional!(optional_labeller, Labeller, "LabellerRecord");
optional!(optional_topic_curve, TopicCurve, "TopicCurveRecord");

#[derive(Serialize, Deserialize)]
#[serde(remote = "Method")]
pub(super) enum MethodRecord {
    None,
    Lsa(#[serde(with = "SvdSettingsRecord")] SvdSettings),
    Pca(#[serde(with = "SvdSettingsRecord")] SvdSettings),
    Plsi(#[serde(with = "PlsiSettingsRecord")] PlsiSettings),
    Lpi(#[serde(with = "LpiSettingsRecord")] LpiSettings),
    Words(#[serde(with = "WordSettingsRecord")] WordSettings),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Fitted")]
pub(super) enum FittedRecord {
    None,
    Svd(#[serde(with = "SvdFitRecord")] SvdFit),
    Plsi(#[serde(with = "PlsiFitRecord")] PlsiFit),
    Lpi(#[serde(with = "LpiFitRecord")] LpiFit),
    Words(#[serde(with = "WordFitRecord")] WordFit),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "SvdSettings", deny_unknown_fields)]
pub(super) struct SvdSettingsRecord {
    #[serde(with = "DimensionsRecord")]
    dimensions: Dimensions,
    power: f64,
    tolerance: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Dimensions")]
pub(super) enum DimensionsRecord {
    BySize,
    Exactly(usize),
    Energy(f64),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "SvdFit", deny_unknown_fields)]
pub(super) struct SvdFitRecord {
    singular_values: Vec<f64>,
    projected_mean: Vec<f64>,
    power: f64,
    converged: bool,
    residuals: Vec<f64>,
    energy: Vec<f64>,
    double_precision: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "PlsiSettings", deny_unknown_fields)]
pub(super) struct PlsiSettingsRecord {
    #[serde(with = "TopicCountRecord")]
    topics: TopicCount,
    #[serde(with = "PlsiOptionsRecord")]
    options: PlsiOptions,
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "codebook")]
    codebook: Vec<Code>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TopicCount")]
pub(super) enum TopicCountRecord {
    BySize,
    Exactly(Vec<usize>),
    HeldOut,
    AtMost(usize),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "PlsiOptions", deny_unknown_fields)]
pub(super) struct PlsiOptionsRecord {
    topics: usize,
    accelerate: bool,
    tolerance: f64,
    max_iterations: usize,
    #[serde(with = "TemperatureRecord")]
    temperature: Temperature,
    document_prior: f64,
    term_prior: f64,
    background: f64,
    starts: usize,
    held_out: f64,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Temperature")]
pub(super) enum TemperatureRecord {
    Fixed(f64),
    HeldOut,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "PlsiFit", deny_unknown_fields)]
pub(super) struct PlsiFitRecord {
    #[serde(with = "MixingRecord")]
    mixing: Mixing,
    converged: bool,
    log_likelihood: Vec<f64>,
    perplexity: f64,
    #[serde(with = "optional_held_out")]
    held_out: Option<HeldOut>,
    #[serde(with = "optional_topic_curve")]
    curve: Option<TopicCurve>,
    #[serde(default, skip_serializing_if = "ThemeNotes::is_empty", with = "ThemeNotesRecord")]
    themes: ThemeNotes,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "ThemeNotes", deny_unknown_fields)]
pub(super) struct ThemeNotesRecord {
    names: Vec<Option<String>>,
    stability: Vec<f64>,
    unused_keywords: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Mixing", deny_unknown_fields)]
pub(super) struct MixingRecord {
    members: Vec<usize>,
    shares: Vec<f64>,
    beta: f64,
    document_prior: f64,
    background: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "HeldOut", deny_unknown_fields)]
pub(super) struct HeldOutRecord {
    perplexity: f64,
    documents: usize,
    scored_tokens: f64,
    unseen_tokens: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TopicCurve", deny_unknown_fields)]
pub(super) struct TopicCurveRecord {
    points: Vec<(usize, f64)>,
    best: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "LpiSettings", deny_unknown_fields)]
pub(super) struct LpiSettingsRecord {
    dimensions: Option<usize>,
    supervised: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "codebook")]
    codebook: Vec<Code>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    groups: Option<usize>,
    neighbors: Option<usize>,
    #[serde(with = "EdgeWeightRecord")]
    weight: EdgeWeight,
    #[serde(with = "SearchRecord")]
    search: Search,
    #[serde(with = "LpiOptionsRecord")]
    options: LpiOptions,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "EdgeWeight")]
pub(super) enum EdgeWeightRecord {
    Cosine,
    Heat,
    Binary,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Search")]
pub(super) enum SearchRecord {
    BySize,
    Exact,
    Approximate,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "LpiOptions", deny_unknown_fields)]
pub(super) struct LpiOptionsRecord {
    dimensions: usize,
    allow_fewer: bool,
    #[serde(with = "SolverRecord")]
    solver: Solver,
    ridge: f64,
    avoid_cliques: bool,
    tolerance: f64,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Solver")]
pub(super) enum SolverRecord {
    Regression,
    Direct { span: usize },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "LpiFit", deny_unknown_fields)]
pub(super) struct LpiFitRecord {
    offset: Vec<f64>,
    #[serde(with = "LpiReportRecord")]
    report: LpiReport,
    recall: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none", with = "optional_labeller")]
    labeller: Option<Labeller>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Labeller", deny_unknown_fields)]
pub(super) struct LabellerRecord {
    names: Vec<String>,
    weights: Vec<f32>,
    curve: [f64; 2],
    tried: usize,
    right: usize,
    unused_keywords: Vec<String>,
}

/// Each entry is its name and its words.
mod codebook {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Code;

    pub fn serialize<S: Serializer>(codes: &[Code], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(codes.iter().map(|Code { name, words }| (name, words)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Code>, D::Error> {
        let pairs = Vec::<(String, Vec<String>)>::deserialize(deserializer)?;
        Ok(pairs.into_iter().map(|(name, words)| Code { name, words }).collect())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "LpiReport", deny_unknown_fields)]
pub(super) struct LpiReportRecord {
    converged: bool,
    eigenvalues: Vec<f64>,
    pieces: usize,
    isolated: usize,
    set_aside: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "WordSettings", deny_unknown_fields)]
pub(super) struct WordSettingsRecord {
    dimensions: Option<usize>,
    #[serde(with = "WindowOptionsRecord")]
    window: WindowOptions,
    #[serde(with = "PmiOptionsRecord")]
    pmi: PmiOptions,
    power: f64,
    context_weight: f64,
    tolerance: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "WordFit")]
pub(super) struct WordFitRecord(#[serde(with = "SvdFitRecord")] SvdFit);
