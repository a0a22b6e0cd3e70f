//! The graph's own eigenvectors, kept from being spent on small cliques.
//!
//! A few documents that are each other's neighbours, and nobody else's, can be told from the rest
//! at no cost, so they take the leading eigenvectors. They are set aside, with those eigenvectors.

use std::borrow::Cow;

use lsa_core::Progress;
use lsa_linalg::faer::{MatMut, MatRef};
use lsa_linalg::{Panel, Real};
use lsa_svd::{EigenOptions, Eigenpairs};

use crate::cliques::{self, Spread};
use crate::weighted::{BELOW, Normalized};
use crate::{Affinity, LpiError, LpiOptions};

const ROUNDS: usize = 5;
/// A larger graph has more cliques than the rounds could find, so it is swept for them first.
const LARGE: usize = 50_000;
const SWEEPS: u64 = 2;

/// Up to `count` of the leading eigenpairs of `S`.
pub(crate) fn eigenpairs<T: Real>(
    graph: &Affinity,
    count: usize,
    options: &LpiOptions,
    progress: &dyn Progress,
) -> Result<Eigenpairs<T>, LpiError> {
    let mut normalized = Normalized::new(graph, BELOW);
    let mut apply = |x: MatRef<T>, out: MatMut<T>| {
        normalized.mul(x, out);
        Ok(())
    };
    let count = count.min(graph.linked() - 1);
    let size = graph.degrees.len();
    Ok(options.eigen(count).solve(size, &mut apply, progress)?)
}

impl LpiOptions {
    pub(crate) fn eigen(&self, count: usize) -> EigenOptions {
        EigenOptions { count, tolerance: self.tolerance, max_restarts: 200, seed: self.seed }
    }
}

/// The graph without its small cliques, and its leading eigenpairs.
pub(crate) fn without_cliques<'a, T: Real>(
    graph: &'a Affinity,
    options: &LpiOptions,
    progress: &dyn Progress,
) -> Result<(Cow<'a, Affinity>, Eigenpairs<T>), LpiError> {
    let k = options.dimensions;
    let linked = graph.linked();
    // The smallest of `k` real groups, whose sizes fall off as usual, has about `1/k²` of the documents.
    let fair_share = linked as f64 / k as f64;
    let mut smallest =
        (fair_share / k.max(4) as f64).max(graph.mean_neighbors()).min(fair_share / 2.0);
    let is_guarded = options.avoid_cliques && graph.classes().is_none();
    let mut graph = Cow::Borrowed(graph);
    // Says whether there were such documents, and few enough to do without.
    let set_aside = |graph: &mut Cow<Affinity>, documents: Vec<usize>| {
        let mut is_dropped = vec![false; graph.degrees.len()];
        documents.iter().for_each(|&document| is_dropped[document] = true);
        let rest = (is_guarded && !documents.is_empty()).then(|| graph.without(&is_dropped));
        rest.filter(|rest| rest.linked() > (linked / 2).max(k))
            .map(|rest| *graph = Cow::Owned(rest))
            .is_some()
    };
    if is_guarded && linked > LARGE {
        for sweep in 0..SWEEPS {
            progress.update("linking", 0, None)?;
            let members = cliques::members(&graph, smallest, options.seed.wrapping_add(sweep));
            set_aside(&mut graph, members);
        }
        // What is left near the limit is loose, and not worth solving again for.
        smallest = (smallest / 4.0).max(graph.mean_neighbors()).min(smallest);
    }
    for round in 1.. {
        let small_pieces =
            graph.pieces().into_iter().filter(|piece| (piece.len() as f64) < smallest);
        set_aside(&mut graph, small_pieces.flatten().collect());
        // A few to spare usually save solving again.
        let mut pairs =
            eigenpairs::<T>(&graph, if is_guarded { k + 3 + k / 8 } else { k }, options, progress)?;
        let mut cliques = Vec::new();
        let mut spread = Vec::new();
        for (at, vector) in pairs.vectors.view().col_iter().enumerate() {
            let squares: Vec<f64> = vector.iter().map(|entry| entry.widen().powi(2)).collect();
            match squares.iter().copied().collect::<Spread>() {
                _ if spread.len() == k => break,
                over if over.support() >= smallest => spread.push(at),
                over => cliques.extend((0..squares.len()).filter(|&at| over.rests_on(squares[at]))),
            }
        }
        if round == ROUNDS || !set_aside(&mut graph, cliques) {
            spread = (0..k.min(pairs.values.len())).collect();
        } else if spread.len() < k {
            continue;
        }
        pairs.values = spread.iter().map(|&at| pairs.values[at]).collect();
        pairs.vectors = Panel::from_fn(graph.degrees.len(), spread.len(), |row, at| {
            pairs.vectors.row(row)[spread[at]]
        });
        return Ok((graph, pairs));
    }
    unreachable!("the last round returns")
}
