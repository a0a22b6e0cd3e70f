//! Word sequences that occur far more often than chance, or far less.

use lsa_core::RowBlocks;
use lsa_counts::{Sequence, Side, WindowOptions};
use lsa_model::{Chance, RunningText};
use lsa_weight::{Association, PmiOptions, Scores};

use crate::error::Result;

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
    /// The words of the longest sequence, from 2 to 4.
    pub max_words: usize,
    /// The fewest occurrences: by default 5, and 3 in under 100,000 tokens.
    pub min_count: Option<u64>,
    /// Their order.
    pub ranking: Ranking,
    /// How many to list.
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
    /// The scores that follow from these counts.
    pub scores: Scores,
}

/// Sequences that occur more often than chance would have them.
pub fn collocations(text: &RunningText, options: &CollocationOptions) -> Result<Vec<Collocation>> {
    let corpus = text.corpus();
    let (totals, shown) = corpus.totals()?;
    let chance = Chance::new(totals);
    let min_count = options.min_count.unwrap_or(chance.default_min_count());
    let mut best = Vec::new();
    text.for_each_sequence(&chance, options.max_words, min_count, &mut |sequences| {
        for sequence in sequences {
            if let Some(scores) = chance.scores(&sequence) {
                let key = options.ranking.key(&sequence, &scores);
                offer(&mut best, options.top, (-key, (sequence, scores)));
            }
        }
    })?;
    keep_lowest(&mut best, options.top);
    let spell = |term: usize| corpus.lexicon().spellings[shown[term] as usize].into();
    let describe = |(_, (sequence, scores)): (f64, (Sequence, Scores))| Collocation {
        words: sequence.terms().map(spell).collect(),
        count: sequence.count,
        word_counts: sequence.terms().map(|term| chance.totals[term] as u64).collect(),
        total: chance.tokens as u64,
        scores,
    };
    Ok(best.into_iter().map(describe).collect())
}

impl Ranking {
    fn key(self, sequence: &Sequence, scores: &Scores) -> f64 {
        match self {
            Self::Phrases => scores.npmi.powi(2) * (sequence.count as f64).ln(),
            Self::Pmi => scores.pmi,
            Self::Npmi => scores.npmi,
            Self::Llr => scores.llr,
        }
    }
}

/// Pairs of adjacent words that are significantly rarer than chance, the most avoided first.
pub fn avoided_pairs(text: &RunningText, top: usize) -> Result<Vec<Collocation>> {
    let adjacent = WindowOptions { side: Side::Right, ..WindowOptions::new(1) };
    let (pairs, [words, contexts]) = text.pairs(&adjacent, 0)?;
    let pmi = PmiOptions::new(Association::Signed).fit(&pairs)?;
    let mut found = Vec::new();
    let mut rows = 0..;
    pairs.sweep(&mut |block| {
        for (counts, row) in block.outer_iterator().zip(&mut rows) {
            for (column, count, pmi) in pmi.avoided(row, counts.indices(), counts.data()) {
                offer(&mut found, top, (pmi, (row, column, count)));
            }
        }
        Ok(())
    })?;
    keep_lowest(&mut found, top);
    let describe = |(_, (row, column, count)): (f64, (usize, usize, f64))| {
        let margins = [pmi.row_totals[row], pmi.column_totals[column]];
        Collocation {
            words: vec![words[row].into(), contexts[column].into()],
            count: count as u64,
            word_counts: margins.map(|margin| margin as u64).into(),
            total: pmi.total as u64,
            scores: Scores::new(count, &margins, pmi.total),
        }
    };
    Ok(found.into_iter().map(describe).collect())
}

/// Adds an item, and now and then drops those that can no longer be among the `n` lowest.
fn offer<T>(items: &mut Vec<(f64, T)>, n: usize, item: (f64, T)) {
    items.push(item);
    if items.len() >= n.saturating_mul(2).max(1024) {
        keep_lowest(items, n);
    }
}

/// Ties go to the item that came first.
fn keep_lowest<T>(items: &mut Vec<(f64, T)>, n: usize) {
    items.sort_by(|a, b| a.0.total_cmp(&b.0));
    items.truncate(n);
}
