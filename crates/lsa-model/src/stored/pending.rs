//! Changes that are held beside a model, and not yet worked into it.
//!
//! Added rows are numbered after the model's, and removed rows keep their numbers. Most parts are
//! persistent collections, so a changed copy shares nearly all with the one that readers still use.

use std::ops::Range;
use std::sync::Arc;

use lsa_counts::{Corpus, Tally};
use lsa_linalg::Panel;
use lsa_search::RowSet;
use rpds::{HashTrieMapSync, ListSync, RedBlackTreeSetSync, VectorSync};

use super::documents::Documents;

/// Documents that were added together.
pub(crate) struct Batch {
    pub documents: Documents,
    pub tally: Tally<f64>,
    pub order: Option<Corpus>,
    /// The number that each of its own terms has in the whole collection.
    pub terms: Vec<u32>,
    /// For each of the model's spaces, the unit point of each row.
    pub points: Vec<Panel<f32>>,
}

#[derive(Clone)]
pub(crate) struct AddedRow {
    pub batch: Arc<Batch>,
    /// Its place in the batch.
    pub at: usize,
    /// The sum of its counts.
    pub length: f64,
    /// The number of its document, if none had been removed.
    pub document: usize,
}

/// What has changed about one term.
#[derive(Clone, Default)]
pub(crate) struct TermChange {
    /// The added rows that hold it, from the last, each with its count.
    pub added: ListSync<(u32, f32)>,
    /// How many of the rows that hold it are removed.
    pub removed: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Pending {
    pub added: VectorSync<AddedRow>,
    /// The rows of the added documents that are still there, by id.
    pub ids: HashTrieMapSync<String, Range<usize>>,
    /// Those of their ids that are whole numbers, each with its first row.
    pub numbered: RedBlackTreeSetSync<(u64, usize)>,
    /// Terms that the model lacks. They are numbered after its own.
    pub new_terms: HashTrieMapSync<String, u32>,
    pub terms: HashTrieMapSync<u32, TermChange>,
    /// The rows that are not removed.
    pub staying: RowSet,
    /// The rows that are, in order.
    pub removed: Vec<u32>,
    /// The numbers of the removed documents, in order.
    pub removed_documents: Vec<u32>,
    /// The documents, with the removed ones.
    pub documents: usize,
    /// The sum of the counts of the rows that stay.
    pub tokens: f64,
}
