//! From a vector to a label, and to the probability that the label is right.

use lsa_linalg::faer::MatRef;
use lsa_neighbors::LinearClassifier;
use rayon::prelude::*;

use super::codebook::Keywords;
use super::learner::{Trials, leaders};
use crate::method::summary::{Figure, Summary, counted};

/// The curve that is expected before any trial, and how far off each of its numbers usually is.
const USUAL_CURVE: [f64; 2] = [-0.6, 7.0];
const USUAL_SPREAD: [f64; 2] = [1.0, 5.0];
/// The curve for a codebook alone, which has no coded rows to try.
const CODEBOOK_CURVE: [f64; 2] = [-0.45, 3.3];

/// Labels the vectors of a supervised model.
#[derive(Clone, Debug, PartialEq)]
pub struct Labeller {
    /// The labels.
    pub names: Vec<String>,
    /// For each label in turn, a weight for each dimension and then a constant.
    pub weights: Vec<f32>,
    /// The log-odds that a label is right: the first number, plus the second times the label's lead
    /// over the next.
    pub curve: [f64; 2],
    /// How many coded rows were labelled by a fit that had not seen them.
    pub tried: usize,
    /// How many of those got their own label.
    pub right: usize,
    /// The codebook's keywords that no document has.
    pub unused_keywords: Vec<String>,
}

/// The likeliest label of a vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// Its place among the names.
    pub label: usize,
    /// The probability that it is right.
    pub confidence: f32,
    /// The runner-up.
    pub second: Option<usize>,
}

impl Labeller {
    pub(super) fn new(
        names: Vec<String>,
        classifier: &LinearClassifier,
        trials: &Trials,
        keywords: &Keywords,
    ) -> Self {
        let Trials { outcomes, .. } = trials;
        Self {
            names,
            weights: classifier.weights(),
            curve: if outcomes.is_empty() { CODEBOOK_CURVE } else { fit_curve(outcomes) },
            tried: outcomes.len(),
            right: trials.right(),
            unused_keywords: keywords.unused.clone(),
        }
    }

    /// Labels each row of the model's vectors.
    pub fn guess(&self, vectors: MatRef<f32>) -> Vec<Guess> {
        let mut scores =
            LinearClassifier::of_weights(&self.weights, vectors.ncols()).scores(vectors);
        let guess = |scores: &mut [f32]| {
            let (label, second, lead) = leaders(scores);
            Guess { label, confidence: probability(self.curve, lead) as f32, second }
        };
        scores.par_rows_mut().map(guess).collect()
    }

    /// The share of the coded rows that it labelled rightly without having seen them.
    pub fn accuracy(&self) -> Option<f64> {
        (self.tried > 0).then(|| self.right as f64 / self.tried as f64)
    }

    /// Whether it takes vectors of so many dimensions. One from a forged file may not.
    pub(super) fn fits(&self, dimensions: usize) -> bool {
        let height = dimensions + 1;
        self.weights.len().is_multiple_of(height)
            && (1..=self.names.len()).contains(&(self.weights.len() / height))
    }

    pub(super) fn add_to(&self, summary: &mut Summary) {
        summary.figures.push(("expected_accuracy", Figure::Number(self.accuracy())));
        // The pieces of a graph of labels are only the labels.
        summary.notes = vec![match self.accuracy() {
            Some(accuracy) => {
                let [low, high] = lsa_eval::wilson_interval(self.right, self.tried).map(|end| 100.0 * end);
                format!(
                    "Expect {:.0}% of the labels to be right ({low:.0}% to {high:.0}%), if the other rows \
                     are like the {} that were held out in turn.",
                    100.0 * accuracy,
                    counted(self.tried, "coded row")
                )
            }
            None => "No coded rows could be held out, so the accuracy is unknown and each confidence is a rough guess.".into(),
        }];
    }
}

fn probability([base, slope]: [f64; 2], lead: f64) -> f64 {
    1.0 / (1.0 + (-base - slope * lead).exp())
}

/// Logistic regression of being right on the lead, drawn toward the usual curve where trials are few.
fn fit_curve(outcomes: &[(f64, bool)]) -> [f64; 2] {
    let pull = USUAL_SPREAD.map(|spread| spread.powi(-2));
    let mut curve = [0.0; 2];
    for _ in 0..25 {
        let mut gradient = [0, 1].map(|at| pull[at] * (USUAL_CURVE[at] - curve[at]));
        let [mut of_base, mut mixed, mut of_slope] = [pull[0], 0.0, pull[1]];
        for &(lead, is_right) in outcomes {
            let expected = probability(curve, lead);
            let variance = expected * (1.0 - expected);
            gradient[0] += f64::from(is_right) - expected;
            gradient[1] += (f64::from(is_right) - expected) * lead;
            of_base += variance;
            mixed += variance * lead;
            of_slope += variance * lead * lead;
        }
        // Newton's step, which from zero does not overshoot.
        let determinant = of_base * of_slope - mixed * mixed;
        curve[0] += (of_slope * gradient[0] - mixed * gradient[1]) / determinant;
        curve[1] += (of_base * gradient[1] - mixed * gradient[0]) / determinant;
    }
    curve
}

#[test]
fn many_trials_give_the_curve_that_made_them() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut outcome = |_| {
        let lead = random.f64();
        (lead, random.f64() < 1.0 / (1.0 + (2.0 - 3.0 * lead).exp()))
    };
    let [base, slope] = fit_curve(&(0..50_000).map(&mut outcome).collect::<Vec<_>>());
    assert!((base + 2.0).abs() < 0.1 && (slope - 3.0).abs() < 0.15, "{base} {slope}");
}
