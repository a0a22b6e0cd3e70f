//! Walking through the postings of a query's terms.

use std::ops::Range;

use crate::ranker::{GROUP, ones};
use crate::{Correction, RUN, RowSet};

/// Seeking one document costs as much as going over so many postings.
pub(crate) const POSTINGS_A_SEEK: usize = 8;

/// The documents that may be found.
#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    pub rows: &'a RowSet,
    pub count: usize,
}

/// A term of a query.
pub(crate) struct Term<'a, C> {
    pub count: f32,
    /// The most that it adds to a score.
    pub most: f32,
    pub correction: Option<C>,
    pub postings: (&'a [u32], &'a [f32]),
    pub later: (Vec<u32>, Vec<f32>),
}

impl<C> Term<'_, C> {
    /// Its postings, and its later ones.
    pub fn cursors(&self) -> [Cursor<'_, C>; 2] {
        let cursor = |(documents, weights), correction| Cursor {
            count: self.count,
            most: self.most,
            correction,
            all: <[u32]>::len(documents),
            documents,
            weights,
        };
        [
            cursor(self.postings, self.correction.as_ref()),
            cursor((&self.later.0, &self.later.1), None),
        ]
    }
}

/// What is left of a term's postings.
pub(crate) struct Cursor<'a, C> {
    count: f32,
    pub most: f32,
    correction: Option<&'a C>,
    /// How many postings there were at the start.
    all: usize,
    pub documents: &'a [u32],
    weights: &'a [f32],
}

impl<C: Correction> Cursor<'_, C> {
    #[inline]
    fn score(&self, at: usize) -> f32 {
        let weight = self.weights[at];
        self.count * self.correction.map_or(weight, |it| it.of(self.documents[at], weight))
    }

    /// How many postings come before a document. It is quick if that is few.
    #[inline]
    fn before(&self, document: usize) -> usize {
        let is_earlier = |other: &u32| (*other as usize) < document;
        let mut end = 8;
        while self.documents.get(end).is_some_and(is_earlier) {
            end *= 4;
        }
        // The first is tested by itself, so that even a damaged list comes to an end.
        match self.documents[..end.min(self.documents.len())].split_first() {
            Some((first, rest)) if is_earlier(first) => 1 + rest.partition_point(is_earlier),
            _ => 0,
        }
    }

    #[inline]
    fn skip(&mut self, postings: usize) {
        self.documents = &self.documents[postings..];
        self.weights = &self.weights[postings..];
    }

    /// What the term adds for a document. No earlier one can be asked for afterwards.
    #[inline]
    pub fn score_of(&mut self, document: usize) -> f32 {
        self.skip(self.before(document));
        if self.documents.first() == Some(&(document as u32)) { self.score(0) } else { 0.0 }
    }

    /// Shows each document with what the term adds for it.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize, f32)) {
        let mut corrected = [0.0; RUN];
        for (documents, mut weights) in self.documents.chunks(RUN).zip(self.weights.chunks(RUN)) {
            if let Some(correction) = self.correction {
                let corrected = &mut corrected[..weights.len()];
                corrected.copy_from_slice(weights);
                correction.apply(documents, corrected);
                weights = corrected;
            }
            for (&document, weight) in documents.iter().zip(weights) {
                visit(document as usize, self.count * weight);
            }
        }
    }

    /// [`for_each`](Self::for_each), for the documents of a range that may be found. The range
    /// starts at a multiple of [`GROUP`], and the cursor moves to its end.
    #[inline]
    pub fn for_each_in(
        &mut self,
        range: Range<usize>,
        among: Option<Filter>,
        mut visit: impl FnMut(usize, f32),
    ) {
        if let Some(few) = among.filter(|it| it.count * POSTINGS_A_SEEK < self.all) {
            let words = few.rows.as_slice().iter().enumerate();
            for (group, &word) in words.take(range.end.div_ceil(GROUP)).skip(range.start / GROUP) {
                for document in ones(word).map(|at| group * GROUP + at) {
                    visit(document, self.score_of(document));
                }
            }
            return self.skip(self.before(range.end));
        }
        let mut done = 0;
        for &document in self.documents.iter().take_while(|&&other| (other as usize) < range.end) {
            if among.is_none_or(|among| among.rows.contains(document as usize)) {
                visit(document as usize, self.score(done));
            }
            done += 1;
        }
        self.skip(done);
    }
}
