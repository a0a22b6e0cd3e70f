//! Where EM begins: padded, positive topics.
//!
//! From a random start all topics look alike, and EM spends ten iterations or more on parting
//! them. A few rounds of spherical k-means on binary TF-IDF do that for less, and end in a better optimum.

use std::borrow::Cow;

use lsa_core::Progress;
use lsa_linalg::{Panel, Real, weighted_row_sum};
use rayon::prelude::*;

use crate::data::Data;
use crate::kernel::padded;
use crate::round::{Round, scrambled};
use crate::shard::Step;
use crate::{PlsiError, PlsiOptions, Sums};

const CLUSTER_ROUNDS: usize = 4;
/// The share of each starting topic that is spread over all words, so that none starts at zero.
const SPREAD: f64 = 0.1;
const WARM_SPREAD: f64 = 0.01;

/// From `warm`, or else from rough clusters of the documents.
pub(crate) fn topics<T: Real>(
    data: &Data<T>,
    options: &PlsiOptions,
    warm: Option<&Panel<T>>,
    progress: &dyn Progress,
) -> Result<Panel<T>, PlsiError> {
    let k = options.topics;
    let mut topics = match warm {
        None => cluster(data, k, options.seed, progress)?,
        Some(warm) => {
            let mut topics = Panel::zeros(warm.rows(), padded::<T>(k));
            topics
                .par_rows_mut()
                .enumerate()
                .for_each(|(term, row)| row[..k].copy_from_slice(warm.row(term)));
            topics
        }
    };
    // On the scale of expected counts, as EM keeps them.
    let size = data.tokens / k as f64;
    let spread = if warm.is_some() { WARM_SPREAD } else { SPREAD };
    let totals = weighted_row_sum(topics.view(), |_| 1.0);
    topics.par_rows_mut().zip(&data.frequencies).enumerate().for_each(
        |(term, (row, frequency))| {
            let base = size * (spread * frequency + 1e-14);
            let mut random = scrambled(options.seed, term);
            for (entry, &total) in row.iter_mut().zip(&totals) {
                // Empty topics that started alike would stay alike.
                let share =
                    if total > 0.0 { entry.widen() / total } else { frequency * random.f64() };
                *entry = T::of((1.0 - spread) * size * share + base);
            }
        },
    );
    Ok(topics)
}

/// Each cluster's counts, by term.
fn cluster<T: Real>(
    data: &Data<T>,
    k: usize,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Panel<T>, PlsiError> {
    let rarity = |holders: &f64| (1.0 + data.documents as f64 / holders.max(1.0)).ln();
    let rarities: Vec<f64> = data.holders.iter().map(rarity).collect();
    let mut last: Option<Sums<T>> = None;
    for round in 0..=CLUSTER_ROUNDS {
        let mut stays = vec![false; k];
        let next = loop {
            progress.update("starting", round, Some(CLUSTER_ROUNDS + 1))?;
            let step = Round {
                seed,
                rarities: Cow::Borrowed(&rarities),
                centres: last.as_ref().map(|last| Cow::Borrowed(&last.by_term)),
                stays: stays.clone(),
                sums_counts: round == CLUSTER_ROUNDS,
            };
            let next = data.run(Step::Cluster(step), round % 2)?;
            // A cluster that all would leave keeps its members, and the round is done again.
            let had_members = |at: usize| last.as_ref().is_some_and(|last| last.numbers[at] > 0.0);
            let emptied: Vec<_> = (0..k)
                .filter(|&at| had_members(at) && next.numbers[at] == 0.0 && !stays[at])
                .collect();
            emptied.iter().for_each(|&at| stays[at] = true);
            if emptied.is_empty() {
                break next;
            }
        };
        last = Some(next);
    }
    Ok(last.expect("there was a round").by_term)
}
