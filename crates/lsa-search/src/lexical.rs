//! Scores from the words alone.

use lsa_neighbors::{Hit, TopN};

use crate::Index;

/// Ranks for one query after another, reusing its memory. Make one for each thread.
pub struct Ranker<'a, I> {
    pub(crate) index: &'a I,
    among: Option<&'a [bool]>,
    /// The score of each document.
    pub(crate) scores: Vec<f32>,
    /// Whether all scores are 0.
    is_clear: bool,
}

impl<'a, I: Index> Ranker<'a, I> {
    /// If `among` is given, only the documents that it marks are found.
    pub fn new(index: &'a I, among: Option<&'a [bool]>) -> Self {
        Self { index, among, scores: vec![0.0; index.documents()], is_clear: true }
    }

    /// The `n` best documents by the sum of their weights for the terms.
    pub fn lexical(&mut self, terms: &[(u32, f32)], n: usize) -> Result<Vec<Hit>, I::Error> {
        self.start(terms)?;
        let mut postings = 0;
        for &(term, _) in terms {
            postings += self.index.df(term)?;
        }
        if postings > self.scores.len() / 8 {
            return Ok(self.best(n));
        }
        // Going over few postings again is cheaper than scanning and clearing all scores.
        let mut best = TopN::above(n, 0.0);
        for &(term, _) in terms {
            for document in self.index.postings(term)?.0.iter().map(|&document| document as usize) {
                let score = self.scores.get_mut(document).map_or(0.0, std::mem::take);
                if score > 0.0 && self.is_allowed(document) {
                    best.offer(document, score);
                }
            }
        }
        self.is_clear = true;
        Ok(best.into_hits())
    }

    /// Makes the scores those of the terms.
    pub(crate) fn start(&mut self, terms: &[(u32, f32)]) -> Result<(), I::Error> {
        if !std::mem::take(&mut self.is_clear) {
            self.scores.fill(0.0);
        }
        self.add(terms)
    }

    pub(crate) fn add(&mut self, terms: &[(u32, f32)]) -> Result<(), I::Error> {
        for &(term, count) in terms {
            let (documents, weights) = self.index.postings(term)?;
            for (&document, weight) in documents.iter().zip(weights) {
                if let Some(score) = self.scores.get_mut(document as usize) {
                    *score += count * weight;
                }
            }
        }
        Ok(())
    }

    fn is_allowed(&self, document: usize) -> bool {
        self.among.is_none_or(|among| among[document])
    }

    pub(crate) fn best(&self, n: usize) -> Vec<Hit> {
        let mut best = TopN::above(n, 0.0);
        match self.among {
            None => best.offer_all(0, &self.scores),
            Some(_) => (0..self.scores.len())
                .filter(|&row| self.is_allowed(row))
                .for_each(|row| best.offer(row, self.scores[row])),
        }
        best.into_hits()
    }
}
