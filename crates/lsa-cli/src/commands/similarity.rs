use clap::Args;
use lsa_io::Cell;
use lsa_rs::request::{Purpose, SimilarityRequest};
use lsa_rs::{Result, rows};

use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg, Printer, stdout};
use crate::session::Session;

/// The most texts that a table for people shows as a square.
const MOST_IN_SQUARE: usize = 12;
const COLUMNS: [&str; 9] = [
    "a",
    "b",
    "cosine",
    "baseline",
    "baseline_high",
    "words_a",
    "words_b",
    "unknown_a",
    "unknown_b",
];

/// Say how alike any texts are, beside what unrelated texts of their lengths score
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa similarity wiki.lsa source.txt essays/\n  lsa similarity wiki.lsa \"a cat purrs\" \"kittens are pets\""
)]
pub struct Similarity {
    #[command(flatten)]
    request: SimilarityRequest,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
    /// Texts, files (each one text), folders or tables
    #[arg(value_name = "TEXT", required_unless_present = "pairs", help_heading = "Arguments")]
    texts: Vec<String>,
}

impl Similarity {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut texts =
            session.context.texts_to_compare(&self.texts, &self.request, &self.model.read)?;
        let model = self.model.load_beside_input(Purpose::General, &session.context)?;
        let format = self.format.resolved();
        if format == Format::Table {
            texts.iter_mut().for_each(|text| text.id = format!("{:.30}", text.id));
            if self.request.matrix && texts.len() <= MOST_IN_SQUARE {
                return print_square(
                    &model.similarity(&texts, &self.request)?,
                    texts.len(),
                    session,
                );
            }
        }
        session.console.clear_progress();
        let mut printer = Printer::new(stdout(), format, &COLUMNS);
        model.similarity_in_batches(&texts, &self.request, |rows| {
            Ok(printer.write_fields(&COLUMNS, &rows)?)
        })?;
        printer.finish()?;
        Ok(())
    }
}

fn print_square(pairs: &[rows::Similarity], texts: usize, session: &Session) -> Result<()> {
    let numbers: Vec<_> = (1..=texts).map(|number| number.to_string()).collect();
    let columns: Vec<_> =
        ["", "text", "words"].into_iter().chain(numbers.iter().map(String::as_str)).collect();
    let mut rows = Vec::new();
    for (pairs, number) in pairs.chunks(texts).zip(1usize..) {
        let mut cells = vec![number.into(), pairs[0].a.into(), pairs[0].words_a.into()];
        cells.extend(pairs.iter().map(|pair| Cell::from(pair.cosine)));
        rows.push(cells);
    }
    session.print_cells(Format::Table, &columns, &rows)
}
