//! Whether a topic's leading words occur in the same documents.

use lsa_core::{CsrView, Float};
use lsa_sparse::transpose;
use rayon::prelude::*;

/// Means over all pairs of a topic's words; 0 for a topic with fewer than two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coherence {
    /// `ln(P(a,b)/(P(a)·P(b))) / −ln P(a,b)` over documents, from −1 to 1. A pair that never
    /// occurs together has −1, and one that is in every document has 0.
    pub npmi: f64,
    /// Mimno et al.'s `ln((D(a,b) + 1)/D(a))`, where `a` ranks above `b`. A word that never
    /// occurs counts as if it were in every document, and alone in each.
    pub umass: f64,
}

/// The coherence of each topic in the documents of `counts`. A topic lists columns, best first.
///
/// # Panics
/// If a topic names a column that `counts` lacks, or `counts` is stored by columns.
pub fn coherence<T: Float>(counts: CsrView<T>, topics: &[Vec<usize>]) -> Vec<Coherence> {
    let postings = transpose(counts);
    let all = counts.rows().max(1) as f64;
    let holders = |&term: &usize| {
        let mut bits = vec![0u64; counts.rows().div_ceil(64)];
        let documents = postings.outer_view(term).expect("the term is a column");
        for (document, _) in documents.iter().filter(|entry| entry.1.widen() > 0.0) {
            bits[document / 64] |= 1 << (document % 64);
        }
        bits
    };
    let shared = |a: &[u64], b: &[u64]| {
        a.iter().zip(b).map(|(a, b)| f64::from((a & b).count_ones())).sum::<f64>()
    };
    let of_topic = |terms: &Vec<usize>| {
        let holders: Vec<_> = terms.iter().map(holders).collect();
        let df: Vec<_> = holders.iter().map(|bits| shared(bits, bits)).collect();
        let mut mean = Coherence::default();
        let pairs = (terms.len().pow(2) - terms.len()) as f64 / 2.0;
        for (a, b) in (0..terms.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let both = shared(&holders[a], &holders[b]);
            mean.npmi += match both {
                0.0 => -1.0,
                _ if both == all => 0.0,
                _ => (both * all / (df[a] * df[b])).ln() / -(both / all).ln(),
            } / pairs;
            mean.umass += ((both + 1.0) / if df[a] > 0.0 { df[a] } else { all }).ln() / pairs;
        }
        mean
    };
    topics.par_iter().map(of_topic).collect()
}
