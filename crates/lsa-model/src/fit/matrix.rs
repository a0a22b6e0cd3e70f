//! The document × term matrix itself, for those who take it elsewhere.

use lsa_core::{Csr, CsrView, Error, Progress, RowBlocks, VisitBlock};
use lsa_counts::{Frequency, Strings, merge_columns};
use lsa_sparse::{build_rows, transpose};
use lsa_weight::Scheme;

use super::counted::Counted;
use super::weighers::{fit_weighers, kept_terms};
use crate::blocks::{BlockWriter, Blocks};
use crate::error::Result;
use crate::stored::documents::Documents;

/// A collection's document × term matrix, in memory or spilled. Read it as [`RowBlocks`].
pub struct WeightedCounts {
    matrix: Blocks<f64>,
    /// The ids of its rows.
    pub documents: Documents,
    /// The most common spelling of each column's term.
    pub terms: Strings,
    /// The lower limit that was applied, given or by default.
    pub min_df: Frequency,
    /// How many rows have no entry.
    pub empty_rows: usize,
}

impl Counted {
    /// The matrix that a fit would reduce, weighted by `scheme`. With a fixed vocabulary, it has a
    /// column for each entry, in their order.
    pub fn into_matrix(self, scheme: &Scheme, progress: &dyn Progress) -> Result<WeightedCounts> {
        let Self { tallied, column_of, min_df, plan, .. } = self;
        let [weigher, _] = fit_weighers((*scheme).into(), &tallied, &column_of)?;
        let lexicon = &tallied.lexicon;
        let kept = weigher.term_weights.len();
        let columns = lexicon.by_spelling(&column_of);
        let column = |entry| lexicon.terms.find_sorted(entry).map(|term| column_of[term] as usize);
        let vocabulary = tallied.analyzer.vocabulary();
        let entries: Option<Vec<_>> =
            vocabulary.as_ref().map(|all| all.iter().map(column).collect());
        let shown = |term: usize| &lexicon.spellings[tallied.statistics.shown[term] as usize];
        let terms: Strings = match entries {
            Some(_) => tallied.analyzer.shape.vocabulary.iter().collect(),
            None => kept_terms(&column_of).map(shown).collect(),
        };

        let mut matrix = BlockWriter::new(plan.place, terms.len(), false, &plan.bounds)?;
        let mut empty_rows = 0;
        let counts = tallied.counts.move_to(plan.place, &plan.bounds, progress)?;
        counts.drain("weighting", progress, |rows| {
            let weights =
                weigher.transform(merge_columns({ rows }.view(), &columns, kept).view())?;
            empty_rows += weights.outer_iterator().filter(|row| row.nnz() == 0).count();
            matrix.push(match &entries {
                Some(entries) => select_columns(weights.view(), entries),
                None => weights,
            })
        })?;
        let documents = Documents::open(&tallied.container, tallied.sizes.rows)?;
        Ok(WeightedCounts { matrix: matrix.finish(), documents, terms, min_df, empty_rows })
    }
}

/// These columns in this order. One that the matrix lacks is empty.
fn select_columns(matrix: CsrView<f64>, columns: &[Option<usize>]) -> Csr<f64> {
    let by_column = transpose(matrix);
    let chosen = build_rows((columns.len(), matrix.rows()), |at, out| {
        if let Some(holders) = columns[at].and_then(|column| by_column.outer_view(column)) {
            holders.iter().for_each(|(row, &value)| out.push(row as u32, value));
        }
    });
    transpose(chosen.view())
}

impl RowBlocks for WeightedCounts {
    type Value = f64;

    fn shape(&self) -> (usize, usize) {
        self.matrix.shape()
    }

    fn sweep(&self, visit: &mut VisitBlock<f64>) -> Result<(), Error> {
        self.matrix.sweep(visit)
    }
}
