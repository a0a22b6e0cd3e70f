//! Word vectors: window counts, PMI, then truncated SVD.

use lsa_core::{Csr, Panel, Progress, Reducer, RowBlocks, SparseOperator, SparseRows};
use lsa_counts::{Decay, Language, NO_COLUMN, Pairs, TermStatistics, WindowOptions};
use lsa_store::Container;
use lsa_svd::{Rank, SvdOptions};
use lsa_weight::{Association, PmiOptions, Scheme, Statistics};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::postings::StoredWeights;
use crate::space::{MAIN, Reduced, Space};
use crate::sparse::StoredCounts;
use crate::vocabulary::Vocabulary;
use crate::{
    Documents, FitOptions, Fitted, Info, Method, Model, ModelError, Result, RunningText, SvdFit,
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
        memory: Option<u64>,
        progress: &dyn Progress,
    ) -> Result<(Reduced, Vec<usize>, TermStatistics)> {
        progress.update("weighting", 0, None)?;
        let solver_bytes =
            4 * SvdOptions::numbers_held(pairs.shape(), self.dimensions.unwrap_or(300)) as u64;
        let (mut parts, mut entries) = (Vec::new(), 0);
        // The matrix and its transpose.
        let needed = |entries: u64| solver_bytes + 16 * entries;
        self.pmi.fit(&pairs)?.sweep(&mut |block| {
            entries += block.nnz() as u64;
            parts.extend(
                memory
                    .is_none_or(|allowed| needed(entries) <= allowed)
                    .then(|| SparseRows::copy_of(block, |weight| weight as f32)),
            );
            Ok(())
        })?;
        if let Some(allowed) = memory.filter(|&allowed| needed(entries) > allowed) {
            return Err(ModelError::OverBudget { needed: needed(entries), allowed });
        }
        let (words, contexts, statistics) = pairs.into_terms();
        let matrix = SparseRows::stack(parts, contexts.len());

        let (svd, report) = self
            .svd(seed)
            .fit_with_progress::<f32>(&SparseOperator::new(matrix.view())?, progress)?;
        let mut vectors = svd.transform(matrix.view())?;
        let scales: Vec<f32> = svd
            .singular_values()
            .iter()
            .map(|sigma| (self.context_weight * sigma.powf(self.power)) as f32)
            .collect();
        vectors.par_rows_mut().zip(&words).for_each(|(vector, word)| {
            let as_context =
                contexts.binary_search(word).map_or(&[][..], |column| svd.components().row(column));
            vector
                .iter_mut()
                .zip(as_context)
                .zip(&scales)
                .for_each(|((value, context), scale)| *value += scale * context);
        });
        let (fitted, documents) =
            (Fitted::Words(SvdFit::new(&svd, report)), Panel::zeros(0, vectors.cols()));
        Ok((
            Reduced {
                fitted,
                terms: vectors,
                documents,
                empty: Vec::new(),
                background: Vec::new(),
            },
            words,
            statistics,
        ))
    }
}

impl Model {
    /// Fits word vectors. The model holds no documents; a text's vector is the sum of its words',
    /// weighted by TF-IDF.
    pub fn fit_words(
        text: RunningText,
        settings: &WordSettings,
        seed: u64,
        memory: Option<u64>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        settings.validate()?;
        progress.update("counting", 0, None)?;
        let pairs = settings.window.count(&text.0, seed, memory)?;
        let (analyzer, lexicon, documents) =
            (text.analyzer().clone(), text.0.lexicon().clone(), text.0.documents());
        drop(text);
        let (reduced, words, statistics) = settings.reduce(pairs, seed, memory, progress)?;

        let mut container = Container::default();
        Documents::put(&mut container, Default::default());
        StoredWeights::put(&mut container, "postings", Csr::zero((0, 0)));
        StoredCounts::put(&mut container, "counts", Csr::zero((0, lexicon.spellings.len())));
        let mut column_of = vec![NO_COLUMN; statistics.df.len()];
        words.iter().zip(0..).for_each(|(&term, column)| column_of[term] = column);
        let df = words.iter().map(|&term| statistics.df[term]).collect();
        let weights =
            Scheme::TFIDF.fit_statistics(&Statistics::new(documents as u64, df))?.term_weights;
        Vocabulary::put(
            &mut container,
            lexicon,
            column_of,
            &statistics,
            [weights.clone(), weights],
        );
        let info = Info {
            options: FitOptions {
                method: Method::Words(settings.clone()),
                seed,
                memory,
                ..Default::default()
            },
            analyzer,
            stemmers: Language::STEMMERS.into(),
            documents: 0,
            empty_documents: 0,
            terms: words.len(),
            all_terms: statistics.df.len(),
            tokens: statistics.totals.iter().sum(),
            min_df: settings.window.focus.min_df,
            mean_size: (1.0, 1.0),
            fitted: Space::put(&mut container, MAIN, reduced).0,
            ensemble: Fitted::None,
            changed: 0,
        };
        info.put(&mut container);
        Self::from_container(container)
    }
}
