//! Every cosine once, a block of rows against a tile of later rows at a time.
//!
//! A term in `df` rows costs `df²` scattered additions in an inverted index. For the most frequent
//! terms a dense product is cheaper, although it visits all pairs.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lsa_core::faer::linalg::matmul::matmul;
use lsa_core::faer::{Accum, Par};
use lsa_core::{Csr, CsrView, Error, Panel, Progress, transpose};
use pulp::Arch;
use rayon::prelude::*;

use crate::{Hit, TopN};

const BLOCK: usize = 64;
/// Rows that a block is compared with at a time, so that one row's scores fit the nearest cache.
const TILE: usize = 8192;
/// A term is frequent if it is in one of this many rows.
const FREQUENT: usize = 11;

/// `rows` have unit length.
pub(crate) fn neighbors(
    rows: CsrView<f32>,
    n: usize,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Hit>>, Error> {
    let (index, count, next_block) = (Index::new(rows), rows.rows(), AtomicUsize::new(0));
    // Each thread has lists of its own. Merged, they do not depend on which took which block.
    let work = |_| {
        let mut lists = Lists {
            best: vec![TopN::above(n, 0.0); count],
            floors: vec![f32::MIN_POSITIVE; count],
        };
        let mut scores = Panel::default();
        let firsts = std::iter::repeat_with(|| next_block.fetch_add(BLOCK, Relaxed));
        for first in firsts.take_while(|&first| first < count) {
            progress.update("linking", count - (count - first).pow(2) / count, Some(count))?;
            index.compare(first..count.min(first + BLOCK), &mut scores, &mut lists);
        }
        Ok(lists.best)
    };
    let all = (0..rayon::current_num_threads())
        .into_par_iter()
        .map(work)
        .collect::<Result<Vec<_>, Error>>()?;
    let merge = |(row, mut best): (usize, TopN)| {
        all.iter()
            .flat_map(|lists| lists[row].clone().into_hits())
            .for_each(|hit| best.offer(hit.row, hit.score));
        best.into_hits()
    };
    Ok(vec![TopN::new(n); count].into_par_iter().enumerate().map(merge).collect())
}

struct Index<'a> {
    rows: CsrView<'a, f32>,
    postings: Csr<f32>,
    is_frequent: Vec<bool>,
    /// Frequent terms × rows.
    dense: Panel<f32>,
}

impl<'a> Index<'a> {
    fn new(rows: CsrView<'a, f32>) -> Self {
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
        Self { rows, postings, is_frequent, dense }
    }

    /// Offers the cosine of each row of `block` with each later row to both.
    fn compare(&self, block: Range<usize>, scores: &mut Panel<f32>, lists: &mut Lists) {
        // For each row, and each of its rare terms: the weight, and the postings still ahead.
        let rare_terms = |row: usize| -> Vec<_> {
            let entries = self.rows.outer_view(row).expect("the row exists");
            let ahead = |(term, &weight): (usize, &f32)| {
                let range = self.postings.indptr().outer_inds_sz(term);
                let passed = self.postings.indices()[range.clone()]
                    .partition_point(|&other| other as usize <= row);
                (weight, range.start + passed..range.end)
            };
            entries.iter().filter(|entry| !self.is_frequent[entry.0]).map(ahead).collect()
        };
        let mut terms: Vec<_> = block.clone().map(rare_terms).collect();
        let (holders, weights) = (self.postings.indices(), self.postings.data());

        let queries = Panel::<f32>::copy_of(self.dense.view().get(.., block.clone()).transpose());
        for first in (block.start..self.rows.rows()).step_by(TILE) {
            let tile = first..self.rows.rows().min(first + TILE);
            // The odd length keeps the rows of the scores out of each other's cache sets.
            scores.reshape(block.len(), TILE + 16);
            let (out, others) = (
                scores.view_mut().get_mut(.., ..tile.len()),
                self.dense.view().get(.., tile.clone()),
            );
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
                Arch::new().dispatch(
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

struct Lists {
    best: Vec<TopN>,
    /// Of each list, side by side for a vectorised test.
    floors: Vec<f32>,
}

impl Lists {
    #[inline(always)]
    fn offer_both_ways(&mut self, row: usize, first: usize, scores: &[f32]) {
        const GROUP: usize = 32;
        let (groups, rest) = scores.as_chunks::<GROUP>();
        for (scores, first) in groups.iter().zip((first..).step_by(GROUP)) {
            let (own, floors) = (self.floors[row], &self.floors[first..][..GROUP]);
            let mut passing = 0u32;
            for at in 0..GROUP {
                passing |= u32::from((scores[at] >= floors[at]) | (scores[at] >= own)) << at;
            }
            while passing != 0 {
                let at = passing.trailing_zeros() as usize;
                self.offer(row, first + at, scores[at]);
                passing &= passing - 1;
            }
        }
        rest.iter()
            .zip(first + groups.len() * GROUP..)
            .for_each(|(&score, other)| self.offer(row, other, score));
    }

    fn offer(&mut self, row: usize, other: usize, score: f32) {
        for (list, neighbor) in [(row, other), (other, row)] {
            if score >= self.floors[list] {
                self.best[list].offer(neighbor, score);
                self.floors[list] = self.best[list].floor();
            }
        }
    }
}
