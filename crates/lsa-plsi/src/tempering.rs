//! Hofmann's schedule: run EM while held-out tokens grow likelier, lower `β`, and go on until
//! lowering it brings nothing.

use lsa_core::Progress;
use lsa_linalg::{Panel, Real};
use lsa_sparse::filter_entries;

use crate::data::Data;
use crate::em::Em;
use crate::fit::Start;
use crate::held_out::{log_likelihood, split_tokens, total};
use crate::rows::row_sums;
use crate::{PlsiError, PlsiOptions, Temperature, start};

const HELD_OUT_SHARE: f64 = 0.1;
const COOLING: f64 = 0.93;
/// A start that is already overfitted gains nothing from the first few steps down.
const ALWAYS_TRIED: f64 = 0.65;
/// Iterations without a gain after which a temperature is given up.
const PATIENCE: usize = 3;

/// The best `β`, and the factors that did best at it.
pub(crate) fn search<T: Real>(
    data: &Data<T>,
    options: &PlsiOptions,
    warm: Option<&Panel<T>>,
    progress: &dyn Progress,
) -> Result<(f64, Start<T>), PlsiError> {
    let counts = data.whole().expect("shards refuse this temperature").counts;
    let [kept, held] = split_tokens(counts, HELD_OUT_SHARE, options.seed);
    let training = Data::new(kept.view()).map_err(|_| PlsiError::TooLittleToHoldOut)?;
    let lengths = row_sums(kept.view());
    let held = filter_entries(held.view(), |document, term| {
        lengths[document] * training.frequencies[term] > 0.0
    });
    let held_tokens = total(held.view());
    if held_tokens == 0.0 {
        return Err(PlsiError::TooLittleToHoldOut);
    }
    let score = |[mixes, topics]: &[Panel<T>; 2]| {
        let [mixes, topics] =
            [mixes, topics].map(|factor| factor.view().subcols(0, options.topics));
        log_likelihood(held.view(), mixes, topics, &training.frequencies, options.background)
            / held_tokens
    };

    let mut best =
        (f64::NEG_INFINITY, 1.0, (None, start::topics(&training, options, warm, progress)?));
    let mut iterations = 0;
    for beta in
        std::iter::successors(Some(1.0), |beta| Some(beta * COOLING).filter(|&beta| beta >= 0.3))
    {
        let options = PlsiOptions { temperature: Temperature::Fixed(beta), ..options.clone() };
        let mut em = Em::new(&training, &options, best.2.0.clone(), best.2.1.clone())?;
        let mut best_here = f64::NEG_INFINITY;
        let mut since_gain = 0;
        while since_gain < PATIENCE && iterations < options.max_iterations {
            progress.update("tempering", iterations, None)?;
            iterations += 1;
            em.step()?;
            let factors = em.factors();
            let score = score(&factors);
            since_gain = if score > best_here + options.tolerance { 0 } else { since_gain + 1 };
            best_here = best_here.max(score);
            if score > best.0 {
                let [mixes, topics] = factors;
                best = (score, beta, (Some(mixes), topics));
            }
        }
        if best.1 != beta && beta < ALWAYS_TRIED {
            break;
        }
    }
    Ok((best.1, best.2))
}
