//! Neighbours for a fixed cost a row.
//!
//! Candidates come from each term's heaviest rows only, and then from neighbours of neighbours.
//! Every cosine that is kept is exact.

use lsa_core::{CsrView, Error, Progress};
use lsa_sparse::transpose;
use rayon::prelude::*;

use crate::{Hit, TopN};

const BLOCK: usize = 256;
/// Postings that one row may visit, and the most for one of its terms.
const BUDGET: usize = 4000;
const PER_TERM: usize = 1000;
/// Candidates whose cosine is computed, for each neighbour wanted.
const SURPLUS: usize = 5;
/// Neighbours through which further candidates are reached.
const FAN_OUT: usize = 10;

struct Scratch {
    /// By row: partial scores, then marks. All zero between uses.
    by_row: Vec<f32>,
    /// By term: the current row. All zero between uses.
    by_term: Vec<f32>,
    touched: Vec<u32>,
}

/// `rows` have unit length.
pub(crate) fn neighbors(
    rows: CsrView<f32>,
    n: usize,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Hit>>, Error> {
    let postings = transpose(rows);
    let heaviest = |term: usize| {
        let holders = postings.outer_view(term).expect("the term exists");
        let mut holders: Vec<(u32, f32)> =
            holders.iter().map(|(row, &weight)| (row as u32, weight)).collect();
        if holders.len() > PER_TERM {
            holders.select_nth_unstable_by(PER_TERM, |a, b| {
                b.1.abs().total_cmp(&a.1.abs()).then(a.0.cmp(&b.0))
            });
            holders = holders[..PER_TERM].to_vec();
            holders.sort_unstable_by_key(|holder| holder.0);
        }
        holders
    };
    let postings: Vec<_> = (0..rows.cols()).into_par_iter().map(heaviest).collect();
    let scratch = || Scratch {
        by_row: vec![0.0; rows.rows()],
        by_term: vec![0.0; rows.cols()],
        touched: Vec::new(),
    };

    let first = in_blocks(rows.rows(), progress, scratch, |scratch, block| {
        block
            .map(|row| {
                let candidates = scratch.by_shared_terms(rows, &postings, row, SURPLUS * n);
                scratch.best(rows, row, candidates.iter().map(|hit| hit.row), n)
            })
            .collect()
    })?;
    let mut incoming = vec![TopN::new(FAN_OUT); rows.rows()];
    for (row, hits) in first.iter().enumerate() {
        hits.iter().for_each(|hit| incoming[hit.row].offer(row, hit.score));
    }
    let incoming: Vec<_> = incoming.into_par_iter().map(TopN::into_hits).collect();
    in_blocks(rows.rows(), progress, scratch, |scratch, block| {
        let refine = |row: usize| {
            let close =
                first[row].iter().take(FAN_OUT).chain(incoming[row].iter().take(FAN_OUT / 2));
            let further = close.flat_map(|hit| first[hit.row].iter().take(FAN_OUT));
            scratch.best(
                rows,
                row,
                first[row].iter().chain(&incoming[row]).chain(further).map(|hit| hit.row),
                n,
            )
        };
        block.map(refine).collect()
    })
}

impl Scratch {
    fn by_shared_terms(
        &mut self,
        rows: CsrView<f32>,
        postings: &[Vec<(u32, f32)>],
        row: usize,
        n: usize,
    ) -> Vec<Hit> {
        let own = rows.outer_view(row).expect("the row exists");
        let mut terms: Vec<(usize, f32)> =
            own.iter().map(|(term, &weight)| (term, weight)).collect();
        terms.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        self.touched.clear();
        for (term, weight) in terms {
            if self.touched.len() >= BUDGET {
                break;
            }
            postings[term]
                .iter()
                .for_each(|&(other, theirs)| self.by_row[other as usize] += weight * theirs);
            self.touched.extend(postings[term].iter().map(|holder| holder.0));
        }
        let mut best = TopN::above(n + 1, 0.0);
        for &other in &self.touched {
            best.offer(other as usize, std::mem::take(&mut self.by_row[other as usize]));
        }
        best.into_hits()
    }

    /// The best of `candidates`, which may repeat, by their exact cosine with `row`.
    fn best(
        &mut self,
        rows: CsrView<f32>,
        row: usize,
        candidates: impl Iterator<Item = usize>,
        n: usize,
    ) -> Vec<Hit> {
        let entries = |row: usize| {
            let range = rows.indptr().outer_inds_sz(row);
            rows.indices()[range.clone()].iter().map(|&term| term as usize).zip(&rows.data()[range])
        };
        entries(row).for_each(|(term, &weight)| self.by_term[term] = weight);
        let mut best = TopN::above(n, 0.0);
        self.touched.clear();
        for other in candidates.filter(|&other| other != row) {
            if std::mem::replace(&mut self.by_row[other], 1.0) == 0.0 {
                self.touched.push(other as u32);
            }
        }
        for &other in &self.touched {
            self.by_row[other as usize] = 0.0;
            best.offer(
                other as usize,
                entries(other as usize).map(|(term, weight)| weight * self.by_term[term]).sum(),
            );
        }
        entries(row).for_each(|(term, _)| self.by_term[term] = 0.0);
        let mut hits = best.into_hits();
        hits.shrink_to_fit();
        hits
    }
}

/// What `find` gives for each block of rows, reporting progress between groups of blocks.
fn in_blocks<S>(
    rows: usize,
    progress: &dyn Progress,
    scratch: impl Fn() -> S + Sync + Send,
    find: impl Fn(&mut S, std::ops::Range<usize>) -> Vec<Vec<Hit>> + Sync + Send,
) -> Result<Vec<Vec<Hit>>, Error> {
    let done = std::sync::atomic::AtomicUsize::new(0);
    let task = |scratch: &mut S, first: usize| {
        let done = done.fetch_add(BLOCK, std::sync::atomic::Ordering::Relaxed);
        progress
            .update("linking", done, Some(rows))
            .map(|()| find(scratch, first..rows.min(first + BLOCK)))
    };
    // Few enough tasks that their scratch is seldom made anew.
    let per_task = 1 + rows / BLOCK / (16 * rayon::current_num_threads());
    let blocks =
        (0..rows).into_par_iter().step_by(BLOCK).with_min_len(per_task).map_init(scratch, task);
    Ok(blocks.collect::<Result<Vec<_>, _>>()?.concat())
}
