//! Copies and near-copies, in time that grows with the documents and not with their pairs.
//!
//! Each document draws some of its terms, the weightier ones more often, by rules that all share.
//! Only documents that drew alike are compared.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use lsa_core::{Csr, DocumentId};
use lsa_model::{Model, sum_rows};
use lsa_sparse::vectorized;
use lsa_weight::Scheme;
use rayon::prelude::*;

use crate::error::Result;

const DRAWS: usize = 48;
/// Documents that agree in fewer draws are not compared.
const LEAST_AGREEMENT: usize = DRAWS / 6;
/// A document is compared with so many before it, among those that drew alike.
const REACH: usize = 3;
/// With fewer terms than this, one word or a "not" changes the meaning, so only the same words are a copy.
const SHORT: usize = 8;
/// The least cosine of near-copies: for that many terms, and for `LONG` or more.
const LEAST_COSINES: [f32; 2] = [0.9, 0.6];
const LONG: usize = 40;
/// A text that was cut short has at least so many terms, this share of them in the whole, and this cosine with it.
const SHORTEST_CUT: usize = 20;
const SHARED_BY_CUT: f32 = 0.9;
const COSINE_OF_CUT: f32 = 0.4;

/// A member of a group of copies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Duplicate {
    /// Its place in the collection.
    pub document: DocumentId,
    /// Its TF-IDF cosine with the first of its group, which has 1.
    pub score: f32,
}

/// The groups, in the order of their first documents.
pub fn duplicates(model: &Model) -> Result<Vec<Vec<Duplicate>>> {
    let spans = model.documents().spans()?;
    let rows: Csr<f32> = {
        let mut counts = model.unpruned_counts()?;
        if model.documents().has_passages() {
            counts = sum_rows(counts.view(), &spans);
        }
        Scheme::TFIDF.fit(counts.view())?.transform(counts.view())?
    };
    let row = |at: usize| rows.outer_view(at).expect("the row exists");
    let mut groups = Groups { parents: (0..rows.rows()).collect() };

    let (short, long): (Vec<_>, Vec<_>) = (0..rows.rows()).partition(|&at| row(at).nnz() < SHORT);
    let first_rows: Vec<_> = short.iter().map(|&at| spans[at].start).collect();
    let wordings = model.documents().texts(&first_rows, |text| wording(&text))?;
    let mut firsts = HashMap::new();
    for (&at, wording) in short.iter().zip(wordings) {
        let terms = &rows.indices()[rows.indptr().outer_inds_sz(at)];
        if wording.is_some() || !terms.is_empty() {
            groups.join(*firsts.entry((wording, terms)).or_insert(at), at);
        }
    }

    let draw = |&at: &usize| draws(row(at).indices(), row(at).data());
    let drawn: Vec<_> = long.par_iter().map(draw).collect();
    let are_copies = |a: usize, b: usize| {
        let agreement = drawn[a].iter().zip(&drawn[b]).filter(|(a, b)| a == b).count();
        if agreement < LEAST_AGREEMENT {
            return false;
        }
        let [a, b] = [long[a], long[b]].map(row);
        let length = (a.nnz().min(b.nnz()).min(LONG) - SHORT) as f32 / (LONG - SHORT) as f32;
        let [for_short, for_long] = LEAST_COSINES;
        let cosine = a.dot(&b);
        let is_cut_short = || {
            let shorter = a.nnz().min(b.nnz());
            let shared = a.iter().filter(|entry| b.get(entry.0).is_some()).count();
            shorter >= SHORTEST_CUT && shared as f32 >= SHARED_BY_CUT * shorter as f32
        };
        cosine >= for_short + length * (for_long - for_short)
            || (cosine >= COSINE_OF_CUT && is_cut_short())
    };
    for first in (0..DRAWS).step_by(2) {
        // The further draws bring the likest together where many share the first two.
        let key = |(at, drawn): (usize, &[u32; DRAWS])| {
            (std::array::from_fn(|step| drawn[(first + step) % DRAWS]), at)
        };
        let mut order: Vec<([u32; 4], usize)> = drawn.par_iter().enumerate().map(key).collect();
        order.par_sort_unstable();
        let roots: Vec<_> = long.iter().map(|&at| groups.root(at)).collect();
        let partner = |(place, &(key, own)): (usize, &([u32; 4], usize))| {
            let before = order[..place]
                .iter()
                .rev()
                .take(REACH)
                .take_while(|other| other.0[..2] == key[..2]);
            let mut others =
                before.map(|other| other.1).filter(|&other| roots[other] != roots[own]);
            others.find(|&other| are_copies(other, own)).map(|other| (long[other], long[own]))
        };
        let pairs: Vec<_> = order.par_iter().enumerate().filter_map(partner).collect();
        pairs.into_iter().for_each(|(a, b)| groups.join(a, b));
    }

    let mut members: Vec<_> = (0..rows.rows()).map(|at| (groups.root(at), at)).collect();
    members.sort_unstable();
    let duplicate = |&(first, at): &(usize, usize)| {
        let score = if row(first) == row(at) { 1.0 } else { row(first).dot(&row(at)).min(1.0) };
        Duplicate { document: DocumentId(at), score }
    };
    let found = members.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
    Ok(found.map(|group| group.iter().map(duplicate).collect()).collect())
}

/// A digest of a text's words, whatever their case and punctuation. `None` if it has none.
fn wording(text: &str) -> Option<u64> {
    let letters: String = text
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect();
    (!letters.is_empty()).then(|| BuildHasherDefault::<DefaultHasher>::new().hash_one(letters))
}

/// For each draw, the term with the lowest random number over its weight.
fn draws(terms: &[u32], weights: &[f32]) -> [u32; DRAWS] {
    vectorized(
        #[inline(always)]
        || {
            let mut lowest = [f32::MAX; DRAWS];
            let mut drawn = [0; DRAWS];
            for (&term, weight) in terms.iter().zip(weights) {
                let scale = weight.recip();
                for at in 0..DRAWS {
                    let mixed =
                        (term ^ (at as u32).wrapping_mul(0x9e37_79b9)).wrapping_mul(0x85eb_ca6b);
                    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35);
                    let number = (mixed >> 1) as i32 as f32 * scale;
                    drawn[at] = if number < lowest[at] { term } else { drawn[at] };
                    lowest[at] = if number < lowest[at] { number } else { lowest[at] };
                }
            }
            drawn
        },
    )
}

/// Each document points to an earlier one of its group, or to itself.
struct Groups {
    parents: Vec<usize>,
}

impl Groups {
    fn root(&mut self, mut at: usize) -> usize {
        while self.parents[at] != at {
            self.parents[at] = self.parents[self.parents[at]];
            at = self.parents[at];
        }
        at
    }

    fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [self.root(a), self.root(b)];
        self.parents[a.max(b)] = a.min(b);
    }
}
