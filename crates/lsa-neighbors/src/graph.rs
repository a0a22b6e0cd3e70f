//! The graph that joins each row to its nearest neighbours by cosine.

use std::collections::HashSet;

use lsa_core::{Csr, CsrView, Error, Progress};
use lsa_sparse::{build_rows, check_rows, transpose};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::sparse::unit_rows;
use crate::{Hit, NO_SCORE, SparseIndex, approximate, exact, top};

/// Beyond this many rows, [`Search::BySize`] is approximate.
const EXACT_ROWS: usize = 50_000;
const RECALL_SAMPLE: usize = 256;

/// The weight of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EdgeWeight {
    /// The cosine.
    Cosine,
    /// `exp(−‖a − b‖²/t)` for unit rows, where `t` is the mean of `‖a − b‖²` over all edges.
    Heat,
    /// 1.
    Binary,
}

/// How neighbours are found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Search {
    /// Exactly up to 50,000 rows, and approximately beyond.
    BySize,
    /// In time that grows with the square of the rows.
    Exact,
    /// In time that grows with the rows.
    Approximate,
}

/// What graph to build.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphOptions {
    /// The neighbours of each row. Only rows with a positive cosine count.
    pub neighbors: usize,
    /// The weight of an edge.
    pub weight: EdgeWeight,
    /// How neighbours are found.
    pub search: Search,
    /// Whether a row that repeats an earlier one is left without edges, so that copies form no clique.
    pub skip_duplicates: bool,
}

/// A neighbour graph.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    /// Row `i` holds the weights of `i`'s own neighbours.
    pub neighbors: Csr<f32>,
    /// If approximate: the share of the true neighbours that a sample of 256 rows has.
    pub recall: Option<f64>,
}

impl GraphOptions {
    /// Cosine weights, with duplicates kept.
    pub fn new(neighbors: usize) -> Self {
        Self {
            neighbors,
            weight: EdgeWeight::Cosine,
            search: Search::BySize,
            skip_duplicates: false,
        }
    }

    /// Builds the graph of `rows`, in memory that grows with their non-zeros and the edges.
    pub fn build(&self, rows: CsrView<f32>, progress: &dyn Progress) -> Result<Graph, Error> {
        check_rows(rows, rows.cols())?;
        let skipped =
            if self.skip_duplicates { duplicates(rows) } else { vec![false; rows.rows()] };
        let (rows, n) = (unit_rows(rows, |row| !skipped[row]), self.neighbors.min(rows.rows()));
        let is_exact = self.search == Search::Exact
            || (self.search == Search::BySize && rows.rows() <= EXACT_ROWS);
        let lists = if is_exact {
            exact::neighbors(rows.view(), None, n, progress)?
        } else {
            approximate::neighbors(rows.view(), n, progress)?
        };
        let recall = (!is_exact).then(|| recall(rows.view(), &lists, n));
        Ok(Graph { recall, ..self.of_lists(&lists) })
    }

    /// The graph in which each row has these neighbours, scored by their cosines.
    pub fn of_lists(&self, lists: &[Vec<Hit>]) -> Graph {
        let distance = |hit: &Hit| 2.0 - 2.0 * f64::from(hit.score.min(1.0));
        let width = lists.iter().flatten().map(distance).sum::<f64>()
            / lists.iter().flatten().count() as f64;
        let neighbors = build_rows((lists.len(), lists.len()), |row, out| {
            let mut hits = lists[row].clone();
            hits.sort_unstable_by_key(|hit| hit.row);
            for hit in hits {
                let weight = match self.weight {
                    EdgeWeight::Cosine => hit.score.min(1.0),
                    EdgeWeight::Heat => (-distance(&hit) / width.max(1e-6)).exp() as f32,
                    EdgeWeight::Binary => 1.0,
                };
                out.push(hit.row as u32, weight);
            }
        });
        Graph { neighbors, recall: None }
    }
}

impl Graph {
    /// With an edge wherever either end has the other as a neighbour.
    pub fn symmetric(&self) -> Csr<f32> {
        let incoming = transpose(self.neighbors.view());
        build_rows(self.neighbors.shape(), |row, out| {
            let both = [&self.neighbors, &incoming]
                .map(|edges| edges.outer_view(row).expect("the graph is square"));
            let mut edges: Vec<(usize, f32)> = both
                .iter()
                .flat_map(|edges| edges.iter().map(|(to, &weight)| (to, weight)))
                .collect();
            edges.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            edges.dedup_by_key(|edge| edge.0);
            edges.into_iter().for_each(|(to, weight)| out.push(to as u32, weight));
        })
    }
}

fn duplicates(rows: CsrView<f32>) -> Vec<bool> {
    let mut seen = HashSet::<(&[u32], &[u32])>::new();
    let ranges = (0..rows.rows()).map(|row| rows.indptr().outer_inds_sz(row));
    ranges
        .map(|range| {
            !seen
                .insert((&rows.indices()[range.clone()], bytemuck::cast_slice(&rows.data()[range])))
        })
        .collect()
}

/// A neighbour that ties with the last true one counts as true.
fn recall(rows: CsrView<f32>, lists: &[Vec<Hit>], n: usize) -> f64 {
    let index = SparseIndex::new(rows);
    let of_row = |row: usize| {
        let mut cosines = index.cosines(rows.slice_outer(row..row + 1));
        cosines.row_mut(0)[row] = NO_SCORE;
        let mut best = top(cosines.row(0), n);
        best.retain(|hit| hit.score > 0.0);
        let least = best.last().map_or(f32::INFINITY, |hit| hit.score - 1e-6);
        (lists[row].iter().filter(|hit| hit.score >= least).count(), best.len())
    };
    let sample =
        (0..rows.rows()).into_par_iter().step_by(rows.rows().div_ceil(RECALL_SAMPLE).max(1));
    let (found, all) = sample.map(of_row).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    if all == 0 { 1.0 } else { found as f64 / all as f64 }
}
