//! Text whose word order is kept: for word × context counts, collocations and phrases.

use std::error::Error;

use lsa_core::Progress;
use lsa_counts::{
    Analyzer, Corpus, MAX_WORDS, Pairs, Sequence, SpillingCorpus, SpillingCounter, Strings,
    TextOptions, WindowOptions,
};
use lsa_sparse::release_freed_memory;
use lsa_weight::Scores;

use super::document::{Entry, in_batches};
use crate::budget::{Budget, lexicon_bytes, table_bytes};
use crate::error::Result;

/// The least NPMI of a phrase that becomes a term.
const PHRASE_NPMI: f64 = 0.5;

/// The bytes of a word's statistics, sums and names while its contexts are counted.
const WORD_WHILE_PAIRING: u64 = 100;

/// Documents as sequences of words, which spill if they outgrow their budget.
pub struct RunningText {
    pub(crate) corpus: SpillingCorpus,
    pub(crate) budget: Budget,
}

impl RunningText {
    /// Reads a stream of documents. For collocations, `options` must ask for phrases.
    pub fn read<E: Error + Send + Sync + 'static>(
        documents: impl Iterator<Item = Result<impl Into<Entry>, E>> + Send,
        options: &TextOptions,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut counter = SpillingCounter::new(options, budget.bounds(0));
        let mut meter = ReadingMeter::default();
        in_batches(documents, |batch| -> Result<()> {
            progress.update("reading", meter.documents, None)?;
            budget.require(meter.add(batch, &counter))?;
            Ok(counter.add(batch)?)
        })?;
        budget.require(meter.add(&[], &counter))?;
        let corpus = counter.finish()?;
        release_freed_memory();
        Ok(Self { corpus, budget: budget.clone() })
    }

    /// The rules that the text was read by.
    pub fn analyzer(&self) -> &Analyzer {
        self.corpus.analyzer()
    }

    /// Its words in order.
    pub fn corpus(&self) -> &SpillingCorpus {
        &self.corpus
    }

    /// Shows the sequences that occur `min_count` times or more, some at a time. `chance` is of this text.
    pub fn for_each_sequence(
        &self,
        chance: &Chance,
        max_words: usize,
        min_count: u64,
        visit: &mut dyn FnMut(Vec<Sequence>),
    ) -> Result<()> {
        let taken = self.bytes_taken();
        // All sequences that start with one word are found together.
        let commonest = chance.totals.iter().copied().fold(0.0, f64::max);
        self.budget.require(taken + (commonest * Sequence::bytes_to_find(min_count)) as u64)?;
        let memory = (self.budget.memory - taken) / 3 * 2;
        Ok(self.corpus.for_each_sequence(max_words, min_count, memory, visit)?)
    }

    /// The word × context counts, with the spellings of their rows and columns.
    pub fn pairs(&self, window: &WindowOptions, seed: u64) -> Result<(Pairs, [Strings; 2])> {
        let pairs = self.count_pairs(window, seed)?;
        let spellings = &self.corpus.lexicon().spellings;
        let spell = |terms: &Vec<usize>| {
            terms.iter().map(|&term| &spellings[pairs.statistics.shown[term] as usize]).collect()
        };
        let names = [&pairs.words, &pairs.contexts].map(spell);
        Ok((pairs, names))
    }

    pub(crate) fn count_pairs(&self, window: &WindowOptions, seed: u64) -> Result<Pairs> {
        let words = self.corpus.lexicon().spellings.len() as u64;
        let taken = self.bytes_taken() + WORD_WHILE_PAIRING * words;
        // With less room than this, the text would be read again for every few words.
        self.budget.require(taken + taken / 4)?;
        Ok(self.corpus.pairs(window, seed, self.budget.memory - taken)?)
    }

    /// What the program, the words and the tokens that have not spilled take of the budget.
    fn bytes_taken(&self) -> u64 {
        let tokens = if self.corpus.has_spilled() { 0 } else { 5 * self.corpus.size().1 as u64 };
        Budget::PROGRAM + lexicon_bytes(self.corpus.lexicon()) + tokens
    }
}

/// Adds up the memory that reading takes, batch by batch.
#[derive(Default)]
pub(crate) struct ReadingMeter {
    pub documents: usize,
    /// The source keeps the ids, to find one that repeats.
    id_bytes: usize,
}

impl ReadingMeter {
    /// The bytes that are needed to count this batch while the next is read.
    pub fn add(&mut self, batch: &[Entry], counter: &SpillingCounter) -> u64 {
        self.documents += batch.len();
        self.id_bytes += batch.iter().map(|entry| entry.document.id.len()).sum::<usize>();
        let held = counter.in_memory();
        // Its text is there twice over, with that of the next batch, and so are its tokens.
        let per_byte = 6 + 9 * held.tokens_per_byte();
        let batches = per_byte * batch.iter().map(Entry::bytes).sum::<usize>() + 300 * batch.len();
        let rest = batches + self.id_bytes / 4 * 5 + 64 * self.documents + 5 * held.tokens();
        Budget::PROGRAM + table_bytes(counter.words()) + rest as u64
    }
}

/// Scores sequences of words against chance, from the totals of their terms.
pub struct Chance {
    /// The occurrences of each term.
    pub totals: Vec<f64>,
    /// Their sum.
    pub tokens: f64,
}

impl Chance {
    /// For a text whose terms occur so often.
    pub fn new(totals: Vec<f64>) -> Self {
        Self { tokens: totals.iter().sum(), totals }
    }

    /// How often a sequence must occur to be worth scoring: 5 times, and 3 in under 100,000 tokens.
    pub fn default_min_count(&self) -> u64 {
        if self.tokens < 1e5 { 3 } else { 5 }
    }

    /// The scores of a sequence, if it occurs more often than chance would have it.
    pub fn scores(&self, sequence: &Sequence) -> Option<Scores> {
        let word_counts: Vec<f64> = sequence.terms().map(|term| self.totals[term]).collect();
        let scores = Scores::new(sequence.count as f64, &word_counts, self.tokens);
        (scores.pmi > 0.0).then_some(scores)
    }
}

/// Makes the corpus's tightly bound sequences into terms.
pub(crate) fn find_phrases(corpus: &mut Corpus) {
    let chance = Chance::new(corpus.totals().0);
    let is_word = |term: usize| corpus.lexicon().terms[term].contains(char::is_alphabetic);
    let mut phrases = corpus.sequences(MAX_WORDS, chance.default_min_count());
    phrases.retain(|sequence| {
        chance.scores(sequence).is_some_and(|scores| scores.npmi >= PHRASE_NPMI)
            && sequence.terms().all(is_word)
    });
    corpus.set_phrases(&phrases);
}
