//! The pass over the text: each thread numbers spans with a table of its own.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::corpus::{Chunk, DROPPED};
use crate::prose::{Piece, for_each_negation, for_each_piece};
use crate::sample::Sample;
use crate::scan::Scanner;
use crate::segment::is_break;
use crate::span_table::SpanTable;
use crate::{
    Analyzer, Corpus, CountError, LanguageChoice, Lexicon, Strings, TermShape, TextOptions,
    Tokenizer,
};

/// Bytes of text in one task.
const CHUNK_BYTES: usize = 128 << 10;

/// Reads a collection batch by batch. The result depends neither on the batches nor on threads.
pub struct Counter {
    rules: Rules,
    /// Whether punctuation is noted among the words, so that no phrase reaches across it.
    notes_breaks: bool,
    documents: usize,
    sample: Sample,
    /// One for each thread of the pool.
    pub(crate) tables: Vec<Mutex<Worker>>,
    /// Each with the worker whose span numbers it uses.
    pub(crate) chunks: Vec<(usize, Chunk)>,
}

/// The words in a counter's tables, as they are written. Each thread has a table of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct WordsMet {
    /// The words of the largest table, which are all different.
    pub distinct: usize,
    /// Their length in bytes.
    pub distinct_bytes: usize,
    /// The words of all tables together.
    pub copies: usize,
    /// Their length in bytes.
    pub copied_bytes: usize,
}

impl WordsMet {
    pub(crate) fn and(self, table: &Strings) -> Self {
        Self {
            distinct: self.distinct.max(table.len()),
            distinct_bytes: self.distinct_bytes.max(table.bytes()),
            copies: self.copies + table.len(),
            copied_bytes: self.copied_bytes + table.bytes(),
        }
    }
}

enum Rules {
    Open(TextOptions),
    Settled(Analyzer),
}

#[derive(Default)]
#[repr(align(128))] // Keeps two threads off one cache line.
pub(crate) struct Worker {
    scanner: Scanner,
    pub table: SpanTable,
}

impl Counter {
    /// A counter for a new collection.
    pub fn new(options: &TextOptions) -> Self {
        Self::with_rules(
            Rules::Open(options.clone()),
            options.phrases || !options.given_phrases.is_empty(),
        )
    }

    /// A counter for more text of a collection that was read before.
    pub fn with_analyzer(analyzer: &Analyzer) -> Self {
        Self::with_rules(Rules::Settled(analyzer.clone()), !analyzer.phrases.is_empty())
    }

    /// [`with_analyzer`](Self::with_analyzer), for text in which phrases will be sought anew.
    pub fn for_phrases(analyzer: &Analyzer) -> Self {
        Self::with_rules(Rules::Settled(analyzer.clone()), true)
    }

    fn with_rules(rules: Rules, notes_breaks: bool) -> Self {
        let tables = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self {
            rules,
            notes_breaks,
            documents: 0,
            sample: Sample::default(),
            tables,
            chunks: Vec::new(),
        }
    }

    /// Takes the next documents. A few megabytes at a time keep the threads busy.
    pub fn add(&mut self, texts: &[impl AsRef<str> + Sync]) -> Result<(), CountError> {
        if let Some(at) = texts.iter().position(|text| text.as_ref().len() >= u32::MAX as usize) {
            let index = self.documents + at;
            let bytes = texts[at].as_ref().len();
            return Err(CountError::DocumentTooLong { index, bytes });
        }
        let mut groups = Vec::new();
        let mut start = 0;
        let mut bytes = 0;
        for (at, text) in texts.iter().enumerate() {
            self.sample.offer(self.documents + at, text.as_ref());
            bytes += text.as_ref().len() + 1;
            if bytes >= CHUNK_BYTES || at + 1 == texts.len() {
                groups.push((&texts[start..=at], bytes));
                (start, bytes) = (at + 1, 0);
            }
        }
        self.documents += texts.len();

        let (Rules::Open(TextOptions { tokenizer, negations, ref shape, .. })
        | Rules::Settled(Analyzer { tokenizer, negations, ref shape, .. })) = self.rules;
        let breaks = self.notes_breaks;
        self.chunks.par_extend(groups.into_par_iter().map(|(texts, bytes)| {
            let index = rayon::current_thread_index().unwrap_or(0) % self.tables.len();
            let mut worker = self.tables[index].lock().unwrap_or_else(PoisonError::into_inner);
            let mut chunk = Chunk { tokens: Vec::with_capacity(bytes / 5), ends: Vec::new() };
            for text in texts.iter().map(AsRef::as_ref) {
                match shape.cuts(tokenizer) {
                    false if tokenizer == Tokenizer::Prose => {
                        for_each_piece(text, |piece| match piece {
                            Piece::Text(text) => {
                                worker.scan(tokenizer, breaks, text, &mut chunk.tokens)
                            }
                            Piece::Whole(word) => chunk.tokens.push(worker.table.number_any(word)),
                        });
                        if negations {
                            for_each_negation(text, |pair| {
                                chunk.tokens.push(worker.table.number_any(pair))
                            });
                        }
                    }
                    false => worker.scan(tokenizer, breaks, text, &mut chunk.tokens),
                    true => shape.cut(tokenizer, text, &mut |word| {
                        chunk.tokens.push(worker.table.number_any(word))
                    }),
                }
                chunk.ends.push(chunk.tokens.len());
            }
            (index, chunk)
        }));
        Ok(())
    }

