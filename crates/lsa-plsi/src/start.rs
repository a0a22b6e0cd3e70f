//! Where EM begins. The factors are padded and positive, and the mixes sum to 1.

use fastrand::Rng;
use lsa_core::{Panel, Real, multiply};
use rayon::prelude::*;

use crate::PlsiOptions;
use crate::data::Data;
use crate::em::column_sums;
use crate::kernel::padded;

const CLUSTER_ROUNDS: usize = 4;
/// The share of each starting topic that is spread over all words, so that none starts at zero.
const SPREAD: f64 = 0.1;
const WARM_SPREAD: f64 = 0.01;

/// Even mixes, and topics from `warm` or else from rough clusters of the documents.
pub(crate) fn factors<T: Real>(
    data: &Data<T>,
    options: &PlsiOptions,
    warm: Option<&Panel<T>>,
) -> [Panel<T>; 2] {
    let ((documents, terms), k) = (data.by_document.shape(), options.topics);
    let (mut mixes, mut topics) =
        (Panel::zeros(documents, padded::<T>(k)), Panel::zeros(terms, padded::<T>(k)));
    match warm {
        Some(warm) => {
            topics
                .par_rows_mut()
                .enumerate()
                .for_each(|(term, row)| row[..k].copy_from_slice(warm.row(term)));
        }
        None => {
            let clusters = cluster(data, k, options.seed, [&mut mixes, &mut topics]);
            sum_by_cluster(data, &clusters, &mut topics, |_, _, count| count.widen());
        }
    }
    // On the scale of expected counts, as EM keeps them.
    let (size, spread) =
        (data.tokens / k as f64, if warm.is_some() { WARM_SPREAD } else { SPREAD });
    let scale = |total: f64| if total > 0.0 { (1.0 - spread) * size / total } else { 0.0 };
    let scales: Vec<f64> = column_sums(&topics, |_| 1.0).into_iter().map(scale).collect();
    topics.par_rows_mut().zip(&data.frequencies).for_each(|(row, frequency)| {
        let base = size * (spread * frequency + 1e-14);
        row.iter_mut()
            .zip(&scales)
            .for_each(|(entry, scale)| *entry = T::of(entry.widen() * scale + base));
    });
    mixes.par_rows_mut().for_each(|mix| mix.fill(T::of(1.0 / k as f64)));
    [mixes, topics]
}

/// A few rounds of spherical k-means on binary TF-IDF, from a random partition.
///
/// From a random start all topics look alike, and EM spends ten iterations or more on parting
/// them. This does that for less, and ends in a better optimum.
fn cluster<T: Real>(
    data: &Data<T>,
    k: usize,
    seed: u64,
    [scores, centres]: [&mut Panel<T>; 2],
) -> Vec<usize> {
    let documents = data.lengths.len();
    let mut order: Vec<usize> = (0..documents).collect();
    Rng::with_seed(seed).shuffle(&mut order);
    order.sort_by_key(|&document| data.lengths[document] == 0.0);
    let mut clusters = vec![0; documents];
    order.into_iter().enumerate().for_each(|(at, document)| clusters[document] = at % k);

    let rarity = |holders: usize| (1.0 + documents as f64 / holders.max(1) as f64).ln();
    let rarities: Vec<f64> = data.by_term.outer_iterator().map(|term| rarity(term.nnz())).collect();
    let mut weighted = data.by_document.to_owned();
    let mut lengths = Vec::with_capacity(documents);
    for mut row in weighted.outer_iterator_mut() {
        row.iter_mut().for_each(|(term, weight)| *weight = T::of(rarities[term]));
        lengths.push(row.data().iter().map(|weight| weight.widen().powi(2)).sum::<f64>().sqrt());
    }

    for _ in 0..CLUSTER_ROUNDS {
        sum_by_cluster(data, &clusters, centres, |term, document, _| {
            rarities[term] / lengths[document]
        });
        multiply(weighted.view(), centres.view(), scores.view_mut());
        // A centre is the sum of its members, so its squared length is the sum of their scores.
        let (mut squares, mut members) = (vec![0.0; k], vec![0; k]);
        for (document, &cluster) in
            clusters.iter().enumerate().filter(|entry| lengths[entry.0] > 0.0)
        {
            squares[cluster] += scores.row(document)[cluster].widen() / lengths[document];
            members[cluster] += 1;
        }
        let scales: Vec<T> =
            squares.iter().map(|square: &f64| T::of(square.max(1.0).sqrt().recip())).collect();
        let nearest = |((scores, &cluster), &length): ((&mut [T], &usize), &f64)| {
            // Its own part in a centre would hold each document where it is.
            scores[cluster] -= T::of(length);
            let scores =
                scores.iter().zip(&scales).map(|(&score, &scale)| score * scale).enumerate();
            scores
                .fold(
                    (cluster, T::of(1e-3)),
                    |best, next| if next.1 > best.1 { next } else { best },
                )
                .0
        };
        let wishes: Vec<usize> =
            scores.par_rows_mut().zip(&clusters).zip(&lengths).map(nearest).collect();
        for (cluster, wish) in clusters.iter_mut().zip(wishes) {
            if wish != *cluster && members[*cluster] > 1 {
                members[*cluster] -= 1;
                members[wish] += 1;
                *cluster = wish;
            }
        }
    }
    clusters
}

/// For each term and cluster, the sum of `weight(term, document, count)`.
fn sum_by_cluster<T: Real>(
    data: &Data<T>,
    clusters: &[usize],
    sums: &mut Panel<T>,
    weight: impl Fn(usize, usize, T) -> f64 + Sync,
) {
    sums.par_rows_mut().enumerate().for_each(|(term, sums)| {
        sums.fill(T::of(0.0));
        for (document, &count) in data.by_term.outer_view(term).expect("the term exists").iter() {
            sums[clusters[document]] += T::of(weight(term, document, count));
        }
    });
}
