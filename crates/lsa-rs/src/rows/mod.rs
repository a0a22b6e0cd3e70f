//! Results. Each row serialises to what the `lsa` command prints under `--format jsonl`.

mod changes;
mod info;
mod scores;
mod search;
mod texts;
mod themes;

pub use changes::Synced;
pub use info::{Figures, Info};
pub use scores::{Evaluation, Retrieval, Trial, WordTest};
pub use search::{Match, SimilarWord};
pub use texts::{Cohesion, Collocation, Keywords, Label, Similarity, Step};
pub use themes::{
    Cluster, Clustering, CodebookRow, Duplicate, Example, GroupShare, GroupWords, Member, Pole,
    Source, Topic,
};

pub use lsa_model::Figure;
