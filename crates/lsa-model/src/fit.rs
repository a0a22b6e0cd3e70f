//! From a collection to a model: prune, weight, reduce, and lay out what is kept.

use lsa_core::{Csr, CsrView, Progress};
use lsa_counts::{Counts, Frequency, Lexicon, NO_COLUMN, Strings, Tally};
use lsa_linalg::Panel;
use lsa_neighbors::GraphOptions;
use lsa_sparse::{build_rows, release_freed_memory, transpose};
use lsa_store::Container;
use lsa_weight::{Scheme, class_factors};

use crate::budget::{Sizes, require_memory};
use crate::postings::{StoredWeights, postings};
use crate::reduce::Context;
use crate::space::{ENSEMBLE, MAIN, Space, empty_rows};
use crate::sparse::StoredCounts;
use crate::vocabulary::Vocabulary;
use crate::{
    Classes, Collection, Documents, FitOptions, Fitted, Info, Model, ModelError, Result,
    TermOptions, word_order,
};

/// From this many counts on, what counting freed is worth handing back.
const LARGE: usize = 1 << 19;

/// A collection's document × term matrix.
#[derive(Clone, Debug)]
pub struct WeightedCounts {
    /// Documents × terms.
    pub matrix: Csr<f64>,
    /// The most common spelling of each column's term.
    pub terms: Strings,
    /// The lower limit that was applied, given or by default.
    pub min_df: Frequency,
}

impl Collection {
    /// The matrix that a fit with these options would reduce. With a fixed vocabulary, it has a
    /// column for each entry, in their order.
    pub fn matrix(&self, terms: &TermOptions, scheme: &Scheme) -> Result<WeightedCounts> {
        let (Tally { lexicon, .. }, statistics) = (&self.tally, self.tally.statistics());
        let (column_of, min_df) =
            terms.columns(&self.analyzer, lexicon, self.ids().len(), &statistics)?;
        let Counts { mut matrix, mut terms, column_of } =
            self.tally.in_columns(&statistics, column_of);
        if let Some(entries) = self.analyzer.vocabulary() {
            let by_term = transpose(matrix.view());
            let by_entry = build_rows((entries.len(), matrix.rows()), |entry, out| {
                let column = lexicon.terms.find_sorted(&entries[entry]).map(|term| column_of[term]);
                if let Some(holders) = column.and_then(|column| by_term.outer_view(column as usize))
                {
                    holders.iter().for_each(|(row, &count)| out.push(row as u32, count));
                }
            });
            (matrix, terms) =
                (transpose(by_entry.view()), self.analyzer.shape.vocabulary.iter().collect());
        }
        let matrix = scheme.fit(matrix.view())?.transform(matrix.view())?;
        Ok(WeightedCounts { matrix, terms, min_df })
    }
}

impl Model {
    /// Fits a model. One that did not converge is still returned, and its [`Info`] says so.
    pub fn fit(
        collection: Collection,
        options: &FitOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Self::fit_from(collection, options, None, progress)
    }

    /// [`fit`](Self::fit), with PLSI perhaps starting from the topics of an earlier model.
    pub fn fit_from(
        collection: Collection,
        options: &FitOptions,
        earlier: Option<&Self>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Self::fit_within(collection, options, earlier, options.memory, progress)
    }

