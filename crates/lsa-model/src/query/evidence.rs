//! What a hit has in common with its query, on scales that do not depend on the other hits.

use lsa_neighbors::Hit;

use super::transform::Role;
use crate::error::Result;
use crate::model::Model;
use crate::stored::space::Space;

/// How one row stands to a query.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// Its BM25 score.
    pub bm25: f32,
    /// Its cosine in the model's space, if the model has one.
    pub cosine: Option<f32>,
    /// The query's words, as the row spells them in lower case.
    pub words: Vec<String>,
}

impl Model {
    /// The evidence for each hit.
    pub fn evidence(&self, query: &str, hits: &[Hit]) -> Result<Vec<Evidence>> {
        let tally = self.tally(&[query])?;
        let asked = self.vocabulary.project_to_terms(&tally)?;
        let point_in = |space: &Space| -> Result<_> {
            let weighted = self.weigh_as(self.vocabulary.project(&tally)?, Role::Query)?;
            Ok(space.fold_in(weighted)?.into_points().row(0).to_vec())
        };
        let point = self.space.as_ref().map(point_in).transpose()?;
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let of_hit = |hit: &Hit| {
            let mut evidence = Evidence { bm25: 0.0, cosine: None, words: Vec::new() };
            for (&term, &count) in asked.indices().iter().zip(asked.data()) {
                let (rows, weights) = self.postings.row(term as usize)?;
                evidence.bm25 += rows
                    .binary_search(&(hit.row as u32))
                    .map_or(0.0, |at| count as f32 * weights[at]);
            }
            for word in self.words_of(hit.row)? {
                if asked.indices().binary_search(&word.term).is_ok() {
                    evidence
                        .words
                        .push(self.vocabulary.spellings.get(word.spelling as usize)?.into());
                }
            }
            if let Some((space, point)) = self.space.as_ref().zip(point.as_ref()) {
                let mut own = vec![0.0; point.len()];
                space.unit_point(hit.row, &mut own)?;
                evidence.cosine =
                    Some(dot(point, &own) / dot(point, point).sqrt().max(f32::MIN_POSITIVE));
            }
            Ok(evidence)
        };
        hits.iter().map(of_hit).collect()
    }

    /// The rows, in order, that have the term of each of these words. `None` if the terms cannot tell,
    /// since all are stop words, or the model's terms are not words.
    pub fn rows_with_words(&self, words: &str) -> Result<Option<Vec<usize>>> {
        let analyzer = &self.info.analyzer;
        if analyzer.shape.characters.is_some() || *analyzer.shape.ngrams.lengths().start() > 1 {
            return Ok(None);
        }
        let mut found: Option<Vec<usize>> = None;
        for term in analyzer.runs_of_terms(words).concat() {
            let holders = match self.vocabulary.terms.find_sorted(&term)? {
                Some(term) => self.postings.row(term)?.0,
                None => &[],
            };
            let rows =
                found.get_or_insert_with(|| holders.iter().map(|&row| row as usize).collect());
            rows.retain(|&row| {
                row < self.info.documents && holders.binary_search(&(row as u32)).is_ok()
            });
        }
        Ok(found)
    }
}
