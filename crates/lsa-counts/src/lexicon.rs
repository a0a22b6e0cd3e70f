use serde::{Deserialize, Serialize};

use crate::{NO_COLUMN, Strings};

/// The terms of a collection, and the spellings by which each occurs in it.
///
/// A term is a word after folding and stemming. People are shown a spelling instead.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lexicon {
    /// In byte order.
    pub terms: Strings,
    /// Ordered by their term, and then by their bytes.
    pub spellings: Strings,
    /// The term of each spelling.
    pub term_of: Vec<u32>,
}

impl Lexicon {
    /// From each spelling's total: each term's, and its most common spelling.
    pub(crate) fn totals(&self, total_of: impl Fn(usize) -> f64) -> (Vec<f64>, Vec<u32>) {
        let terms = self.terms.len();
        let (mut totals, mut shown, mut most) =
            (vec![0.0; terms], vec![0; terms], vec![-1.0; terms]);
        for (spelling, &term) in self.term_of.iter().enumerate() {
            let (term, total) = (term as usize, total_of(spelling));
            totals[term] += total;
            if total > most[term] {
                (most[term], shown[term]) = (total, spelling as u32);
            }
        }
        (totals, shown)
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
