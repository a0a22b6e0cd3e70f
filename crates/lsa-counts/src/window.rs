//! Word × context counts.
//!
//! Each word's row is gathered whole from the places where it occurs, so rows come out sorted and
//! final, and a block of them can go to disk with nothing left to merge.

use std::path::Path;

use lsa_sparse::SparseRows;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::pairs::Blocks;
use crate::stream::{Stream, runs};
use crate::{Corpus, CountError, NO_COLUMN, Pairs, Pruning, TermStatistics, TermSums};

const MAX_SIZE: usize = 1000;
/// Divisible by 1 to 16, so harmonic weights are exact that far.
const HARMONIC_UNIT: u64 = 720_720;
/// Subsampling leaves a word about this many occurrences, or a small text would have none left.
const ALWAYS_KEPT: f64 = 200.0;
/// The most entries that a block of rows may come to.
const BLOCK_ENTRIES: usize = 1 << 23;

/// The weight of a context word at distance `d`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Decay {
    /// `1`
    Flat,
    /// `(size − d + 1)/size`
    Linear,
    /// `1/d`
    Harmonic,
}

/// Where a word's contexts are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Side {
    /// Before and after it.
    Both,
    /// Before it.
    Left,
    /// After it.
    Right,
}

/// What to count. Start from [`WindowOptions::new`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WindowOptions {
    /// Words on each side, up to 1,000. A window never crosses a document's end.
    pub size: usize,
    /// The weight of a context word by its distance.
    pub decay: Decay,
    /// Where the contexts are.
    pub side: Side,
    /// If above 0, a word with frequency `f` stays in the text with probability `√(subsample/f)`,
    /// but is not thinned to fewer than about 200 occurrences.
    pub subsample: f64,
    /// Rarer words are taken out of the text, as stop words are, and the gap closes.
    pub min_count: u64,
    /// The words that get a row. The others keep their place in the text.
    pub focus: Pruning,
    /// The words that get a column.
    pub contexts: Pruning,
}

impl WindowOptions {
    /// Plain counts of all words on both sides.
    pub fn new(size: usize) -> Self {
        let (focus, contexts) = Default::default();
        Self {
            size,
            decay: Decay::Flat,
            side: Side::Both,
            subsample: 0.0,
            min_count: 1,
            focus,
            contexts,
        }
    }

    /// Checks the ranges of the options, as counting does first.
    pub fn validate(&self) -> Result<(), CountError> {
        let is_valid = (1..=MAX_SIZE).contains(&self.size) && (0.0..=1.0).contains(&self.subsample);
        if is_valid { Ok(()) } else { Err(CountError::InvalidWindow) }
    }

    /// Counts the pairs in about `memory` bytes beside the corpus. What does not fit waits in a
    /// temporary file, if the feature `spill` is on.
    pub fn count(
        &self,
        corpus: &Corpus,
        seed: u64,
        memory: Option<u64>,
    ) -> Result<Pairs, CountError> {
        self.count_in(corpus, seed, memory.zip(Some(&std::env::temp_dir())))
    }

