//! Runs of two to four words: counting them, and making chosen ones into terms.

use hashbrown::HashSet;
use lsa_sparse::build_rows;
use rayon::prelude::*;

use crate::corpus::{Chunk, DROPPED};
use crate::stream::{END, Stream, runs};
use crate::{Corpus, CountError, Strings, Tally};

/// The most words in a sequence.
pub const MAX_WORDS: usize = 4;

/// Words that follow one another, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sequence {
    padded: [u32; MAX_WORDS],
    /// Its occurrences, overlapping ones included.
    pub count: u64,
}

impl Sequence {
    /// The memory that the search for sequences takes for each occurrence of a first word: the words
    /// around it, its place, and the sequences that start there.
    pub fn bytes_to_find(min_count: u64) -> f64 {
        64.0 + 160.0 / min_count.max(1) as f64
    }

    /// The lexicon's terms.
    pub fn terms(&self) -> impl Iterator<Item = usize> + Clone {
        self.padded.iter().take_while(|&&term| term != END).map(|&term| term as usize)
    }
}

impl Corpus {
    /// The sequences of 2 to `max_words` terms that occur `min_count` times or more, in the order
    /// of their terms. If the corpus was read for phrases, none crosses punctuation or a stop word.
    pub fn sequences(&self, max_words: usize, min_count: u64) -> Vec<Sequence> {
        let mut all = Vec::new();
        self.sequences_within(max_words, min_count, u64::MAX, &mut |found| all.extend(found))
            .expect("only reading a file can fail");
        all
    }

    /// Shows the sequences some at a time, and takes about `memory` bytes to find them.
    pub(crate) fn sequences_within(
        &self,
        max_words: usize,
        min_count: u64,
        memory: u64,
        visit: &mut dyn FnMut(Vec<Sequence>),
    ) -> Result<(), CountError> {
        let max_words = max_words.min(MAX_WORDS);
        let (totals, _) = self.sweep_totals()?;
        let common: Vec<usize> =
            (0..totals.len()).filter(|&term| totals[term] >= min_count as f64).collect();
        let term_of = |spelling: u32, _: &mut _| Some(self.lexicon.term_of[spelling as usize]);
        let bytes = Sequence::bytes_to_find(min_count);
        for firsts in runs(&common, |term| totals[term] * bytes, memory as f64) {
            let is_whole = firsts.len() == common.len() && 16 * self.tokens() as u64 <= memory;
            let around = (!is_whole).then(|| (firsts[0]..=firsts[firsts.len() - 1], MAX_WORDS - 1));
            let stream = Stream::new(self, totals.len(), 0, term_of, around)?;
            let of_first = |&first: &usize| starting_with(&stream, first, max_words, min_count);
            visit(firsts.par_iter().flat_map_iter(of_first).collect());
        }
        Ok(())
    }

    /// Makes these sequences terms, beside their words: here, and for the analyzer from now on.
    pub fn set_phrases(&mut self, phrases: &[Sequence]) {
        let joined = |phrase: &Sequence| {
            phrase.terms().map(|term| &self.lexicon.terms[term]).collect::<Vec<_>>().join(" ")
        };
        self.analyzer.phrases = phrases.iter().map(joined).collect();
    }

    /// `words`, and a count for each phrase: the longest at each place, from left to right.
    pub(crate) fn with_phrases(&self, words: Tally) -> Tally {
        let lexicon = &self.lexicon;
        let numbered = |phrase: &String| {
            phrase.split(' ').map(|term| Some(lexicon.terms.find_sorted(term)? as u32)).collect()
        };
        let phrases: HashSet<Vec<u32>> =
            self.analyzer.phrases.iter().filter_map(numbered).collect();
        let openers: HashSet<u32> = phrases.iter().map(|phrase| phrase[0]).collect();
        let in_document = |tokens: &[u32]| {
            let term =
                |&token: &u32| if token == DROPPED { END } else { lexicon.term_of[token as usize] };
            let (terms, mut found, mut at): (Vec<u32>, _, _) =
                (tokens.iter().map(term).collect(), Vec::new(), 0);
            while at < terms.len() {
                let is_phrase =
                    |&len: &usize| terms.get(at..at + len).is_some_and(|run| phrases.contains(run));
                let len = openers
                    .contains(&terms[at])
                    .then(|| (2..=MAX_WORDS).rev().find(is_phrase))
                    .flatten();
                let join = |names: &Strings, run: &[u32]| {
                    run.iter().map(|&word| &names[word as usize]).collect::<Vec<_>>().join(" ")
                };
                found.extend(len.map(|len| {
                    (
                        join(&lexicon.spellings, &tokens[at..at + len]),
                        join(&lexicon.terms, &terms[at..at + len]),
                    )
                }));
                at += len.unwrap_or(1);
            }
            found
        };
        let found: Vec<Vec<_>> = self
            .chunks
            .par_iter()
            .flat_map_iter(|chunk| Chunk::documents(chunk).map(in_document))
            .collect();

        // Each occurrence gets a column of its own, and renaming adds them up.
        let mut spellings = lexicon.spellings.clone();
        let mut terms: Strings = lexicon.term_of_each_spelling();
        let mut columns = Vec::new();
        for phrases in &found {
            columns.push(spellings.len() as u32..(spellings.len() + phrases.len()) as u32);
            for (spelling, term) in phrases {
                spellings.push(spelling);
                terms.push(term);
            }
        }
        let matrix = build_rows((found.len(), spellings.len()), |row, out| {
            let own = words.matrix.outer_view(row).expect("the row exists");
            own.iter().for_each(|(spelling, &count)| out.push(spelling as u32, count));
            columns[row].clone().for_each(|column| out.push(column, 1));
        });
        Tally::renamed(matrix.view(), &spellings, &terms)
    }
}

fn starting_with(stream: &Stream, first: usize, max_words: usize, min_count: u64) -> Vec<Sequence> {
    // The words that follow, as one number that sorts as they do.
    let tail = |position: usize| {
        let mut after = stream.after(position).take(max_words.saturating_sub(1)).fuse();
        (1..MAX_WORDS).fold(0u128, |tail, _| tail << 32 | u128::from(after.next().unwrap_or(END)))
    };
    let mut tails: Vec<u128> = stream.visit(first).map(tail).collect();
    tails.sort_unstable();
    let mut found = Vec::new();
    extend(&tails, [first as u32, END, END, END], 1, min_count, &mut found);
    found
}

/// Adds the sequences that go on from the first `len` words of `padded`, which all `tails` share.
fn extend(
    tails: &[u128],
    mut padded: [u32; MAX_WORDS],
    len: usize,
    min_count: u64,
    found: &mut Vec<Sequence>,
) {
    let next = |tail: &u128| (tail >> (32 * (MAX_WORDS - 1 - len))) as u32;
    for run in tails
        .chunk_by(|a, b| next(a) == next(b))
        .filter(|run| run.len() as u64 >= min_count && next(&run[0]) != END)
    {
        padded[len] = next(&run[0]);
        found.push(Sequence { padded, count: run.len() as u64 });
        if len + 1 < MAX_WORDS {
            extend(run, padded, len + 1, min_count, found);
        }
    }
}
