//! How alike any two texts are, and what to read that against.

use lsa_counts::{Analyzer, TermShape};
use rayon::prelude::*;

use crate::baseline::Unrelated;
use crate::reading::widen;
use crate::{Baseline, Model, Result};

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
    /// Of each.
    pub sizes: [TextSize; 2],
    /// What unrelated texts of these lengths score; `None` if the model has too few documents.
    pub baseline: Option<Baseline>,
}

impl Model {
    /// Compares these pairs of `texts`. `seed` draws the unrelated texts.
    ///
    /// # Panics
    /// If a pair points beyond the texts.
    pub fn similarity(
        &self,
        texts: &[impl AsRef<str> + Sync],
        pairs: &[[usize; 2]],
        seed: u64,
    ) -> Result<Vec<Similarity>> {
        let counts = self.vocabulary.project(&self.tally(texts)?)?;
        let lengths: Vec<f64> =
            counts.outer_iterator().map(|row| row.data().iter().sum()).collect();
        let (points, sizes) = (self.directions(counts)?, self.sizes(texts)?);
        let wanted: Vec<_> = pairs.iter().map(|pair| pair.map(|text| lengths[text])).collect();
        let baselines = Unrelated::new(self, seed)?.baselines(&wanted)?;
        let compare = |(&[a, b], baseline): (&[usize; 2], Option<Baseline>)| Similarity {
            cosine: points.cosine(a, &points, b),
            sizes: [sizes[a], sizes[b]],
            baseline,
        };
        Ok(pairs.par_iter().zip(baselines).map(compare).collect())
    }

    fn sizes(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<TextSize>> {
        let own = &self.info.analyzer;
        let shape = TermShape { pattern: own.shape.pattern.clone(), ..TermShape::default() };
        let every_word = Analyzer {
            stop_words: Default::default(),
            stem: false,
            numbers: true,
            shape,
            ..own.clone()
        };
        let (words, tally) = (every_word.read(texts)?, widen(own.read(texts)?.tally()));
        // A phrase that the model lacks says nothing about its words.
        let is_single = |&spelling: &usize| {
            own.shape.characters.is_some()
                || !own.shape.ngrams.lengths().contains(&1)
                || !tally.lexicon.spellings[spelling].contains(' ')
        };
        let is_known =
            tally.lexicon.terms.iter().map(|term| Ok(self.vocabulary.find(term)?.is_some()));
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
}
