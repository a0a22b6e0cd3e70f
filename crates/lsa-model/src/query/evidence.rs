//! What a hit has in common with its query, on scales that do not depend on the other hits.

use lsa_neighbors::Hit;
use lsa_search::{Cosines, Index, Ranker, make_unit};

use super::asked::Asked;
use super::index::Searchable;
use super::snapshot::Snapshot;
use crate::error::Result;

/// How one row stands to a query.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence<'a> {
    /// Its BM25 score.
    pub bm25: f32,
    /// Its cosine in the model's space, if the model has one.
    pub cosine: Option<f32>,
    /// The query's words, as the row spells them in lower case.
    pub words: Vec<&'a str>,
}

impl<'a> Snapshot<'a> {
    /// The evidence for each hit. It has a cosine if the query was read for more than its words.
    pub fn evidence(self, Asked { query, .. }: &Asked, hits: &[Hit]) -> Result<Vec<Evidence<'a>>> {
        let index = Searchable::new(self);
        let rows: Vec<_> = hits.iter().map(|hit| hit.row).collect();
        let scores = Ranker::within(&index, None).lexical_scores(&query.terms, &rows)?;
        rows.iter().for_each(|&row| index.prefetch(row));
        let mut unit = query.points.first().filter(|_| self.model.space.is_some()).cloned();
        unit.iter_mut().for_each(|point| make_unit(point));
        let mut cosines = Cosines::new(&index, 0);
        let mut asked: Vec<_> = query.terms.iter().map(|term| term.0).collect();
        asked.sort_unstable();
        let of_row = |(row, bm25)| {
            let cosine = unit.as_ref().map(|unit| cosines.of(unit, row)).transpose()?;
            let mut words = self.words_of(row)?;
            words.retain(|word| asked.binary_search(&word.term).is_ok());
            let words = words.iter().map(|word| self.spelling(row, word.spelling));
            let cosine = cosine.map(Option::unwrap_or_default);
            Ok(Evidence { bm25, cosine, words: words.collect::<Result<_>>()? })
        };
        rows.into_iter().zip(scores).map(of_row).collect()
    }

    /// The rows, in order, that have the term of each of these words. `None` if the terms cannot tell,
    /// since all are stop words, or the model's terms are not words.
    pub fn rows_with_words(self, words: &str) -> Result<Option<Vec<usize>>> {
        let analyzer = &self.model.info.analyzer;
        if analyzer.shape.characters.is_some() || *analyzer.shape.ngrams.lengths().start() > 1 {
            return Ok(None);
        }
        let index = Searchable::new(self);
        let mut found: Option<Vec<usize>> = None;
        for term in analyzer.runs_of_terms(words).concat() {
            let Some(term) = self.term(&term)? else { return Ok(Some(Vec::new())) };
            let later = index.later_postings(term)?.0;
            let runs = [index.postings(term)?.0, &later];
            let all = || runs.into_iter().flatten().map(|&row| row as usize).collect();
            let holds = |row: u32| runs.iter().any(|rows| rows.binary_search(&row).is_ok());
            found.get_or_insert_with(all).retain(|&row| row < self.rows() && holds(row as u32));
        }
        Ok(found)
    }
}
