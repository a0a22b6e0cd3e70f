//! What PLSI found, and how new text gets its mix.

use lsa_core::{CsrView, Reducer};
use lsa_linalg::Panel;
use lsa_plsi::{HeldOut, Mixing, Plsi, TopicCurve};
use rayon::prelude::*;

use super::themes::ThemeNotes;
use crate::error::Result;
use crate::method::contract::Findings;
use crate::method::summary::{Figure, Summary};
use crate::method::vectors::{Folded, Geometry, TermVectors, empty_rows};

/// What PLSI found; [`lsa_plsi::PlsiReport`] explains the fields.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct PlsiFit {
    pub mixing: Mixing,
    pub converged: bool,
    pub log_likelihood: Vec<f64>,
    pub perplexity: f64,
    pub held_out: Option<HeldOut>,
    /// If the number of topics was chosen on held-out documents.
    pub curve: Option<TopicCurve>,
    /// The names and the stability of the topics.
    pub themes: ThemeNotes,
}

pub(super) fn mixes_of(rows: CsrView<f32>, mixes: Panel<f32>) -> Folded {
    Folded { vectors: mixes, empty: empty_rows(rows), geometry: Geometry::Mixes }
}

impl Findings for PlsiFit {
    fn dimensions(&self) -> usize {
        self.mixing.shares.len()
    }

    fn converged(&self) -> bool {
        self.converged
    }

    fn is_consistent(&self) -> bool {
        let lengths = [self.themes.names.len(), self.themes.stability.len()];
        self.mixing.is_consistent()
            && lengths.iter().all(|len| [0, self.dimensions()].contains(len))
    }

    fn geometry(&self) -> Geometry {
        Geometry::Mixes
    }

    fn fold_in(&self, terms: TermVectors, rows: CsrView<f32>) -> Result<Folded> {
        let plsi = Plsi::from_parts(terms.vectors, terms.background, self.mixing.clone());
        Ok(mixes_of(rows, plsi.transform(rows)?))
    }

    /// `√P(topic|word)`.
    fn make_terms_comparable(&self, terms: &mut Panel<f32>) {
        terms.par_rows_mut().for_each(|vector| {
            let joint = vector.iter_mut().zip(&self.mixing.shares);
            joint.for_each(|(value, &share)| *value *= share as f32);
            let total: f32 = vector.iter().sum();
            vector.iter_mut().for_each(|value| *value = (*value / total).sqrt());
        });
    }

    fn themes(&self) -> Option<&ThemeNotes> {
        Some(&self.themes)
    }

    fn shares(&self) -> Option<&[f64]> {
        Some(&self.mixing.shares)
    }

    fn summary(&self, tokens: f64) -> Summary {
        let Mixing { beta, background, ref members, .. } = self.mixing;
        let (tried, perplexities) =
            self.curve.iter().flat_map(|curve| &curve.points).copied().unzip();
        let unseen = self.held_out.map(|held_out| held_out.unseen_tokens.round() as usize);
        let by_token = self.log_likelihood.iter().map(|sum| sum / tokens).collect();
        Summary {
            figures: vec![
                ("members", Figure::Counts(members.clone())),
                ("temperature", beta.into()),
                ("background", background.into()),
                ("perplexity", self.perplexity.into()),
                ("held_out_perplexity", Figure::Number(self.held_out.map(|held| held.perplexity))),
                ("held_out_unseen_tokens", Figure::Count(unseen)),
                ("k_tried", Figure::Counts(tried)),
                ("k_perplexity", Figure::Numbers(perplexities)),
                ("iterations", self.log_likelihood.len().into()),
                ("log_likelihood", Figure::Numbers(self.log_likelihood.clone())),
            ],
            notes: self.curve.iter().flat_map(chart).chain([self.perplexity_note()]).collect(),
            highlights: vec![
                ("Tempering", beta),
                ("Background share", background),
                ("Perplexity", self.perplexity),
            ],
            left_out: Vec::new(),
            curves: vec![("likelihood", by_token)],
            background,
            needs_iterations: true,
        }
    }
}

impl PlsiFit {
    fn perplexity_note(&self) -> String {
        let mut note = String::from("Perplexity");
        if self.mixing.beta < 1.0 {
            note += &format!(" at --temper {:.3}", self.mixing.beta);
        }
        note += &format!(": {:.1} in training", self.perplexity);
        if let Some(held_out) = self.held_out {
            note += &format!(", {:.1} held out", held_out.perplexity);
        }
        note + "."
    }
}

/// A bar for each number of topics that was tried.
fn chart(curve: &TopicCurve) -> Vec<String> {
    let highest = curve.points.iter().fold(0.0, |highest, point| point.1.max(highest));
    let line = |&(k, perplexity): &(usize, f64)| {
        let bar = "#".repeat((40.0 * perplexity / highest).round().min(40.0) as usize);
        let mark = if k == curve.best { "  chosen" } else { "" };
        format!("{k:6}  {perplexity:9.1}  {bar}{mark}")
    };
    ["Topics  Held-out perplexity".into()]
        .into_iter()
        .chain(curve.points.iter().map(line))
        .collect()
}
