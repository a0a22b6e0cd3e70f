use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use lsa_core::Progress;
use lsa_model::{Collocation, CollocationOptions, Ranking};

use crate::args::{ReadArgs, TextArgs, positive};
use crate::console::Console;
use crate::input;
use crate::output::FormatArg;

#[derive(Clone, Copy, ValueEnum)]
enum RankName {
    /// NPMI² · ln(count)
    Phrases,
    Pmi,
    Npmi,
    Llr,
}

/// List word sequences that occur far more often than chance, or far less
#[derive(Args)]
#[command(after_help = "Example:\n  lsa collocations wiki.txt.gz --top 100")]
pub struct Collocations {
    /// The text, in any form that `lsa fit` reads
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Sequences to show
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = positive())]
    top: usize,
    /// Their order
    #[arg(long, default_value = "phrases")]
    rank: RankName,
    /// The longest sequence, from 2 to 4 words
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(2..=4))]
    max_words: u8,
    /// Leave out rarer sequences [default: 5, and 3 in under 100,000 words]
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// List the pairs that are significantly rarer than chance instead, such as "the of"
    #[arg(long, conflicts_with_all = ["rank", "max_words", "min_count"])]
    avoided: bool,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Collocations {
    pub fn run(self, console: &Console) -> Result<()> {
        let text = input::running_text(&self.inputs, &self.read, &self.text, true, console)?;
        console.update("counting", 0, None)?;
        let ranking =
            [Ranking::Phrases, Ranking::Pmi, Ranking::Npmi, Ranking::Llr][self.rank as usize];
        let options = CollocationOptions {
            max_words: self.max_words.into(),
            min_count: self.min_count,
            ranking,
            top: self.top,
        };
        let found = match self.avoided {
            true => text.avoided(self.top).with_context(|| input::naming(&self.inputs))?,
            false => text.collocations(&options),
        };
        if found.is_empty() {
            console.warn("nothing stands out from chance; give more text");
        }
        let row = |Collocation { words, count, word_counts, total, scores }| {
            let scores = [scores.expected, scores.pmi, scores.npmi, scores.llr].map(Into::into);
            let (words, word_counts) =
                (Vec::into_iter(words).collect(), Vec::into_iter(word_counts).collect());
            [&[words, u64::into(count)][..], &scores, &[word_counts, u64::into(total)]].concat()
        };
        let columns = ["words", "count", "expected", "pmi", "npmi", "llr", "word_counts", "total"];
        self.format.print(&columns, &found.into_iter().map(row).collect::<Vec<_>>(), console)
    }
}
