//! N-grams of words.
//!
//! Most are seen once, and all of them may not fit in memory. So they are counted a share at a
//! time, by their hash, and only those that pruning may keep are counted by document.

use std::hash::BuildHasher;

use hashbrown::HashMap;
use lsa_core::Csr;
use lsa_sparse::{SparseRows, build_rows};
use rayon::prelude::*;

use crate::corpus::{Chunk, DROPPED};
use crate::{Corpus, CountError, Lexicon, Pruning, Strings, merge_columns};

/// Terms or spellings, padded with [`DROPPED`].
type Gram<const N: usize> = [u32; N];

#[derive(Clone, Copy)]
struct Seen<const N: usize> {
    count: u64,
    df: u32,
    last_document: u32,
    /// The spelling that leads a running vote, which the most common one wins if it has half.
    spelling: Gram<N>,
    lead: u32,
}

type CountChunk = dyn Fn(&Corpus, &Chunk) -> SparseRows<u32> + Sync;

/// The n-grams of two words or more that a corpus keeps, numbered.
pub(crate) struct Chosen {
    /// The lexicon of the words and the n-grams together.
    pub lexicon: Lexicon,
    /// The number in that of each word's spelling, and then of each n-gram.
    columns: Vec<u32>,
    count: Box<CountChunk>,
}

impl Chosen {
    /// `memory` bounds the tables in which they are counted. To keep more than `room` is an error.
    pub fn of(
        corpus: &Corpus,
        pruning: &Pruning,
        memory: Option<u64>,
        room: usize,
    ) -> Result<Self, CountError> {
        match corpus.analyzer.shape.ngrams.lengths().end() {
            ..=2 => Self::of_width::<2>(corpus, pruning, memory, room),
            3..=4 => Self::of_width::<4>(corpus, pruning, memory, room),
            _ => Self::of_width::<{ crate::Ngrams::LONGEST }>(corpus, pruning, memory, room),
        }
    }

    /// The counts of `words` and of these n-grams, by the spellings of the joint lexicon.
    pub fn count(&self, corpus: &Corpus, chunks: &[Chunk]) -> Csr<u32> {
        let words = &corpus.count(chunks);
        let parts = chunks.par_iter().map(|chunk| (self.count)(corpus, chunk)).collect();
        let ngrams = SparseRows::stack(parts, self.columns.len() - words.cols());
        let both = build_rows((words.rows(), self.columns.len()), |row, out| {
            for (matrix, first) in [(words, 0), (&ngrams, words.cols())] {
                let entries = matrix.outer_view(row).expect("the row exists");
                entries
                    .iter()
                    .for_each(|(column, &count)| out.push((first + column) as u32, count));
            }
        });
        merge_columns(both.view(), &self.columns, self.lexicon.spellings.len())
    }

