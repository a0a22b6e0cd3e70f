//! Which theme a text is about, and how much speaks for that.
//!
//! A text's mix of topics cannot say: a text of one word is all of one topic. So each theme is asked
//! how much likelier it makes the text's words than the whole collection does.

use lsa_core::{Csr, CsrView};
use lsa_linalg::faer::MatRef;
use lsa_linalg::{Panel, multiply};
use lsa_neighbors::top;
use rayon::prelude::*;

/// The share of a text's words that say nothing of its theme.
const COMMON: f32 = 0.6;
/// The least lead over the other themes, in nats, that is any evidence.
const LEAST_LEAD: f32 = 0.3;
/// A lead of this many nats is about two thirds of the way to full strength.
const CLEAR_LEAD: f32 = 3.0;
/// Words are not independent. Beyond this many, they count for the root of their number.
const INDEPENDENT_WORDS: f32 = 4.0;

/// What a text is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// Its theme.
    pub theme: usize,
    /// From 0 to 1: the theme's probability, lowered where few words speak for it.
    pub strength: f32,
    /// The runner-up, if there is another theme.
    pub second: Option<usize>,
}

/// Gives texts their themes.
pub struct Judge {
    /// Terms × topics: the logarithm of how much likelier the topic makes the term.
    lifts: Panel<f32>,
    priors: Vec<f32>,
    /// The theme of each topic. Several may be one, and one that was dropped has none.
    pub(crate) themes: Vec<Option<usize>>,
}

impl Judge {
    /// `topics` has a column that sums to 1 for each. `priors` are their shares.
    pub(crate) fn new(topics: MatRef<f32>, background: &[f64], priors: &[f64]) -> Self {
        let mut lifts = Panel::<f32>::copy_of(topics);
        lifts.par_rows_mut().zip(background).for_each(|(row, &usual)| {
            let lift = |own: f32| if usual > 0.0 { own / usual as f32 } else { 1.0 };
            row.iter_mut().for_each(|own| *own = (COMMON + (1.0 - COMMON) * lift(*own)).ln());
        });
        let priors = priors.iter().map(|&prior| (prior as f32).max(1e-6)).collect();
        Self { lifts, priors, themes: (0..topics.ncols()).map(Some).collect() }
    }

    /// A verdict on each row of counts. One whose words speak for no theme gets none.
    pub fn verdicts_on_counts(&self, counts: &Csr<f64>) -> Vec<Option<Verdict>> {
        self.verdicts(counts.map(|&count| count as f32).view())
    }

    pub(super) fn verdicts(&self, counts: CsrView<f32>) -> Vec<Option<Verdict>> {
        // A word that is repeated says little more.
        let damped = counts.map(|&count| if count > 1.0 { 1.0 + count.ln() } else { count });
        let mut scores = Panel::zeros(counts.rows(), self.priors.len());
        multiply(damped.view(), self.lifts.view(), scores.view_mut());
        let log_priors: Vec<f32> = self.priors.iter().map(|prior| prior.ln()).collect();
        let verdict = |(row, scores): (usize, &mut [f32])| {
            let words = damped.data()[damped.indptr().outer_inds_sz(row)].iter().sum();
            self.verdict(scores, &log_priors, words)
        };
        scores.par_rows_mut().enumerate().map(verdict).collect()
    }

    fn verdict(&self, scores: &[f32], log_priors: &[f32], words: f32) -> Option<Verdict> {
        let mut odds: Vec<f32> =
            scores.iter().zip(log_priors).map(|(score, prior)| score + prior).collect();
        let best = top(&odds, 1).pop().filter(|_| words > 0.0)?;
        let theme = self.themes[best.row]?;
        if scores.len() == 1 {
            return Some(Verdict { theme, strength: 1.0, second: None });
        }
        let others = || (0..scores.len()).filter(|&topic| topic != best.row);
        let usual = others().map(|topic| self.priors[topic] * scores[topic]).sum::<f32>()
            / others().map(|topic| self.priors[topic]).sum::<f32>();
        let lead = scores[best.row] - usual;
        if lead < LEAST_LEAD {
            return None;
        }

        let is_rival = |&topic: &usize| self.themes[topic].is_some_and(|other| other != theme);
        let second = others().filter(is_rival).rev().max_by(|&a, &b| odds[a].total_cmp(&odds[b]));
        let temperature = (words / INDEPENDENT_WORDS).sqrt().max(1.0);
        odds.iter_mut().for_each(|odds| *odds = ((*odds - best.score) / temperature).exp());
        let own = odds.iter().zip(&self.themes).filter(|topic| *topic.1 == Some(theme));
        let probability = own.map(|topic| topic.0).sum::<f32>() / odds.iter().sum::<f32>();
        let strength = probability * (1.0 - (-lead / CLEAR_LEAD).exp());
        Some(Verdict { theme, strength, second: second.and_then(|topic| self.themes[topic]) })
    }
}
