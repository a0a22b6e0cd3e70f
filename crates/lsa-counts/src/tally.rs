//! Counts by spelling, and counts by term from them.

use std::ops::AddAssign;

use bytemuck::Pod;
use lsa_core::{Csr, CsrView};
use lsa_sparse::{build_rows, zeroed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{CountError, Lexicon, NO_COLUMN, Pruning, Strings};

/// The type of a count: `u32` from text, and perhaps a float from elsewhere.
pub trait Count: Pod + Into<f64> + AddAssign + Send + Sync {}

impl<C: Pod + Into<f64> + AddAssign + Send + Sync> Count for C {}

/// How often each spelling occurs in each document. Nothing is pruned yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally<C = u32> {
    /// Documents × spellings.
    pub matrix: Csr<C>,
    /// Names the columns.
    pub lexicon: Lexicon,
}

/// The document × term matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counts<C = u32> {
    /// Documents × terms.
    pub matrix: Csr<C>,
    /// The most common spelling of each column's term.
    pub terms: Strings,
    /// The column of each term of the lexicon, or [`NO_COLUMN`] if it was pruned.
    pub column_of: Vec<u32>,
}

/// What a collection holds of each term of its lexicon.
#[derive(Clone, Debug, PartialEq)]
pub struct TermStatistics {
    /// Documents that hold the term.
    pub df: Vec<u64>,
    /// Its occurrences; exact up to 2⁵³.
    pub totals: Vec<f64>,
    /// Its most common spelling, the first in byte order if they tie.
    pub shown: Vec<u32>,
}

/// [`TermStatistics`] in the making. For each spelling: its total, and the documents in which it
/// is its term's first.
#[derive(Debug, Default)]
pub struct TermSums(Vec<(f64, u64)>);

impl TermSums {
    /// Takes more documents × spellings.
    pub fn add<C: Count>(&mut self, lexicon: &Lexicon, rows: CsrView<C>) {
        self.0.resize(lexicon.term_of.len(), (0.0, 0));
        for row in rows.outer_iterator() {
            let mut previous = NO_COLUMN;
            for (spelling, &count) in row.iter() {
                let term = lexicon.term_of[spelling];
                self.0[spelling].0 += count.into();
                self.0[spelling].1 += u64::from(std::mem::replace(&mut previous, term) != term);
            }
        }
    }

    /// The statistics of all the documents that `parts` took.
    pub fn finish(parts: &[Self], lexicon: &Lexicon) -> TermStatistics {
        let of = |spelling: usize| parts.iter().filter_map(move |part| part.0.get(spelling));
        let mut df = vec![0; lexicon.terms.len()];
        for (spelling, &term) in lexicon.term_of.iter().enumerate() {
            df[term as usize] += of(spelling).map(|sums| sums.1).sum::<u64>();
        }
        let (totals, shown) = lexicon.totals(|spelling| of(spelling).map(|sums| sums.0).sum());
        TermStatistics { df, totals, shown }
    }
}

impl<C: Count> Tally<C> {
    /// Frequencies and spellings of all terms.
    pub fn statistics(&self) -> TermStatistics {
        // Fixed parts, so that sums of floats do not depend on the thread count.
        let part_rows = self.matrix.rows().div_ceil(4).max(1024);
        let part = |first: usize| {
            let mut sums = TermSums::default();
            sums.add(
                &self.lexicon,
                self.matrix.slice_outer(first..self.matrix.rows().min(first + part_rows)),
            );
            sums
        };
        let parts: Vec<_> =
            (0..self.matrix.rows()).into_par_iter().step_by(part_rows).map(part).collect();
        TermSums::finish(&parts, &self.lexicon)
    }

    /// Adds up the spellings of each term, and keeps the terms that `pruning` lets through.
    pub fn prune(&self, pruning: &Pruning) -> Result<Counts<C>, CountError> {
        self.prune_with(&self.statistics(), pruning)
    }

    /// [`prune`](Self::prune), for a caller that has the [`statistics`](Self::statistics).
    pub fn prune_with(
        &self,
        statistics: &TermStatistics,
        pruning: &Pruning,
    ) -> Result<Counts<C>, CountError> {
        let column_of = self.lexicon.columns(self.matrix.rows(), statistics, pruning, None)?;
        Ok(self.in_columns(statistics, column_of))
    }

