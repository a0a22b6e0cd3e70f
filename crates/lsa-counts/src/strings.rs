use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A list of strings in one allocation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub struct Strings {
    text: String,
    /// Starts with 0, and has one entry more than there are strings.
    offsets: Vec<u64>,
}

impl Default for Strings {
    fn default() -> Self {
        Self { text: String::new(), offsets: vec![0] }
    }
}

impl Strings {
    /// The number of strings.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length of all the strings together, in bytes.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Appends a string.
    pub fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.offsets.push(self.text.len() as u64);
    }

    pub(crate) fn push_joined<'a>(&mut self, pieces: impl Iterator<Item = &'a str>) {
        self.text.extend(pieces);
        self.offsets.push(self.text.len() as u64);
    }

    pub(crate) fn push_ascii_lowercase(&mut self, string: &str) {
        let start = self.text.len();
        self.push(string);
        self.text[start..].make_ascii_lowercase();
    }

    /// Appends all of `other`.
    pub fn append(&mut self, other: &Self) {
        let base = self.text.len() as u64;
        self.text.push_str(&other.text);
        self.offsets.extend(other.offsets[1..].iter().map(|offset| base + offset));
    }

    /// The strings in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|index| &self[index])
    }

    /// The place of `wanted`, if the strings are in byte order.
    pub fn find_sorted(&self, wanted: &str) -> Option<usize> {
        let starts = &self.offsets[..self.len()];
        // Sorted strings are not empty, so a start tells its index.
        starts
            .binary_search_by(|start| {
                self[starts.partition_point(|other| other < start)].cmp(wanted)
            })
            .ok()
    }

    /// The places of the first string that occurs again, and of its repeat.
    pub fn first_repeat(&self) -> Option<(usize, usize)> {
        let hasher = foldhash::fast::RandomState::default();
        let mut seen = hashbrown::HashTable::with_capacity(self.len());
        let hash = |&at: &usize| std::hash::BuildHasher::hash_one(&hasher, &self[at]);
        (0..self.len()).find_map(|at| {
            match seen.find(hash(&at), |&first| self[first] == self[at]) {
                Some(&first) => Some((first, at)),
                None => {
                    seen.insert_unique(hash(&at), at, hash);
                    None
                }
            }
        })
    }

    /// The joined text, and where each string starts in it, followed by its length.
    pub fn into_parts(self) -> (String, Vec<u64>) {
        (self.text, self.offsets)
    }

    /// What `fill(index, out)` pushes for each index below `len`, in order but made in parallel.
    pub fn build(len: usize, fill: impl Fn(usize, &mut Self) + Sync) -> Self {
        const CHUNK: usize = 512;
        let part = |first: usize| {
            let mut part = Self::default();
            (first..len.min(first + CHUNK)).for_each(|index| fill(index, &mut part));
            part
        };
        let parts: Vec<_> = (0..len).into_par_iter().step_by(CHUNK).map(part).collect();
        let mut all = Self::default();
        parts.iter().for_each(|part| all.append(part));
        all
    }

    /// The distinct strings in byte order, and the place among them of each of these.
    pub(crate) fn sorted_distinct(&self) -> (Self, Vec<u32>) {
        // Eleven bytes, then the length up to 12, then the index: most words are settled by
        // one integer comparison, and equal short ones too.
        const PREFIX: usize = 11;
        let key = |index: usize| {
            let string = self[index].as_bytes();
            let mut key = [0; 16];
            let shown = string.len().min(PREFIX);
            key[..shown].copy_from_slice(&string[..shown]);
            key[PREFIX] = string.len().min(PREFIX + 1) as u8;
            u128::from_be_bytes(key) | index as u128
        };
        let mut keys: Vec<u128> = (0..self.len()).into_par_iter().map(key).collect();
        keys.par_sort_unstable();
        let string = |key: &u128| &self[*key as u32 as usize];
        let is_long = |key: &u128| usize::from((key >> 32) as u8) > PREFIX;
        let same_prefix = |a: &u128, b: &u128| a >> 32 == b >> 32;
        keys.par_chunk_by_mut(same_prefix).filter(|run| is_long(&run[0])).for_each(|run| {
            run.sort_unstable_by_key(string);
        });

        let mut places = vec![0; self.len()];
        let mut firsts = Vec::new();
        for run in
            keys.chunk_by(|a, b| same_prefix(a, b) && (!is_long(a) || string(a) == string(b)))
        {
            run.iter().for_each(|&key| places[key as u32 as usize] = firsts.len() as u32);
            firsts.push(run[0] as u32);
        }
        (Self::build(firsts.len(), |at, out| out.push(&self[firsts[at] as usize])), places)
    }
}

impl std::ops::Index<usize> for Strings {
    type Output = str;

    #[inline]
    fn index(&self, index: usize) -> &str {
        &self.text[self.offsets[index] as usize..self.offsets[index + 1] as usize]
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut all = Self::default();
        strings.into_iter().for_each(|string| all.push(string.as_ref()));
        all
    }
}

impl From<Vec<String>> for Strings {
    fn from(strings: Vec<String>) -> Self {
        strings.into_iter().collect()
    }
}

impl From<Strings> for Vec<String> {
    fn from(strings: Strings) -> Self {
        strings.iter().map(String::from).collect()
    }
}
