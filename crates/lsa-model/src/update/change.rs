//! What a change is, and whether it refits the model or keeps its dimensions.

use std::error::Error;

use lsa_core::{Csr, Progress};
use lsa_counts::Counter;

use super::gather::Gather;
use super::refold::refold;
use crate::budget::Budget;
use crate::corpus::collection::{Collection, Reading};
use crate::corpus::document::Entry;
use crate::error::{ModelError, Result};
use crate::fit::counted::Counted;
use crate::fit::plan::bounds_of_fit;
use crate::fit::tallied::{OrderUse, Tallied};
use crate::model::Model;
use crate::stored::word_order;

/// What to do to a model's collection.
#[derive(Clone, Copy, Debug, Default)]
pub struct Change<'a> {
    /// From [`Model::read_additions`]. They come last, and replace those with the same ids.
    pub add: Option<&'a Collection>,
    /// The ids of documents to take out, with their excerpts and the words that only they held.
    pub remove: &'a [&'a str],
    /// Whether to give what a fresh fit by the same rules would. Otherwise the dimensions stay,
    /// and still reflect the documents that are gone. A number of dimensions that the documents
    /// can no longer give is lowered.
    pub refit: bool,
    /// The seed of a refit, in place of the model's own.
    pub seed: Option<u64>,
    /// The memory that the change may take, in place of the model's own limit.
    pub budget: Option<&'a Budget>,
}

/// How far added documents are from those that a model was fitted to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drift {
    /// Documents that took the place of one with the same id.
    pub replaced: usize,
    /// The share of the new tokens that the model's dimensions do not know.
    pub unknown: f64,
    /// That share in the collection as it was.
    pub usual_unknown: f64,
    /// Labels that a supervised model had no dimension for. With any, it is always fitted again.
    pub new_labels: usize,
}

impl Model {
    /// Counts documents to add: by the model's rules, and in passages if it has them. Their
    /// [fields](Entry::fields) are those that the model keeps. They must fit in the budget.
    pub fn read_additions<E: Error + Send + Sync + 'static>(
        &self,
        documents: impl Iterator<Item = Result<impl Into<Entry>, E>> + Send,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Collection> {
        let analyzer = &self.info.analyzer;
        let reading = Reading {
            counter: match word_order::is_for_phrases(&self.container)? {
                true => Counter::for_phrases(analyzer),
                false => Counter::with_analyzer(analyzer),
            },
            keep: &self.documents.keep(),
            passages: analyzer.passages,
            finds_phrases: false,
            keeps_order: self.has_word_order(),
            budget,
        };
        Collection::count(documents, reading, progress)
    }

    /// The highest id that is a whole number, or 0. New documents without ids go on from there.
    pub fn highest_number(&self) -> Result<u64> {
        let mut highest = 0;
        let mut bytes_read = 0;
        for row in 0..self.info.documents {
            let id = self.documents.id(row)?;
            highest = highest.max(id.parse().unwrap_or(0));
            bytes_read += id.len() + size_of::<u64>();
            if bytes_read > 4 << 20 {
                self.container.release_pages();
                bytes_read = 0;
            }
        }
        Ok(highest)
    }

    /// [`change`](Self::change), for adding alone.
    pub fn add(
        &self,
        new: &Collection,
        refit: bool,
        progress: &dyn Progress,
    ) -> Result<(Self, Drift)> {
        self.change(&Change { add: Some(new), refit, ..Change::default() }, progress)
    }

    /// What a fresh fit without these documents gives, so that nothing of them stays.
    pub fn remove(&self, ids: &[&str], progress: &dyn Progress) -> Result<Self> {
        Ok(self.change(&Change { remove: ids, refit: true, ..Change::default() }, progress)?.0)
    }

    /// The model of the changed collection.
    pub fn change(&self, change: &Change, progress: &dyn Progress) -> Result<(Self, Drift)> {
        change.add.into_iter().try_for_each(|new| self.require_own_rules(new))?;
        let whole = change.budget.cloned().unwrap_or_else(|| self.info.options.budget());
        // The new documents stay in memory throughout.
        let held = change.add.map_or(0, |new| 2 * new.bytes());
        let rest = Budget { memory: whole.memory.saturating_sub(held), ..whole.clone() };
        self.change_within(change, &rest, progress).map_err(|error| match error {
            ModelError::OverBudget { needed, .. } => {
                ModelError::OverBudget { needed: needed + held, allowed: whole.memory }
            }
            other => other,
        })
    }

    fn change_within(
        &self,
        change: &Change,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<(Self, Drift)> {
        let gather = Gather::new(self, change.add, change.remove, budget)?;
        let drift = Drift { replaced: gather.replaced, ..self.drift(change.add)? };
        if change.refit || drift.new_labels > 0 {
            return Ok((self.refit(&gather, change.seed, budget, progress)?, drift));
        }
        let bounds = budget.bounds(self.info.fitted.dimensions().unwrap_or(0));
        let mut sections = gather.documents()?;
        if let Some(order) = gather.order(&bounds)? {
            sections.resident += word_order::put(&mut sections.container, &order)?;
        }
        let tallied = gather.counts(sections, &bounds, progress)?;
        let changed = gather.new_rows() + gather.removed_rows;
        Ok((refold(self, tallied, changed, bounds, progress)?, drift))
    }

    pub(super) fn drift(&self, new: Option<&Collection>) -> Result<Drift> {
        let usual_unknown = 1.0 - self.lookups.known_tokens(&self.vocabulary)? / self.info.tokens;
        let mut drift = Drift { replaced: 0, unknown: 0.0, usual_unknown, new_labels: 0 };
        let Some(new) = new else { return Ok(drift) };
        let total = |matrix: &Csr<f64>| matrix.data().iter().sum::<f64>();
        let known_share = total(&self.vocabulary.project(&new.tally)?) / total(&new.tally.matrix);
        drift.unknown = (1.0 - known_share).max(0.0);
        if self.info.options.method.is_supervised() {
            let own = self.lookups.classes(&self.documents)?;
            let labels = new.classes().names;
            drift.new_labels = labels.iter().filter(|label| own.find(label).is_none()).count();
        }
        Ok(drift)
    }

    fn refit(
        &self,
        gather: &Gather,
        seed: Option<u64>,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut options = self.info.options.clone();
        options.seed = seed.unwrap_or(options.seed);
        options.validate()?;
        // Themes that have names must stay the themes that were named.
        let earlier =
            self.info.fitted.themes().filter(|themes| !themes.names.is_empty()).map(|_| self);
        loop {
            let bounds = bounds_of_fit(&options, budget);
            let sections = gather.documents()?;
            let tallied = match gather.order(&bounds)? {
                Some(corpus) => {
                    let order = OrderUse { finds_phrases: corpus.has_breaks(), may_keep: true };
                    Tallied::of_corpus(sections, corpus, order, &options, budget, progress)?
                }
                None => gather.counts(sections, &bounds, progress)?,
            };
            let error = match Counted::new(tallied, &options, budget)?.fit(earlier, progress) {
                Err(error) => error,
                fitted => return fitted,
            };
            if !error.most_dimensions().is_some_and(|most| options.method.lower_dimensions(most)) {
                return Err(error);
            }
        }
    }
}
