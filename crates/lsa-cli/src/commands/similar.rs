use clap::Args;
use lsa_rs::Result;
use lsa_rs::request::{Purpose, SimilarRequest};

use super::search::columns;
use crate::model_source::ModelSource;
use crate::output::FormatArg;
use crate::session::Session;

/// List the documents most like one of the model's own, or the words most like a word
#[derive(Args)]
#[command(
    after_help = "Examples:\n  lsa similar news.lsa --doc 17\n  lsa similar wiki.lsa --word king woman --minus man"
)]
pub struct Similar {
    /// A document's id; repeat it for more like all of them
    #[arg(long, value_name = "ID", allow_hyphen_values = true, required_unless_present = "word", conflicts_with_all = ["word", "minus"])]
    doc: Vec<String>,
    /// The id of a document that the results should be unlike; repeat it for several
    #[arg(long, value_name = "ID", allow_hyphen_values = true, conflicts_with = "word")]
    unlike: Vec<String>,
    /// Words whose vectors are added
    #[arg(long, value_name = "WORD", num_args = 1..)]
    word: Vec<String>,
    /// Words whose vectors are taken away, for analogies
    #[arg(long, value_name = "WORD", num_args = 1..)]
    minus: Vec<String>,
    #[command(flatten)]
    request: SimilarRequest,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
}

impl Similar {
    pub fn run(mut self, session: &Session) -> Result<()> {
        self.request.validate()?;
        self.request.hits.conditions = self.model.take_conditions();
        let model = self.model.load(Purpose::General, &session.context)?;
        let format = self.format.resolved();
        if self.doc.is_empty() {
            let words = model.similar_words(&self.word, &self.minus, &self.request)?;
            return session.print_columns(format, &["rank", "word", "score"], &words);
        }
        let rows = model.similar_to_all(&self.doc, &self.unlike, &self.request)?;
        session.print_columns(format, &columns(&model, format, &self.request.hits), &rows)
    }
}
