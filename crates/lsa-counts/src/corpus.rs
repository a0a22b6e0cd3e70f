use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use lsa_core::Csr;
use lsa_sparse::SparseRows;
use rayon::prelude::*;

use crate::{Analyzer, CountError, Lexicon, NO_COLUMN};

/// Stands in a token stream for a word that does not count.
pub(crate) const DROPPED: u32 = NO_COLUMN;

/// A collection as sequences of numbered words, ready to be counted.
#[derive(Clone, Debug)]
pub struct Corpus {
    pub(crate) analyzer: Analyzer,
    pub(crate) lexicon: Lexicon,
    pub(crate) chunks: Vec<Chunk>,
    /// The chunks after those. A corpus that has any is never handed out.
    pub(crate) spilled: Option<Arc<dyn SpilledChunks>>,
    /// Whether punctuation is in the chunks, as dropped words.
    pub(crate) has_breaks: bool,
}

pub(crate) type VisitChunks<'a> = dyn FnMut(&[Chunk]) -> Result<(), CountError> + 'a;

/// Chunks that are not in memory.
pub(crate) trait SpilledChunks: Debug + Send + Sync + RefUnwindSafe {
    /// Their documents and tokens.
    fn size(&self) -> (usize, usize);

    fn sweep(&self, visit: &mut VisitChunks) -> Result<(), CountError>;
}

/// The tokens of consecutive documents.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub tokens: Vec<u32>,
    pub ends: Vec<usize>,
}

impl Chunk {
    pub fn documents(&self) -> impl Iterator<Item = &[u32]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.tokens[std::mem::replace(&mut start, end)..end])
    }
}

impl Corpus {
    /// The rules that the text was read by.
    pub fn analyzer(&self) -> &Analyzer {
        &self.analyzer
    }

    /// Its terms and spellings, without phrases.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// How many documents it has.
    pub fn documents(&self) -> usize {
        let spilled = self.spilled.as_ref().map_or(0, |spilled| spilled.size().0);
        self.chunks.iter().fold(spilled, |sum, chunk| sum + chunk.ends.len())
    }

    /// For each term of the lexicon: its occurrences, and its most common spelling.
    pub fn totals(&self) -> (Vec<f64>, Vec<u32>) {
        self.sweep_totals().expect("only reading a file can fail")
    }

    pub(crate) fn sweep_totals(&self) -> Result<(Vec<f64>, Vec<u32>), CountError> {
        let mut counts = vec![0u64; self.lexicon.spellings.len()];
        self.sweep(&mut |chunks| {
            let tokens = chunks.iter().flat_map(|chunk| &chunk.tokens);
            tokens
                .filter(|&&token| token != DROPPED)
                .for_each(|&token| counts[token as usize] += 1);
            Ok(())
        })?;
        Ok(self.lexicon.totals(|spelling| counts[spelling] as f64))
    }

    /// The spellings of each document in order, without the words that do not count.
    pub fn words(&self) -> impl Iterator<Item = Vec<&str>> {
        self.chunks.iter().flat_map(Chunk::documents).map(|tokens| {
            let kept = tokens.iter().filter(|&&token| token != DROPPED);
            kept.map(|&token| &self.lexicon.spellings[token as usize]).collect()
        })
    }

    /// Shows all chunks, some at a time.
    pub(crate) fn sweep(&self, visit: &mut VisitChunks) -> Result<(), CountError> {
        self.chunks.chunks(256).try_for_each(&mut *visit)?;
        self.spilled.iter().try_for_each(|spilled| spilled.sweep(visit))
    }

    /// How many tokens it has, with those of words that do not count.
    pub fn tokens(&self) -> usize {
        let spilled = self.spilled.as_ref().map_or(0, |spilled| spilled.size().1);
        self.chunks.iter().fold(spilled, |sum, chunk| sum + chunk.tokens.len())
    }

    /// Documents × the spellings of its own lexicon.
    pub(crate) fn count(&self, chunks: &[Chunk]) -> Csr<u32> {
        let spellings = self.lexicon.spellings.len();
        // Dropped words are counted in a last slot, which spares a branch on each token.
        let scratch = || (vec![0u32; spellings + 1], Vec::new());
        let count = |(counts, seen): &mut (Vec<u32>, Vec<u32>), chunk: &Chunk| {
            let mut rows = SparseRows::with_capacity(chunk.tokens.len() / 2);
            for tokens in chunk.documents() {
                seen.resize(tokens.len().min(spellings) + 1, 0);
                let mut distinct = 0;
                counts[spellings] = 1;
                for &token in tokens {
                    let count = &mut counts[spellings.min(token as usize)];
                    seen[distinct] = token;
                    distinct += usize::from(*count == 0);
                    *count += 1;
                }
                seen[..distinct].sort_unstable();
                for &token in &seen[..distinct] {
                    rows.push(token, std::mem::take(&mut counts[token as usize]));
                }
                rows.end_row();
            }
            rows
        };
        let per_task = 1 + chunks.len() / (8 * rayon::current_num_threads());
        let parts = chunks.par_iter().with_min_len(per_task).map_init(scratch, count).collect();
        SparseRows::stack(parts, spellings)
    }
}
