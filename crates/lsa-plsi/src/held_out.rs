//! Measuring a model on text that it was not fitted to.

use std::ops::Range;

use fastrand::Rng;
use lsa_core::{Csr, CsrView, Progress, Reducer};
use lsa_linalg::Real;
use lsa_linalg::faer::MatRef;
use lsa_sparse::{build_rows, filter_entries, vectorized};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::math::weighted_log_sum;
use crate::rows::row_sums;
use crate::{Plsi, PlsiError, PlsiOptions};

/// Perplexity by document completion: half of each document's tokens, drawn at random, give its
/// mix, and the other half is scored. Terms that the fit never saw are counted but not scored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldOut {
    /// `exp(−log-likelihood / scored tokens)`.
    pub perplexity: f64,
    /// Documents measured.
    pub documents: usize,
    /// Tokens scored.
    pub scored_tokens: f64,
    /// Tokens, of both halves, whose term the fit never saw.
    pub unseen_tokens: f64,
}

impl<T: Real> Plsi<T> {
    /// Measures the model on new documents. `seed` chooses the halves.
    pub fn held_out(&self, counts: CsrView<T>, seed: u64) -> Result<HeldOut, PlsiError> {
        lsa_sparse::check_rows(counts, self.terms())?;
        lsa_sparse::check_counts(counts, T::widen)?;
        let seen = filter_entries(counts, |_, term| self.background()[term] > 0.0);
        let [given, scored] = split_tokens(seen.view(), 0.5, seed);
        let scored_tokens = total(scored.view());
        if scored_tokens == 0.0 {
            return Err(PlsiError::TooLittleToHoldOut);
        }
        let log_likelihood =
            self.log_likelihood(scored.view(), self.transform(given.view())?.view());
        Ok(HeldOut {
            perplexity: (-log_likelihood / scored_tokens).exp(),
            documents: row_sums(counts).iter().filter(|&&length| length > 0.0).count(),
            scored_tokens,
            unseen_tokens: total(counts) - total(seen.view()),
        })
    }
}

/// Held-out perplexity for a rising number of topics.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopicCurve {
    /// The number of topics, and its perplexity.
    pub points: Vec<(usize, f64)>,
    /// The fewest topics whose perplexity is within 1% of the lowest.
    pub best: usize,
}

impl PlsiOptions {
    /// Tries 2, 3, 4, 6, 8, 12 … topics, up to `self.topics` or until two in a row bring nothing.
    /// A tenth of the documents is held out, unless the options name another share.
    pub fn choose_topics<T: Real>(
        &self,
        counts: CsrView<T>,
        progress: &dyn Progress,
    ) -> Result<TopicCurve, PlsiError> {
        self.choose_topics_of_passages(counts, &[], progress)
    }

    /// [`choose_topics`](Self::choose_topics), with `documents` as in [`fit_passages`](Self::fit_passages).
    pub fn choose_topics_of_passages<T: Real>(
        &self,
        counts: CsrView<T>,
        documents: &[Range<usize>],
        progress: &dyn Progress,
    ) -> Result<TopicCurve, PlsiError> {
        self.validate()?;
        lsa_sparse::check_counts(counts, T::widen)?;
        let share = if self.held_out > 0.0 { self.held_out } else { 0.1 };
        let [training, test] = split_documents(counts, documents, share, self.seed);
        let data =
            crate::data::Data::new(training.view()).map_err(|_| PlsiError::TooLittleToHoldOut)?;
        let most = self.topics.min(data.max_topics());
        let ladder = (0..usize::BITS - 2).flat_map(|power| [2 << power, 3 << power]);
        let mut curve = TopicCurve { points: Vec::new(), best: 0 };
        for topics in ladder.map(|topics: usize| topics.min(most)) {
            let options = Self { topics, held_out: 0.0, ..self.clone() };
            let (plsi, _) = options.train(&data, None, progress)?;
            curve.points.push((topics, plsi.held_out(test.view(), self.seed)?.perplexity));
            let lowest = curve.points.iter().map(|point| point.1).fold(f64::INFINITY, f64::min);
            let best = curve.points.iter().position(|point| point.1 <= 1.01 * lowest).unwrap_or(0);
            curve.best = curve.points[best].0;
            if topics == most || curve.points.len() > best + 2 {
                break;
            }
        }
        Ok(curve)
    }
}

pub(crate) fn total<T: Real>(counts: CsrView<T>) -> f64 {
    counts.data().iter().map(|count| count.widen()).sum()
}

/// The documents that stay, and about `share` of them that do not. Both keep all rows.
pub(crate) fn split_documents<T: Real>(
    counts: CsrView<T>,
    documents: &[Range<usize>],
    share: f64,
    seed: u64,
) -> [Csr<T>; 2] {
    // Of a single book, only passages can be held out.
    let mut documents = documents.to_vec();
    if documents.len() < 2 {
        documents = (0..counts.rows()).map(|row| row..row + 1).collect();
    }
    let held = (share * documents.len() as f64).ceil() as usize;
    let mut is_drawn: Vec<bool> = (0..documents.len()).map(|document| document < held).collect();
    Rng::with_seed(seed).shuffle(&mut is_drawn);
    let mut is_held = vec![false; counts.rows()];
    for (rows, is_drawn) in documents.into_iter().zip(is_drawn) {
        is_held.iter_mut().take(rows.end).skip(rows.start).for_each(|is_held| *is_held = is_drawn);
    }
    [false, true].map(|wanted| filter_entries(counts, |row, _| is_held[row] == wanted))
}

/// The tokens that stay, and about `share` of them that do not.
pub(crate) fn split_tokens<T: Real>(counts: CsrView<T>, share: f64, seed: u64) -> [Csr<T>; 2] {
    /// A larger count is drawn in this many equal pieces.
    const PIECES: f64 = 64.0;
    [false, true].map(|wanted| {
        build_rows(counts.shape(), |row, out| {
            let mut random = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ row as u64);
            for (term, count) in counts.outer_view(row).expect("the row exists").iter() {
                let pieces = count.widen().ceil().min(PIECES);
                let drawn =
                    (0..pieces as usize).filter(|_| (random.f64() < share) == wanted).count();
                if drawn > 0 {
                    out.push(term as u32, T::of(count.widen() * drawn as f64 / pieces));
                }
            }
        })
    })
}

/// `Σ c·ln P(w|d)`, where the background has `share` of each document. Both factors are row-major.
pub(crate) fn log_likelihood<T: Real>(
    counts: CsrView<T>,
    mixes: MatRef<T>,
    topics: MatRef<T>,
    frequencies: &[f64],
    share: f64,
) -> f64 {
    fn row<T>(matrix: MatRef<'_, T>, row: usize) -> &[T] {
        matrix.row(row).try_as_row_major().expect("the factors are row-major").as_slice()
    }
    let of_document = |probabilities: &mut Vec<T>, document: usize| {
        let entries = counts.outer_view(document).expect("the row exists");
        probabilities.clear();
        lsa_linalg::row_dots(
            row(mixes, document),
            entries.indices().iter().map(|&term| row(topics, term as usize)),
            probabilities,
        );
        for (probability, &term) in probabilities.iter_mut().zip(entries.indices()) {
            *probability =
                T::of((1.0 - share) * probability.widen() + share * frequencies[term as usize]);
        }
        vectorized(
            #[inline(always)]
            || weighted_log_sum(entries.data(), probabilities),
        )
    };
    (0..counts.rows())
        .into_par_iter()
        .with_min_len(64)
        .map_init(Vec::new, of_document)
        .collect::<Vec<_>>()
        .iter()
        .sum()
}
