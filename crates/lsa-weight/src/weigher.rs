//! Fitting a scheme, and applying it.

use lsa_core::{Csr, CsrView, Float};
use lsa_sparse::{check_counts, with_values, zeroed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Global, Local, Norm, Scheme, Statistics, WeightError, bm25_half_way};

/// Rows of one task.
const CHUNK: usize = 256;
/// Whole counts below this have their local weight in a table.
const TABLE: usize = 64;

/// A [`Scheme`] fitted to a collection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weigher {
    /// The formulas.
    pub scheme: Scheme,
    /// The global weight of each term.
    pub term_weights: Vec<f64>,
    /// The mean sum of a document's counts.
    pub mean_length: f64,
    /// The mean number of distinct terms in a document.
    pub mean_distinct: f64,
}

impl Scheme {
    /// Fits the global weights to `counts`.
    pub fn fit<C: Copy + Into<f64> + Sync>(
        &self,
        counts: CsrView<C>,
    ) -> Result<Weigher, WeightError> {
        self.fit_statistics(&Statistics::measure(counts, self.global == Global::Entropy)?)
    }

    /// Fits the global weights to statistics that the caller has.
    pub fn fit_statistics(&self, statistics: &Statistics) -> Result<Weigher, WeightError> {
        self.validate()?;
        let &Statistics { documents, ref df, mean_length, ref entropy } = statistics;
        if let Some(term) = df.iter().position(|&df| df > documents) {
            return Err(WeightError::InvalidFrequency { term, df: df[term], documents });
        }
        let entropy = entropy.as_deref().filter(|entropy| entropy.len() == df.len());
        if self.global == Global::Entropy && entropy.is_none() {
            return Err(WeightError::MissingStatistic { needed: "the entropy of each term" });
        }
        if matches!(self.local, Local::Bm25 { .. }) && mean_length.is_none() {
            return Err(WeightError::MissingStatistic { needed: "the mean length of a document" });
        }
        let weight = |term: usize| {
            self.of_term(documents as f64, df[term] as f64, entropy.map_or(0.0, |all| all[term]))
        };
        let positive = |mean: f64| if mean > 0.0 { mean } else { 1.0 };
        Ok(Weigher {
            scheme: *self,
            term_weights: (0..df.len()).map(weight).collect(),
            mean_length: positive(mean_length.unwrap_or(1.0)),
            mean_distinct: positive(df.iter().sum::<u64>() as f64 / documents as f64),
        })
    }
}

impl Weigher {
    /// Weights each row by itself. The result has the same stored entries, of which some may be 0.
    pub fn transform<C, T>(&self, counts: CsrView<C>) -> Result<Csr<T>, WeightError>
    where
        C: Copy + Into<f64> + Sync,
        T: Float,
    {
        self.transform_with(counts, &self.term_weights)
    }

    /// [`transform`](Self::transform), with these global weights in place of its own.
    pub fn transform_with<C, T>(
        &self,
        counts: CsrView<C>,
        term_weights: &[f64],
    ) -> Result<Csr<T>, WeightError>
    where
        C: Copy + Into<f64> + Sync,
        T: Float,
    {
        check_counts(counts, C::into)?;
        let got = counts.cols();
        let expected = term_weights.len();
        if got != expected {
            return Err(lsa_core::Error::TermMismatch { got, expected }.into());
        }
        let table: [f64; TABLE] =
            std::array::from_fn(
                |count| if count == 0 { 0.0 } else { self.scheme.of_count(count as f64) },
            );
        let offsets = counts.proper_indptr();
        let mut values = zeroed::<T>(counts.nnz());
        let mut rest = &mut values[..];
        let mut tasks = Vec::new();
        for first in (0..counts.rows()).step_by(CHUNK) {
            let offsets = &offsets[first..=counts.rows().min(first + CHUNK)];
            let out;
            (out, rest) = rest.split_at_mut((offsets[offsets.len() - 1] - offsets[0]) as usize);
            tasks.push((offsets, out));
        }
        tasks.into_par_iter().for_each(|(offsets, out)| {
            let mut out = out.iter_mut();
            let mut weights = Vec::new();
            for row in offsets.windows(2).map(|pair| pair[0] as usize..pair[1] as usize) {
                let columns = &counts.indices()[row.clone()];
                let counts = &counts.data()[row];
                let scale = self.weigh_row(&table, term_weights, columns, counts, &mut weights);
                weights.iter().zip(&mut out).for_each(|(weight, out)| *out = T::of(weight * scale));
            }
        });
        Ok(with_values(counts, values))
    }

    /// Fills `weights` with local × global, and returns the factor that normalises them.
    fn weigh_row<C: Copy + Into<f64>>(
        &self,
        table: &[f64; TABLE],
        term_weights: &[f64],
        columns: &[u32],
        counts: &[C],
        weights: &mut Vec<f64>,
    ) -> f64 {
        let counts = counts.iter().map(|&count| -> f64 { count.into() });
        let length = || counts.clone().sum::<f64>();
        let distinct = || counts.clone().filter(|&count| count > 0.0).count() as f64;
        weights.clear();
        weights.extend(counts.clone().map(|count| match table.get(count as u32 as usize) {
            Some(&weight) if f64::from(count as u32) == count => weight,
            _ => self.scheme.of_count(count),
        }));
        let present = weights.iter_mut().filter(|weight| **weight > 0.0);
        match self.scheme.local {
            Local::Augmented => {
                let largest = counts.clone().fold(0.0, f64::max);
                present.for_each(|weight| *weight = 0.5 + 0.5 * *weight / largest);
            }
            Local::LogAverage => {
                let average = self.scheme.dampen(length() / distinct());
                present.for_each(|weight| *weight /= average);
            }
            Local::Bm25 { k1, b } => {
                let half_way = bm25_half_way(k1, b, length(), self.mean_length);
                present.for_each(|weight| *weight /= *weight + half_way);
            }
            Local::Raw
            | Local::Binary
            | Local::Log
            | Local::PlainLog
            | Local::LogOnePlus
            | Local::DoubleLog => {}
        }
        for (weight, &column) in weights.iter_mut().zip(columns) {
            *weight *= term_weights[column as usize];
        }
        let size = match self.scheme.norm {
            Norm::None => 1.0,
            Norm::L1 => weights.iter().map(|weight| weight.abs()).sum(),
            Norm::L2 => weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt(),
            Norm::PivotedUnique { slope } => {
                (1.0 - slope) * self.mean_distinct + slope * distinct()
            }
        };
        if size > 0.0 { size.recip() } else { 0.0 }
    }
}
