//! Scores from the words alone.

use lsa_neighbors::{Hit, TopN};

use crate::Index;

/// Ranks for one query after another, reusing its memory. Make one for each thread.
pub struct Ranker<'a, I> {
    pub(crate) index: &'a I,
    among: Option<&'a [bool]>,
    /// By document.
    pub(crate) scores: Vec<f32>,
}

impl<'a, I: Index> Ranker<'a, I> {
    /// If `among` is given, only the documents that it marks are found.
    pub fn new(index: &'a I, among: Option<&'a [bool]>) -> Self {
        Self { index, among, scores: vec![0.0; index.documents()] }
    }

    /// The `n` best documents by the sum of their weights for the terms.
    pub fn lexical(&mut self, terms: &[(u32, f32)], n: usize) -> Result<Vec<Hit>, I::Error> {
        self.scores.fill(0.0);
        self.add(terms, 1.0)?;
        Ok(self.best(n))
    }

    pub(crate) fn add(&mut self, terms: &[(u32, f32)], scale: f32) -> Result<(), I::Error> {
        for &(term, count) in terms {
            let (documents, weights) = self.index.postings(term)?;
            for (&document, weight) in documents.iter().zip(weights) {
                if let Some(score) = self.scores.get_mut(document as usize) {
                    *score += scale * count * weight;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn is_allowed(&self, document: usize) -> bool {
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
