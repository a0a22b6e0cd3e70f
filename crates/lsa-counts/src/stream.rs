//! A corpus as one run of numbered words, with an index of where each occurs.

use rayon::prelude::*;

use crate::Corpus;
use crate::corpus::{Chunk, DROPPED};

/// No window or sequence reaches across this.
pub(crate) const END: u32 = u32::MAX;

pub(crate) struct Stream {
    /// Starts and ends with [`END`].
    pub words: Vec<u32>,
    starts: Vec<usize>,
    positions: Vec<usize>,
}

impl Stream {
    /// `word_of` numbers a spelling below `vocabulary`, or leaves it out and closes the gap.
    pub fn new(
        corpus: &Corpus,
        vocabulary: usize,
        seed: u64,
        word_of: impl Fn(u32, &mut fastrand::Rng) -> Option<u32> + Sync,
    ) -> Self {
        let firsts = corpus
            .chunks
            .iter()
            .scan(0, |next, chunk| Some(std::mem::replace(next, *next + chunk.ends.len() as u64)));
        let seed = fastrand::Rng::with_seed(seed).u64(..);
        let translate = |(chunk, first): (&Chunk, u64)| {
            let mut words = Vec::with_capacity(chunk.tokens.len() + chunk.ends.len());
            for (tokens, document) in chunk.documents().zip(first..) {
                // By document, since chunks depend on how the text was handed over.
                let mut random =
                    fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed ^ document).u64(..));
                let word = |&token: &u32| {
                    if token == DROPPED {
                        corpus.has_breaks.then_some(END)
                    } else {
                        word_of(token, &mut random)
                    }
                };
                words.extend(tokens.iter().filter_map(word).chain([END]));
            }
            words
        };
        let mut parts = vec![vec![END]];
        parts.par_extend(corpus.chunks.par_iter().zip(firsts.collect::<Vec<_>>()).map(translate));
        let words = parts.concat();
        drop(parts);

        let mut starts = vec![0; vocabulary + 2];
        words.iter().filter(|&&word| word != END).for_each(|&word| starts[word as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut positions = lsa_core::zeroed(starts[vocabulary + 1]);
        for (position, &word) in words.iter().enumerate().filter(|entry| *entry.1 != END) {
            let next = &mut starts[word as usize + 1];
            positions[*next] = position;
            *next += 1;
        }
        Self { words, starts, positions }
    }

    /// Where a word occurs, in order.
    pub fn positions(&self, word: usize) -> &[usize] {
        &self.positions[self.starts[word]..self.starts[word + 1]]
    }

    /// The words after a position, up to the next [`END`].
    #[inline]
    pub fn after(&self, position: usize) -> impl Iterator<Item = u32> {
        self.words[position + 1..].iter().copied().take_while(|&word| word != END)
    }

    /// The words before a position, from the nearest back to an [`END`].
    #[inline]
    pub fn before(&self, position: usize) -> impl Iterator<Item = u32> {
        self.words[..position].iter().rev().copied().take_while(|&word| word != END)
    }
}
