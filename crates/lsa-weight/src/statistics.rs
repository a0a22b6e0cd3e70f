use lsa_core::{CsrView, check_counts};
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
        check_counts(counts, C::into)?;
        let columns = counts.indices().iter().map(|&column| column as usize);
        let entries = columns.zip(counts.data().iter().map(|&count| count.into()));
        let entries = entries.filter(|entry: &(usize, f64)| entry.1 > 0.0);
        let (mut df, mut tokens) = (vec![0; counts.cols()], 0.0);
        for (column, count) in entries.clone() {
            df[column] += 1;
            tokens += count;
        }
        let entropy = entropy.then(|| {
            // With `t = Σ c`, the entropy is `ln t − Σ c·ln c / t`.
            let mut sums = vec![(0.0, 0.0); counts.cols()];
            for (column, count) in entries {
                sums[column].0 += count;
                sums[column].1 += if count == 1.0 { 0.0 } else { count * count.ln() };
            }
            let of =
                |(total, sum): (f64, f64)| if total > 0.0 { total.ln() - sum / total } else { 0.0 };
            sums.into_iter().map(of).collect()
        });
        let mean_length = Some(tokens / counts.rows().max(1) as f64);
        Ok(Self { documents: counts.rows() as u64, df, mean_length, entropy })
    }
}
