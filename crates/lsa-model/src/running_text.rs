//! Text whose word order is kept: for word × context counts and collocations.

use std::error::Error;

use lsa_core::{Progress, RowBlocks};
use lsa_counts::{
    Analyzer, Corpus, Counter, Pairs, Sequence, Side, Strings, TextOptions, WindowOptions,
};
use lsa_weight::{Association, PmiOptions, Scores};

use crate::{Document, Result, in_batches};

/// The least NPMI of a phrase that becomes a term.
const PHRASE_NPMI: f64 = 0.5;

/// Documents as sequences of words.
pub struct RunningText(pub(crate) Corpus);

/// The order of collocations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ranking {
    /// By `NPMI²·ln(count)`: tightly bound, and seen often enough to be sure.
    #[default]
    Phrases,
    /// By PMI, which favours rare words.
    Pmi,
    /// By NPMI.
    Npmi,
    /// By the log-likelihood ratio, which favours common words.
    Llr,
}

/// Which collocations to list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CollocationOptions {
    /// From 2 to 4.
    pub max_words: usize,
    /// By default 5, and 3 in under 100,000 tokens.
    pub min_count: Option<u64>,
    /// Their order.
    pub ranking: Ranking,
    /// How many.
    pub top: usize,
}

/// A sequence of words, with all that its scores are computed from.
#[derive(Clone, Debug, PartialEq)]
pub struct Collocation {
    /// Its words.
    pub words: Vec<String>,
    /// Its occurrences.
    pub count: u64,
    /// The occurrences of each word; for an avoided pair, as the first and as the second of a pair.
    pub word_counts: Vec<u64>,
    /// All tokens; for an avoided pair, all pairs.
    pub total: u64,
    /// From those.
    pub scores: Scores,
}

impl RunningText {
    /// Reads a stream of documents. For collocations, `options` must ask for phrases.
    pub fn read<E: Error + Send + Sync + 'static>(
        documents: impl Iterator<Item = Result<Document, E>> + Send,
        options: &TextOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (mut counter, mut done) = (Counter::new(options), 0);
        in_batches(documents, |batch| -> Result<()> {
            progress.update("reading", done, None)?;
            done += batch.len();
            Ok(counter.add(batch)?)
        })?;
        Ok(Self(counter.finish()))
    }

    /// The rules that the text was read by.
    pub fn analyzer(&self) -> &Analyzer {
        self.0.analyzer()
    }

    /// The word × context counts, with the spellings of their rows and columns.
    pub fn pairs(
        &self,
        window: &WindowOptions,
        seed: u64,
        memory: Option<u64>,
    ) -> Result<(Pairs, [Strings; 2])> {
        let pairs = window.count(&self.0, seed, memory)?;
        let spell = |terms: &Vec<usize>| {
            terms
                .iter()
                .map(|&term| &self.0.lexicon().spellings[pairs.statistics.shown[term] as usize])
                .collect()
        };
        let names = [&pairs.words, &pairs.contexts].map(spell);
        Ok((pairs, names))
    }

    /// Sequences that occur more often than chance would have them.
    pub fn collocations(&self, options: &CollocationOptions) -> Vec<Collocation> {
        let (totals, shown) = self.0.totals();
        let mut scored = scored_sequences(&self.0, &totals, options.max_words, options.min_count);
        let key = |(sequence, scores): &(Sequence, Scores)| match options.ranking {
            Ranking::Phrases => scores.npmi.powi(2) * (sequence.count as f64).ln(),
            Ranking::Pmi => scores.pmi,
            Ranking::Npmi => scores.npmi,
            Ranking::Llr => scores.llr,
        };
        let mut keyed: Vec<_> = scored.drain(..).map(|entry| (key(&entry), entry)).collect();
        keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let total = totals.iter().sum::<f64>() as u64;
        let describe = |(_, (sequence, scores)): (f64, (Sequence, Scores))| Collocation {
            words: sequence
                .terms()
                .map(|term| self.0.lexicon().spellings[shown[term] as usize].into())
                .collect(),
            count: sequence.count,
            word_counts: sequence.terms().map(|term| totals[term] as u64).collect(),
            total,
            scores,
        };
        keyed.into_iter().take(options.top).map(describe).collect()
    }

    /// Pairs of adjacent words that are significantly rarer than chance, the most avoided first.
    pub fn avoided(&self, top: usize) -> Result<Vec<Collocation>> {
        let (pairs, [words, contexts]) =
            self.pairs(&WindowOptions { side: Side::Right, ..WindowOptions::new(1) }, 0, None)?;
        let (pmi, mut found, mut rows) =
            (PmiOptions::new(Association::Signed).fit(&pairs)?, Vec::new(), 0..);
        pairs.sweep(&mut |block| {
            for (counts, row) in block.outer_iterator().zip(&mut rows) {
                found.extend(
                    pmi.avoided(row, counts.indices(), counts.data())
                        .map(|(column, count, pmi)| (pmi, row, column, count)),
                );
            }
            Ok(())
        })?;
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let describe = |(_, row, column, count): (f64, usize, usize, f64)| {
            let margins = [pmi.row_totals[row], pmi.column_totals[column]];
            Collocation {
                words: vec![words[row].into(), contexts[column].into()],
                count: count as u64,
                word_counts: margins.map(|margin| margin as u64).into(),
                total: pmi.total as u64,
                scores: Scores::new(count, &margins, pmi.total),
            }
        };
        Ok(found.into_iter().take(top).map(describe).collect())
    }
}

/// Those above chance.
fn scored_sequences(
    corpus: &Corpus,
    totals: &[f64],
    max_words: usize,
    min_count: Option<u64>,
) -> Vec<(Sequence, Scores)> {
    let total: f64 = totals.iter().sum();
    let min_count = min_count.unwrap_or(if total < 1e5 { 3 } else { 5 });
    let score = |sequence: Sequence| {
        let word_counts: Vec<f64> = sequence.terms().map(|term| totals[term]).collect();
        (sequence, Scores::new(sequence.count as f64, &word_counts, total))
    };
    corpus
        .sequences(max_words, min_count)
        .into_iter()
        .map(score)
        .filter(|entry| entry.1.pmi > 0.0)
        .collect()
}

/// Makes the corpus's tightly bound sequences into terms.
pub(crate) fn find_phrases(corpus: &mut Corpus) {
    let scored = scored_sequences(corpus, &corpus.totals().0, lsa_counts::MAX_WORDS, None);
    let is_word = |term: usize| corpus.lexicon().terms[term].contains(char::is_alphabetic);
    let phrases = scored
        .into_iter()
        .filter(|(sequence, scores)| scores.npmi >= PHRASE_NPMI && sequence.terms().all(is_word));
    corpus.set_phrases(&phrases.map(|entry| entry.0).collect::<Vec<_>>());
}
