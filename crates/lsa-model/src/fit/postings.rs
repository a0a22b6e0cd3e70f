//! The index for search: terms × rows of BM25 weights, for all terms, pruned or not.
//!
//! Spilled rows are transposed on disk. Their entries are dealt into ranges of terms that each fit
//! in memory.

use std::path::PathBuf;

use lsa_core::{Csr, CsrView};
use lsa_counts::{Bounds, Lexicon, merge_columns};
use lsa_sparse::{transpose, zeroed};
use lsa_store::{Container, Spill, Spilled, SpillingArray};
use lsa_weight::Weigher;

use super::plan::Plan;
use super::tallied::Tallied;
use super::weighers::statistics_of;
use crate::budget::Place;
use crate::error::Result;
use crate::stored::bm25::BM25;
use crate::stored::weights::StoredWeights;

const NAME: &str = "postings";

pub(crate) struct PostingsWriter {
    weigher: Weigher,
    by_term: ByTerm,
}

enum ByTerm {
    /// Rows in memory come as one block.
    Memory(Csr<f32>),
    Spilled(Ranges),
}

impl PostingsWriter {
    pub fn new(tallied: &Tallied, plan: &Plan) -> Result<Self> {
        let df = &tallied.statistics.df;
        let by_term = match plan.place {
            Place::Memory => ByTerm::Memory(Csr::zero((0, 0))),
            Place::Spilled => ByTerm::Spilled(Ranges::new(df, &plan.bounds)?),
        };
        Ok(Self { weigher: BM25.fit_statistics(&statistics_of(tallied, 0..df.len()))?, by_term })
    }

    /// Takes the next rows × spellings.
    pub fn push(&mut self, counts: CsrView<f64>, lexicon: &Lexicon) -> Result<()> {
        let terms = lexicon.terms.len();
        let weights: Csr<f32> = match terms == lexicon.spellings.len() {
            true => self.weigher.transform(counts)?,
            false => {
                self.weigher.transform(merge_columns(counts, &lexicon.term_of, terms).view())?
            }
        };
        match &mut self.by_term {
            ByTerm::Memory(all) => *all = transpose(weights.view()),
            ByTerm::Spilled(ranges) => ranges.deal(&weights)?,
        }
        Ok(())
    }

    pub fn put(self, container: &mut Container) -> Result<()> {
        match self.by_term {
            ByTerm::Memory(all) => StoredWeights::put(container, NAME, all),
            ByTerm::Spilled(ranges) => ranges.put(container)?,
        }
        Ok(())
    }
}

/// A term, a row, and the bits of their weight.
type Posting = [u32; 3];

struct Ranges {
    /// Where each term's postings will start.
    offsets: Vec<u64>,
    /// The first term of each range, and then the number of terms.
    firsts: Vec<usize>,
    /// The range of each term.
    range_of: Vec<u32>,
    /// For each range, its postings from each block.
    pieces: Vec<Vec<Spilled<Posting>>>,
    rows: u32,
    spill: Spill,
    folder: PathBuf,
}

impl Ranges {
    fn new(df: &[u64], bounds: &Bounds) -> Result<Self> {
        let mut offsets = vec![0];
        let mut firsts = vec![0];
        let mut range_of = Vec::new();
        for (term, df) in df.iter().enumerate() {
            if offsets[term] - offsets[firsts[firsts.len() - 1]] >= 2 * bounds.block() as u64 {
                firsts.push(term);
            }
            range_of.push(firsts.len() as u32 - 1);
            offsets.push(offsets[term] + df);
        }
        let pieces = firsts.iter().map(|_| Vec::new()).collect();
        let folder = bounds.folder.clone();
        firsts.push(df.len());
        Ok(Self {
            offsets,
            firsts,
            range_of,
            pieces,
            rows: 0,
            spill: Spill::new_in(&folder)?,
            folder,
        })
    }

    fn deal(&mut self, weights: &Csr<f32>) -> Result<()> {
        let mut ends = vec![0; self.pieces.len() + 1];
        weights
            .indices()
            .iter()
            .for_each(|&term| ends[self.range_of[term as usize] as usize + 1] += 1);
        (1..ends.len()).for_each(|range| ends[range] += ends[range - 1]);
        let mut dealt = zeroed::<Posting>(weights.nnz());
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

    fn put(self, container: &mut Container) -> Result<()> {
        let mut all_rows = SpillingArray::new(&self.folder, 0);
        let mut all_weights = SpillingArray::new(&self.folder, 0);
        let mut buffer = Vec::new();
        for (terms, pieces) in self.firsts.windows(2).zip(&self.pieces) {
            let offsets = &self.offsets[terms[0]..=terms[1]];
            let mut next: Vec<usize> =
                offsets.iter().map(|offset| (offset - offsets[0]) as usize).collect();
            let mut rows = zeroed::<u32>(next[next.len() - 1]);
            let mut weights = zeroed::<f32>(rows.len());
            for piece in pieces {
                for &[term, row, weight] in self.spill.get_into(piece, &mut buffer)? {
                    let at = &mut next[term as usize - terms[0]];
                    rows[*at] = row;
                    weights[*at] = f32::from_bits(weight);
                    *at += 1;
                }
            }
            let (rows, weights) = rayon::join(|| all_rows.push(rows), || all_weights.push(weights));
            rows?;
            weights?;
        }
        container.put_array(&format!("{NAME}.offsets"), self.offsets);
        all_rows.put(container, &format!("{NAME}.indices"));
        all_weights.put(container, &format!("{NAME}.weights"));
        Ok(())
    }
}
