//! Pointwise mutual information: `log2(P(w,c) / (P(w)·P(c)))`, with marginals from the matrix.
//!
//! Fitting sweeps the counts once. The weights are then made block by block, as they are read.

use lsa_core::{Csr, CsrView, Error, RowBlocks, VisitBlock};
use lsa_sparse::{build_rows, check_counts};
use serde::{Deserialize, Serialize};

use crate::WeightError;
use crate::scores::g_squared;

/// A negative association is judged only where chance gives this many pairs.
const MIN_EXPECTED: f64 = 5.0;
/// `G²` for p = 0.001.
const SIGNIFICANT: f64 = 10.83;

/// What is made of a pair's PMI.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Association {
    /// PMI of the pairs that occur.
    Pmi,
    /// `max(0, PMI)`.
    Ppmi,
    /// `PMI / −log2 P(w,c)` of the pairs that occur.
    Npmi,
    /// PPMI; and `log2((c + ½)/(E + ½))` where the count `c` is significantly below its expectation
    /// `E`, also if it is 0. That needs flat, unsampled counts. At most one pair in five tokens has
    /// `E ≥ 5`, so it stays sparse.
    Signed,
}

/// A PMI weighting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PmiOptions {
    /// What is made of the PMI.
    pub association: Association,
    /// `log2` of this is taken from each PMI; 1 for none.
    pub shift: f64,
    /// Context counts are raised to this power, so that rare ones score less; 1 for none.
    pub smoothing: f64,
}

/// Weighted counts, to be read as [`RowBlocks`].
pub struct Pmi<'a, B: ?Sized> {
    counts: &'a B,
    options: PmiOptions,
    /// The sum of each row.
    pub row_totals: Vec<f64>,
    /// The sum of each column.
    pub column_totals: Vec<f64>,
    /// The sum of all.
    pub total: f64,
    /// `1/P(c)`, smoothed.
    rarities: Vec<f64>,
    /// Columns from the most frequent down.
    by_frequency: Vec<usize>,
}

impl PmiOptions {
    /// Without shift or smoothing.
    pub fn new(association: Association) -> Self {
        Self { association, shift: 1.0, smoothing: 1.0 }
    }

    /// Checks the ranges of the options, as fitting does first.
    pub fn validate(&self) -> Result<(), WeightError> {
        let invalid = |name, allowed| Err(WeightError::InvalidParameter { name, allowed });
        match self {
            _ if !(1e-3..=1e3).contains(&self.shift) => invalid("the shift", "from 0.001 to 1000"),
            _ if !(0.1..=1.0).contains(&self.smoothing) => {
                invalid("the smoothing", "from 0.1 to 1")
            }
            _ => Ok(()),
        }
    }

    /// Measures the marginals of words × contexts.
    pub fn fit<'a, B: RowBlocks<Value = f64> + ?Sized>(
        &self,
        counts: &'a B,
    ) -> Result<Pmi<'a, B>, WeightError> {
        self.fit_against(counts, None)
    }

    /// [`fit`](Self::fit), perhaps with the column totals of an earlier fit in place of their own,
    /// so that a row's weights do not depend on the other rows. A context without any gets no weight.
    pub fn fit_against<'a, B: RowBlocks<Value = f64> + ?Sized>(
        &self,
        counts: &'a B,
        contexts: Option<&[f64]>,
    ) -> Result<Pmi<'a, B>, WeightError> {
        self.validate()?;
        let mut row_totals = Vec::new();
        let mut column_totals = vec![0.0; counts.shape().1];
        counts.sweep(&mut |block| {
            check_counts(block, f64::from).map_err(|error| error.below(row_totals.len()))?;
            row_totals.extend(block.outer_iterator().map(|row| row.data().iter().sum::<f64>()));
            block
                .indices()
                .iter()
                .zip(block.data())
                .for_each(|(&column, count)| column_totals[column as usize] += count);
            Ok(())
        })?;
        let mut total = row_totals.iter().sum();
        if let Some(contexts) = contexts {
            let got = column_totals.len();
            let expected = contexts.len();
            if got != expected {
                return Err(Error::TermMismatch { got, expected }.into());
            }
            (column_totals, total) = (contexts.to_vec(), contexts.iter().sum());
        }
        let smoothed: Vec<f64> =
            column_totals.iter().map(|total: &f64| total.powf(self.smoothing)).collect();
        let smoothed_total: f64 = smoothed.iter().sum();
        let mut by_frequency: Vec<usize> = (0..smoothed.len()).collect();
        by_frequency.sort_by(|&a, &b| smoothed[b].total_cmp(&smoothed[a]));
        let rarities = smoothed.iter().map(|part| smoothed_total / part).collect();
        Ok(Pmi { counts, options: *self, total, row_totals, column_totals, rarities, by_frequency })
    }
}

