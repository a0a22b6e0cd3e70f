//! Changes that are held beside a model, and not yet worked into it.
//!
//! Added rows are numbered after the model's, and removed rows keep their numbers. Most parts are
//! persistent collections, so a changed copy shares nearly all with the one that readers still use.

use std::ops::Range;
use std::sync::Arc;

use lsa_counts::{Corpus, Tally};
use lsa_linalg::Panel;
use lsa_search::RowSet;
use rpds::{HashTrieMapSync, RedBlackTreeSetSync, VectorSync};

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
    /// The number of its document, if none had been removed.
    pub document: usize,
}

/// A term in an added row.
#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub row: u32,
    pub count: f64,
    /// The sum of the row's counts.
    pub length: f64,
}

/// A list that is quick to copy and to read, since it is held in runs that copies share.
#[derive(Clone, Default)]
pub(crate) struct Postings {
    full: Vec<Arc<[Posting]>>,
    last: Vec<Posting>,
}

impl Postings {
    const RUN: usize = 128;

    pub fn len(&self) -> usize {
        Self::RUN * self.full.len() + self.last.len()
    }

    pub fn push(&mut self, posting: Posting) {
        self.last.push(posting);
        if self.last.len() == Self::RUN {
            self.full.push(std::mem::take(&mut self.last).into());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Posting> {
        self.full.iter().flat_map(|run| &run[..]).chain(&self.last)
    }
}

/// What has changed about one term.
#[derive(Clone, Default)]
pub(crate) struct TermChange {
    /// The added rows that hold it, in order.
    pub added: Postings,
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
