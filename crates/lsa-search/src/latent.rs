//! Scores from the meaning alone: the cosine in one space.

use lsa_linalg::faer::MatRef;
use lsa_linalg::{Panel, row_dots};
use lsa_neighbors::{Hit, NO_SCORE, TopN};
use rayon::prelude::*;

use crate::ranker::count;
use crate::{Index, Ranker};

/// Queries whose ceilings are held at once.
const BATCH: usize = 128;

impl<I: Index<Error: Send> + Sync> Ranker<'_, I> {
    /// For each of some points in the first space, the `n` nearest documents. A point of zeros has
    /// none. The results are those of computing every cosine.
    pub fn latent(&self, points: MatRef<f32>, n: usize) -> Result<Vec<Vec<Hit>>, I::Error> {
        let few = self.among.as_deref().filter(|among| count(among) <= self.affordable_cosines());
        let few: Option<Vec<_>> =
            few.map(|few| few.ones().map(|row| Hit { row, score: 1.0 }).collect());
        let mut all = Vec::with_capacity(points.nrows());
        for first in (0..points.nrows()).step_by(BATCH) {
            let batch = points.get(first..points.nrows().min(first + BATCH), ..);
            let mut units = Panel::<f32>::copy_of(batch);
            (0..units.rows()).for_each(|query| make_unit(units.row_mut(query)));
            let mut ceilings = None;
            if few.is_none() {
                let room = ceilings.insert(Panel::zeros(units.rows(), self.index.documents()));
                self.index.ceilings(0, &units, room)?;
            }
            let nearest = |query: usize| {
                let unit = units.row(query);
                let mut cosines = Cosines::new(self.index, 0);
                let mut score = |row| Ok(cosines.of(unit, row)?.unwrap_or(NO_SCORE));
                let mut best = TopN::new(n);
                if is_zero(unit) {
                    return Ok(Vec::new());
                }
                if let Some(ceilings) = &ceilings {
                    return self.best_under(ceilings.row(query), n, best, score);
                }
                for Hit { row, .. } in self.fetching(few.as_deref().unwrap_or_default()) {
                    best.offer(row, score(row)?);
                }
                Ok(best.into_hits())
            };
            let found = (0..units.rows()).into_par_iter().map(nearest);
            all.extend(found.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(all)
    }
}

/// Computes the cosines of documents in one space, one at a time.
pub struct Cosines<'a, I> {
    index: &'a I,
    space: usize,
    point: Vec<f32>,
    dot: Vec<f32>,
}

impl<'a, I: Index> Cosines<'a, I> {
    /// Nothing is read yet.
    pub fn new(index: &'a I, space: usize) -> Self {
        Self { index, space, point: Vec::new(), dot: Vec::new() }
    }

    /// A document's cosine with a unit vector; `None` if the document has no vector.
    pub fn of(&mut self, unit: &[f32], document: usize) -> Result<Option<f32>, I::Error> {
        self.point.resize(unit.len(), 0.0);
        self.index.point(self.space, document, &mut self.point)?;
        self.dot.clear();
        row_dots(unit, std::iter::once(&self.point[..]), &mut self.dot);
        Ok((!is_zero(&self.point)).then(|| self.dot[0].clamp(-1.0, 1.0)))
    }
}

fn is_zero(point: &[f32]) -> bool {
    point.iter().all(|&value| value == 0.0)
}

/// Scales a point to unit length, unless it is zero.
pub fn make_unit(point: &mut [f32]) {
    let length = point.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
    let scale = if length > 0.0 { length.recip() } else { 0.0 };
    point.iter_mut().for_each(|value| *value = (f64::from(*value) * scale) as f32);
}
