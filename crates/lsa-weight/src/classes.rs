//! Term weights from class labels.

use lsa_core::CsrView;
use lsa_sparse::transpose;
use rayon::prelude::*;

/// Documents of the term that each class is credited with, so that rare terms prove little.
const SMOOTHING: f64 = 0.1;

/// A factor for each term's global weight: about `√(1 − H/H_max)`, where `H` is the entropy of the
/// term's documents over the classes, taken as equally large. A term that no labelled document
/// holds gets the mean factor.
pub fn class_factors(counts: CsrView<f64>, classes: &[Option<usize>]) -> Vec<f64> {
    let mut sizes = vec![0.0; classes.iter().flatten().max().map_or(0, |last| last + 1)];
    classes.iter().flatten().for_each(|&class| sizes[class] += 1.0);
    let postings = transpose(counts);
    let n = sizes.len() as f64;
    let mean_size = sizes.iter().sum::<f64>() / n;
    let factor = |term: usize| {
        let holders = postings.outer_view(term)?;
        let mut held: Vec<usize> =
            holders.indices().iter().filter_map(|&document| classes[document as usize]).collect();
        held.sort_unstable();
        let masses: Vec<f64> = held
            .chunk_by(usize::eq)
            .map(|run| run.len() as f64 * mean_size / sizes[run[0]] + SMOOTHING)
            .collect();
        let others = n - masses.len() as f64;
        let total = masses.iter().sum::<f64>() + others * SMOOTHING;
        let part = |mass: f64| -mass / total * (mass / total).ln();
        let entropy = masses.iter().copied().map(part).sum::<f64>() + others * part(SMOOTHING);
        (!held.is_empty() && n > 1.0).then(|| (1.01 - entropy / n.ln()).sqrt())
    };
    let factors: Vec<Option<f64>> = (0..counts.cols()).into_par_iter().map(factor).collect();
    let known = factors.iter().flatten();
    let mean =
        Some(known.clone().sum::<f64>() / known.count() as f64).filter(|mean| mean.is_finite());
    factors.iter().map(|factor| factor.or(mean).unwrap_or(1.0)).collect()
}