    /// The counts in `cols` columns of another collection. `find` gives a term's column there.
    pub fn project<E: Send>(
        &self,
        cols: usize,
        find: impl Fn(&str) -> Result<Option<usize>, E> + Sync,
    ) -> Result<Csr<C>, E> {
        let terms = &self.lexicon.terms;
        let column = |term| Ok(find(&terms[term])?.map_or(NO_COLUMN, |column| column as u32));
        let by_term = (0..terms.len()).into_par_iter().with_min_len(1024).map(column);
        let by_term = by_term.collect::<Result<Vec<_>, E>>()?;
        Ok(merge_columns(self.matrix.view(), &self.lexicon.by_spelling(&by_term), cols))
    }

    /// Adds up the spellings of each term, in the columns that [`Lexicon::columns`] gave.
    pub fn in_columns(&self, statistics: &TermStatistics, column_of: Vec<u32>) -> Counts<C> {
        let kept = statistics.shown.iter().zip(&column_of).filter(|pair| *pair.1 != NO_COLUMN);
        let terms: Strings = kept.map(|pair| &self.lexicon.spellings[*pair.0 as usize]).collect();
        let matrix =
            merge_columns(self.matrix.view(), &self.lexicon.by_spelling(&column_of), terms.len());
        Counts { matrix, terms, column_of }
    }
}

/// Moves each column to `column_of[column]` of `cols` new ones, adding up those that meet and
/// dropping those sent to [`NO_COLUMN`].
pub fn merge_columns<C: Count>(matrix: CsrView<C>, column_of: &[u32], cols: usize) -> Csr<C> {
    let kept = || column_of.iter().filter(|&&column| column != NO_COLUMN);
    // For a few rows, a second look at every column would cost more than it saves.
    if matrix.nnz() > column_of.len() && kept().is_sorted_by(|a, b| a < b) {
        return drop_columns(matrix, column_of, cols);
    }
    let keeps_order = kept().is_sorted();
    build_rows((matrix.rows(), cols), |row, out| {
        let range = matrix.indptr().outer_inds_sz(row);
        let columns = matrix.indices()[range.clone()].iter().map(|&old| column_of[old as usize]);
        let entries =
            columns.zip(matrix.data()[range].iter().copied()).filter(|entry| entry.0 != NO_COLUMN);
        if keeps_order {
            return push_merged(entries, out);
        }
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|entry| entry.0);
        push_merged(entries.into_iter(), out);
    })
}

/// Where no columns merge or change places, the size is known first and no entry is moved twice.
fn drop_columns<C: Count>(matrix: CsrView<C>, column_of: &[u32], cols: usize) -> Csr<C> {
    const CHUNK: usize = 512;
    let (old, column) = (matrix.proper_indptr(), |old: &u32| column_of[*old as usize]);
    let span = |ends: &[u64]| ends[0] as usize..ends[ends.len() - 1] as usize;
    let kept = |ends: &[u64]| {
        matrix.indices()[span(ends)].iter().filter(|old| column(old) != NO_COLUMN).count() as u64
    };
    let mut offsets = vec![0];
    offsets.par_extend(old.par_windows(2).with_min_len(CHUNK).map(kept));
    (1..offsets.len()).for_each(|row| offsets[row] += offsets[row - 1]);

    let entries = offsets[matrix.rows()] as usize;
    let mut indices = zeroed(entries);
    let mut values = zeroed(entries);
    let mut indices_left = &mut indices[..];
    let mut values_left = &mut values[..];
    let part = |first: usize| {
        let rows = first..=matrix.rows().min(first + CHUNK);
        let len = ..span(&offsets[rows.clone()]).len();
        Some((span(&old[rows]), indices_left.split_off_mut(len)?, values_left.split_off_mut(len)?))
    };
    let parts: Vec<_> = (0..matrix.rows()).step_by(CHUNK).filter_map(part).collect();
    parts.into_par_iter().for_each(|(from, indices, values)| {
        let mut next = 0;
        // A dropped entry is written too, and then written over, which spares a branch.
        for (old, &value) in matrix.indices()[from.clone()].iter().zip(&matrix.data()[from]) {
            let Some(index) = indices.get_mut(next) else { break };
            (*index, values[next]) = (column(old), value);
            next += usize::from(*index != NO_COLUMN);
        }
    });
    Csr::new((matrix.rows(), cols), offsets, indices, values)
}

fn push_merged<C: Count>(
    mut entries: impl Iterator<Item = (u32, C)>,
    out: &mut lsa_sparse::SparseRows<C>,
) {
    let Some((mut column, mut sum)) = entries.next() else { return };
    for (next, count) in entries {
        if next == column {
            sum += count;
        } else {
            out.push(column, sum);
            (column, sum) = (next, count);
        }
    }
    out.push(column, sum);
}
