//! How alike any texts are.

use std::path::{Path, PathBuf};

use lsa_io::{ReadOptions, Unit};
use lsa_model::Document;

use super::texts::collected;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::files::extension;
use crate::input::Input;
use crate::model::Model;
use crate::request::{ReadRequest, SimilarityRequest};
use crate::rows::Similarity;

/// The most texts of which every pair is compared.
const MOST_IN_MATRIX: usize = 3000;
const FILE_EXTENSIONS: [&str; 10] =
    ["txt", "md", "html", "htm", "csv", "tsv", "json", "jsonl", "xlsx", "gz"];
/// Pairs that are compared at a time.
const BATCH: usize = 4096;

impl Model {
    /// Compares the first text with each of the others; with `matrix` every text with every other;
    /// and with `pairs` the first with the second, the third with the fourth, and so on.
    pub fn similarity<'a>(
        &self,
        texts: &'a [Document],
        request: &SimilarityRequest,
    ) -> Result<Vec<Similarity<'a>>> {
        collected(|take| self.similarity_in_batches(texts, request, take))
    }

    /// [`similarity`](Self::similarity), which hands over a few thousand rows at a time.
    pub fn similarity_in_batches<'a>(
        &self,
        texts: &'a [Document],
        request: &SimilarityRequest,
        mut take: impl FnMut(Vec<Similarity<'a>>) -> Result<()>,
    ) -> Result<()> {
        let mut pairs = pairs_among(texts.len(), request)?;
        let comparison = lsa_analysis::comparison(self.parts()?, texts, self.context.seed());
        let mut comparison = self.ask(comparison)?;
        let mut lacks_cosine = false;
        let mut has_baseline = false;
        let row = |(&[a, b], pair): (&[usize; 2], lsa_analysis::Similarity)| Similarity {
            a: &texts[a].id,
            b: &texts[b].id,
            cosine: pair.cosine,
            baseline: pair.baseline.map(|baseline| baseline.mean),
            baseline_high: pair.baseline.map(|baseline| baseline.high),
            words_a: pair.sizes[0].words,
            words_b: pair.sizes[1].words,
            unknown_a: pair.sizes[0].unknown as f32,
            unknown_b: pair.sizes[1].unknown as f32,
        };
        loop {
            let batch: Vec<_> = pairs.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                break;
            }
            let rows: Vec<_> = batch.iter().zip(comparison.of(&batch)).map(row).collect();
            lacks_cosine |= rows.iter().any(|row| row.cosine.is_none());
            has_baseline |= rows.iter().any(|row| row.baseline.is_some());
            take(rows)?;
        }
        if lacks_cosine {
            self.context.warn("a text has no words that the model uses, and so no cosine");
        } else if !has_baseline {
            self.context.note("The model has too few documents to say what unrelated texts score.");
        }
        Ok(())
    }
}

/// Each pair is two places among so many texts.
fn pairs_among(
    texts: usize,
    request: &SimilarityRequest,
) -> Result<Box<dyn Iterator<Item = [usize; 2]>>> {
    Ok(match texts {
        _ if request.pairs.is_some() => Box::new((0..texts / 2).map(|at| [2 * at, 2 * at + 1])),
        ..2 => return Err(Error::usage("give at least two texts")),
        _ if !request.matrix => Box::new((1..texts).map(|other| [0, other])),
        2..=MOST_IN_MATRIX => Box::new((0..texts * texts).map(move |at| [at / texts, at % texts])),
        _ => {
            return Err(Error::input(format!(
                "--matrix takes up to {MOST_IN_MATRIX} texts, not {texts}; `transform` gives their vectors"
            )));
        }
    })
}

impl Context {
    /// The texts for [`Model::similarity`]: those of the request's file of pairs, or else of the
    /// `arguments`. Each of those is a file, a folder or a table if there is one of that name.
    pub fn texts_to_compare(
        &self,
        arguments: &[String],
        request: &SimilarityRequest,
        read: &ReadRequest,
    ) -> Result<Vec<Document>> {
        request.validate(!arguments.is_empty())?;
        let resolve = |argument: &str, beside: &Path| match file_named(argument, beside, request)? {
            Some(path) => self.texts_in(&path, argument, read),
            None => Ok(vec![Document::new(argument, argument)]),
        };
        let mut texts = Vec::new();
        for argument in arguments {
            texts.extend(resolve(argument, Path::new(""))?);
        }
        if let Some(list) = &request.pairs {
            for cell in lsa_io::read_text_pairs(list, read.encoding)?.iter().flatten() {
                let found = resolve(cell, list.parent().unwrap_or(list))?;
                if found.len() != 1 {
                    let problem =
                        format!("`{cell}` holds several texts; give one file in each place");
                    return Err(Error::input(problem).about(list.display()));
                }
                texts.extend(found);
            }
        }
        pairs_among(texts.len(), request).map(|_| texts)
    }

    fn texts_in(&self, path: &Path, argument: &str, read: &ReadRequest) -> Result<Vec<Document>> {
        let input = Input::from(path).read_with(read.clone());
        let options = ReadOptions { default_unit: Some(Unit::File), ..input.options(self) };
        let mut texts = input.documents(&options)?;
        if let [only] = &mut texts[..]
            && !path.is_dir()
        {
            only.id = argument.into();
        }
        Ok(texts)
    }
}

/// The file that an argument names, here or `beside` a list of pairs. `None` if it is a text.
fn file_named(
    argument: &str,
    beside: &Path,
    request: &SimilarityRequest,
) -> Result<Option<PathBuf>> {
    if request.literal {
        return Ok(None);
    }
    let is_there = |path: &PathBuf| match request.pairs {
        Some(_) => path.is_file() && path.extension().is_some(),
        None => path.exists() || argument == "-",
    };
    let path = [argument.into(), beside.join(argument)].into_iter().find(is_there);
    let is_like_a_path =
        !argument.contains(' ') && FILE_EXTENSIONS.contains(&&*extension(argument.as_ref()));
    if path.is_none() && is_like_a_path {
        let remedy = "check the path, or use --literal if it is a text";
        return Err(Error::input(format!("there is no file {argument}; {remedy}")));
    }
    Ok(path)
}
