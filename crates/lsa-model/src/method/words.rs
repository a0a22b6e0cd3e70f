//! Word vectors: window counts, PMI, then truncated SVD.

use lsa_core::{CsrView, Progress};
use lsa_counts::{Decay, WindowOptions};
use lsa_linalg::{BlockOperator, Operator, Panel, SparseOperator, multiply, shift_and_scale};
use lsa_svd::{Rank, SvdOptions};
use lsa_weight::{Association, PmiOptions};
use rayon::prelude::*;

use super::contract::{Findings, Settings};
use super::summary::Summary;
use super::svd::SvdFit;
use super::vectors::{Folded, Geometry, TermVectors, empty_rows};
use crate::blocks::Blocks;
use crate::budget::{Place, Sizes};
use crate::error::Result;

const DIMENSIONS: usize = 300;

/// The options of word vectors.
#[derive(Clone, Debug, PartialEq)]
pub struct WordSettings {
    /// By default 300, or the rank if that is lower.
    pub dimensions: Option<usize>,
    /// What is counted.
    pub window: WindowOptions,
    /// How it is weighted.
    pub pmi: PmiOptions,
    /// `p` in `(U + context_weight·V)·Σ^p`.
    pub power: f64,
    /// How much of a word's vector as a context is added to its own.
    pub context_weight: f64,
    /// The relative error allowed in each singular value.
    pub tolerance: f64,
}

impl Default for WordSettings {
    fn default() -> Self {
        Self {
            dimensions: None,
            window: WindowOptions {
                decay: Decay::Linear,
                subsample: 1e-4,
                min_count: 5,
                ..WindowOptions::new(5)
            },
            pmi: PmiOptions { shift: 0.8, smoothing: 0.9, ..PmiOptions::new(Association::Ppmi) },
            power: 0.5,
            context_weight: 0.5,
            tolerance: SvdOptions::TOLERANCE,
        }
    }
}

impl WordSettings {
    fn svd(&self, seed: u64) -> SvdOptions {
        let rank = self.dimensions.map_or(Rank::AtMost(DIMENSIONS), Rank::Exactly);
        SvdOptions { power: self.power, tolerance: self.tolerance, seed, ..SvdOptions::new(rank) }
    }

    /// Decomposes the PMI of words × contexts. `sides` has the lexicon's term for each of both.
    pub(crate) fn fit(
        &self,
        weights: &Blocks<f32>,
        sides: [&[usize]; 2],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(WordFit, TermVectors)> {
        match weights {
            Blocks::Memory(matrix) => {
                self.vectors(&SparseOperator::new(matrix.view())?, sides, seed, progress)
            }
            spilled => self.vectors(&BlockOperator::new(spilled)?, sides, seed, progress),
        }
    }

    fn vectors(
        &self,
        matrix: &impl Operator,
        [words, contexts]: [&[usize]; 2],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(WordFit, TermVectors)> {
        let (svd, report) = self.svd(seed).fit_with_progress::<f32>(matrix, progress)?;
        let mut vectors = Panel::zeros(words.len(), svd.singular_values().len());
        matrix.mul(svd.components().view(), vectors.view_mut())?;
        shift_and_scale(&mut vectors, svd.projected_mean(), &svd.scales());
        let scales: Vec<f32> = svd
            .singular_values()
            .iter()
            .map(|sigma| (self.context_weight * sigma.powf(self.power)) as f32)
            .collect();
        vectors.par_rows_mut().zip(words).for_each(|(vector, word)| {
            let as_context =
                contexts.binary_search(word).map_or(&[][..], |column| svd.components().row(column));
            vector
                .iter_mut()
                .zip(as_context)
                .zip(&scales)
                .for_each(|((value, context), scale)| *value += scale * context);
        });
        Ok((WordFit(SvdFit::new(&svd, report)), vectors.into()))
    }
}

impl Settings for WordSettings {
    fn validate(&self) -> Result<()> {
        self.window.validate()?;
        self.pmi.validate()?;
        Ok(self.svd(0).validate()?)
    }

    fn can_spill(&self) -> bool {
        true
    }

    fn expected_dimensions(&self, _sizes: Sizes) -> usize {
        self.dimensions.unwrap_or(DIMENSIONS)
    }

    /// Its rows are words, and its terms are their contexts.
    fn bytes_needed(&self, sizes: Sizes, _place: Place) -> u64 {
        SvdOptions::bytes_needed::<f32>((sizes.rows, sizes.terms), self.expected_dimensions(sizes))
    }

    fn chosen_dimensions(&mut self) -> &mut [usize] {
        self.dimensions.as_mut_slice()
    }
}

/// What the decomposition of words × contexts found.
#[derive(Clone, Debug, PartialEq)]
pub struct WordFit(pub SvdFit);

impl Findings for WordFit {
    fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    fn converged(&self) -> bool {
        self.0.converged
    }

    fn is_consistent(&self) -> bool {
        self.0.is_consistent()
    }

    fn geometry(&self) -> Geometry {
        Geometry::Signed
    }

    /// A text's vector is the weighted sum of its words'.
    fn fold_in(&self, terms: TermVectors, rows: CsrView<f32>) -> Result<Folded> {
        let mut vectors = Panel::zeros(rows.rows(), self.dimensions());
        multiply(rows, terms.vectors.view(), vectors.view_mut());
        Ok(Folded { vectors, empty: empty_rows(rows), geometry: Geometry::Signed })
    }

    fn make_terms_comparable(&self, _terms: &mut Panel<f32>) {}

    fn shares(&self) -> Option<&[f64]> {
        self.0.shares()
    }

    fn summary(&self, tokens: f64) -> Summary {
        self.0.summary(tokens)
    }
}
