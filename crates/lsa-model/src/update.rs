//! Changing a model's collection: adding, removing, and fitting again.

use std::collections::HashSet;
use std::error::Error;

use lsa_core::{Csr, Progress};
use lsa_counts::{Counter, NO_COLUMN, Tally, merge_columns};
use lsa_store::Container;

use crate::fit::{put_collection, put_graph};
use crate::model::Role;
use crate::reading::Extras;
use crate::space::{ENSEMBLE, MAIN, Space, empty_rows};
use crate::vocabulary::Vocabulary;
use crate::{Collection, Document, Info, Model, ModelError, Result};

/// How far added documents are from those that a model was fitted to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drift {
    /// Documents that took the place of one with the same id.
    pub replaced: usize,
    /// The share of the new tokens that the model's dimensions do not know.
    pub unknown: f64,
    /// That share in the collection as it was.
    pub usual_unknown: f64,
}

impl Model {
    /// Counts documents to add: by the model's rules, and in passages if it has them.
    pub fn read_additions<E: Error + Send + Sync + 'static>(
        &self,
        documents: impl Iterator<Item = Result<Document, E>> + Send,
        progress: &dyn Progress,
    ) -> Result<Collection> {
        let extras = Extras { passages: self.info.analyzer.passages, ..Extras::default() };
        Collection::count(documents, Counter::with_analyzer(&self.info.analyzer), extras, progress)
    }

    /// The model with `new` folded in after its own documents, of which those with the same ids go.
    /// With `refit`, it is what a fresh fit to all of them by the same rules gives.
    pub fn add(
        &self,
        new: &Collection,
        refit: bool,
        progress: &dyn Progress,
    ) -> Result<(Self, Drift)> {
        let (old, ids): (_, HashSet<&str>) = (self.collection()?, new.catalog.ids.iter().collect());
        let kept: Vec<usize> = (0..old.catalog.ids.len())
            .filter(|&row| !ids.contains(&old.catalog.ids[row]))
            .collect();
        let all = Collection::gather(&[
            (&old, &kept),
            (new, &(0..new.catalog.ids.len()).collect::<Vec<_>>()),
        ]);
        let total = |matrix: &Csr<f64>| matrix.data().iter().sum::<f64>();
        let drift = Drift {
            replaced: old
                .catalog
                .ids
                .iter()
                .filter(|id| ids.contains(id))
                .collect::<HashSet<_>>()
                .len(),
            unknown: (1.0
                - total(&self.vocabulary.project(&new.tally)?) / total(&new.tally.matrix))
            .max(0.0),
            usual_unknown: 1.0
                - self.vocabulary.totals.all()?.iter().sum::<f64>() / self.info.tokens,
        };
        let model = match refit {
            true => Self::fit(all, &self.info.options, progress)?,
            false => self.refold(all, new.catalog.ids.len(), progress)?,
        };
        Ok((model, drift))
    }

    /// The model without these documents, their excerpts, and the words that only they held.
    /// The dimensions still reflect them, until a refit.
    pub fn remove(&self, ids: &[&str], progress: &dyn Progress) -> Result<Self> {
        let old = self.collection()?;
        let (known, gone): (HashSet<&str>, HashSet<&str>) =
            (old.catalog.ids.iter().collect(), ids.iter().copied().collect());
        if let Some(&id) = ids.iter().find(|id| !known.contains(*id)) {
            return Err(ModelError::UnknownDocument {
                id: id.into(),
                example: old.catalog.ids[0].into(),
            });
        }
        let kept: Vec<usize> = (0..old.catalog.ids.len())
            .filter(|&row| !gone.contains(&old.catalog.ids[row]))
            .collect();
        self.refold(
            Collection::gather(&[(&old, &kept)]),
            old.catalog.ids.len() - kept.len(),
            progress,
        )
    }

    /// What the model was fitted to, as far as it keeps that.
    fn collection(&self) -> Result<Collection> {
        self.require_documents()?;
        let tally = Tally {
            matrix: self.counts.rows(0..self.info.documents)?,
            lexicon: self.vocabulary.lexicon()?,
        };
        self.documents.collection(self.info.analyzer.clone(), tally)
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
        let terms: HashSet<&str> = lexicon.terms.iter().collect();
        info.analyzer.phrases.retain(|phrase| terms.contains(phrase.as_str()));
        (info.documents, info.terms, info.all_terms) = (counts.rows(), columns.len(), terms.len());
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
