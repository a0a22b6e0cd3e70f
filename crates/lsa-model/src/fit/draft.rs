//! A model in the making: its rows are weighted and stored, and then it gets its spaces.

use lsa_core::{Csr, Progress};
use lsa_counts::merge_columns;
use lsa_neighbors::GraphOptions;
use lsa_sparse::release_freed_memory;
use lsa_store::{Container, SpillingArray};
use lsa_weight::Weigher;

use super::plan::Plan;
use super::postings::PostingsWriter;
use super::tallied::Tallied;
use crate::blocks::{BlockWriter, Blocks};
use crate::error::Result;
use crate::format::put_info;
use crate::info::Info;
use crate::method::Fitted;
use crate::method::vectors::{DocumentVectors, TermVectors, empty_rows};
use crate::model::Model;
use crate::stored::counts::CountsWriter;
use crate::stored::space::{ENSEMBLE, MAIN, Space};
use crate::stored::vocabulary::Vocabulary;
use crate::stored::weights::StoredWeights;

/// From this many counts on, what weighting freed is worth handing back.
const LARGE: usize = 1 << 18;
/// The neighbours of each row that a thorough model stores.
const NEIGHBORS: usize = 15;

/// Which space a reduction is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    /// The model's own, from the weighted rows.
    Main,
    /// The second one of a thorough model, from the raw counts.
    Ensemble,
}

/// What a reduction leaves beside the vectors of the rows; `None` if it reduces nothing.
pub(crate) type Reduced = Option<(Fitted, TermVectors)>;

pub(crate) struct Draft<'a> {
    container: Container,
    info: Info,
    weighted: Blocks<f32>,
    /// The counts in the model's columns, if it is thorough.
    raw: Option<Blocks<f32>>,
    plan: &'a Plan,
    progress: &'a dyn Progress,
}

impl<'a> Draft<'a> {
    /// Weights the rows, and stores their counts, their terms and the index for search.
    pub fn new(
        tallied: Tallied,
        column_of: Vec<u32>,
        [weigher, for_queries]: [Weigher; 2],
        mut info: Info,
        plan: &'a Plan,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let mut postings = PostingsWriter::new(&tallied, plan)?;
        let Tallied { mut container, lexicon, statistics, counts, are_small, sizes, .. } = tallied;
        let mut stored = CountsWriter::new(are_small, &plan.bounds.folder, plan.room())?;
        let for_solver = info.options.method.settings().is_some();
        let writer = || BlockWriter::new(plan.place, info.terms, for_solver, &plan.bounds);
        let mut weighted = writer()?;
        let mut raw = info.options.thorough.then(writer).transpose()?;
        let columns = lexicon.by_spelling(&column_of);
        let mut empty = 0;
        let counts = counts.move_to(plan.place, &plan.bounds, progress)?;
        counts.drain("weighting", progress, |rows| {
            postings.push(rows.view(), &lexicon)?;
            let pruned = merge_columns(rows.view(), &columns, info.terms);
            stored.push(rows)?;
            if let Some(raw) = &mut raw {
                raw.push(pruned.map(|&count| count as f32))?;
            }
            let weights: Csr<f32> = weigher.transform(pruned.view())?;
            empty += empty_rows(weights.view()).len();
            weighted.push(weights)
        })?;
        stored.put(&mut container);
        progress.update("indexing", 0, None)?;
        postings.put(&mut container)?;

        info.empty_documents = empty;
        info.mean_size = (weigher.mean_length, weigher.mean_distinct);
        let weights = [weigher.term_weights, for_queries.term_weights];
        Vocabulary::put(&mut container, lexicon, column_of, &{ statistics }, weights);
        if sizes.entries > LARGE {
            release_freed_memory();
        }
        let raw = raw.map(BlockWriter::finish);
        Ok(Self { container, info, weighted: weighted.finish(), raw, plan, progress })
    }

    /// Makes the model. For each space, `reduce` gives the rows their vectors and returns the rest.
    pub fn finish(
        self,
        mut reduce: impl FnMut(Target, &Blocks<f32>, &mut DocumentVectors) -> Result<Reduced>,
    ) -> Result<Model> {
        let Self { mut container, mut info, weighted, raw, plan, progress } = self;
        let mut vectors = document_vectors(plan);
        if let Some((fitted, terms)) = reduce(Target::Main, &weighted, &mut vectors)? {
            info.fitted = fitted;
            info.empty_documents = vectors.empty_rows;
            Space::put(&mut container, MAIN, terms, vectors);
        }
        if let Some(raw) = raw {
            let mut vectors = document_vectors(plan);
            if let Some((fitted, terms)) = reduce(Target::Ensemble, &raw, &mut vectors)? {
                info.ensemble = fitted;
                Space::put(&mut container, ENSEMBLE, terms, vectors);
            }
            let graph = GraphOptions::new(NEIGHBORS).build(weighted.whole(), progress)?;
            StoredWeights::put(&mut container, "graph", graph.neighbors);
        }
        put_info(&mut container, info);
        Model::from_container(container)
    }
}

pub(crate) fn document_vectors(plan: &Plan) -> DocumentVectors {
    let array = || SpillingArray::new(&plan.bounds.folder, plan.room());
    DocumentVectors { vectors: array(), scales: array(), empty_rows: 0 }
}
