//! A changed collection under the model's own weights and dimensions.

use lsa_core::Progress;
use lsa_counts::{Bounds, NO_COLUMN};

use crate::budget::Sizes;
use crate::error::{ModelError, Result};
use crate::fit::draft::{Draft, Target};
use crate::fit::plan::{Needs, Plan, graph_bytes};
use crate::fit::tallied::Tallied;
use crate::info::Info;
use crate::model::Model;
use crate::query::transform::Role;
use crate::stored::space::Space;

/// The model of `tallied`, less the terms that are gone. `changed` rows came or went.
pub(super) fn refold(
    model: &Model,
    tallied: Tallied,
    changed: usize,
    bounds: Bounds,
    progress: &dyn Progress,
) -> Result<Model> {
    let mut old_columns = Vec::new();
    let mut column_of = Vec::new();
    for term in tallied.lexicon.terms.iter() {
        let old = model.vocabulary.find(term)?;
        column_of.push(old.map_or(NO_COLUMN, |_| old_columns.len() as u32));
        old_columns.extend(old.map(|column| column.0));
    }
    if old_columns.is_empty() {
        return Err(ModelError::NothingLeft);
    }
    let sizes = Sizes { terms: old_columns.len(), ..tallied.sizes };
    let plan = Plan::choose(sizes, needs(model, sizes), bounds)?;
    let weighers =
        [model.weigher(Role::Document, &old_columns)?, model.weigher(Role::Query, &old_columns)?];
    model.container.release_pages();
    let info = Info {
        analyzer: tallied.analyzer.clone(),
        documents: sizes.rows,
        terms: sizes.terms,
        all_terms: tallied.lexicon.terms.len(),
        tokens: tallied.statistics.totals.iter().sum(),
        changed: model.info.changed + changed,
        ..model.info.clone()
    };

    let draft = Draft::new(tallied, column_of, weighers, info, &plan, progress)?;
    draft.finish(|target, rows, vectors| {
        let space = match target {
            Target::Main => &model.space,
            Target::Ensemble => &model.ensemble,
        };
        let Some(space) = space else { return Ok(None) };
        rows.for_each("folding in", progress, |rows| {
            vectors.push(space.fold_in_columns(rows.to_owned(), |column| old_columns[column])?)
        })?;
        let terms = space.select_terms(&old_columns)?;
        model.container.release_pages();
        Ok(Some((space.fitted.clone(), terms)))
    })
}

fn needs(model: &Model, sizes: Sizes) -> Needs {
    let dimensions: usize = model.spaces().map(Space::dimensions).sum();
    // The old vectors of the terms, their copy, and what a method makes of that to fold rows in.
    let by_term = (12 * model.info.terms * dimensions) as u64;
    let in_memory = by_term + (4 * sizes.rows * dimensions + 8 * sizes.entries) as u64;
    match model.info.options.thorough {
        true => Needs { in_memory: in_memory + graph_bytes(sizes), spilled: None },
        false => Needs { in_memory, spilled: Some(by_term) },
    }
}
