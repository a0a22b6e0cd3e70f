//! Classifying by the labels of the nearest neighbours.

use std::collections::BTreeMap;

use crate::Hit;

/// How fast a neighbour's vote fades: to `1/e` at this much less cosine than the nearest has.
const FADING: f32 = 0.1;

/// The class with the most weight among `neighbors`, and its share of all the weight.
/// Ties go to the lower class.
pub fn vote(neighbors: &[Hit], class_of: impl Fn(usize) -> usize) -> Option<(usize, f32)> {
    let nearest = neighbors.iter().map(|hit| hit.score).reduce(f32::max)?;
    let mut weights = BTreeMap::<usize, f32>::new();
    for hit in neighbors {
        *weights.entry(class_of(hit.row)).or_default() += ((hit.score - nearest) / FADING).exp();
    }
    let total: f32 = weights.values().sum();
    let (class, weight) = weights.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((class, weight / total))
}
