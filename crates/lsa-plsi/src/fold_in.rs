//! A document's mix under fixed topics. The problem is concave, so the start does not matter.

use std::ops::Range;

use lsa_core::CsrView;
use lsa_linalg::{Panel, Real};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::Plsi;
use crate::em::background_weights;
use crate::kernel::{Entries, Rows, padded, per_topic};
use crate::math::{raise, weighted_log_sum};
use crate::sweep::normalize;

/// Documents of one task.
const CHUNK: usize = 32;
/// Nats for each token, gained in one step.
const TOLERANCE: f64 = 5e-5;
const MOMENTUM: f64 = 0.65;
const MAX_STEPS: usize = 200;

/// Fills the columns `topics` of `out` with each row's mix of those topics, times `weight`.
pub(crate) fn fold_in<T: Real>(
    plsi: &Plsi<T>,
    topics: Range<usize>,
    weight: f64,
    counts: CsrView<T>,
    out: &mut Panel<T>,
) {
    let width = out.cols();
    out.as_mut_slice().par_chunks_mut(CHUNK * width).enumerate().for_each_init(
        Panel::default,
        |gathered, (chunk, out)| {
            let counts = counts.slice_outer(chunk * CHUNK..chunk * CHUNK + out.len() / width);
            Arch::new().dispatch(Task {
                plsi,
                topics: topics.clone(),
                weight,
                counts,
                gathered,
                out,
            });
        },
    );
}

struct Task<'a, T: Real> {
    plsi: &'a Plsi<T>,
    topics: Range<usize>,
    weight: f64,
    counts: CsrView<'a, T>,
    /// The rows of `θ^β` for one document's terms, close together.
    gathered: &'a mut Panel<T>,
    out: &'a mut [T],
}

impl<T: Real> WithSimd for Task<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { plsi, topics, weight, counts, gathered, out } = self;
        let rows = Rows(simd);
        let k = topics.len();
        let mixing = plsi.mixing();
        let mask = per_topic::<T>(k, |_| 1.0, 0.0);
        let ones = per_topic::<T>(k, |_| 1.0, 1.0);
        let prior = per_topic(k, |_| mixing.document_prior, 0.0);
        let [mut mix, mut before, mut tempered, mut expected] = [(); 4].map(|()| ones.clone());
        let mut indices = Vec::new();
        let mut probabilities = Vec::new();

        for (document, out) in counts.outer_iterator().zip(out.chunks_mut(plsi.topics().cols())) {
            let out = &mut out[topics.clone()];
            let length: f64 = document.data().iter().map(|count| count.widen()).sum();
            if length == 0.0 {
                out.iter_mut()
                    .zip(&mixing.shares[topics.clone()])
                    .for_each(|(out, &share)| *out = T::of(share));
                continue;
            }
            gathered.reshape(document.nnz(), padded::<T>(k));
            for (at, &term) in document.indices().iter().enumerate() {
                let (row, padding) = gathered.row_mut(at).split_at_mut(k);
                row.copy_from_slice(&plsi.topics().row(term as usize)[topics.clone()]);
                padding.fill(T::of(1.0));
            }
            raise(gathered.as_mut_slice(), mixing.beta);
            let frequencies =
                document.indices().iter().filter_map(|&term| plsi.background().get(term as usize));
            let background = background_weights(
                &frequencies.copied().collect::<Vec<_>>(),
                mixing.background,
                mixing.beta,
            );
            indices.extend(indices.len() as u32..document.nnz() as u32);
            probabilities.resize(document.nnz(), T::of(0.0));
            let entries = Entries {
                later: &[],
                indices: &indices[..document.nnz()],
                counts: document.data(),
                other: gathered.as_slice(),
                background: (T::of(0.0), &background),
            };

            mix.fill(T::of(1.0 / k as f64));
            let mut last = f64::NEG_INFINITY;
            let mut last_gain = f64::INFINITY;
            let mut streak = 0.0;
            for _ in 0..MAX_STEPS {
                tempered.copy_from_slice(&mix);
                raise(&mut tempered, mixing.beta);
                rows.expect([&tempered, &mask], &entries, &mut probabilities, &mut expected);
                rows.add_prior(&mut expected, &prior);
                let mut objective = weighted_log_sum(document.data(), &probabilities) / mixing.beta;
                if mixing.document_prior > 0.0 {
                    objective += weighted_log_sum(&prior[..k], &mix[..k]);
                }
                let gain = (objective - std::mem::replace(&mut last, objective)) / length;
                // Twice in a row, since a step that overshoots may also gain nothing.
                let is_done =
                    gain.abs().max(std::mem::replace(&mut last_gain, gain.abs())) <= TOLERANCE;
                if gain < 0.0 || is_done || mixing.document_prior < 0.0 {
                    streak = 0.0;
                } else if streak > 0.0 {
                    rows.push(
                        &mut expected,
                        [&mix, &ones, &before],
                        MOMENTUM.min(streak / (streak + 1.0)),
                    );
                }
                streak += 1.0;
                std::mem::swap(&mut mix, &mut before);
                normalize(rows, &expected, &mut mix);
                if is_done {
                    break;
                }
            }
            let scale = weight / mix[..k].iter().map(|share| share.widen()).sum::<f64>();
            out.iter_mut().zip(&mix).for_each(|(out, share)| *out = T::of(share.widen() * scale));
        }
    }
}
