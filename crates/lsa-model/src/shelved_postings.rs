//! The index for search, transposed on disk: entries are dealt into ranges of terms that each fit in memory.

use std::io;
use std::path::PathBuf;

use lsa_core::{Csr, CsrView};
use lsa_counts::{Bounds, Lexicon, TermStatistics, merge_columns};
use lsa_store::{Container, GrowingArray, Spill, Spilled};
use lsa_weight::{Statistics, Weigher};

use crate::Result;
use crate::postings::BM25;

/// A term, a document, and the bits of their weight.
type Posting = [u32; 3];

pub(crate) struct ShelvedPostings {
    weigher: Weigher,
    offsets: Vec<u64>,
    /// The first term of each range and of none, and the range of each term.
    firsts: Vec<usize>,
    range_of: Vec<u32>,
    /// For each range, its postings from each block.
    pieces: Vec<Vec<Spilled<Posting>>>,
    rows: u32,
    spill: Spill,
    folder: PathBuf,
}

impl ShelvedPostings {
    pub fn new(terms: &TermStatistics, documents: usize, bounds: &Bounds) -> Result<Self> {
        let mean_length = Some(terms.totals.iter().sum::<f64>() / documents as f64);
        let weigher = BM25.fit_statistics(&Statistics {
            mean_length,
            ..Statistics::new(documents as u64, terms.df.clone())
        })?;
        let (mut offsets, mut firsts, mut range_of) = (vec![0], vec![0], Vec::new());
        for (term, df) in terms.df.iter().enumerate() {
            if offsets[term] - offsets[firsts[firsts.len() - 1]] >= 2 * bounds.block() as u64 {
                firsts.push(term);
            }
            range_of.push(firsts.len() as u32 - 1);
            offsets.push(offsets[term] + df);
        }
        let (pieces, folder) = (firsts.iter().map(|_| Vec::new()).collect(), bounds.folder.clone());
        firsts.push(terms.df.len());
        Ok(Self {
            weigher,
            offsets,
            firsts,
            range_of,
            pieces,
            rows: 0,
            spill: Spill::new_in(&folder)?,
            folder,
        })
    }

    /// Takes the next documents × spellings.
    pub fn add(&mut self, counts: CsrView<u32>, lexicon: &Lexicon) -> Result<()> {
        let weights: Csr<f32> = self
            .weigher
            .transform(merge_columns(counts, &lexicon.term_of, lexicon.terms.len()).view())?;
        let mut ends = vec![0; self.pieces.len() + 1];
        weights
            .indices()
            .iter()
            .for_each(|&term| ends[self.range_of[term as usize] as usize + 1] += 1);
        (1..ends.len()).for_each(|range| ends[range] += ends[range - 1]);
        let mut dealt = lsa_sparse::zeroed::<Posting>(weights.nnz());
        for (entries, row) in weights.outer_iterator().zip(self.rows..) {
            for (term, weight) in entries.iter() {
                let end = &mut ends[self.range_of[term] as usize];
                dealt[*end] = [term as u32, row, weight.to_bits()];
                *end += 1;
            }
        }
        self.rows += weights.rows() as u32;
        let mut start = 0;
        for (pieces, end) in self.pieces.iter_mut().zip(ends) {
            pieces.push(self.spill.put(&dealt[std::mem::replace(&mut start, end)..end])?);
        }
        Ok(())
    }

    pub fn put(self, container: &mut Container, name: &str) -> io::Result<()> {
        let (mut all_rows, mut all_weights) =
            (GrowingArray::new(&self.folder)?, GrowingArray::new(&self.folder)?);
        let (mut rows, mut weights, mut buffer) = (Vec::new(), Vec::new(), Vec::new());
        for (terms, pieces) in self.firsts.windows(2).zip(&self.pieces) {
            let offsets = &self.offsets[terms[0]..=terms[1]];
            let mut next: Vec<usize> =
                offsets.iter().map(|offset| (offset - offsets[0]) as usize).collect();
            rows.resize(next[next.len() - 1], 0);
            weights.resize(rows.len(), 0.0);
            for piece in pieces {
                for &[term, row, weight] in self.spill.get_into(piece, &mut buffer)? {
                    let at = &mut next[term as usize - terms[0]];
                    (rows[*at], weights[*at]) = (row, f32::from_bits(weight));
                    *at += 1;
                }
            }
            let written = rayon::join(|| all_rows.extend(&rows), || all_weights.extend(&weights));
            written.0.and(written.1)?;
        }
        container.put_array(&format!("{name}.offsets"), self.offsets);
        container.put_grown(&format!("{name}.indices"), all_rows)?;
        container.put_grown(&format!("{name}.weights"), all_weights)
    }
}
