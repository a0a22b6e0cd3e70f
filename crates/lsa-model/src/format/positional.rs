//! The metadata of formats 1 and 2, which bincode stored by position. Never change these types.

use serde::{Deserialize, Serialize, Serializer};

#[derive(Deserialize)]
pub(super) enum Metadata {
    V1(Info<PlainWords>),
    V2(Info<TermShape>),
}

/// Format 1 stored no shape of terms, since they were always single words.
#[derive(Deserialize)]
pub(super) struct PlainWords;

impl Serialize for PlainWords {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shape = TermShape {
            pattern: None,
            ngrams: (1, 1),
            characters: None,
            accents: Accents::Keep,
            keep_case: false,
            vocabulary: Vec::new(),
        };
        shape.serialize(serializer)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Info<Shape> {
    options: FitOptions,
    analyzer: Analyzer<Shape>,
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
struct FitOptions {
    method: Method,
    terms: TermOptions,
    weighting: Option<Weighting>,
    thorough: bool,
    seed: u64,
    memory: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct TermOptions {
    min_df: Option<Frequency>,
    max_df: Option<Frequency>,
    max_terms: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Analyzer<Shape> {
    tokenizer: Tokenizer,
    language: Option<String>,
    stop_words: Vec<String>,
    stem: bool,
    numbers: bool,
    phrases: Vec<String>,
    passages: Option<usize>,
    shape: Shape,
}

#[derive(Serialize, Deserialize)]
enum Tokenizer {
    Unicode,
    Sklearn,
    Whitespace,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TermShape {
    pattern: Option<String>,
    ngrams: (usize, usize),
    characters: Option<Characters>,
    accents: Accents,
    keep_case: bool,
    vocabulary: Vec<String>,
}

#[derive(Serialize, Deserialize)]
enum Characters {
    InWords,
    Anywhere,
}

#[derive(Serialize, Deserialize)]
enum Accents {
    Keep,
    Strip,
    StripAll,
    Ascii,
}

#[derive(Serialize, Deserialize)]
enum Frequency {
    Documents(u64),
    Share(f64),
}

#[derive(Serialize, Deserialize)]
struct Pruning {
    min_df: Frequency,
    max_df: Frequency,
    max_terms: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct WindowOptions {
    size: usize,
    decay: Decay,
    side: Side,
    subsample: f64,
    min_count: u64,
    focus: Pruning,
    contexts: Pruning,
}

#[derive(Serialize, Deserialize)]
enum Decay {
    Flat,
    Linear,
    Harmonic,
}

#[derive(Serialize, Deserialize)]
enum Side {
    Both,
    Left,
    Right,
}

#[derive(Serialize, Deserialize)]
struct Weighting {
    documents: Scheme,
    queries: Scheme,
}

#[derive(Serialize, Deserialize)]
struct Scheme {
    local: Local,
    global: Global,
    norm: Norm,
    log_base: f64,
}

#[derive(Serialize, Deserialize)]
enum Local {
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
enum Global {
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
enum Norm {
    None,
    L1,
    L2,
    PivotedUnique { slope: f64 },
}

#[derive(Serialize, Deserialize)]
struct PmiOptions {
    association: Association,
    shift: f64,
    smoothing: f64,
}

#[derive(Serialize, Deserialize)]
enum Association {
    Pmi,
    Ppmi,
    Npmi,
    Signed,
}

#[derive(Serialize, Deserialize)]
enum Method {
    None,
    Lsa(SvdSettings),
    Pca(SvdSettings),
    Plsi(PlsiSettings),
    Lpi(LpiSettings),
    Words(WordSettings),
}

#[derive(Serialize, Deserialize)]
enum Fitted {
    None,
    Svd(SvdFit),
    Plsi(PlsiFit),
    Lpi(LpiFit),
    Words(WordFit),
}

#[derive(Serialize, Deserialize)]
struct SvdSettings {
    dimensions: Dimensions,
    power: f64,
    tolerance: f64,
}

#[derive(Serialize, Deserialize)]
enum Dimensions {
    BySize,
    Exactly(usize),
    Energy(f64),
}

#[derive(Serialize, Deserialize)]
struct SvdFit {
    singular_values: Vec<f64>,
    projected_mean: Vec<f64>,
    power: f64,
    converged: bool,
    residuals: Vec<f64>,
    energy: Vec<f64>,
    double_precision: bool,
}

#[derive(Serialize, Deserialize)]
struct PlsiSettings {
    topics: TopicCount,
    options: PlsiOptions,
}

#[derive(Serialize, Deserialize)]
enum TopicCount {
    BySize,
    Exactly(Vec<usize>),
    HeldOut,
    AtMost(usize),
}

#[derive(Serialize, Deserialize)]
struct PlsiOptions {
    topics: usize,
    accelerate: bool,
    tolerance: f64,
    max_iterations: usize,
    temperature: Temperature,
    document_prior: f64,
    term_prior: f64,
    background: f64,
    starts: usize,
    held_out: f64,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
enum Temperature {
    Fixed(f64),
    HeldOut,
}

#[derive(Serialize, Deserialize)]
struct PlsiFit {
    mixing: Mixing,
    converged: bool,
    log_likelihood: Vec<f64>,
    perplexity: f64,
    held_out: Option<HeldOut>,
    curve: Option<TopicCurve>,
}

#[derive(Serialize, Deserialize)]
struct Mixing {
    members: Vec<usize>,
    shares: Vec<f64>,
    beta: f64,
    document_prior: f64,
    background: f64,
}

#[derive(Serialize, Deserialize)]
struct HeldOut {
    perplexity: f64,
    documents: usize,
    scored_tokens: f64,
    unseen_tokens: f64,
}

#[derive(Serialize, Deserialize)]
struct TopicCurve {
    points: Vec<(usize, f64)>,
    best: usize,
}

#[derive(Serialize, Deserialize)]
struct LpiSettings {
    dimensions: Option<usize>,
    supervised: bool,
    neighbors: Option<usize>,
    weight: EdgeWeight,
    search: Search,
    options: LpiOptions,
}

#[derive(Serialize, Deserialize)]
enum EdgeWeight {
    Cosine,
    Heat,
    Binary,
}

#[derive(Serialize, Deserialize)]
enum Search {
    BySize,
    Exact,
    Approximate,
}

#[derive(Serialize, Deserialize)]
struct LpiOptions {
    dimensions: usize,
    allow_fewer: bool,
    solver: Solver,
    ridge: f64,
    avoid_cliques: bool,
    tolerance: f64,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
enum Solver {
    Regression,
    Direct { span: usize },
}

#[derive(Serialize, Deserialize)]
struct LpiFit {
    offset: Vec<f64>,
    report: LpiReport,
    recall: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct LpiReport {
    converged: bool,
    eigenvalues: Vec<f64>,
    pieces: usize,
    isolated: usize,
    set_aside: usize,
}

#[derive(Serialize, Deserialize)]
struct WordSettings {
    dimensions: Option<usize>,
    window: WindowOptions,
    pmi: PmiOptions,
    power: f64,
    context_weight: f64,
    tolerance: f64,
}

#[derive(Serialize, Deserialize)]
struct WordFit(SvdFit);
