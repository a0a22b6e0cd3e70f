//! Works pending changes into their model.

use std::collections::HashSet;

use lsa_core::Progress;
use lsa_counts::{Corpus, Lexicon, Tally, merge_columns};
use lsa_sparse::{SparseRows, select_rows};

use super::change::Change;
use crate::budget::Budget;
use crate::corpus::catalog::Catalog;
use crate::corpus::collection::Collection;
use crate::error::Result;
use crate::model::Model;
use crate::stored::pending::{AddedRow, Batch, Pending};

pub(super) fn settle(
    model: &Model,
    pending: &Pending,
    budget: &Budget,
    progress: &dyn Progress,
) -> Result<Model> {
    let stored = pending.removed.iter().map(|&row| row as usize);
    let ids = stored.filter(|&row| row < model.info.documents).map(|row| model.documents.id(row));
    let mut remove = ids.collect::<Result<Vec<_>>>()?;
    remove.retain(|id| !pending.ids.contains_key(*id));
    let add = (!pending.ids.is_empty()).then(|| additions(model, pending)).transpose()?;
    let change =
        Change { add: add.as_ref(), remove: &remove, budget: Some(budget), ..Change::default() };
    Ok(model.change(&change, progress)?.0)
}

/// The added rows that are still there, as one collection.
fn additions(model: &Model, pending: &Pending) -> Result<Collection> {
    let mut parts = Vec::<(&Batch, Vec<usize>)>::new();
    let mut broken_stamps = HashSet::new();
    for (AddedRow { batch, at, .. }, row) in pending.added.iter().zip(model.info.documents..) {
        match parts.last_mut() {
            _ if !pending.staying.contains(row) => {
                broken_stamps.insert(batch.documents.stamp(*at)?);
            }
            Some((last, rows)) if std::ptr::eq(*last, &**batch) => rows.push(*at),
            _ => parts.push((batch, vec![*at])),
        }
    }
    let mut catalog = Catalog::new(&model.documents.keep());
    for (batch, rows) in &parts {
        catalog.append(&batch.documents.catalog(rows.iter().copied())?);
    }
    catalog.clear_stamps(&broken_stamps);
    let orders = parts.iter().map(|(batch, rows)| Some((batch.order.as_ref()?, &rows[..])));
    let order = orders.collect::<Option<Vec<_>>>().map(|orders| Corpus::gather(&orders));
    Ok(Collection { analyzer: model.info.analyzer.clone(), tally: joined(&parts), catalog, order })
}

fn joined(parts: &[(&Batch, Vec<usize>)]) -> Tally<f64> {
    let all_used: Vec<_> =
        parts.iter().map(|part| vec![true; part.0.tally.matrix.cols()]).collect();
    let lexicons =
        parts.iter().zip(&all_used).map(|(part, used)| (&part.0.tally.lexicon, &used[..]));
    let (lexicon, numbers) = Lexicon::joined(&lexicons.collect::<Vec<_>>());
    let spellings = lexicon.spellings.len();
    let renumbered = |((batch, rows), numbers): (&(&Batch, Vec<usize>), &Vec<u32>)| {
        merge_columns(select_rows(batch.tally.matrix.view(), rows).view(), numbers, spellings)
            .into()
    };
    let matrix = SparseRows::stack(parts.iter().zip(&numbers).map(renumbered).collect(), spellings);
    Tally { matrix, lexicon }
}
