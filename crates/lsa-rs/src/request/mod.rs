//! What to do, as plain structs. Each field is the `lsa` command's option of the same name, and
//! `Default` gives the command's defaults.

mod checks;
mod choice;
pub(crate) mod codebook;
mod collections;
mod fit;
mod method;
mod questions;
mod read;
mod search;
mod terms;
mod text;
mod texts;
mod themes;
mod update;
mod window;

pub(crate) use checks::at_least_one;
pub use checks::refuse;
pub use collections::{CompareRequest, CountsRequest};
pub use fit::{FitRequest, Purpose, WordsRequest};
pub use method::{
    EdgeWeight, GraphSearch, LpiRequest, LpiSolver, Method, MethodRequest, PlsiRequest, SvdRequest,
    parse_k, parse_temper,
};
pub use questions::{EvalRequest, Judgements, ReportRequest, VectorsOf};
pub use read::{MatrixRequest, ReadRequest};
pub use search::{HitsRequest, Mode, SearchRequest, SimilarRequest};
pub use terms::{TermRequest, WeightingName};
pub use text::{Numbers, TextRequest, Tokenizer};
pub use texts::{
    CohesionRequest, CollocationsRequest, KeywordsRequest, Ranking, SimilarityRequest, TextUnit,
};
pub use themes::{
    AnnotateRequest, ClusterRequest, DateOrder, GroupRequest, LabelRequest, Period, TopicsRequest,
};
pub use update::{AddRequest, RemoveRequest};
pub use window::{Decay, Side, WindowRequest};

pub use lsa_analysis::{Condition, Demands, Relation};
pub use lsa_counts::{Frequency, LanguageChoice, Ngrams, Pattern};
pub use lsa_io::{Encoding, InputFormat, Unit};
pub use lsa_model::TopicCount;
pub use lsa_plsi::Temperature;
