use lsa_core::{CsrView, RowBlocks};
use lsa_sparse::check_counts;
use serde::{Deserialize, Serialize};

use crate::WeightError;

/// What a scheme needs to know of a collection: measured, or supplied from elsewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    /// `N`.
    pub documents: u64,
    /// For each term, the documents that hold it.
    pub df: Vec<u64>,
    /// The mean sum of a document's counts, for BM25.
    pub mean_length: Option<f64>,
    /// `−Σ p·ln p` for each term, for log-entropy.
    pub entropy: Option<Vec<f64>>,
}

impl Statistics {
    /// `N` and `df` from elsewhere, such as a larger background collection.
    pub fn new(documents: u64, df: Vec<u64>) -> Self {
        Self { documents, df, mean_length: None, entropy: None }
    }

    /// Measures `counts`. The entropies take a logarithm of each, so they are optional.
    pub fn measure<C: Copy + Into<f64> + Sync>(
        counts: CsrView<C>,
        entropy: bool,
    ) -> Result<Self, WeightError> {
        let mut sums = Sums::new(counts.cols(), entropy);
        sums.add(counts)?;
        Ok(sums.finish())
    }

    /// [`measure`](Self::measure), in one sweep.
    pub fn measure_blocks(
        counts: &(impl RowBlocks<Value: Into<f64>> + ?Sized),
        entropy: bool,
    ) -> Result<Self, WeightError> {
        let mut sums = Sums::new(counts.shape().1, entropy);
        counts.sweep(&mut |block| sums.add(block))?;
        Ok(sums.finish())
    }
}

struct Sums {
    documents: usize,
    df: Vec<u64>,
    tokens: f64,
    /// `Σ c` and `Σ c·ln c` of each term.
    for_entropy: Option<Vec<(f64, f64)>>,
}

impl Sums {
    fn new(terms: usize, entropy: bool) -> Self {
        Self {
            documents: 0,
            df: vec![0; terms],
            tokens: 0.0,
            for_entropy: entropy.then(|| vec![(0.0, 0.0); terms]),
        }
    }

    fn add<C: Copy + Into<f64> + Sync>(
        &mut self,
        counts: CsrView<C>,
    ) -> Result<(), lsa_core::Error> {
        check_counts(counts, C::into).map_err(|error| error.below(self.documents))?;
        self.documents += counts.rows();
        let columns = counts.indices().iter().map(|&column| column as usize);
        let entries = columns.zip(counts.data().iter().map(|&count| count.into()));
        let entries = entries.filter(|entry: &(usize, f64)| entry.1 > 0.0);
        let mut tokens = self.tokens;
        for (column, count) in entries.clone() {
            self.df[column] += 1;
            tokens += count;
        }
        self.tokens = tokens;
        if let Some(sums) = &mut self.for_entropy {
            for (column, count) in entries {
                sums[column].0 += count;
                sums[column].1 += if count == 1.0 { 0.0 } else { count * count.ln() };
            }
        }
        Ok(())
    }

    fn finish(self) -> Statistics {
        // With `t = Σ c`, the entropy is `ln t − Σ c·ln c / t`.
        let of =
            |(total, sum): (f64, f64)| if total > 0.0 { total.ln() - sum / total } else { 0.0 };
        Statistics {
            documents: self.documents as u64,
            df: self.df,
            mean_length: Some(self.tokens / self.documents.max(1) as f64),
            entropy: self.for_entropy.map(|sums| sums.into_iter().map(of).collect()),
        }
    }
}