    /// The words that it has met so far.
    pub fn words(&self) -> WordsMet {
        self.tables.iter().fold(WordsMet::default(), |met, worker| {
            met.and(&worker.lock().unwrap_or_else(PoisonError::into_inner).table.spans)
        })
    }

    /// The most tokens that a byte of text gives, if that is more than one word would.
    pub fn tokens_per_byte(&self) -> usize {
        let shape = self.shape();
        shape.characters.map_or(0, |_| shape.ngrams.lengths().count())
    }

    fn shape(&self) -> &TermShape {
        let (Rules::Open(TextOptions { shape, .. }) | Rules::Settled(Analyzer { shape, .. })) =
            &self.rules;
        shape
    }

    /// The tokens that it holds.
    pub fn tokens(&self) -> usize {
        self.chunks.iter().map(|(_, chunk)| chunk.tokens.len()).sum()
    }

    /// How many n-grams of words start at each token.
    pub fn ngram_lengths(&self) -> usize {
        let shape = self.shape();
        if shape.has_word_ngrams() { shape.ngrams.lengths().count() } else { 1 }
    }

    pub(crate) fn read(mut self, texts: &[impl AsRef<str> + Sync]) -> Result<Corpus, CountError> {
        self.add(texts)?;
        Ok(self.finish())
    }

    /// Settles the language, and turns spans into words.
    pub fn finish(mut self) -> Corpus {
        let spans = |worker: Mutex<Worker>| {
            worker.into_inner().unwrap_or_else(PoisonError::into_inner).table.spans
        };
        let spans = self.tables.drain(..).map(spans).collect();
        self.settle(spans).0
    }

    /// Also gives, for each list of spans, the way from them to the corpus's words.
    pub(crate) fn settle(self, spans: Vec<Strings>) -> (Corpus, Vec<SpanMap>) {
        let has_breaks = self.notes_breaks;
        let analyzer = match self.rules {
            Rules::Settled(analyzer) => analyzer,
            Rules::Open(options) => options.analyzer_for(&match options.language {
                LanguageChoice::Auto if options.tokenizer == Tokenizer::Prose => {
                    self.sample.languages()
                }
                LanguageChoice::Auto => self.sample.language().into_iter().collect(),
                LanguageChoice::None => Vec::new(),
                LanguageChoice::Named(language) => vec![language],
                LanguageChoice::Several(languages) => languages.iter().collect(),
            }),
        };
        let spell = |spans: Strings| {
            let mut words = Strings::default();
            let mut offsets = vec![0];
            for span in spans.iter() {
                analyzer.spellings(span, &mut words);
                offsets.push(words.len() as u32);
            }
            (words, offsets)
        };
        let spelled: Vec<_> = spans.into_par_iter().map(spell).collect();
        let mut words = Strings::default();
        spelled.iter().for_each(|(part, _)| words.append(part));
        let (spellings, places) = { words }.sorted_distinct();
        let (lexicon, numbers) = Lexicon::new(&spellings, &analyzer.terms(&spellings));

        let mut places = places.iter().map(|&place| numbers[place as usize]);
        let maps: Vec<_> = spelled
            .into_iter()
            .map(|(words, offsets)| {
                SpanMap::new(offsets, places.by_ref().take(words.len()).collect())
            })
            .collect();
        let chunks =
            self.chunks.into_par_iter().map(|(worker, chunk)| maps[worker].apply(chunk)).collect();
        (Corpus { analyzer, lexicon, chunks, spilled: None, has_breaks }, maps)
    }
}

impl Worker {
    fn scan(&mut self, tokenizer: Tokenizer, breaks: bool, text: &str, tokens: &mut Vec<u32>) {
        // The empty span has no words, and so stands for a break.
        let mut last_end = 0;
        let gap = breaks.then(|| self.table.number("", 0..0));
        self.scanner.for_each_span(tokenizer, text.as_bytes(), |span| {
            if let Some(gap) = gap
                && is_break(&text[std::mem::replace(&mut last_end, span.end)..span.start])
            {
                tokens.push(gap);
            }
            tokens.push(self.table.number(text, span));
        });
    }
}

/// From one worker's span numbers to the lexicon's spelling numbers.
#[derive(Debug, Default)]
pub(crate) struct SpanMap {
    offsets: Vec<u32>,
    words: Vec<u32>,
    /// The one word of a span, or [`SEVERAL`].
    single: Vec<u32>,
    has_several: bool,
}

const SEVERAL: u32 = DROPPED - 1;

impl SpanMap {
    fn new(offsets: Vec<u32>, words: Vec<u32>) -> Self {
        let single = |pair: &[u32]| match pair[1] - pair[0] {
            0 => DROPPED,
            1 => words[pair[0] as usize],
            _ => SEVERAL,
        };
        let single: Vec<u32> = offsets.windows(2).map(single).collect();
        Self { has_several: single.contains(&SEVERAL), single, offsets, words }
    }

    pub fn apply(&self, mut spans: Chunk) -> Chunk {
        if !self.has_several {
            spans.tokens.iter_mut().for_each(|span| *span = self.single[*span as usize]);
            return spans;
        }
        let mut chunk = Chunk { tokens: Vec::with_capacity(spans.tokens.len()), ends: Vec::new() };
        for document in spans.documents() {
            for &span in document {
                let span = span as usize;
                match self.single[span] {
                    SEVERAL => {
                        let range = self.offsets[span] as usize..self.offsets[span + 1] as usize;
                        chunk.tokens.extend(&self.words[range]);
                    }
                    word => chunk.tokens.push(word),
                }
            }
            chunk.ends.push(chunk.tokens.len());
        }
        chunk
    }
}
