//! Words, meaning and feedback together.
//!
//! The best documents by words and meaning lend the query their heaviest terms and their mean
//! direction. A document's score is then a weighted mean of its lexical score and its cosines,
//! each as a share of the best. Since cosines add only so much, they are computed in the order of
//! the lexical scores, and only until no further document could reach the top.

use std::collections::BTreeMap;

use lsa_linalg::row_dots;
use lsa_neighbors::{Hit, TopN};

use crate::{Index, Query, Ranker};

/// The part of the score that one latent space has, and that all have if there are several.
const ONE_SPACE: f32 = 0.3;
const ALL_SPACES: f32 = 0.4;
/// Documents that give feedback, and the terms that they lend.
const LENDERS: usize = 8;
const LENT_TERMS: usize = 40;
/// A lender counts by this power of its score, so that a clear winner speaks almost alone.
const SHARPNESS: i32 = 8;
/// The part of the score that comes from a document's neighbours, if there is a graph.
const NEIGHBORS: f32 = 0.25;
/// The best documents by words, among which feedback and the best cosine are sought.
const SEEDS: usize = 50;

/// The result of a blended search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// The best first. Scores are at most 1.
    pub hits: Vec<Hit>,
    /// The terms that feedback added, the heaviest first.
    pub related: Vec<u32>,
}

/// The query in one latent space.
struct Direction {
    space: usize,
    point: Vec<f32>,
    /// The space's part of the whole score.
    weight: f32,
    /// The cosine that counts in full.
    best: f32,
}

