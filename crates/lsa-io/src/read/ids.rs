//! The ids met so far, in a few bytes each.

use std::hash::BuildHasher;

use hashbrown::hash_table::{Entry, HashTable};

#[derive(Default)]
pub(super) struct Ids {
    text: String,
    /// Where each id ends in `text`, and the line that it came from.
    entries: Vec<(usize, u64)>,
    table: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
}

impl Ids {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Fails with the index and the line of an earlier id like it.
    pub fn insert(&mut self, id: &str, line: u64) -> Result<(), (usize, u64)> {
        let Self { text, entries, table, hasher } = self;
        let known = |&index: &u32| {
            let start = index.checked_sub(1).map_or(0, |before| entries[before as usize].0);
            &text[start..entries[index as usize].0]
        };
        let hash_of = |index: &u32| hasher.hash_one(known(index));
        match table.entry(hasher.hash_one(id), |index| known(index) == id, hash_of) {
            Entry::Occupied(first) => {
                return Err((*first.get() as usize, entries[*first.get() as usize].1));
            }
            Entry::Vacant(slot) => slot.insert(entries.len() as u32),
        };
        text.push_str(id);
        entries.push((text.len(), line));
        Ok(())
    }
}
