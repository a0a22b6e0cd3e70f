//! From a corpus to its counts, with n-grams or phrases beside the words.

use crate::ngrams::Chosen;
use crate::{Corpus, CountError, Pruning, Tally};

impl Corpus {
    /// Counts each spelling, and each of the analyzer's phrases or n-grams, in each document.
    pub fn tally(&self) -> Tally {
        self.tally_within(&Pruning::default(), None).expect("only reading a file can fail")
    }

    /// [`tally`](Self::tally) without the n-grams of several words that `pruning` would drop.
    /// The others are found in about `memory` bytes.
    pub fn tally_within(
        &self,
        pruning: &Pruning,
        memory: Option<u64>,
    ) -> Result<Tally, CountError> {
        if self.analyzer.shape.has_word_ngrams() {
            let ngrams = Chosen::of(self, pruning, memory, usize::MAX)?;
            return Ok(Tally { matrix: ngrams.count(self, &self.chunks), lexicon: ngrams.lexicon });
        }
        let words = Tally { matrix: self.count(&self.chunks), lexicon: self.lexicon.clone() };
        Ok(if self.analyzer.phrases.is_empty() { words } else { self.with_phrases(words) })
    }
}
