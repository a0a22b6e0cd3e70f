//! A corpus as one run of numbered words, with an index of where each occurs.

use std::ops::RangeInclusive;

use lsa_sparse::prefetch;
use rayon::prelude::*;

use crate::corpus::{Chunk, DROPPED};
use crate::{Corpus, CountError};

/// No window or sequence reaches across this.
pub(crate) const END: u32 = u32::MAX;

pub(crate) struct Stream {
    /// Starts and ends with [`END`].
    pub words: Vec<u32>,
    starts: Vec<usize>,
    positions: Vec<usize>,
}

impl Stream {
    /// `word_of` numbers a spelling below `vocabulary`, or leaves it out and closes the gap. With
    /// `around`, it holds only some words, and what is within a distance of them.
    pub fn new(
        corpus: &Corpus,
        vocabulary: usize,
        seed: u64,
        word_of: impl Fn(u32, &mut fastrand::Rng) -> Option<u32> + Sync,
        around: Option<(RangeInclusive<usize>, usize)>,
    ) -> Result<Self, CountError> {
        let is_indexed = |word: u32| {
            word != END && around.as_ref().is_none_or(|around| around.0.contains(&(word as usize)))
        };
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
            let Some((_, reach)) = around else { return words };
            let mut near = Vec::new();
            let mut copied = 0;
            for at in (0..words.len()).filter(|&at| is_indexed(words[at])) {
                let end = words.len().min(at + reach + 1);
                near.extend(&words[at.saturating_sub(reach).max(copied)..end]);
                copied = end;
            }
            near.push(END);
            near
        };
        let mut words = vec![END];
        let mut documents = 0;
        corpus.sweep(&mut |chunks| {
            let first = |chunk: &Chunk| {
                documents += chunk.ends.len() as u64;
                documents - chunk.ends.len() as u64
            };
            let firsts: Vec<_> = chunks.iter().map(first).collect();
            chunks
                .par_iter()
                .zip(firsts)
                .map(translate)
                .collect::<Vec<_>>()
                .iter()
                .for_each(|part| words.extend(part));
            Ok(())
        })?;

        let mut starts = vec![0; vocabulary + 2];
        words
            .iter()
            .filter(|&&word| is_indexed(word))
            .for_each(|&word| starts[word as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut positions = lsa_sparse::zeroed(starts[vocabulary + 1]);
        for (position, &word) in words.iter().enumerate().filter(|entry| is_indexed(*entry.1)) {
            let next = &mut starts[word as usize + 1];
            positions[*next] = position;
            *next += 1;
        }
        Ok(Self { words, starts, positions })
    }

    /// Where a word occurs, in order.
    pub fn positions(&self, word: usize) -> &[usize] {
        &self.positions[self.starts[word]..self.starts[word + 1]]
    }

    /// Its [`positions`](Self::positions), with the text around later ones fetched meanwhile.
    #[inline]
    pub fn visit(&self, word: usize) -> impl Iterator<Item = usize> {
        (self.starts[word]..self.starts[word + 1]).map(|at| {
            if let Some(&later) = self.positions.get(at + 12) {
                let place = self.words.as_ptr().wrapping_add(later);
                prefetch(place.wrapping_sub(5));
                prefetch(place.wrapping_add(5));
            }
            self.positions[at]
        })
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

/// Runs of at least one word, whose sizes add up to no more than `most`.
pub(crate) fn runs(
    mut words: &[usize],
    size: impl Fn(usize) -> f64,
    most: f64,
) -> impl Iterator<Item = &[usize]> {
    std::iter::from_fn(move || {
        let mut total = 0.0;
        let overflows = |&word: &usize| {
            total += size(word);
            total > most
        };
        let run;
        (run, words) = words
            .split_at_checked(words.iter().position(overflows).unwrap_or(words.len()).max(1))?;
        Some(run)
    })
}