    pub(crate) fn count_in(
        &self,
        corpus: &Corpus,
        seed: u64,
        bounds: Option<(u64, &Path)>,
    ) -> Result<Pairs, CountError> {
        self.validate()?;
        let mut sums = [TermSums::default()];
        corpus.sweep(&mut |chunks| {
            sums[0].add(&corpus.lexicon, corpus.count(chunks).view());
            Ok(())
        })?;
        let statistics = TermSums::finish(&{ sums }, &corpus.lexicon);
        let TermStatistics { df, totals, shown } = &statistics;
        let is_common = |term: &usize| totals[*term] >= self.min_count as f64;
        let select = |pruning: &Pruning| -> Result<Vec<usize>, CountError> {
            let spelling = |term: usize| &corpus.lexicon.spellings[shown[term] as usize];
            let kept: Vec<_> = pruning
                .select(corpus.documents(), &statistics, spelling, |term| {
                    !corpus.lexicon.is_address(term)
                })?
                .into_iter()
                .filter(is_common)
                .collect();
            if kept.is_empty() {
                Err(CountError::AllRare { min_count: self.min_count })
            } else {
                Ok(kept)
            }
        };
        let words = select(&self.focus)?;
        let contexts = select(&self.contexts)?;
        let mut column_of = vec![NO_COLUMN; df.len()];
        contexts.iter().zip(0..).for_each(|(&term, column)| column_of[term] = column);

        let tokens: f64 = (0..df.len()).filter(is_common).map(|term| totals[term]).sum();
        let chance = |term: usize| match is_common(&term) {
            true if self.subsample > 0.0 => (self.subsample * tokens / totals[term])
                .sqrt()
                .max(ALWAYS_KEPT / totals[term]) as f32,
            common => f32::from(common),
        };
        let by_spelling: Vec<_> =
            corpus.lexicon.term_of.iter().map(|&term| (term, chance(term as usize))).collect();
        let word_of = |spelling: u32, random: &mut fastrand::Rng| {
            let (term, chance) = by_spelling[spelling as usize];
            (chance >= 1.0 || random.f32() < chance).then_some(term)
        };

        // A stream of all tokens takes 16 bytes for each. If that is too much, it is made anew
        // for a few words at a time, of their windows alone.
        let memory = bounds.map_or(f64::INFINITY, |bounds| bounds.0 as f64);
        let kept = |term: usize| totals[term] * f64::from(chance(term).min(1.0));
        let is_whole = 16.0 * (0..df.len()).map(kept).sum::<f64>() <= memory / 3.0;
        let window_bytes =
            |word| if is_whole { 0.0 } else { kept(word) * (16 + 12 * self.size) as f64 };
        let mut blocks = Blocks::default();
        for some in runs(&words, window_bytes, memory / 3.0) {
            let around = (!is_whole).then(|| (some[0]..=some[some.len() - 1], self.size));
            let stream = Stream::new(corpus, df.len(), seed, word_of, around)?;
            let gatherer = Gatherer {
                options: self,
                stream,
                column_of: &column_of,
                columns: contexts.len(),
                weights: self.weights(),
            };
            let entries = |word| {
                contexts.len().min(2 * self.size * gatherer.stream.positions(word).len()) as f64
            };
            for block in runs(some, entries, (BLOCK_ENTRIES as f64).min(memory / 256.0)) {
                blocks.push(
                    gatherer.rows(block),
                    bounds.map(|(memory, folder)| (memory / 8, folder)),
                )?;
            }
        }
        Ok(Pairs { words, contexts, statistics, blocks })
    }

    /// By distance from 1, in fixed point: the first is the unit.
    fn weights(&self) -> Vec<u64> {
        let weight = |distance: u64| match self.decay {
            Decay::Flat => 1,
            Decay::Linear => self.size as u64 - distance + 1,
            Decay::Harmonic => (HARMONIC_UNIT + distance / 2) / distance,
        };
        (1..=self.size as u64).map(weight).collect()
    }
}

struct Gatherer<'a> {
    options: &'a WindowOptions,
    stream: Stream,
    column_of: &'a [u32],
    columns: usize,
    weights: Vec<u64>,
}

impl Gatherer<'_> {
    fn rows(&self, words: &[usize]) -> lsa_core::Csr<f64> {
        let scratch = || (vec![0u64; self.columns + 1], vec![0u32; self.columns + 1]);
        let part = |(sums, seen): &mut (Vec<u64>, Vec<u32>), words: &[usize]| {
            let mut rows = SparseRows::with_capacity(0);
            for &word in words {
                // Words without a column are summed in a last slot, which spares a branch.
                let mut distinct = 0;
                sums[self.columns] = 1;
                let mut add = |(context, &weight): (u32, &u64)| {
                    let column = self.column_of[context as usize];
                    let sum = &mut sums[self.columns.min(column as usize)];
                    seen[distinct] = column;
                    distinct += usize::from(*sum == 0);
                    *sum += weight;
                };
                for position in self.stream.visit(word) {
                    if self.options.side != Side::Right {
                        self.stream.before(position).zip(&self.weights).for_each(&mut add);
                    }
                    if self.options.side != Side::Left {
                        self.stream.after(position).zip(&self.weights).for_each(&mut add);
                    }
                }
                seen[..distinct].sort_unstable();
                for &column in &seen[..distinct] {
                    rows.push(
                        column,
                        std::mem::take(&mut sums[column as usize]) as f64 / self.weights[0] as f64,
                    );
                }
                rows.end_row();
            }
            rows
        };
        SparseRows::stack(words.par_chunks(64).map_init(scratch, part).collect(), self.columns)
    }
}