    fn of_width<const N: usize>(
        corpus: &Corpus,
        pruning: &Pruning,
        memory: Option<u64>,
        room: usize,
    ) -> Result<Self, CountError> {
        let Lexicon { terms, spellings, term_of } = &corpus.lexicon;
        let occurrences =
            corpus.tokens() * corpus.analyzer.shape.ngrams.lengths().filter(|&len| len > 1).count();
        // A table has up to twice the slots that it needs, and grows by copying.
        let bytes = 3 * (occurrences * size_of::<(Gram<N>, Seen<N>)>()) as u64;
        let passes = memory.map_or(1, |memory| bytes.div_ceil(memory.max(1 << 20)).max(1)) as usize;
        let threads = rayon::current_num_threads().min(1 + occurrences / 4096);
        let limits = pruning.limits(corpus.documents());
        let hasher = foldhash::fast::RandomState::default();
        let mut kept: Vec<(Gram<N>, Seen<N>)> = Vec::new();
        for pass in 0..passes {
            let mut tables = vec![(HashMap::new(), 0); threads];
            corpus.sweep(&mut |chunks| {
                tables.par_iter_mut().enumerate().for_each(|(thread, (table, document))| {
                    let is_own = |gram: &Gram<N>| {
                        let share = (hasher.hash_one(gram) >> 32) * (passes * threads) as u64;
                        (share >> 32) as usize == pass * threads + thread
                    };
                    let mut words = Vec::new();
                    for tokens in chunks.iter().flat_map(Chunk::documents) {
                        *document += 1;
                        corpus.for_each_gram(tokens, &mut words, |gram, spelling| {
                            if is_own(&gram) {
                                let unseen =
                                    Seen { count: 0, df: 0, last_document: 0, spelling, lead: 0 };
                                table.entry(gram).or_insert(unseen).note(*document, spelling);
                            }
                        });
                    }
                });
                Ok(())
            })?;
            for (table, _) in tables {
                kept.extend(table.into_iter().filter(|gram| limits.contains(&gram.1.df.into())));
                if let Some(most) = pruning.max_terms.filter(|&most| most < kept.len()) {
                    kept.select_nth_unstable_by(most, |(_, a), (_, b)| {
                        let text =
                            |seen: &Seen<N>| joined(spellings, seen.spelling).flat_map(str::bytes);
                        b.count.cmp(&a.count).then_with(|| text(a).cmp(text(b)))
                    });
                    kept.truncate(most);
                }
                if kept.len() > room {
                    return Err(CountError::TooManyNgrams { room });
                }
            }
        }
        // Near the order of their names, which makes sorting those cheap.
        kept.par_sort_unstable_by_key(|gram| gram.0);
        let numbers: HashMap<Gram<N>, u32> = kept.iter().map(|gram| gram.0).zip(0..).collect();
        let has_words = corpus.analyzer.shape.ngrams.lengths().contains(&1);
        let term = |&term: &u32| if has_words { &terms[term as usize] } else { "" };
        let (mut all_spellings, mut all_terms): (_, Strings) =
            (spellings.clone(), term_of.iter().map(term).collect());
        all_spellings.append(&Strings::build(kept.len(), |at, out| {
            out.push_joined(joined(spellings, kept[at].1.spelling))
        }));
        all_terms.append(&Strings::build(kept.len(), |at, out| {
            out.push_joined(joined(terms, kept[at].0))
        }));
        drop(kept);
        let (lexicon, columns) = Lexicon::of_any(&all_spellings, &all_terms);
        Ok(Self {
            lexicon,
            columns,
            count: Box::new(move |corpus, chunk| {
                let mut rows = SparseRows::with_capacity(0);
                let mut words = Vec::new();
                let mut found = Vec::new();
                for tokens in chunk.documents() {
                    found.clear();
                    corpus.for_each_gram(tokens, &mut words, |gram: Gram<N>, _| {
                        found.extend(numbers.get(&gram).copied())
                    });
                    found.sort_unstable();
                    found.chunk_by(u32::eq).for_each(|run| rows.push(run[0], run.len() as u32));
                    rows.end_row();
                }
                rows
            }),
        })
    }
}

impl<const N: usize> Seen<N> {
    fn note(&mut self, document: u32, spelling: Gram<N>) {
        self.count += 1;
        self.df += u32::from(std::mem::replace(&mut self.last_document, document) != document);
        if self.lead == 0 {
            self.spelling = spelling;
        }
        self.lead = self.lead.saturating_add_signed(if self.spelling == spelling { 1 } else { -1 });
    }
}

/// The pieces of an n-gram's name.
fn joined<const N: usize>(names: &Strings, gram: Gram<N>) -> impl Iterator<Item = &str> {
    let words = gram.into_iter().take_while(|&word| word != DROPPED);
    words.flat_map(move |word| [" ", &names[word as usize]]).skip(1)
}

impl Corpus {
    /// Visits the terms and the spellings of each n-gram of a document. `words` is scratch.
    #[inline]
    fn for_each_gram<const N: usize>(
        &self,
        tokens: &[u32],
        words: &mut Vec<(u32, u32)>,
        mut visit: impl FnMut(Gram<N>, Gram<N>),
    ) {
        words.clear();
        let kept = tokens.iter().filter(|&&token| token != DROPPED);
        words.extend(kept.map(|&token| (self.lexicon.term_of[token as usize], token)));
        for len in self.analyzer.shape.ngrams.lengths().filter(|&len| len > 1) {
            for run in words.windows(len) {
                let word = |at: usize| run.get(at).copied().unwrap_or((DROPPED, DROPPED));
                visit(std::array::from_fn(|at| word(at).0), std::array::from_fn(|at| word(at).1));
            }
        }
    }
}
