use anyhow::Result;
use clap::Args;
use lsa_io::Cell;
use lsa_model::{Fitted, Hit, Model, ModelError, Topic, TopicOptions};

use crate::args::{Common, positive, share};
use crate::by_group::ByGroup;
use crate::console::Console;
use crate::failure::refuse;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg};

/// Show each dimension's leading words and typical documents; documents get PLSI
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa topics stories.xlsx\n  lsa topics stories.xlsx --by region"
)]
pub struct Topics {
    /// Words to show at each pole
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = positive())]
    top: usize,
    /// Documents to show at each pole
    #[arg(long, value_name = "N", default_value_t = 2)]
    documents: usize,
    /// For PLSI: 1 ranks words by probability; less, such as 0.6, favours words that set a topic
    /// apart [default: the most salient words, listed by probability]
    #[arg(long, value_name = "LAMBDA", value_parser = share)]
    relevance: Option<f64>,
    /// Show only the first N dimensions
    #[arg(long, value_name = "N", value_parser = positive())]
    first: Option<usize>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    groups: ByGroup,
    #[command(flatten)]
    model: ModelSource,
}

type Rows<'a> = Result<Vec<Vec<Cell<'a>>>, ModelError>;

impl Topics {
    pub fn run(mut self, common: &Common, console: &Console) -> Result<()> {
        self.model.suggest_dozen();
        self.groups.prepare(&mut self.model);
        let model = self.model.load(MethodName::Plsi, common, console)?;
        let is_signed = !matches!(model.info().fitted, Fitted::Plsi(_));
        refuse(
            &[("--relevance", is_signed && self.relevance.is_some())],
            "to a model that is not PLSI",
        )?;
        if self.groups.by.is_some() {
            refuse(
                &[("--relevance or --first", self.relevance.is_some() || self.first.is_some())],
                "with --by",
            )?;
            let themes = self.model.ask(model.topic_themes())?;
            return self.groups.print(
                (&self.model, &model),
                ("topic", &themes),
                &self.format,
                console,
            );
        }
        let options =
            TopicOptions { terms: self.top, documents: self.documents, relevance: self.relevance };
        let mut topics = self.model.ask(model.topics(&options))?;
        topics.truncate(self.first.unwrap_or(usize::MAX));
        let (columns, rows): (&[_], _) = match self.format.resolved() {
            Format::Table => (
                &[
                    "topic",
                    "share",
                    if is_signed { "" } else { "npmi, umass" },
                    "words, then typical documents",
                ],
                for_people(&model, &topics),
            ),
            _ => (
                &[
                    "topic",
                    "terms",
                    "weights",
                    "share",
                    "documents",
                    "opposite_documents",
                    "npmi",
                    "umass",
                    "name",
                ],
                for_programs(&model, &topics),
            ),
        };
        self.format.print(columns, &self.model.ask(rows)?, console)
    }
}

fn terms<'a, 'h>(
    model: &'a Model,
    hits: impl IntoIterator<Item = &'h Hit>,
) -> Result<Cell<'a>, ModelError> {
    hits.into_iter().map(|hit| model.term(hit.row)).collect()
}

/// A row for each topic: the positive pole's terms, and then the negative pole's.
fn for_programs<'a>(model: &'a Model, topics: &[Topic]) -> Rows<'a> {
    let ids = |hits: &[Hit]| {
        hits.iter().map(|hit| model.documents().id(hit.row)).collect::<Result<Cell, _>>()
    };
    let row = |(topic, number): (&Topic, usize)| {
        let both = || topic.positive.terms.iter().chain(&topic.negative.terms);
        Ok(vec![
            number.into(),
            terms(model, both())?,
            both().map(|hit| hit.score).collect(),
            topic.share.into(),
            ids(&topic.positive.documents)?,
            ids(&topic.negative.documents)?,
            topic.coherence.map(|coherence| coherence.npmi).into(),
            topic.coherence.map(|coherence| coherence.umass).into(),
            topic.name.clone().into(),
        ])
    };
    topics.iter().zip(1..).map(row).collect()
}

fn for_people<'a>(model: &'a Model, topics: &[Topic]) -> Rows<'a> {
    let mut rows = Vec::new();
    for (topic, number) in topics.iter().zip(1usize..) {
        let mut heading = [number.into(), format!("{:.2}%", 100.0 * topic.share).into()];
        for (sign, pole) in [("+", &topic.positive), ("-", &topic.negative)] {
            if pole.terms.is_empty() {
                continue;
            }
            let [number, share] = std::mem::replace(&mut heading, [Cell::Empty, Cell::Empty]);
            let mark = topic
                .coherence
                .map_or(sign.into(), |both| format!("{:.2}, {:.2}", both.npmi, both.umass));
            rows.push(vec![number, share, mark.into(), terms(model, &pole.terms)?]);
            for hit in &pole.documents {
                rows.push(typical_document(model, hit.row)?);
            }
        }
    }
    Ok(rows)
}

/// The last of four columns shows the document.
pub fn typical_document(model: &Model, row: usize) -> Result<Vec<Cell<'_>>, ModelError> {
    let (id, excerpt) =
        (model.documents().id(row)?, model.documents().excerpt(row)?.unwrap_or_default());
    Ok(vec![Cell::Empty, Cell::Empty, Cell::Empty, format!("  [{id}] {excerpt:.60}").into()])
}
