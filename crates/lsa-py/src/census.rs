//! How often terms occur in parts of a collection, and the vocabulary that follows for the whole.

use std::collections::BTreeMap;

use anyhow::Result;
use lsa_counts::{Lexicon, NO_COLUMN, Pruning, Strings, Tally, TermStatistics};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::{Deserialize, Serialize};

use crate::packed::{pack, unpack};
use crate::work::run;

#[derive(Default, Serialize, Deserialize)]
pub struct Census {
    documents: usize,
    /// The documents that hold each term, and its occurrences.
    terms: BTreeMap<String, (u64, f64)>,
}

impl Census {
    pub fn of(tally: &Tally<u32>) -> Self {
        let TermStatistics { df, totals, .. } = tally.statistics();
        let terms = tally.lexicon.terms.iter().map(String::from).zip(df.into_iter().zip(totals));
        Self { documents: tally.matrix.rows(), terms: terms.collect() }
    }

    /// Those that `pruning` keeps, in order.
    pub fn terms(self, pruning: &Pruning) -> Result<Strings> {
        let terms: Strings = self.terms.keys().map(String::as_str).collect();
        let numbers: Vec<u32> = (0..terms.len() as u32).collect();
        let (df, totals) = self.terms.into_values().unzip();
        let statistics = TermStatistics { df, totals, shown: numbers.clone() };
        let lexicon = Lexicon { spellings: terms.clone(), terms, term_of: numbers };
        let columns = lexicon.columns(self.documents, &statistics, pruning, None)?;
        let kept = lexicon.terms.iter().zip(columns).filter(|pair| pair.1 != NO_COLUMN);
        Ok(kept.map(|pair| pair.0).collect())
    }
}

#[pyfunction]
pub fn add_censuses(py: Python, parts: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    run(py, 0, |_| {
        let mut all = Census::default();
        for part in &parts {
            let Census { documents, terms } = unpack(part)?;
            all.documents += documents;
            for (term, (df, total)) in terms {
                let sums = all.terms.entry(term).or_default();
                *sums = (sums.0 + df, sums.1 + total);
            }
        }
        pack(&all)
    })
}
