//! Counting within a bound on memory: tokens beyond it wait on disk, and counts come in blocks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsa_core::Csr;
use lsa_store::{Spill, Spilled};
use rayon::prelude::*;

use crate::corpus::{Chunk, SpilledChunks, VisitChunks};
use crate::counter::SpanMap;
use crate::ngrams::Chosen;
use crate::span_table::SpanTable;
use crate::{
    Analyzer, Corpus, CountError, Counter, Lexicon, Pairs, Pruning, Sequence, TextOptions,
    WindowOptions, WordsMet,
};

/// About what a distinct word takes in a thread's table.
const SPAN_BYTES: u64 = 64;
/// What a word or an n-gram takes while the lexicon of both is made.
const TERM_BYTES: u64 = 260;
/// What is set aside for the program that counts.
const RESERVE: u64 = 32 << 20;

/// How much may be in memory, and where the rest goes.
#[derive(Clone, Debug)]
pub struct Bounds {
    /// Bytes for the whole job, of which tokens take an eighth at most.
    pub memory: u64,
    /// How many tokens a document weighs, beside its own, when blocks are cut.
    pub document_weight: usize,
    /// The folder for temporary files.
    pub folder: PathBuf,
}

impl Bounds {
    /// The tokens of one block. Work on it may take 64 bytes for each.
    pub fn block(&self) -> usize {
        (self.memory / 320).clamp(1 << 14, 1 << 22) as usize
    }

    /// How many n-grams can be kept beside so many words, and the tokens.
    fn most_ngrams(&self, words: usize) -> usize {
        let terms = (self.memory - self.memory / 8).saturating_sub(RESERVE) / TERM_BYTES;
        (terms as usize).saturating_sub(words).max((self.memory / 2048) as usize)
    }

    fn blocks<'a>(&self, mut chunks: &'a [Chunk]) -> impl Iterator<Item = &'a [Chunk]> {
        std::iter::from_fn(move || {
            let mut weight = 0;
            let is_full = |chunk: &Chunk| {
                weight += chunk.tokens.len() + self.document_weight * chunk.ends.len();
                weight >= self.block()
            };
            let block;
            (block, chunks) = chunks
                .split_at(chunks.iter().position(is_full).map_or(chunks.len(), |last| last + 1));
            (!block.is_empty()).then_some(block)
        })
    }
}

/// A [`Counter`] that sets its tokens aside when they outgrow their share of the memory.
pub struct SpillingCounter {
    counter: Counter,
    bounds: Bounds,
    file: Option<TokenFile>,
    /// The spans of the spilled tokens, and for each thread its spans' numbers among them.
    spans: SpanTable,
    numbers: Vec<Vec<u32>>,
}

#[derive(Debug)]
struct TokenFile {
    spill: Spill,
    /// The tokens and the ends of each chunk of each block.
    blocks: Vec<Vec<(Spilled<u32>, Spilled<usize>)>>,
    size: (usize, usize),
    words: SpanMap,
}

impl SpillingCounter {
    /// A counter for a new collection.
    pub fn new(options: &TextOptions, bounds: Bounds) -> Self {
        Self {
            counter: Counter::new(options),
            bounds,
            file: None,
            spans: SpanTable::default(),
            numbers: Vec::new(),
        }
    }

    /// Takes the next documents.
    pub fn add(&mut self, texts: &[impl AsRef<str> + Sync]) -> Result<(), CountError> {
        self.counter.add(texts)?;
        let held: usize = self
            .counter
            .chunks
            .iter()
            .map(|(_, chunk)| chunk.tokens.capacity() + 2 * chunk.ends.len())
            .sum();
        if 4 * held as u64 > self.bounds.memory / 8 { self.spill() } else { Ok(()) }
    }

    /// The words that it has met so far, with those of the tokens that have spilled.
    pub fn words(&self) -> WordsMet {
        self.counter.words().and(&self.spans.spans)
    }

    /// The counter of the tokens that have not spilled.
    pub fn in_memory(&self) -> &Counter {
        &self.counter
    }

    /// The distinct words of the tokens that have spilled; 0 if none have.
    pub fn spilled_words(&self) -> usize {
        self.spans.spans.len()
    }

    fn spill(&mut self) -> Result<(), CountError> {
        let file = match &mut self.file {
            Some(file) => file,
            none => {
                let spill = Spill::new_in(&self.bounds.folder)?;
                none.insert(TokenFile {
                    spill,
                    blocks: Vec::new(),
                    size: (0, 0),
                    words: SpanMap::default(),
                })
            }
        };
        let mut tables = self
            .counter
            .tables
            .iter_mut()
            .map(|table| &mut table.get_mut().expect("no thread panicked").table)
            .collect::<Vec<_>>();
        self.numbers.resize(tables.len(), Vec::new());
        for (table, numbers) in tables.iter().zip(&mut self.numbers) {
            numbers.extend(
                (numbers.len()..table.spans.len())
                    .map(|span| self.spans.number_any(&table.spans[span])),
            );
        }
        let renumber = |(thread, mut chunk): (usize, Chunk)| {
            chunk.tokens.iter_mut().for_each(|span| *span = self.numbers[thread][*span as usize]);
            chunk
        };
        let chunks: Vec<_> = self.counter.chunks.par_drain(..).map(renumber).collect();
        for block in self.bounds.blocks(&chunks) {
            let put = |chunk: &Chunk| {
                file.size = (file.size.0 + chunk.ends.len(), file.size.1 + chunk.tokens.len());
                Ok((file.spill.put(&chunk.tokens)?, file.spill.put(&chunk.ends)?))
            };
            let block = block.iter().map(put).collect::<std::io::Result<_>>()?;
            file.blocks.push(block);
        }
        if SPAN_BYTES * self.numbers.iter().map(Vec::len).sum::<usize>() as u64
            > self.bounds.memory / 8
        {
            tables.iter_mut().for_each(|table| **table = SpanTable::default());
            self.numbers.clear();
        }
        Ok(())
    }

