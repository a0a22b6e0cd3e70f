use anyhow::Result;
use clap::Args;
use lsa_io::Cell;
use lsa_model::{Hit, Model, ModelError, Topic};

use crate::args::{Common, positive};
use crate::console::Console;
use crate::input::ModelSource;
use crate::output::{Format, FormatArg};

/// Show each dimension's leading words and typical documents, at both of its poles
#[derive(Args)]
#[command(after_help = "Example:\n  lsa topics news.lsa --first 10")]
pub struct Topics {
    /// Words to show at each pole
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = positive())]
    top: usize,
    /// Documents to show at each pole
    #[arg(long, value_name = "N", default_value_t = 2)]
    documents: usize,
    /// Show only the first N dimensions
    #[arg(long, value_name = "N", value_parser = positive())]
    first: Option<usize>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
}

type Rows<'a> = Result<Vec<Vec<Cell<'a>>>, ModelError>;

impl Topics {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let model = self.model.load(common, console)?;
        let mut topics = self.model.ask(model.topics(self.top, self.documents))?;
        topics.truncate(self.first.unwrap_or(usize::MAX));
        let (columns, rows): (&[_], _) = match self.format.resolved() {
            Format::Table => (
                &["topic", "share", "", "words, then typical documents"],
                for_people(&model, &topics),
            ),
            _ => (
                &["topic", "terms", "weights", "share", "documents", "opposite_documents"],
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
        ])
    };
    topics.iter().zip(1..).map(row).collect()
}

fn for_people<'a>(model: &'a Model, topics: &[Topic]) -> Rows<'a> {
    let (documents, mut rows) = (model.documents(), Vec::new());
    for (topic, number) in topics.iter().zip(1usize..) {
        let mut heading = [number.into(), format!("{:.2}%", 100.0 * topic.share).into()];
        for (sign, pole) in [("+", &topic.positive), ("-", &topic.negative)] {
            if pole.terms.is_empty() {
                continue;
            }
            let [number, share] = std::mem::replace(&mut heading, [Cell::Empty, Cell::Empty]);
            rows.push(vec![number, share, sign.into(), terms(model, &pole.terms)?]);
            for hit in &pole.documents {
                let (id, excerpt) =
                    (documents.id(hit.row)?, documents.excerpt(hit.row)?.unwrap_or_default());
                rows.push(vec![
                    Cell::Empty,
                    Cell::Empty,
                    "".into(),
                    format!("  [{id}] {excerpt:.60}").into(),
                ]);
            }
        }
    }
    Ok(rows)
}
