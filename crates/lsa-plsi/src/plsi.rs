use std::ops::Range;

use lsa_core::{CsrView, Error, Reducer};
use lsa_linalg::faer::MatRef;
use lsa_linalg::{Panel, Real};
use lsa_sparse::{check_counts, check_rows};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::fold_in::fold_in;

/// Fitted topics. [`Reducer::transform`] gives each document its mix of them, which sums to 1.
///
/// Compare mixes by the cosine of their square roots, which is `1 − H²` for Hellinger's distance `H`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Real + Serialize", deserialize = "T: Real + Deserialize<'de>"))]
pub struct Plsi<T: Real> {
    topics: Panel<T>,
    background: Vec<f64>,
    mixing: Mixing,
}

/// All of a [`Plsi`] that is not by term.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mixing {
    /// How many topics each member of an ensemble has; one number for a single model.
    pub members: Vec<usize>,
    /// Each topic's share of the tokens. It is also the mix of a document without terms.
    pub shares: Vec<f64>,
    /// The inverse temperature.
    pub beta: f64,
    /// See [`PlsiOptions`](crate::PlsiOptions::document_prior).
    pub document_prior: f64,
    /// See [`PlsiOptions`](crate::PlsiOptions::background).
    pub background: f64,
}

impl Mixing {
    /// The topics of each member.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.members.iter().scan(0, |end, len| Some(std::mem::replace(end, *end + len)..*end))
    }

    /// Whether there is a share for each topic, and each member has a topic.
    pub fn is_consistent(&self) -> bool {
        let topics = self
            .members
            .iter()
            .try_fold(0usize, |sum, &len| sum.checked_add(len).filter(|_| len > 0));
        topics == Some(self.shares.len()) && !self.members.is_empty()
    }
}

impl<T: Real> Plsi<T> {
    /// Puts a model together from what its accessors gave.
    ///
    /// The terms may be some of them only, to transform documents that use only those.
    ///
    /// # Panics
    /// If the parts disagree on the number of topics or terms.
    pub fn from_parts(topics: Panel<T>, background: Vec<f64>, mixing: Mixing) -> Self {
        assert!(
            mixing.is_consistent() && mixing.shares.len() == topics.cols(),
            "the topics differ"
        );
        assert_eq!(background.len(), topics.rows(), "the terms differ");
        Self { topics, background, mixing }
    }

    /// `θ`: a row for each term, and a column that sums to 1 for each topic, the largest first.
    pub fn topics(&self) -> &Panel<T> {
        &self.topics
    }

    /// `θ`, without a copy.
    pub fn into_topics(self) -> Panel<T> {
        self.topics
    }

    /// Each term's share of the tokens that the model was fitted to.
    pub fn background(&self) -> &[f64] {
        &self.background
    }

    /// The rest.
    pub fn mixing(&self) -> &Mixing {
        &self.mixing
    }

    /// The model that gives each word the mean of the members' probabilities.
    pub(crate) fn ensemble(mut members: Vec<Self>) -> Self {
        if members.len() == 1 {
            return members.remove(0);
        }
        let mixings = || members.iter().map(|member| &member.mixing);
        let mixing = Mixing {
            members: mixings().flat_map(|mixing| mixing.members.clone()).collect(),
            shares: mixings()
                .flat_map(|mixing| &mixing.shares)
                .map(|share| share / members.len() as f64)
                .collect(),
            ..members[0].mixing
        };
        let mut topics = Panel::zeros(members[0].terms(), mixing.shares.len());
        topics.par_rows_mut().enumerate().for_each(|(term, row)| {
            let entries = members.iter().flat_map(|member| member.topics.row(term));
            row.iter_mut().zip(entries).for_each(|(out, &entry)| *out = entry);
        });
        Self { topics, background: members.swap_remove(0).background, mixing }
    }

    /// `Σ c·ln P(w|d)` of `counts`, given the mix of each of its rows.
    pub fn log_likelihood(&self, counts: CsrView<T>, mixes: MatRef<T>) -> f64 {
        crate::held_out::log_likelihood(
            counts,
            mixes,
            self.topics.view(),
            &self.background,
            self.mixing.background,
        )
    }
}

impl<T: Real> Reducer<T> for Plsi<T> {
    type Vectors = Panel<T>;

    fn terms(&self) -> usize {
        self.topics.rows()
    }

    fn dimensions(&self) -> usize {
        self.topics.cols()
    }

    fn transform(&self, rows: CsrView<T>) -> Result<Panel<T>, Error> {
        check_rows(rows, self.terms())?;
        check_counts(rows, T::widen)?;
        let mut mixes = Panel::zeros(rows.rows(), self.dimensions());
        for topics in self.mixing.ranges() {
            fold_in(self, topics, 1.0 / self.mixing.members.len() as f64, rows, &mut mixes);
        }
        Ok(mixes)
    }
}
