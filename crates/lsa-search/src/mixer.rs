//! One score of a document's words and its cosines.

use lsa_linalg::Panel;
use lsa_neighbors::Hit;
use lsa_sparse::vectorized;

use crate::{Cosines, Index, Query, Ranker, make_unit};

/// Several latent spaces together count this many times as much as one.
const SEVERAL_SPACES: f32 = 4.0 / 3.0;
/// More than rounding can move a score.
pub(crate) const ROUNDING: f32 = 1e-5;

/// The query in one latent space.
struct Direction<'a, I> {
    cosines: Cosines<'a, I>,
    unit: Vec<f32>,
    /// The cosine that counts in full.
    best: f32,
}

/// Makes a document's score of its lexical share and its cosines.
pub(crate) struct Mixer<'a, I> {
    directions: Vec<Direction<'a, I>>,
    /// The part of the score that each space has, and that the words have.
    per_space: f32,
    pub words: f32,
}

impl<'a, I: Index> Mixer<'a, I> {
    /// `meaning` is the part of the score that one space has.
    pub fn new(index: &'a I, query: &Query, meaning: f32) -> Self {
        let direction = |(space, point): (usize, &Vec<f32>)| {
            let mut unit = point.clone();
            make_unit(&mut unit);
            Direction { cosines: Cosines::new(index, space), unit, best: 1.0 }
        };
        let spaces = query.points.len() as f32;
        let per_space = meaning * (SEVERAL_SPACES / spaces).min(1.0);
        let directions = query.points.iter().enumerate().map(direction).collect();
        Self { directions, per_space, words: 1.0 - spaces * per_space }
    }

    pub fn calibrate(&mut self, ranker: &Ranker<I>, seeds: &[Hit]) -> Result<(), I::Error> {
        for Direction { cosines, unit, best } in &mut self.directions {
            let mut all = ranker.fetching(seeds).map(|seed| cosines.of(unit, seed.row));
            *best = all.try_fold(0.1f32, |best, cosine| Ok(best.max(cosine?.unwrap_or(0.0))))?;
        }
        Ok(())
    }

    /// Turns the query toward the lenders.
    pub fn turn(&mut self, index: &I, lenders: &[Hit]) -> Result<(), I::Error> {
        for (space, Direction { unit, .. }) in self.directions.iter_mut().enumerate() {
            let mut point = unit.clone();
            for lender in lenders {
                index.point(space, lender.row, &mut point)?;
                unit.iter_mut().zip(&point).for_each(|(own, lent)| *own += lender.score * lent);
            }
            make_unit(unit);
        }
        Ok(())
    }

    /// `by_words` is the part of the score that the document's words give it.
    pub fn score(&mut self, document: usize, by_words: f32) -> Result<f32, I::Error> {
        self.directions.iter_mut().try_fold(by_words, |score, Direction { cosines, unit, best }| {
            let cosine = cosines.of(unit, document)?.unwrap_or(0.0);
            Ok(score + self.per_space * (cosine / *best).clamp(0.0, 1.0))
        })
    }

    /// Adds to each document's score the most that its cosines can give.
    pub fn add_ceilings(&self, index: &I, scores: &mut [f32]) -> Result<(), I::Error> {
        let mut ceilings = Panel::zeros(1, scores.len());
        for (space, Direction { unit, best, .. }) in self.directions.iter().enumerate() {
            index.ceilings(
                space,
                &Panel::from_fn(1, unit.len(), |_, at| unit[at]),
                &mut ceilings,
            )?;
            let (most, factor) = (self.per_space + ROUNDING, self.per_space / best);
            vectorized(
                #[inline(always)]
                || {
                    for (score, ceiling) in scores.iter_mut().zip(ceilings.row(0)) {
                        *score += (ceiling * factor + ROUNDING).max(0.0).min(most);
                    }
                },
            );
        }
        Ok(())
    }
}
