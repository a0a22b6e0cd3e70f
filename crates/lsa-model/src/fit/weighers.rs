//! Fitting the weighting to rows that are seen block by block.

use lsa_core::{Error, RowBlocks, VisitBlock};
use lsa_counts::{NO_COLUMN, merge_columns};
use lsa_weight::{Global, Statistics, Weigher, Weighting};

use super::tallied::Tallied;
use crate::blocks::Blocks;
use crate::error::Result;

/// Counts by spelling, seen in the columns of the terms that are kept.
pub(crate) struct Pruned<'a> {
    pub counts: &'a Blocks<f64>,
    /// The column of each spelling.
    pub columns: Vec<u32>,
    pub terms: usize,
}

impl<'a> Pruned<'a> {
    /// `column_of` has the column of each term.
    pub fn new(tallied: &'a Tallied, column_of: &[u32]) -> Self {
        let columns = tallied.lexicon.by_spelling(column_of);
        Self { counts: &tallied.counts, columns, terms: kept_terms(column_of).count() }
    }
}

pub(crate) fn kept_terms(column_of: &[u32]) -> impl Iterator<Item = usize> {
    (0..column_of.len()).filter(|&term| column_of[term] != NO_COLUMN)
}

impl RowBlocks for Pruned<'_> {
    type Value = f64;

    fn shape(&self) -> (usize, usize) {
        (self.counts.shape().0, self.terms)
    }

    fn sweep(&self, visit: &mut VisitBlock<f64>) -> Result<(), Error> {
        self.counts.sweep(&mut |rows| visit(merge_columns(rows, &self.columns, self.terms).view()))
    }
}

/// The weighers of documents and of queries. Only the entropy takes a sweep over the rows.
pub(crate) fn fit_weighers(
    weighting: Weighting,
    tallied: &Tallied,
    column_of: &[u32],
) -> Result<[Weigher; 2]> {
    let Weighting { documents, queries } = weighting;
    let statistics = match documents.global == Global::Entropy || queries.global == Global::Entropy
    {
        true => Statistics::measure_blocks(&Pruned::new(tallied, column_of), true)?,
        false => statistics_of(tallied, kept_terms(column_of)),
    };
    Ok([documents.fit_statistics(&statistics)?, queries.fit_statistics(&statistics)?])
}

/// What a weighting needs to know of these terms.
pub(crate) fn statistics_of(tallied: &Tallied, terms: impl Iterator<Item = usize>) -> Statistics {
    let rows = tallied.sizes.rows;
    let mut df = Vec::new();
    let mut tokens = 0.0;
    for term in terms {
        df.push(tallied.statistics.df[term]);
        tokens += tallied.statistics.totals[term];
    }
    Statistics {
        mean_length: Some(tokens / rows.max(1) as f64),
        ..Statistics::new(rows as u64, df)
    }
}
