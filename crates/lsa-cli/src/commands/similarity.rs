use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use lsa_io::{Cell, ReadOptions, Reader, Unit};
use lsa_model::Document;

use crate::args::Common;
use crate::console::Console;
use crate::embed::DOCUMENTS;
use crate::failure::Usage;
use crate::input;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg, Printer};

/// The most texts of which every pair is compared.
const MOST_IN_MATRIX: usize = 3000;
const FILE_EXTENSIONS: [&str; 10] =
    ["txt", "md", "html", "htm", "csv", "tsv", "json", "jsonl", "xlsx", "gz"];
/// Pairs that are compared and printed at a time.
const BATCH: usize = 4096;

/// Each is two places among the texts.
type Pairs = Box<dyn Iterator<Item = [usize; 2]>>;
type Compare<'a> = dyn FnMut(&[[usize; 2]]) -> Vec<lsa_model::Similarity> + 'a;

/// Say how alike any texts are, beside what unrelated texts of their lengths score
#[derive(Args)]
#[command(
    after_help = "Example:\n  lsa similarity wiki.lsa source.txt essays/\n  lsa similarity wiki.lsa \"a cat purrs\" \"kittens are pets\""
)]
pub struct Similarity {
    /// Compare every text with every other, and not the first with the rest
    #[arg(long, conflicts_with = "pairs")]
    matrix: bool,
    /// A table with the columns a and b, or lines of two texts with a tab between them. Each is a
    /// text, or a file's path
    #[arg(long, value_name = "FILE", conflicts_with = "texts")]
    pairs: Option<PathBuf>,
    /// Take everything as text, even the name of a file
    #[arg(long)]
    literal: bool,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    model: ModelSource,
    /// Texts, files (each one text), folders or tables
    #[arg(value_name = "TEXT", required_unless_present = "pairs", help_heading = "Arguments")]
    texts: Vec<String>,
}

