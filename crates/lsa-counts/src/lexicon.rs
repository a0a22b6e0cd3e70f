use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use crate::prose::ADDRESS_MARK;
use crate::{CountError, NO_COLUMN, Pruning, Strings, TermStatistics};

/// The terms of a collection, and the spellings by which each occurs in it.
///
/// A term is a word after folding and stemming. People are shown a spelling instead.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lexicon {
    /// The terms, in byte order.
    pub terms: Strings,
    /// Ordered by their term, and then by their bytes.
    pub spellings: Strings,
    /// The term of each spelling.
    pub term_of: Vec<u32>,
}

impl Lexicon {
    /// The column of each term that `pruning` lets through, or [`NO_COLUMN`]. With a `vocabulary`
    /// of terms, only those get one.
    pub fn columns(
        &self,
        documents: usize,
        statistics: &TermStatistics,
        pruning: &Pruning,
        vocabulary: Option<&Strings>,
    ) -> Result<Vec<u32>, CountError> {
        let allowed: Option<HashSet<&str>> = vocabulary.map(|terms| terms.iter().collect());
        let is_allowed = |term| match &allowed {
            Some(all) => all.contains(&self.terms[term]),
            None => !self.is_address(term),
        };
        if allowed.is_none() && !(0..self.terms.len()).any(is_allowed) {
            return Err(CountError::NoWords);
        }
        let spelling = |term: usize| &self.spellings[statistics.shown[term] as usize];
        let mut column_of = vec![NO_COLUMN; self.terms.len()];
        for (term, column) in
            pruning.select(documents, statistics, spelling, is_allowed)?.into_iter().zip(0..)
        {
            column_of[term] = column;
        }
        Ok(column_of)
    }

    /// Whether a term is or holds a link, an address or a handle. Such terms are only for search.
    pub fn is_address(&self, term: usize) -> bool {
        self.terms[term].contains(ADDRESS_MARK)
    }

    /// For each spelling, what its term has.
    pub fn by_spelling(&self, by_term: &[u32]) -> Vec<u32> {
        self.term_of.iter().map(|&term| by_term[term as usize]).collect()
    }

    /// The term of each spelling, spelled out.
    pub fn term_of_each_spelling(&self) -> Strings {
        self.term_of.iter().map(|&term| &self.terms[term as usize]).collect()
    }

    /// From each spelling's total: each term's, and its most common spelling.
    pub(crate) fn totals(&self, total_of: impl Fn(usize) -> f64) -> (Vec<f64>, Vec<u32>) {
        let terms = self.terms.len();
        let mut totals = vec![0.0; terms];
        let mut shown = vec![0; terms];
        let mut most = vec![-1.0; terms];
        for (spelling, &term) in self.term_of.iter().enumerate() {
            let term = term as usize;
            let total = total_of(spelling);
            totals[term] += total;
            if total > most[term] {
                (most[term], shown[term]) = (total, spelling as u32);
            }
        }
        (totals, shown)
    }

    /// The lexicon of the spellings that are used, in any of the parts. For each part it also gives
    /// the new number of each spelling, or [`NO_COLUMN`].
    pub fn joined(parts: &[(&Self, &[bool])]) -> (Self, Vec<Vec<u32>>) {
        let mut spellings = Strings::default();
        let mut terms = Strings::default();
        for (lexicon, is_used) in parts {
            spellings.append(&lexicon.spellings);
            for (&term, &is_used) in lexicon.term_of.iter().zip(*is_used) {
                terms.push(if is_used { &lexicon.terms[term as usize] } else { "" });
            }
        }
        let (joined, numbers) = Self::of_any(&spellings, &terms);
        let mut numbers = numbers.into_iter();
        let of_part = |part: &(&Self, _)| numbers.by_ref().take(part.0.spellings.len()).collect();
        (joined, parts.iter().map(of_part).collect())
    }

    /// [`new`](Self::new), for spellings in any order, which may repeat.
    pub(crate) fn of_any(spellings: &Strings, terms: &Strings) -> (Self, Vec<u32>) {
        let (distinct, places) = spellings.sorted_distinct();
        let mut term_of = vec![""; distinct.len()];
        for (&place, term) in places.iter().zip(terms.iter()).filter(|pair| !pair.1.is_empty()) {
            term_of[place as usize] = term;
        }
        let (lexicon, numbers) = Self::new(&distinct, &term_of.into_iter().collect());
        (lexicon, places.iter().map(|&place| numbers[place as usize]).collect())
    }

    /// From distinct sorted `spellings` and the term of each, which is empty to drop it.
    /// Also gives each spelling's number in the lexicon, or [`NO_COLUMN`].
    pub(crate) fn new(spellings: &Strings, terms: &Strings) -> (Self, Vec<u32>) {
        if terms == spellings && terms.iter().next() != Some("") {
            let numbers: Vec<u32> = (0..terms.len() as u32).collect();
            return (
                Self { terms: terms.clone(), spellings: terms.clone(), term_of: numbers.clone() },
                numbers,
            );
        }
        let (distinct, places) = terms.sorted_distinct();
        let dropped = u32::from(distinct.iter().next() == Some(""));
        let mut order: Vec<(u32, u32)> =
            places.into_iter().zip(0..).filter(|pair| pair.0 >= dropped).collect();
        order.sort();
        let mut numbers = vec![NO_COLUMN; spellings.len()];
        for (number, &(_, spelling)) in order.iter().enumerate() {
            numbers[spelling as usize] = number as u32;
        }
        let lexicon = Self {
            terms: distinct.iter().skip(dropped as usize).collect(),
            spellings: order.iter().map(|pair| &spellings[pair.1 as usize]).collect(),
            term_of: order.iter().map(|pair| pair.0 - dropped).collect(),
        };
        (lexicon, numbers)
    }
}
