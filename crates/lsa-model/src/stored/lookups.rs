//! Tables that a small change needs of a model's rows. Each is made when it is first needed.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use lsa_core::once;

use super::documents::Documents;
use super::vocabulary::Vocabulary;
use crate::corpus::classes::Classes;
use crate::error::Result;

#[derive(Default)]
pub(crate) struct Lookups {
    hasher: RandomState,
    /// The first row of each document, by the hash of its id.
    first_rows: OnceLock<HashTable<u32>>,
    numbered: OnceLock<Vec<(u64, u32)>>,
    classes: OnceLock<Classes>,
    known_tokens: OnceLock<f64>,
}

impl Lookups {
    /// The rows of the document with this id.
    pub fn rows(&self, documents: &Documents, id: &str) -> Result<Option<Range<usize>>> {
        let table = once(&self.first_rows, || -> Result<_> {
            let ids = documents.ids()?;
            let hash = |&row: &u32| self.hasher.hash_one(ids[row as usize]);
            let mut table = HashTable::with_capacity(ids.len());
            for row in (0..ids.len()).filter(|&row| row == 0 || ids[row] != ids[row - 1]) {
                table.insert_unique(hash(&(row as u32)), row as u32, hash);
            }
            Ok(table)
        })?;
        let is_it = |&row: &u32| documents.id(row as usize).is_ok_and(|own| own == id);
        let first = table.find(self.hasher.hash_one(id), is_it);
        first.map(|&first| documents.rows_from(first as usize)).transpose()
    }

    /// The ids that are whole numbers, from the lowest, each with its row.
    pub fn numbered(&self, documents: &Documents) -> Result<&[(u64, u32)]> {
        let all = once(&self.numbered, || -> Result<_> {
            let rows = documents.ids()?.into_iter().zip(0..);
            let mut all: Vec<_> =
                rows.filter_map(|(id, row)| Some((id.parse().ok()?, row))).collect();
            all.sort_unstable();
            Ok(all)
        })?;
        Ok(all)
    }

    pub fn classes(&self, documents: &Documents) -> Result<&Classes> {
        once(&self.classes, || documents.classes())
    }

    /// The occurrences of all terms that have a column.
    pub fn known_tokens(&self, vocabulary: &Vocabulary) -> Result<f64> {
        once(&self.known_tokens, || Ok(vocabulary.totals()?.iter().sum())).copied()
    }
}