impl Similarity {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        let (texts, pairs) = match &self.pairs {
            Some(path) => self.read_pairs(path, console)?,
            None => self.read_arguments(console)?,
        };
        let model = self.model.load_beside_input(MethodName::Lsa, common, console)?;
        let mut comparison = self.model.ask(model.comparison(&texts, common.seed()))?;
        let (mut lacks_cosine, mut has_baseline) = (false, false);
        self.print(&texts, pairs, console, &mut |pairs| {
            let found = comparison.of(pairs);
            lacks_cosine |= found.iter().any(|pair| pair.cosine.is_none());
            has_baseline |= found.iter().any(|pair| pair.baseline.is_some());
            found
        })?;
        if lacks_cosine {
            console.warn("a text has no words that the model uses, and so no cosine");
        } else if !has_baseline {
            console.note("The model has too few documents to say what unrelated texts score.");
        }
        Ok(())
    }

    fn print(
        &self,
        texts: &[Document],
        mut pairs: Pairs,
        console: &Console,
        compare: &mut Compare,
    ) -> Result<()> {
        let is_table = self.format.resolved() == Format::Table;
        let name = |text: usize| {
            let id = &*texts[text].id;
            if is_table { Cell::from(format!("{id:.30}")) } else { Cell::from(id) }
        };
        if self.matrix && is_table && texts.len() <= 12 {
            let found = compare(&pairs.collect::<Vec<_>>());
            let numbers: Vec<_> = (1..=texts.len()).map(|number| number.to_string()).collect();
            let columns: Vec<_> = ["", "text", "words"]
                .into_iter()
                .chain(numbers.iter().map(String::as_str))
                .collect();
            let row = |(row, text): (&[lsa_model::Similarity], usize)| {
                let start = [(text + 1).into(), name(text), row[0].sizes[0].words.into()];
                start.into_iter().chain(row.iter().map(|pair| pair.cosine.into())).collect()
            };
            return self.format.print(
                &columns,
                &found.chunks(texts.len()).zip(0..).map(row).collect::<Vec<_>>(),
                console,
            );
        }
        let row = |(&[a, b], pair): (&[usize; 2], &lsa_model::Similarity)| {
            let mut cells = vec![name(a), name(b), pair.cosine.into()];
            cells.extend(
                [pair.baseline.map(|both| both.mean), pair.baseline.map(|both| both.high)]
                    .map(Cell::from),
            );
            cells.extend(pair.sizes.map(|size| size.words.into()));
            cells.extend(pair.sizes.map(|size| (size.unknown as f32).into()));
            cells
        };
        let columns = [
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
        console.clear_progress();
        let mut printer = Printer::new(console.stdout(), self.format.resolved(), &columns);
        loop {
            let batch: Vec<_> = pairs.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(printer.finish().map(drop)?);
            }
            printer.write(&batch.iter().zip(&compare(&batch)).map(row).collect::<Vec<_>>())?;
        }
    }

    fn read_arguments(&self, console: &Console) -> Result<(Vec<Document>, Pairs)> {
        let mut texts = Vec::new();
        for argument in &self.texts {
            if console.host_of(Path::new(argument), DOCUMENTS).is_some() {
                let mut reader = input::open(&[argument.into()], &ReadOptions::default(), console)?;
                texts.extend(input::documents(&mut reader).collect::<Result<Vec<_>, _>>()?);
                continue;
            }
            texts.extend(self.resolve(argument, Path::new(""), console)?);
        }
        let pairs: Pairs = match texts.len() {
            ..2 => return Err(Usage("give at least two texts".into()).into()),
            len if !self.matrix => Box::new((1..len).map(|other| [0, other])),
            len @ ..=MOST_IN_MATRIX => Box::new((0..len * len).map(move |at| [at / len, at % len])),
            len => bail!(
                "--matrix takes up to {MOST_IN_MATRIX} texts, not {len}; `lsa transform` gives their vectors"
            ),
        };
        Ok((texts, pairs))
    }

    fn read_pairs(&self, path: &Path, console: &Console) -> Result<(Vec<Document>, Pairs)> {
        let mut texts = Vec::new();
        for cell in lsa_io::read_text_pairs(path, self.model.read.encoding)?.iter().flatten() {
            match <[_; 1]>::try_from(self.resolve(cell, path.parent().unwrap_or(path), console)?) {
                Ok([text]) => texts.push(text),
                Err(_) => bail!(
                    "{}: `{cell}` holds several texts; give one file in each place",
                    path.display()
                ),
            }
        }
        let pairs = (0..texts.len()).step_by(2).map(|first| [first, first + 1]);
        Ok((texts, Box::new(pairs)))
    }

    /// The texts of a file or folder, here or `beside` a list; or else the argument itself.
    fn resolve(&self, argument: &str, beside: &Path, console: &Console) -> Result<Vec<Document>> {
        let is_file = |path: &PathBuf| {
            if self.pairs.is_some() {
                path.is_file() && path.extension().is_some()
            } else {
                path.exists() || argument == "-"
            }
        };
        let path = [argument.into(), beside.join(argument)]
            .into_iter()
            .find(is_file)
            .filter(|_| !self.literal);
        let Some(path) = path else {
            let extension = crate::output::extension(Path::new(argument));
            if !self.literal && !argument.contains(' ') && FILE_EXTENSIONS.contains(&&*extension) {
                bail!(
                    "there is no file {argument}; check the path, or use --literal if it is a text"
                );
            }
            return Ok(vec![Document::new(argument, argument)]);
        };
        let options = ReadOptions { default_unit: Some(Unit::File), ..self.model.read.options() };
        let options = input::without_outputs(&options, console);
        let mut texts = input::documents(&mut Reader::open(&[&path], &options)?)
            .collect::<Result<Vec<_>, _>>()?;
        if let [only] = &mut texts[..] {
            only.id = if path.is_dir() { only.id.clone() } else { argument.into() };
        }
        Ok(texts)
    }
}
