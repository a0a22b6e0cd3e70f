//! Text that is repeated: whole rows, and footers that many rows end in.

use lsa_core::{Csr, CsrView};
use lsa_sparse::{build_rows, transpose};
use rayon::prelude::*;

/// A footer has at least this many different words.
const SHORTEST_FOOTER: usize = 8;
/// The holders of a word that are looked at, and how many of them may lack a word of the footer.
const PROBES: usize = 24;
const STRAYS: usize = 2;
const MOST_FOOTERS: usize = 32;

/// A number for each row that is equal for equal rows, and 0 for an empty one. With a key for each
/// term that comes from its spelling, it does not depend on the rest of the collection.
pub(super) fn digests(rows: CsrView<f32>, term_keys: &[u32]) -> Vec<u64> {
    let digest = |row: usize| {
        let entries = rows.outer_view(row).expect("the row exists");
        let of_entry = |(term, count): (usize, &f32)| {
            fastrand::Rng::with_seed(u64::from(term_keys[term]) << 32 | u64::from(count.to_bits()))
                .u64(..)
        };
        entries.iter().filter(|entry| *entry.1 > 0.0).map(of_entry).fold(0, u64::wrapping_add)
    };
    (0..rows.rows()).into_par_iter().with_min_len(256).map(digest).collect()
}

/// Sets of words that many rows hold in the same numbers, beside words of their own.
pub(super) struct Footers {
    /// A row for each.
    pub counts: Csr<f32>,
}

impl Footers {
    /// `rows` are all different.
    pub fn find(rows: CsrView<f32>) -> Self {
        let holders = transpose(rows);
        let least = (rows.rows() / 100).max(5);
        let around = |term: usize| {
            let holders = &holders.indices()[holders.indptr().outer_inds_sz(term)];
            if holders.len() < least {
                return None;
            }
            let probes = holders.iter().step_by(holders.len().div_ceil(PROBES));
            let probes: Vec<_> = probes.map(|&row| row as usize).collect();
            Some((holders.len(), shared_words(rows, probes)?))
        };
        let mut found: Vec<_> = (0..rows.cols()).into_par_iter().filter_map(around).collect();
        found.sort_by_key(|(holders, words)| std::cmp::Reverse((*holders, words.len())));

        let mut is_taken = vec![false; rows.cols()];
        found.retain(|(_, words)| {
            let is_new = 2 * words.iter().filter(|word| is_taken[word.0]).count() < words.len();
            words.iter().for_each(|word| is_taken[word.0] |= is_new);
            is_new
        });
        let counts = build_rows((found.len().min(MOST_FOOTERS), rows.cols()), |at, out| {
            found[at].1.iter().for_each(|&(term, count)| out.push(term as u32, count));
        });
        Self { counts }
    }

    /// The rows, without each footer that they hold nearly all of.
    pub fn strip(&self, rows: CsrView<f32>) -> Csr<f32> {
        build_rows(rows.shape(), |row, out| {
            let own = rows.outer_view(row).expect("the row exists");
            let is_held = |footer: &lsa_core::sprs::CsVecViewI<f32, u32>| {
                let mut lacking =
                    footer.iter().filter(|&(term, count)| own.get(term) < Some(count));
                lacking.nth(footer.nnz() / 8).is_none()
            };
            let held: Vec<_> = self.counts.outer_iterator().filter(is_held).collect();
            for (term, count) in own.iter() {
                let rest = count - held.iter().filter_map(|footer| footer.get(term)).sum::<f32>();
                if rest > 0.0 {
                    out.push(term as u32, rest);
                }
            }
        })
    }
}

/// The words that nearly all of these rows have equally often, if they are enough for a footer.
fn shared_words(rows: CsrView<f32>, mut probes: Vec<usize>) -> Option<Vec<(usize, f32)>> {
    let row = |at: usize| rows.outer_view(at).expect("the row exists");
    probes.sort_by_key(|&at| row(at).nnz());
    let strays = STRAYS * probes.len() / PROBES;
    // Each with the number of rows that lack it. The shortest rows may be the strays.
    let mut words: Vec<_> =
        row(probes[strays]).iter().map(|(term, &count)| (term, count, 0)).collect();
    for &probe in &probes {
        let probe = row(probe);
        words.retain_mut(|(term, count, lacking)| {
            *lacking += usize::from(probe.get(*term) != Some(count));
            *lacking <= strays
        });
        if words.len() < SHORTEST_FOOTER {
            return None;
        }
    }
    // Rows with next to nothing else are variants of one text, and that text is their subject.
    let has_more = row(probes[probes.len() / 2]).nnz() >= words.len() + 3;
    has_more.then(|| words.iter().map(|word| (word.0, word.1)).collect())
}
