use clap::Args;
use lsa_io::Cell;
use lsa_rs::Result;
use lsa_rs::request::{GroupRequest, Purpose, TopicsRequest};
use lsa_rs::rows::{Example, Topic};

use crate::by_group;
use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg};
use crate::session::Session;

/// Show each dimension's leading words and typical documents; documents get PLSI
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa topics stories.xlsx\n  lsa topics stories.xlsx --by region"
)]
pub struct Topics {
    #[command(flatten)]
    request: TopicsRequest,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    groups: GroupRequest,
    #[command(flatten)]
    model: ModelSource,
}

impl Topics {
    pub fn run(mut self, session: &Session) -> Result<()> {
        self.request.validate()?;
        self.groups.validate()?;
        if self.groups.by.is_some() {
            self.request.refuse_for_groups()?;
        }
        self.model.keep_field_of(&self.groups);
        let model = self.model.load(Purpose::Topics, &session.context)?;
        let format = self.format.resolved();
        if let Some(field) = &self.groups.by {
            return by_group::print(
                &model.topics_by(&self.groups)?,
                ["topic", field],
                format,
                session,
            );
        }
        let topics = model.topics(&self.request)?;
        if format != Format::Table {
            return session.print(format, &topics);
        }
        if topics.first().is_some_and(|topic| topic.size.is_some()) {
            let columns = ["topic", "share", "stability", "npmi", "name, words and quotes"];
            return session.print_cells(
                format,
                &columns,
                &topics.iter().flat_map(theme_for_people).collect::<Vec<_>>(),
            );
        }
        let columns = ["topic", "share", "", "words, then typical documents"];
        session.print_cells(
            format,
            &columns,
            &topics.iter().flat_map(for_people).collect::<Vec<_>>(),
        )
    }
}

/// A row with its name, one with its words, and one for each quote.
fn theme_for_people(topic: &Topic) -> Vec<Vec<Cell<'_>>> {
    let rounded = |figure: Option<f64>| figure.map(|figure| format!("{figure:.2}")).into();
    let share = format!("{:.1}%", 100.0 * topic.share);
    let heading = vec![
        topic.topic.number().into(),
        share.into(),
        rounded(topic.stability),
        rounded(topic.npmi),
        topic.name.as_str().into(),
    ];
    let words = format!("  {}", topic.terms.join(", ")).into();
    let below = |last| vec![Cell::Empty, Cell::Empty, Cell::Empty, Cell::Empty, last];
    let quotes = topic.documents.iter().map(quoted);
    [heading].into_iter().chain([words].into_iter().chain(quotes).map(below)).collect()
}

/// For each pole that has words, a row of those and then its typical documents.
fn for_people(topic: &Topic) -> Vec<Vec<Cell<'_>>> {
    let (positive, negative) =
        topic.terms.split_at(topic.weights.partition_point(|&weight| weight > 0.0));
    let poles = [("+", positive, &topic.documents), ("-", negative, &topic.opposite_documents)];
    let mut heading = [topic.topic.number().into(), format!("{:.2}%", 100.0 * topic.share).into()];
    let mut rows = Vec::new();
    for (sign, terms, documents) in poles.into_iter().filter(|pole| !pole.1.is_empty()) {
        let [number, share] = std::mem::replace(&mut heading, [Cell::Empty, Cell::Empty]);
        rows.push(vec![number, share, sign.into(), terms.iter().map(String::as_str).collect()]);
        rows.extend(documents.iter().map(typical_document));
    }
    rows
}

/// The last of four columns shows the document.
pub fn typical_document(example: &Example) -> Vec<Cell<'_>> {
    vec![Cell::Empty, Cell::Empty, Cell::Empty, quoted(example)]
}

fn quoted(Example { id, excerpt }: &Example) -> Cell<'_> {
    format!("  [{id}] {}", excerpt.as_deref().unwrap_or_default()).into()
}