impl<B: ?Sized + Sync> Pmi<'_, B> {
    /// The pairs of one row of counts that are significantly rarer than chance: their column,
    /// count and smoothed PMI.
    pub fn avoided(
        &self,
        row: usize,
        columns: &[u32],
        counts: &[f64],
    ) -> impl Iterator<Item = (usize, f64, f64)> {
        let expectations = self.by_frequency.iter().map(move |&column| {
            (column, self.row_totals[row] * self.column_totals[column] / self.total)
        });
        expectations.take_while(|pair| pair.1 >= MIN_EXPECTED).filter_map(
            move |(column, expected)| {
                let count = columns.binary_search(&(column as u32)).map_or(0.0, |at| counts[at]);
                let is_avoided = count < expected
                    && g_squared(
                        count,
                        [self.row_totals[row], self.column_totals[column]],
                        self.total,
                    ) >= SIGNIFICANT;
                is_avoided.then(|| (column, count, ((count + 0.5) / (expected + 0.5)).log2()))
            },
        )
    }

    /// The weights of a block of the fitted counts, which starts at `first_row`.
    pub fn weigh(&self, first_row: usize, block: CsrView<f64>) -> Csr<f64> {
        let PmiOptions { association, shift, .. } = self.options;
        build_rows(block.shape(), |at, out| {
            let (row, counts) = (first_row + at, block.outer_view(at).expect("the row exists"));
            let scale = (self.row_totals[row] * shift).recip();
            let weights = counts.iter().filter_map(|(column, &count)| {
                let ratio = count * scale * self.rarities[column];
                let weight = match association {
                    _ if count == 0.0 || !ratio.is_finite() => return None,
                    Association::Ppmi | Association::Signed if ratio <= 1.0 => return None,
                    Association::Npmi if count >= self.total => 1.0,
                    Association::Npmi => ratio.log2() / (self.total / count).log2(),
                    _ => ratio.log2(),
                };
                Some((column as u32, weight))
            });
            if association != Association::Signed {
                return weights.for_each(|(column, weight)| out.push(column, weight));
            }
            let avoided = self
                .avoided(row, counts.indices(), counts.data())
                .map(|(column, _, pmi)| (column as u32, pmi));
            let mut all: Vec<_> = avoided.chain(weights).collect();
            all.sort_by_key(|entry| entry.0);
            all.dedup_by_key(|entry| entry.0);
            all.into_iter().for_each(|(column, weight)| out.push(column, weight));
        })
    }
}

impl<B: RowBlocks<Value = f64> + ?Sized> RowBlocks for Pmi<'_, B> {
    type Value = f64;

    fn shape(&self) -> (usize, usize) {
        self.counts.shape()
    }

    fn sweep(&self, visit: &mut VisitBlock<f64>) -> Result<(), Error> {
        let mut next_row = 0;
        self.counts.sweep(&mut |block| {
            next_row += block.rows();
            visit(self.weigh(next_row - block.rows(), block).view())
        })
    }
}