    /// Settles the language, and turns spans into words.
    pub fn finish(mut self) -> Result<SpillingCorpus, CountError> {
        if self.file.is_none() {
            return Ok(SpillingCorpus { corpus: self.counter.finish(), bounds: self.bounds });
        }
        self.spill()?;
        let Self { mut counter, bounds, file, spans, .. } = self;
        let spans = { spans }.spans;
        counter.tables.clear();
        let (mut corpus, mut maps) = counter.settle(vec![spans]);
        corpus.spilled =
            file.map(|file| Arc::new(TokenFile { words: maps.remove(0), ..file }) as _);
        Ok(SpillingCorpus { corpus, bounds })
    }
}

impl SpilledChunks for TokenFile {
    fn size(&self) -> (usize, usize) {
        self.size
    }

    fn sweep(&self, visit: &mut VisitChunks) -> Result<(), CountError> {
        let load = |(tokens, ends): &(_, _)| {
            Ok(self
                .words
                .apply(Chunk { tokens: self.spill.get(tokens)?, ends: self.spill.get(ends)? }))
        };
        self.blocks.iter().try_for_each(|block| {
            visit(&block.par_iter().map(load).collect::<std::io::Result<Vec<_>>>()?)
        })
    }
}

/// A [`Corpus`] whose tokens may be on disk.
pub struct SpillingCorpus {
    corpus: Corpus,
    bounds: Bounds,
}

/// What is done with each block of documents × spellings.
pub type VisitCounts<'a> = dyn FnMut(&Lexicon, Csr<u32>) -> Result<(), CountError> + 'a;

impl SpillingCorpus {
    /// Wraps a corpus that is in memory.
    pub fn new(corpus: Corpus, bounds: Bounds) -> Self {
        Self { corpus, bounds }
    }

    /// What it was counted within.
    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    /// The rules that the text was read by.
    pub fn analyzer(&self) -> &Analyzer {
        &self.corpus.analyzer
    }

    /// Its terms and spellings, without n-grams.
    pub fn lexicon(&self) -> &Lexicon {
        &self.corpus.lexicon
    }

    /// How many documents it has, and about how many tokens.
    pub fn size(&self) -> (usize, usize) {
        (self.corpus.documents(), self.corpus.tokens())
    }

    /// Whether some of its tokens are in a temporary file.
    pub fn has_spilled(&self) -> bool {
        self.corpus.spilled.is_some()
    }

    /// As [`Corpus::has_breaks`].
    pub fn has_breaks(&self) -> bool {
        self.corpus.has_breaks
    }

    /// As [`Corpus::for_each_document`].
    pub fn for_each_document(&self, visit: &mut crate::VisitDocument) -> Result<(), CountError> {
        self.corpus.for_each_document(visit)
    }

    /// The same corpus, with all its tokens in memory.
    pub fn into_memory(mut self) -> Result<Corpus, CountError> {
        if let Some(spilled) = self.corpus.spilled.take() {
            spilled.sweep(&mut |chunks| {
                self.corpus.chunks.extend_from_slice(chunks);
                Ok(())
            })?;
        }
        Ok(self.corpus)
    }

    /// [`Corpus::tally_within`], block by block and without phrases. Gives the lexicon at the end.
    pub fn tally(self, pruning: &Pruning, visit: &mut VisitCounts) -> Result<Lexicon, CountError> {
        let Self { corpus, bounds } = self;
        let ngrams = corpus.analyzer.shape.has_word_ngrams().then(|| {
            Chosen::of(
                &corpus,
                pruning,
                Some(bounds.memory / 4),
                bounds.most_ngrams(corpus.lexicon.spellings.len()),
            )
        });
        let ngrams = ngrams.transpose()?;
        let lexicon = ngrams.as_ref().map_or(&corpus.lexicon, |ngrams| &ngrams.lexicon);
        // Each length of n-gram adds an entry for each token.
        let parts =
            if ngrams.is_some() { 2 * corpus.analyzer.shape.ngrams.lengths().count() } else { 1 };
        corpus.sweep(&mut |chunks| {
            let mut blocks =
                bounds.blocks(chunks).flat_map(|block| block.chunks(block.len().div_ceil(parts)));
            blocks.try_for_each(|block| match &ngrams {
                Some(ngrams) => visit(lexicon, ngrams.count(&corpus, block)),
                None => visit(lexicon, corpus.count(block)),
            })
        })?;
        Ok(ngrams.map_or(corpus.lexicon, |ngrams| ngrams.lexicon))
    }

    /// As [`Corpus::totals`].
    pub fn totals(&self) -> Result<(Vec<f64>, Vec<u32>), CountError> {
        self.corpus.sweep_totals()
    }

    /// Shows [`Corpus::sequences`] some at a time, and takes about `memory` bytes to find them.
    pub fn for_each_sequence(
        &self,
        max_words: usize,
        min_count: u64,
        memory: u64,
        visit: &mut dyn FnMut(Vec<Sequence>),
    ) -> Result<(), CountError> {
        self.corpus.sequences_within(max_words, min_count, memory, visit)
    }

    /// [`WindowOptions::count`] in about `memory` bytes beside the corpus.
    pub fn pairs(
        &self,
        window: &WindowOptions,
        seed: u64,
        memory: u64,
    ) -> Result<Pairs, CountError> {
        window.count_in(&self.corpus, seed, Some((memory, Path::new(&self.bounds.folder))))
    }
}
