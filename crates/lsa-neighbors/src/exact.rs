//! Every cosine once, a block of rows against a tile of later rows at a time.
//!
//! A term in `df` rows costs `df²` scattered additions in an inverted index. For the most frequent
//! terms a dense product is cheaper, although it visits all pairs.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lsa_core::{Csr, CsrView, Error, Progress};
use lsa_linalg::Panel;
use lsa_linalg::faer::linalg::matmul::matmul;
use lsa_linalg::faer::{Accum, Par};
use lsa_sparse::{transpose, vectorized};
use rayon::prelude::*;

use crate::lists::Lists;
use crate::{Hit, merge_lists};

const BLOCK: usize = 64;
/// Rows that a block is compared with at a time, so that one row's scores fit the nearest cache.
const TILE: usize = 8192;
/// A term is frequent if it is in one of this many rows.
const FREQUENT: usize = 11;

/// `rows` have unit length. With a `split`, only rows above it meet rows from it on.
pub(crate) fn neighbors(
    rows: CsrView<f32>,
    split: Option<usize>,
    n: usize,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Hit>>, Error> {
    let count = rows.rows();
    let next_block = AtomicUsize::new(0);
    let index = Index::new(rows, split.unwrap_or(0));
    let end = split.unwrap_or(count);
    // Each thread has lists of its own. Merged, they do not depend on which took which block.
    let work = |_| {
        let mut lists = Lists::new(count, n);
        let mut scores = Panel::default();
        let firsts = std::iter::repeat_with(|| next_block.fetch_add(BLOCK, Relaxed));
        for first in firsts.take_while(|&first| first < end) {
            progress.update("linking", count - (count - first).pow(2) / count, Some(count))?;
            index.compare(first..end.min(first + BLOCK), &mut scores, &mut lists);
        }
        Ok(lists.into_hits())
    };
    let all = (0..rayon::current_num_threads())
        .into_par_iter()
        .map(work)
        .collect::<Result<Vec<_>, Error>>()?;
    Ok(merge_lists(&all, n))
}

struct Index<'a> {
    rows: CsrView<'a, f32>,
    postings: Csr<f32>,
    is_frequent: Vec<bool>,
    /// Frequent terms × rows.
    dense: Panel<f32>,
    /// The first row that any is compared with.
    start: usize,
    /// For each entry, how many of its term's postings lie before the rows that it is compared with.
    passed: Vec<u32>,
}

impl<'a> Index<'a> {
    fn new(rows: CsrView<'a, f32>, start: usize) -> Self {
        let postings = transpose(rows);
        let is_frequent: Vec<_> = postings
            .outer_iterator()
            .map(|holders| holders.nnz() * FREQUENT > rows.rows())
            .collect();
        let frequent: Vec<_> =
            postings.outer_iterator().zip(&is_frequent).filter(|pair| *pair.1).collect();
        let mut dense = Panel::zeros(frequent.len(), rows.rows());
        dense.par_rows_mut().zip(frequent).for_each(|(out, (holders, _))| {
            holders.iter().for_each(|(row, &weight)| out[row] = weight)
        });
        let mut seen = vec![0; rows.cols()];
        let end = if start > 0 { start } else { rows.rows() };
        let terms = &rows.indices()[..rows.proper_indptr()[end] as usize];
        let count = |&term: &u32| {
            seen[term as usize] += 1;
            seen[term as usize]
        };
        let mut passed: Vec<u32> = terms.iter().map(count).collect();
        if start > 0 {
            passed = terms.iter().map(|&term| seen[term as usize]).collect();
        }
        Self { rows, postings, is_frequent, dense, start, passed }
    }

    /// Offers the cosine of each row of `block` with each later row to both.
    fn compare(&self, block: Range<usize>, scores: &mut Panel<f32>, lists: &mut Lists) {
        // For each row, and each of its rare terms: the weight, and the postings still ahead.
        let rare_terms = |row: usize| -> Vec<_> {
            let ahead = |entry: usize| {
                let term = self.rows.indices()[entry] as usize;
                (!self.is_frequent[term]).then(|| {
                    let range = self.postings.indptr().outer_inds_sz(term);
                    (self.rows.data()[entry], range.start + self.passed[entry] as usize..range.end)
                })
            };
            self.rows.indptr().outer_inds_sz(row).filter_map(ahead).collect()
        };
        let mut terms: Vec<_> = block.clone().map(rare_terms).collect();
        let holders = self.postings.indices();
        let weights = self.postings.data();

        let queries = Panel::<f32>::copy_of(self.dense.view().get(.., block.clone()).transpose());
        for first in (block.start.max(self.start)..self.rows.rows()).step_by(TILE) {
            let tile = first..self.rows.rows().min(first + TILE);
            // The odd length keeps the rows of the scores out of each other's cache sets.
            scores.reshape(block.len(), TILE + 16);
            let out = scores.view_mut().get_mut(.., ..tile.len());
            let others = self.dense.view().get(.., tile.clone());
            matmul(out, Accum::Replace, queries.view(), others, 1.0, Par::Seq);
            for (row, terms) in block.clone().zip(&mut terms) {
                let scores = &mut scores.row_mut(row - block.start)[..TILE];
                for (weight, ahead) in terms {
                    ahead.start += scatter(
                        scores,
                        first,
                        *weight,
                        &holders[ahead.clone()],
                        &weights[ahead.clone()],
                    );
                }
                let later = first.max(row + 1);
                vectorized(
                    #[inline(always)]
                    || lists.offer_both_ways(row, later, &scores[later - first..tile.len()]),
                );
            }
        }
    }
}

/// Adds `weight·weights` to the scores of those `holders` that are in the tile from `first` on,
/// and says how many that were.
#[inline(always)]
fn scatter(
    scores: &mut [f32],
    first: usize,
    weight: f32,
    holders: &[u32],
    weights: &[f32],
) -> usize {
    const GROUP: usize = 8;
    let mut used = 0;
    // All loads of a group come before its stores, which a processor may not reorder by itself.
    for (holders, weights) in
        holders.as_chunks::<GROUP>().0.iter().zip(weights.as_chunks::<GROUP>().0)
    {
        let places = holders.map(|row| row as usize - first);
        if places[GROUP - 1] >= TILE {
            break;
        }
        let sums: [f32; GROUP] =
            std::array::from_fn(|at| scores[places[at] % TILE] + weight * weights[at]);
        (0..GROUP).for_each(|at| scores[places[at] % TILE] = sums[at]);
        used += GROUP;
    }
    for (&row, &theirs) in holders[used..].iter().zip(&weights[used..]) {
        let Some(score) = scores.get_mut(row as usize - first) else { break };
        *score += weight * theirs;
        used += 1;
    }
    used
}