    pub(crate) fn fit_within(
        collection: Collection,
        options: &FitOptions,
        earlier: Option<&Self>,
        memory: Option<u64>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        options.validate()?;
        let (mut container, documents) = (Container::default(), collection.catalog.ids.len());
        let (analyzer, tally, classes) = (
            collection.analyzer.clone(),
            &collection.tally,
            Classes::of(collection.catalog.labels.iter()),
        );

        progress.update("weighting", 0, None)?;
        let statistics = tally.statistics();
        let (column_of, min_df) =
            options.terms_in_force().columns(&analyzer, &tally.lexicon, documents, &statistics)?;
        let mut info = Info::new(options, analyzer, documents, &statistics, &column_of, min_df);
        let sizes = Sizes {
            documents,
            words: tally.matrix.cols(),
            terms: info.terms,
            entries: tally.matrix.nnz(),
        };
        // The ensemble of a thorough fit has 224 topics.
        let more = if options.thorough {
            3 * 224 * (documents + info.terms) + 2 * sizes.entries
        } else {
            0
        };
        require_memory(sizes.held(options.solver_numbers(sizes, true) + more), memory)?;
        let Counts { matrix: counts, column_of, .. } = tally.in_columns(&statistics, column_of);
        let spans = collection.spans();
        let lexicon = put_collection(&mut container, collection)?;
        let weighting = options.weighting();
        let mut weigher = weighting.documents.fit(counts.view())?;
        if options.method.is_supervised() && options.weighting.is_none() {
            let factors = class_factors(counts.view(), &classes.of_row);
            weigher
                .term_weights
                .iter_mut()
                .zip(factors)
                .for_each(|(weight, factor)| *weight *= factor);
        }
        let query_weights = match weighting.queries == weighting.documents {
            true => weigher.term_weights.clone(),
            false => weighting.queries.fit(counts.view())?.term_weights,
        };
        let weighted: Csr<f32> = weigher.transform(counts.view())?;
        info.mean_size = (weigher.mean_length, weigher.mean_distinct);
        let raw = options.thorough.then(|| counts.map(|&count| count as f32));
        drop(counts);
        let start = earlier.map(|earlier| earlier.topics_of(&lexicon, &column_of)).transpose()?;
        let weights = [weigher.term_weights, query_weights];
        Vocabulary::put(&mut container, lexicon, column_of, &statistics, weights);

        if sizes.entries > LARGE {
            release_freed_memory();
        }
        let mut context = Context { seed: options.seed, classes, spans, start, progress };
        (info.fitted, info.empty_documents) =
            match context.reduce(&options.method, weighted.view())? {
                None => (Fitted::None, empty_rows(weighted.view()).len()),
                Some(reduced) => Space::put(&mut container, MAIN, reduced),
            };
        if let Some(raw) = raw {
            info.ensemble = Space::put(&mut container, ENSEMBLE, context.ensemble(raw.view())?).0;
            put_graph(&mut container, weighted.view(), progress)?;
        }
        info.put(&mut container);
        Self::from_container(container)
    }

    /// The rows of `θ` for the terms that have a column, with zeros for those that this model lacks.
    pub(crate) fn topics_of(&self, lexicon: &Lexicon, column_of: &[u32]) -> Result<Panel<f32>> {
        let terms: Vec<_> = lexicon
            .terms
            .iter()
            .zip(column_of)
            .filter(|pair| *pair.1 != NO_COLUMN)
            .map(|pair| pair.0)
            .collect();
        let Fitted::Plsi(_) = self.info.fitted else { return Err(ModelError::UnsuitableStart) };
        let own = self.space()?.terms()?;
        let mut topics = Panel::zeros(terms.len(), own.ncols());
        for (row, term) in terms.into_iter().enumerate() {
            if let Some(column) = self.vocabulary.find(term)? {
                topics.view_mut().row_mut(row).copy_from(own.row(column));
            }
        }
        Ok(topics)
    }
}

/// Stores all of a collection but its lexicon, which is returned.
pub(crate) fn put_collection(container: &mut Container, collection: Collection) -> Result<Lexicon> {
    let Collection { tally, catalog, order, .. } = collection;
    order.into_iter().try_for_each(|order| word_order::put(container, &order))?;
    Documents::put(container, catalog);
    StoredWeights::put(container, "postings", postings(&tally)?);
    StoredCounts::put(container, "counts", tally.matrix);
    Ok(tally.lexicon)
}

/// Stores each document's 15 nearest neighbours.
pub(crate) fn put_graph(
    container: &mut Container,
    weighted: CsrView<f32>,
    progress: &dyn Progress,
) -> Result<()> {
    StoredWeights::put(
        container,
        "graph",
        GraphOptions::new(15).build(weighted, progress)?.neighbors,
    );
    Ok(())
}
