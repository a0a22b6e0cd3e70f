//! One shard's part in a round of the k-means that EM starts from.

use std::borrow::Cow;

use fastrand::Rng;
use lsa_core::CsrView;
use lsa_linalg::{Panel, Real, multiply};
use lsa_sparse::with_values;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::sums::Sums;

/// Documents whose scores are held at once.
const BATCH: usize = 1 << 14;

pub(crate) fn scrambled(seed: u64, number: usize) -> Rng {
    Rng::with_seed(Rng::with_seed(Rng::with_seed(seed).u64(..) ^ number as u64).u64(..))
}

/// One round of k-means. The state is each document's cluster.
#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "T: Real + Serialize", deserialize = "T: Real + Deserialize<'de>"))]
pub(crate) struct Round<'a, T: Real> {
    pub seed: u64,
    pub rarities: Cow<'a, [f64]>,
    /// Each the sum of its members. Without them, documents are dealt out at random.
    pub centres: Option<Cow<'a, Panel<T>>>,
    /// For each cluster, whether its members must stay.
    pub stays: Vec<bool>,
    /// Whether the new clusters' counts are wanted, and not their centres.
    pub sums_counts: bool,
}

impl<T: Real> Round<'_, T> {
    pub fn run(
        &self,
        first_row: usize,
        [counts, by_term]: [CsrView<T>; 2],
        before: &Panel<T>,
        after: &mut Panel<T>,
        sums: &mut Sums<T>,
    ) {
        let k = self.stays.len();
        let length = |row: usize| {
            let terms = &counts.indices()[counts.indptr().outer_inds_sz(row)];
            terms.iter().map(|&term| self.rarities[term as usize].powi(2)).sum::<f64>().sqrt()
        };
        let lengths: Vec<f64> =
            (0..counts.rows()).into_par_iter().with_min_len(256).map(length).collect();
        let clusters = match &self.centres {
            Some(centres) => self.nearest(counts, centres, before, &lengths),
            // Each run of `k` documents fills every cluster, from a random one on.
            None => (first_row..first_row + counts.rows())
                .map(|row| (row + scrambled(self.seed, row / k).usize(..k)) % k)
                .collect(),
        };
        let mut members = vec![0.0; k];
        clusters
            .iter()
            .zip(&lengths)
            .for_each(|(&cluster, &length)| members[cluster] += f64::from(length > 0.0));
        sums.add_numbers(members);
        sums.by_term(by_term.rows(), k).par_rows_mut().enumerate().for_each(|(term, sums)| {
            for (document, &count) in by_term.outer_view(term).expect("the term exists").iter() {
                sums[clusters[document]] += if self.sums_counts {
                    count
                } else {
                    T::of(self.rarities[term] / lengths[document])
                };
            }
        });
        *after = Panel::from_fn(clusters.len(), 1, |row, _| T::of(clusters[row] as f64));
    }

    fn nearest(
        &self,
        counts: CsrView<T>,
        centres: &Panel<T>,
        before: &Panel<T>,
        lengths: &[f64],
    ) -> Vec<usize> {
        let squares = |rows: &[T]| {
            let mut sums = vec![0.0; centres.cols()];
            rows.chunks(sums.len()).for_each(|row| {
                sums.iter_mut().zip(row).for_each(|(sum, entry)| *sum += entry.widen().powi(2))
            });
            sums
        };
        let parts: Vec<_> =
            centres.as_slice().par_chunks(1024 * centres.cols()).map(squares).collect();
        let scale = |at: usize| {
            T::of(parts.iter().map(|part| part[at]).sum::<f64>().max(1.0).sqrt().recip())
        };
        let (scales, mut scores, mut clusters): (Vec<T>, _, _) =
            ((0..self.stays.len()).map(scale).collect(), Panel::default(), Vec::new());
        for first in (0..counts.rows()).step_by(BATCH) {
            let rows = counts.slice_outer(first..counts.rows().min(first + BATCH));
            let weights = rows
                .indices()
                .par_iter()
                .with_min_len(1 << 14)
                .map(|&term| T::of(self.rarities[term as usize]));
            scores.reshape(rows.rows(), centres.cols());
            multiply(
                with_values(rows, weights.collect()).view(),
                centres.view(),
                scores.view_mut(),
            );
            let best = |(at, scores): (usize, &mut [T])| {
                let own = before.row(first + at)[0].widen() as usize;
                // Its own part in a centre would hold each document where it is.
                scores[own] -= T::of(lengths[first + at]);
                let scores =
                    scores.iter().zip(&scales).map(|(&score, &scale)| score * scale).enumerate();
                let best =
                    scores.fold(
                        (own, T::of(1e-3)),
                        |best, next| if next.1 > best.1 { next } else { best },
                    );
                if self.stays[own] { own } else { best.0 }
            };
            clusters.par_extend(scores.par_rows_mut().enumerate().map(best));
        }
        clusters
    }
}
