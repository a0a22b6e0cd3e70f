//! Changing a model's collection: adding, removing, and fitting again.

use std::collections::HashSet;
use std::error::Error;

use lsa_core::{Csr, Progress};
use lsa_counts::{Analyzer, Counter, Lexicon, NO_COLUMN, Tally, merge_columns};
use lsa_store::Container;

use crate::fit::{put_collection, put_graph};
use crate::model::Role;
use crate::reading::Extras;
use crate::space::{ENSEMBLE, MAIN, Space, empty_rows};
use crate::vocabulary::Vocabulary;
use crate::{Classes, Collection, Document, Info, Model, ModelError, Result};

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
    /// For a refit, in place of the model's own.
    pub seed: Option<u64>,
    /// Bytes that a refit may use, in place of the model's own limit.
    pub memory: Option<u64>,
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
    /// Counts documents to add: by the model's rules, and in passages if it has them.
    pub fn read_additions<E: Error + Send + Sync + 'static>(
        &self,
        documents: impl Iterator<Item = Result<Document, E>> + Send,
        progress: &dyn Progress,
    ) -> Result<Collection> {
        let analyzer = &self.info.analyzer;
        let counter = match self.finds_phrases_anew()? {
            true => Counter::for_phrases(analyzer),
            false => Counter::with_analyzer(analyzer),
        };
        let keeps_order = self.has_word_order();
        let extras = Extras { passages: analyzer.passages, keeps_order, finds_phrases: false };
        Collection::count(documents, counter, extras, progress)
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
        let old = self.collection()?;
        let known: HashSet<&str> = old.ids().iter().collect();
        if let Some(&id) = change.remove.iter().find(|id| !known.contains(*id)) {
            return Err(ModelError::UnknownDocument {
                id: id.into(),
                example: old.ids()[0].into(),
            });
        }
        let new_ids = change.add.into_iter().flat_map(|new| new.ids().iter());
        let gone: HashSet<&str> = new_ids.chain(change.remove.iter().copied()).collect();
        let kept: Vec<usize> =
            (0..old.ids().len()).filter(|&row| !gone.contains(&old.ids()[row])).collect();
        let added: Vec<usize> = (0..change.add.map_or(0, |new| new.ids().len())).collect();
        if kept.is_empty() && added.is_empty() {
            return Err(ModelError::NothingLeft);
        }
        let mut parts = vec![(&old, &kept[..])];
        parts.extend(change.add.map(|new| (new, &added[..])));

        let drift = self.drift(change.add, &known)?;
        let model = if change.refit || drift.new_labels > 0 {
            self.refit(&|| Collection::gather(&parts), change, progress)?
        } else {
            let removed: HashSet<&str> = change.remove.iter().copied().collect();
            let removed = old.ids().iter().filter(|id| removed.contains(id)).count();
            self.refold(Collection::gather(&parts), added.len() + removed, progress)?
        };
        Ok((model, drift))
    }

    fn drift(&self, new: Option<&Collection>, known_ids: &HashSet<&str>) -> Result<Drift> {
        let usual_unknown =
            1.0 - self.vocabulary.totals.all()?.iter().sum::<f64>() / self.info.tokens;
        let mut drift = Drift { replaced: 0, unknown: 0.0, usual_unknown, new_labels: 0 };
        let Some(new) = new else { return Ok(drift) };
        let ids: HashSet<&str> = new.ids().iter().collect();
        drift.replaced = ids.intersection(known_ids).count();
        let total = |matrix: &Csr<f64>| matrix.data().iter().sum::<f64>();
        let known_share = total(&self.vocabulary.project(&new.tally)?) / total(&new.tally.matrix);
        drift.unknown = (1.0 - known_share).max(0.0);
        if self.info.options.method.is_supervised() {
            let own = self.documents.classes()?;
            let labels = Classes::of(new.catalog.labels.iter()).names;
            drift.new_labels = labels.iter().filter(|label| own.find(label).is_none()).count();
        }
        Ok(drift)
    }

    /// A fit uses up its collection, so `gather` makes one for each try.
    fn refit(
        &self,
        gather: &dyn Fn() -> Collection,
        change: &Change,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut options = self.info.options.clone();
        options.seed = change.seed.unwrap_or(options.seed);
        let memory = change.memory.or(options.memory);
        loop {
            let mut all = gather();
            match all.order.take() {
                Some(order) => {
                    let finds_phrases = self.finds_phrases_anew()?;
                    let extras = Extras { finds_phrases, ..Extras::default() };
                    let limits = (options.ngram_pruning(&all.analyzer), memory.map(|all| all / 4));
                    all = Collection::of_corpus(order, all.catalog, extras, limits)?;
                }
                None => forget_unused_phrases(&mut all.analyzer, &all.tally.lexicon),
            }
            let error = match Self::fit_within(all, &options, None, memory, progress) {
                Err(error) => error,
                fitted => return fitted,
            };
            if !error.most_dimensions().is_some_and(|most| options.method.lower_dimensions(most)) {
                return Err(error);
            }
        }
    }

    /// What the model was fitted to, as far as it keeps that.
    fn collection(&self) -> Result<Collection> {
        self.require_documents()?;
        let tally = Tally {
            matrix: self.counts.rows(0..self.info.documents)?,
            lexicon: self.vocabulary.lexicon()?,
        };
        let collection = self.documents.collection(self.info.analyzer.clone(), tally)?;
        Ok(Collection { order: self.word_order()?, ..collection })
    }

    /// A model of `collection` with this one's weights and dimensions, less the terms that are gone.
    fn refold(
        &self,
        collection: Collection,
        changed: usize,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.update("folding in", 0, None)?;
        let Tally { matrix, lexicon } = &collection.tally;
        let (mut columns, mut column_of) = (Vec::new(), Vec::new());
        for term in lexicon.terms.iter() {
            let old = self.vocabulary.find(term)?;
            column_of.push(old.map_or(NO_COLUMN, |_| columns.len() as u32));
            columns.extend(old);
        }
        if columns.is_empty() {
            return Err(ModelError::NothingLeft);
        }
        let by_spelling: Vec<u32> = lexicon
            .term_of
            .iter()
            .map(|&term| {
                columns.get(column_of[term as usize] as usize).map_or(NO_COLUMN, |&old| old as u32)
            })
            .collect();
        let counts = merge_columns(matrix.view(), &by_spelling, self.info.terms);
        let (statistics, weighted) =
            (collection.tally.statistics(), self.weigh(counts.clone(), Role::Document)?);

        let (mut container, mut info) = (
            Container::default(),
            Info { changed: self.info.changed + changed, ..self.info.clone() },
        );
        if let Some(ensemble) = &self.ensemble {
            Space::put(
                &mut container,
                ENSEMBLE,
                ensemble.refold(counts.map(|&count| count as f32), &columns)?,
            );
        }
        if self.graph.is_some() {
            put_graph(&mut container, weighted.view(), progress)?;
        }
        info.empty_documents = match &self.space {
            Some(space) => Space::put(&mut container, MAIN, space.refold(weighted, &columns)?).1,
            None => empty_rows(weighted.view()).len(),
        };
        forget_unused_phrases(&mut info.analyzer, lexicon);
        info.documents = counts.rows();
        info.terms = columns.len();
        info.all_terms = lexicon.terms.len();
        info.tokens = statistics.totals.iter().sum();

        let kept = |role: usize| {
            columns
                .iter()
                .map(|&old| self.vocabulary.weights[role].at(old))
                .collect::<Result<Vec<_>, _>>()
        };
        let weights = [kept(0)?, kept(1)?];
        let lexicon = put_collection(&mut container, collection)?;
        Vocabulary::put(&mut container, lexicon, column_of, &statistics, weights);
        info.put(&mut container);
        Self::from_container(container)
    }
}

/// A phrase that only removed documents held would give their words away.
fn forget_unused_phrases(analyzer: &mut Analyzer, lexicon: &Lexicon) {
    analyzer.phrases.retain(|phrase| lexicon.terms.find_sorted(phrase).is_some());
}