impl<I: Index> Ranker<'_, I> {
    /// The `n` best documents. There are none unless one holds a word of the query.
    pub fn blend(&mut self, query: &Query, n: usize) -> Result<Answer, I::Error> {
        self.start(&query.terms)?;
        let seeds = self.best(SEEDS);
        let Some(&first) = seeds.first() else { return Ok(Answer::default()) };
        let weight = ONE_SPACE.min(ALL_SPACES / query.points.len() as f32);
        let direction = |(space, point): (usize, &Vec<f32>)| Direction {
            space,
            point: unit(point.clone()),
            weight,
            best: 1.0,
        };
        let mut directions: Vec<_> = query.points.iter().enumerate().map(direction).collect();
        self.calibrate(&mut directions, &seeds)?;

        let mut lenders = TopN::new(LENDERS);
        for seed in &seeds {
            lenders.offer(seed.row, self.mix(&directions, seed.row, seed.score / first.score)?);
        }
        let mut lenders = lenders.into_hits();
        let total: f32 = lenders.iter().map(|hit| hit.score.powi(SHARPNESS)).sum();
        lenders.iter_mut().for_each(|hit| hit.score = hit.score.powi(SHARPNESS) / total);
        let related = self.expand(&lenders, first.score)?;
        for direction in &mut directions {
            let mut point = direction.point.clone();
            for lender in &lenders {
                self.index.point(direction.space, lender.row, &mut point)?;
                direction
                    .point
                    .iter_mut()
                    .zip(&point)
                    .for_each(|(own, lent)| *own += lender.score * lent);
            }
            direction.point = unit(std::mem::take(&mut direction.point));
        }
        self.calibrate(&mut directions, &seeds)?;

        let mut hits = self.rank(&directions, n)?;
        // The best match by words stays first if it alone holds one of them, such as a name or a code.
        for &(term, _) in &query.terms {
            if self.index.postings(term)?.0 == [first.row as u32]
                && hits.first().is_some_and(|hit| hit.row != first.row)
            {
                hits.retain(|hit| hit.row != first.row);
                hits.insert(0, Hit { row: first.row, score: hits[0].score.next_up() });
                hits.truncate(n);
            }
        }
        Ok(Answer { hits, related })
    }

    /// Adds the lenders' heaviest terms to the scores, to count as much as the query's own, and
    /// returns them.
    fn expand(&mut self, lenders: &[Hit], best_score: f32) -> Result<Vec<u32>, I::Error> {
        let mut weights = BTreeMap::<u32, f32>::new();
        for lender in lenders {
            for (term, weight) in self.index.terms_of(lender.row)? {
                *weights.entry(term).or_default() += lender.score * weight;
            }
        }
        let mut heaviest = TopN::above(LENT_TERMS, 0.0);
        for (&term, &weight) in &weights {
            // A term that only one document holds can bring no other.
            heaviest.offer(term as usize, if self.index.df(term)? > 1 { weight } else { 0.0 });
        }
        let terms: Vec<(u32, f32)> =
            heaviest.into_hits().iter().map(|hit| (hit.row as u32, hit.score)).collect();
        let own = std::mem::replace(&mut self.scores, vec![0.0; self.index.documents()]);
        self.add(&terms)?;
        let scale = self.best(1).first().map_or(0.0, |hit| best_score / hit.score);
        self.scores.iter_mut().zip(own).for_each(|(lent, own)| *lent = own + scale * *lent);
        Ok(terms.into_iter().map(|term| term.0).collect())
    }

    fn cosine(&self, direction: &Direction, document: usize) -> Result<f32, I::Error> {
        let mut point = vec![0.0; direction.point.len()];
        let mut dot = Vec::with_capacity(1);
        self.index.point(direction.space, document, &mut point)?;
        row_dots(&direction.point, std::iter::once(&point[..]), &mut dot);
        Ok(dot[0])
    }

    fn calibrate(&self, directions: &mut [Direction], seeds: &[Hit]) -> Result<(), I::Error> {
        for direction in directions {
            let mut cosines = seeds.iter().map(|seed| self.cosine(direction, seed.row));
            direction.best = cosines.try_fold(0.1f32, |best, cosine| Ok(best.max(cosine?)))?;
        }
        Ok(())
    }

    /// `lexical` is the document's share of the best lexical score.
    fn mix(
        &self,
        directions: &[Direction],
        document: usize,
        lexical: f32,
    ) -> Result<f32, I::Error> {
        directions.iter().try_fold(lexical_weight(directions) * lexical, |score, direction| {
            Ok(score
                + direction.weight
                    * (self.cosine(direction, document)? / direction.best).clamp(0.0, 1.0))
        })
    }

    fn rank(&mut self, directions: &[Direction], n: usize) -> Result<Vec<Hit>, I::Error> {
        let documents = self.scores.len();
        let scale = self.best(1)[0].score.recip();
        let mut depth = n.saturating_mul(8).max(SEEDS);
        let mut best = TopN::above(n, 0.0);
        let mut done = 0;
        while self.index.graph().is_none() && depth < documents / 4 {
            let candidates = self.best(depth);
            for hit in &candidates[done..] {
                best.offer(hit.row, self.mix(directions, hit.row, hit.score * scale)?);
            }
            let hits = best.clone().into_hits();
            let rest = candidates.get(depth - 1).map_or(0.0, |hit| hit.score * scale);
            let reach = 1.0 - lexical_weight(directions) * (1.0 - rest) + 1e-6;
            if hits.len() == n && hits.last().is_none_or(|last| last.score > reach) {
                return Ok(hits);
            }
            (done, depth) = (candidates.len(), depth * 3);
        }

        let mixed = (0..documents).map(|row| self.mix(directions, row, self.scores[row] * scale));
        let mixed = mixed.collect::<Result<Vec<_>, _>>()?;
        self.scores = match self.index.graph() {
            None => mixed,
            // Documents that are alike tend to be relevant together.
            Some(graph) => {
                let smooth = |(own, neighbors): (&f32, lsa_core::sprs::CsVecViewI<f32, u32>)| {
                    let total: f32 = neighbors.data().iter().sum();
                    let around: f32 =
                        neighbors.iter().map(|(other, weight)| weight / total * mixed[other]).sum();
                    (1.0 - NEIGHBORS) * own + NEIGHBORS * around
                };
                mixed.iter().zip(graph.outer_iterator()).map(smooth).collect()
            }
        };
        Ok(self.best(n))
    }
}

fn lexical_weight(directions: &[Direction]) -> f32 {
    1.0 - directions.iter().map(|direction| direction.weight).sum::<f32>()
}

fn unit(mut point: Vec<f32>) -> Vec<f32> {
    let length = point.iter().map(|value| value * value).sum::<f32>().sqrt();
    point.iter_mut().for_each(|value| *value = if length > 0.0 { *value / length } else { 0.0 });
    point
}
