//! Word vectors: window counts, PMI, then truncated SVD.

use std::error::Error;

use lsa_core::{Csr, Progress, RowBlocks};
use lsa_counts::{
    Analyzer, BoundedCorpus, BoundedCounter, Bounds, Decay, NO_COLUMN, Pairs, TermStatistics,
    TextOptions, WindowOptions,
};
use lsa_linalg::{BlockOperator, Operator, Panel, SparseOperator, shift_and_scale};
use lsa_sparse::SparseRows;
use lsa_store::{Container, Shards};
use lsa_svd::{Rank, SvdOptions};
use lsa_weight::{Association, PmiOptions, Scheme, Statistics};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::budget::{Sizes, require_memory};
use crate::postings::StoredWeights;
use crate::space::{MAIN, Reduced, Space};
use crate::sparse::StoredCounts;
use crate::vocabulary::Vocabulary;
use crate::{
    Budget, Document, Documents, FitOptions, Fitted, Info, Method, Model, Result, RunningText,
    SvdFit, in_batches,
};

/// The options of word vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    pub(crate) fn validate(&self) -> Result<()> {
        self.window.validate()?;
        self.pmi.validate()?;
        Ok(self.svd(0).validate()?)
    }

    fn svd(&self, seed: u64) -> SvdOptions {
        let rank = self.dimensions.map_or(Rank::AtMost(300), Rank::Exactly);
        SvdOptions { power: self.power, tolerance: self.tolerance, seed, ..SvdOptions::new(rank) }
    }

    /// Also gives the pairs, without their counts.
    fn reduce(
        &self,
        pairs: Pairs,
        seed: u64,
        bounds: &Bounds,
        progress: &dyn Progress,
    ) -> Result<(Reduced, Vec<usize>, TermStatistics)> {
        progress.update("weighting", 0, None)?;
        let (k, words) = (self.dimensions.unwrap_or(300), pairs.statistics.df.len());
        let (sizes, numbers) = (
            Sizes { documents: 0, words, terms: 0, entries: 0 },
            SvdOptions::numbers_held(pairs.shape(), k),
        );
        // The counts, the weights twice while they are joined, or the weights and their transpose.
        let held =
            sizes.held(0) + (28 * pairs.entries()).max(16 * pairs.entries() + 4 * numbers) as u64;
        let mut shards = None;
        if held > bounds.memory {
            require_memory(sizes.shelved(numbers, bounds).min(held), Some(bounds.memory))?;
            shards = Some(Shards::new(&bounds.folder, pairs.shape().1, true)?);
        }
        let mut parts = Vec::new();
        self.pmi.fit(&pairs)?.sweep(&mut |block| {
            match &mut shards {
                Some(shards) => shards.push(block.map(|&weight| weight as f32).view())?,
                None => parts.push(SparseRows::copy_of(block, |weight| weight as f32)),
            }
            Ok(())
        })?;
        let (words, contexts, statistics) = pairs.into_terms();
        let reduced = match shards {
            Some(shards) => {
                self.vectors(&BlockOperator::new(&shards)?, [&words, &contexts], seed, progress)?
            }
            None => {
                let matrix = SparseRows::stack(parts, contexts.len());
                self.vectors(
                    &SparseOperator::new(matrix.view())?,
                    [&words, &contexts],
                    seed,
                    progress,
                )?
            }
        };
        Ok((reduced, words, statistics))
    }

    fn vectors(
        &self,
        matrix: &impl Operator,
        [words, contexts]: [&[usize]; 2],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Reduced> {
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
        Ok(Reduced::of_terms(Fitted::Words(SvdFit::new(&svd, report)), vectors))
    }
}

/// Running text that was read for word vectors within a [`Budget`].
pub struct WordIntake(BoundedCorpus);

impl WordIntake {
    /// Reads a stream of documents, and stops at its first error.
    pub fn read<E: Error + Send + Sync + 'static>(
        documents: impl Iterator<Item = Result<Document, E>> + Send,
        options: &TextOptions,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (mut counter, mut done) = (BoundedCounter::new(options, budget.bounds(0)), 0);
        in_batches(documents, |batch| -> Result<()> {
            progress.update("reading", done, None)?;
            done += batch.len();
            Ok(counter.add(batch)?)
        })?;
        Ok(Self(counter.finish()?))
    }

    /// The rules that the text was read by.
    pub fn analyzer(&self) -> &Analyzer {
        self.0.analyzer()
    }

    /// As [`Model::fit_words`].
    pub fn fit(self, settings: &WordSettings, seed: u64, progress: &dyn Progress) -> Result<Model> {
        settings.validate()?;
        progress.update("counting", 0, None)?;
        let (Self(corpus), mut container) = (self, Container::default());
        let pairs = corpus.pairs(&settings.window, seed)?;
        let (analyzer, lexicon) = (corpus.analyzer().clone(), corpus.lexicon().clone());
        let (documents, bounds) = (corpus.size().0, corpus.bounds().clone());
        drop(corpus);
        let (reduced, words, statistics) = settings.reduce(pairs, seed, &bounds, progress)?;

        Documents::put(&mut container, Default::default());
        StoredWeights::put(&mut container, "postings", Csr::zero((0, 0)));
        StoredCounts::put(&mut container, "counts", Csr::zero((0, lexicon.spellings.len())));
        let mut column_of = vec![NO_COLUMN; statistics.df.len()];
        words.iter().zip(0..).for_each(|(&term, column)| column_of[term] = column);
        let df = words.iter().map(|&term| statistics.df[term]).collect();
        let weights =
            Scheme::TFIDF.fit_statistics(&Statistics::new(documents as u64, df))?.term_weights;
        let options =
            FitOptions { method: Method::Words(settings.clone()), seed, ..Default::default() };
        let info =
            Info::new(&options, analyzer, 0, &statistics, &column_of, settings.window.focus.min_df);
        Vocabulary::put(
            &mut container,
            lexicon,
            column_of,
            &statistics,
            [weights.clone(), weights],
        );
        Info { fitted: Space::put(&mut container, MAIN, reduced).0, ..info }.put(&mut container);
        Model::from_container(container)
    }
}

impl Model {
    /// Fits word vectors, in about `memory` bytes beside the text. The model holds no documents; a
    /// text's vector is the sum of its words', weighted by TF-IDF.
    pub fn fit_words(
        text: RunningText,
        settings: &WordSettings,
        seed: u64,
        memory: Option<u64>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let bounds = Budget::new(memory.unwrap_or(u64::MAX)).bounds(0);
        WordIntake(BoundedCorpus::new(text.0, bounds)).fit(settings, seed, progress)
    }
}
