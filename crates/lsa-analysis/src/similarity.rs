//! How alike any two texts are, and what to read that against.

use lsa_counts::{Analyzer, TermShape};
use lsa_model::Model;
use lsa_neighbors::Points;
use rayon::prelude::*;

use crate::baseline::{Baseline, Baselines, Unrelated};
use crate::error::Result;

/// How much there is of a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextSize {
    /// All its words, stop words included.
    pub words: usize,
    /// The share of those that are no stop words, which the model does not use.
    pub unknown: f64,
}

/// Two texts compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    /// `None` if one has no word that the model uses.
    pub cosine: Option<f32>,
    /// The size of each text.
    pub sizes: [TextSize; 2],
    /// What unrelated texts of these lengths score; `None` if the model has too few documents.
    pub baseline: Option<Baseline>,
}

/// Texts that are ready to be compared, from [`comparison`].
pub struct Comparison {
    points: Points,
    sizes: Vec<TextSize>,
    baselines: Baselines,
}

impl Comparison {
    /// Compares these pairs of the texts.
    ///
    /// # Panics
    /// If a pair points beyond the texts.
    pub fn of(&mut self, pairs: &[[usize; 2]]) -> Vec<Similarity> {
        let baselines = self.baselines.of(pairs);
        let compare = |(&[a, b], baseline): (&[usize; 2], Option<Baseline>)| Similarity {
            cosine: self.points.cosine(a, &self.points, b),
            sizes: [self.sizes[a], self.sizes[b]],
            baseline,
        };
        pairs.par_iter().zip(baselines).map(compare).collect()
    }
}

/// Compares these pairs of `texts`. `seed` draws the unrelated texts.
///
/// # Panics
/// If a pair points beyond the texts.
pub fn similarity(
    model: &Model,
    texts: &[impl AsRef<str> + Sync],
    pairs: &[[usize; 2]],
    seed: u64,
) -> Result<Vec<Similarity>> {
    Ok(comparison(model, texts, seed)?.of(pairs))
}

/// Readies texts for more pairs than could be held at once.
pub fn comparison(
    model: &Model,
    texts: &[impl AsRef<str> + Sync],
    seed: u64,
) -> Result<Comparison> {
    let counts = model.count(texts)?;
    let lengths: Vec<f64> = counts.outer_iterator().map(|row| row.data().iter().sum()).collect();
    Ok(Comparison {
        points: model.directions(counts)?,
        sizes: sizes(model, texts)?,
        baselines: Unrelated::new(model, seed)?.baselines(&lengths)?,
    })
}

fn sizes(model: &Model, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<TextSize>> {
    let own = &model.info().analyzer;
    let shape = TermShape { pattern: own.shape.pattern.clone(), ..TermShape::default() };
    let every_word = Analyzer {
        stop_words: Default::default(),
        stem: false,
        numbers: true,
        shape,
        ..own.clone()
    };
    let words = every_word.read(texts)?;
    let tally = model.tally(texts)?;
    // A phrase that the model lacks says nothing about its words.
    let is_single = |&spelling: &usize| {
        own.shape.characters.is_some()
            || !own.shape.ngrams.lengths().contains(&1)
            || !tally.lexicon.spellings[spelling].contains(' ')
    };
    let is_known =
        tally.lexicon.terms.iter().map(|term| Ok(model.vocabulary().find(term)?.is_some()));
    let is_known = is_known.collect::<Result<Vec<_>>>()?;
    let size = |(words, counts): (Vec<&str>, lsa_core::sprs::CsVecViewI<f64, u32>)| {
        let mut sums = [0.0; 2];
        for (spelling, count) in counts.iter().filter(|entry| is_single(&entry.0)) {
            sums[usize::from(is_known[tally.lexicon.term_of[spelling] as usize])] += count;
        }
        TextSize { words: words.len(), unknown: sums[0] / (sums[0] + sums[1]).max(1.0) }
    };
    Ok(words.words().zip(tally.matrix.outer_iterator()).map(size).collect())
}
