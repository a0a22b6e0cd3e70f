//! All the tight little groups of a graph at once, in time that grows with its edges.
//!
//! Their number grows with the collection, and an eigensolver finds only `k` at a time. Random
//! vectors that diffuse over the graph linger in each such group as a hill, on which they agree.

use lsa_linalg::Panel;
use rayon::prelude::*;

use crate::Affinity;
use crate::weighted::Normalized;

const WIDTH: usize = 16;
const STEPS: usize = 16;
/// The least cosine of two neighbours on one hill.
const AGREEMENT: f32 = 0.7;
/// The share of a peak's height down to which its top reaches.
const PLATEAU: f64 = 0.6;
/// The least Rayleigh quotient of `S` on a clique: about the share of its edges that stay inside.
const TIGHT: f64 = 0.75;

/// The sums over a vector's squares that say how many documents it rests on, and which.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spread {
    squares: f64,
    fourth_powers: f64,
}

impl Spread {
    fn add(&mut self, square: f64) {
        self.squares += square;
        self.fourth_powers += square * square;
    }

    /// The participation ratio: the number of entries, if they were all of one size.
    pub fn support(&self) -> f64 {
        self.squares * self.squares / self.fourth_powers
    }

    pub fn rests_on(&self, square: f64) -> bool {
        square * self.support() > 0.1 * self.squares
    }
}

impl FromIterator<f64> for Spread {
    fn from_iter<I: IntoIterator<Item = f64>>(squares: I) -> Self {
        let mut spread = Self::default();
        squares.into_iter().for_each(|square| spread.add(square));
        spread
    }
}

/// The documents of the tight groups of fewer than `smallest`.
pub(crate) fn members(graph: &Affinity, smallest: f64, seed: u64) -> Vec<usize> {
    let Affinity { edges, degrees, .. } = graph;
    let around = |document: usize| {
        let range = edges.indptr().outer_inds_sz(document);
        edges.indices()[range.clone()].iter().map(|&other| other as usize).zip(&edges.data()[range])
    };
    let documents = || (0..degrees.len()).into_par_iter().with_min_len(1024);
    let diffused = diffuse(graph, seed);
    let dot = |a: usize, b: usize| -> f32 {
        diffused.row(a).iter().zip(diffused.row(b)).map(|(a, b)| a * b).sum()
    };
    let lengths: Vec<f32> = documents().map(|document| dot(document, document).sqrt()).collect();
    let height = |document: usize| match degrees[document] {
        0.0 => 0.0,
        degree => f64::from(lengths[document]) / degree.sqrt(),
    };
    let heights: Vec<f64> = documents().map(height).collect();
    let agree = |a: usize, b: usize| dot(a, b) > AGREEMENT * lengths[a] * lengths[b];
    let uphill = |document: usize| {
        around(document).fold(document, |best, (other, _)| {
            if heights[other] > heights[best] && agree(document, other) { other } else { best }
        })
    };
    let mut peaks = climb(documents().map(uphill).collect());
    // A flat top has several peaks, with hardly a dip between them.
    let higher_twin = |document: usize| {
        let peak = peaks[document];
        let level = PLATEAU * heights[peaks[document]];
        let is_twin = |&other: &usize| {
            heights[other] > level
                && heights[peaks[other]] > heights[peak]
                && agree(peak, peaks[other])
        };
        let mut others = around(document).map(|edge| edge.0);
        (heights[document] > level).then(|| others.find(is_twin))?.map(|other| (peak, peaks[other]))
    };
    for (peak, twin) in documents().filter_map(higher_twin).collect::<Vec<_>>() {
        peaks[peak] = twin;
    }
    let peaks = climb(peaks);

    let kept = |document: usize| {
        let on_hill = around(document).filter(|edge| peaks[edge.0] == peaks[document]);
        heights[document]
            * on_hill.map(|(other, &weight)| f64::from(weight) * heights[other]).sum::<f64>()
    };
    let square = |document: usize| heights[document].powi(2) * degrees[document];
    let mut hills = vec![(Spread::default(), 0.0); degrees.len()];
    for (document, kept) in documents().map(kept).collect::<Vec<_>>().into_iter().enumerate() {
        hills[peaks[document]].0.add(square(document));
        hills[peaks[document]].1 += kept;
    }
    let is_member = |&document: &usize| {
        let (spread, kept) = hills[peaks[document]];
        spread.support() < smallest
            && kept >= TIGHT * spread.squares
            && spread.rests_on(square(document))
    };
    (0..degrees.len()).filter(is_member).collect()
}

/// Where following `next` ends, from each start.
fn climb(mut next: Vec<usize>) -> Vec<usize> {
    while next.iter().any(|&at| next[at] != at) {
        next = next.iter().map(|&at| next[at]).collect();
    }
    next
}

fn diffuse(graph: &Affinity, seed: u64) -> Panel<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    let size = graph.degrees.len();
    let mut x = Panel::from_fn(size, WIDTH, |_, _| random.f32() - 0.5);
    let mut next = Panel::zeros(size, WIDTH);
    let mut normalized = Normalized::new(graph, 0.0);
    for _ in 0..STEPS {
        normalized.mul(x.view(), next.view_mut());
        std::mem::swap(&mut x, &mut next);
    }
    x
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use lsa_sparse::build_rows;

    use super::*;

    #[test]
    fn one_sweep_finds_nearly_all_planted_cliques_and_nothing_else() {
        let loose = 3000;
        let size = 20;
        let cliques = 60;
        let all = loose + size * cliques;
        let mut random = fastrand::Rng::with_seed(1);
        let mut neighbors = vec![BTreeSet::new(); all];
        let mut join = |a: usize, b: usize| (neighbors[a].insert(b), neighbors[b].insert(a));
        for document in 0..all {
            let first = document - document % size;
            if document < loose {
                (0..10).for_each(|_| _ = join(document, random.usize(..loose)));
            } else {
                (first..document).for_each(|other| _ = join(document, other));
                join(document, random.usize(..loose));
            }
        }
        let edges = build_rows((all, all), |row, out| {
            neighbors[row].iter().for_each(|&other| out.push(other as u32, 1.0));
        });
        let graph = Affinity::of_edges(edges.view()).unwrap();
        let found = members(&graph, 100.0, 0);
        assert!(found[0] >= loose && found.len() >= size * (cliques - 3), "{found:?}");
        assert_eq!(members(&graph, 10.0, 0), [0usize; 0]);
    }
}
