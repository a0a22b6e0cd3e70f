//! Words, meaning and feedback together.
//!
//! The best documents by words and meaning lend the query their heaviest terms and their mean
//! direction. A document's score is then a weighted mean of its lexical score and its cosines,
//! each as a share of the best. Since cosines add only so much, they are computed in the order of
//! the lexical scores, and only until no further document could reach the top.

use lsa_neighbors::{Hit, TopN};

use crate::mixer::{Mixer, ROUNDING};
use crate::{Index, Query, Ranker};

/// Documents that give feedback.
const LENDERS: usize = 8;
/// A term is too common to lend if more than this part of the documents hold it, and so many.
const COMMON_PART: usize = 10;
const COMMON_AT_LEAST: usize = 1000;
/// The part of the score that comes from a document's neighbours, if there is a graph.
const NEIGHBORS: f32 = 0.25;
/// The neighbours that are sought for a document that the graph lacks.
const SOUGHT_NEIGHBORS: usize = 15;
/// The best documents by words, among which feedback and the best cosine are sought.
const SEEDS: usize = 50;

/// The weights of a blend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    /// The part of the score that a latent space has.
    pub meaning: f32,
    /// How many times as much the lent terms count as the query's own.
    pub feedback: f32,
    /// How many terms are lent.
    pub lent_terms: usize,
    /// A lender counts by this power of its score, so that a clear winner speaks almost alone.
    pub sharpness: i32,
}

impl Default for Blend {
    fn default() -> Self {
        Self { meaning: 0.2, feedback: 2.0, lent_terms: 40, sharpness: 8 }
    }
}

/// The result of a blended search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// The best first. Scores are at most 1.
    pub hits: Vec<Hit>,
    /// The terms that feedback added, the heaviest first.
    pub related: Vec<u32>,
}

impl<'a, I: Index> Ranker<'a, I> {
    /// The `n` best documents. There are none unless one holds a word of the query.
    pub fn blend(&mut self, query: &Query, n: usize) -> Result<Answer, I::Error> {
        self.blend_with(query, n, &Blend::default())
    }

    /// [`blend`](Self::blend), with other weights.
    pub fn blend_with(
        &mut self,
        query: &Query,
        n: usize,
        blend: &Blend,
    ) -> Result<Answer, I::Error> {
        let seeds = self.lexical(&query.terms, SEEDS)?;
        let Some(&first) = seeds.first() else { return Ok(Answer::default()) };
        let mut mixer = Mixer::new(self.index, query, blend.meaning);
        mixer.calibrate(self, &seeds)?;

        let mut lenders = TopN::new(LENDERS);
        for seed in &seeds {
            lenders.offer(seed.row, mixer.score(seed.row, mixer.words * seed.score / first.score)?);
        }
        let mut lenders = lenders.into_hits();
        let total: f32 = lenders.iter().map(|hit| hit.score.powi(blend.sharpness)).sum();
        lenders.iter_mut().for_each(|hit| hit.score = hit.score.powi(blend.sharpness) / total);
        mixer.turn(self.index, &lenders)?;
        mixer.calibrate(self, &seeds)?;
        let lent = self.lent_terms(&lenders, blend.lent_terms)?;

        let mut scores = std::mem::take(&mut self.scores);
        scores.clear();
        scores.resize(self.index.documents(), 0.0);
        self.add(&lent, &mut scores)?;
        // The query's own terms are scaled to the lent ones, which saves a pass over all scores.
        let best_lent = self.best(&scores, 1, 0.0).first().map(|hit| hit.score / blend.feedback);
        let scale = best_lent.unwrap_or(1.0) / first.score;
        let own: Vec<_> = query.terms.iter().map(|&(term, count)| (term, scale * count)).collect();
        self.add(&own, &mut scores)?;
        let mut hits = match self.index.graph() {
            None => self.rank(&mut mixer, &scores, n)?,
            Some(graph) => self.rank_with_neighbors(&mut mixer, &scores, graph, n)?,
        };
        self.scores = scores;

        // The best match by words stays first if it alone holds one of them, such as a name or a code.
        if hits.first().is_some_and(|hit| hit.row != first.row) && self.alone_holds(query, first)? {
            hits.retain(|hit| hit.row != first.row);
            hits.insert(0, Hit { row: first.row, score: hits[0].score.next_up() });
            hits.truncate(n);
        }
        Ok(Answer { hits, related: lent.into_iter().map(|term| term.0).collect() })
    }

    fn alone_holds(&self, query: &Query, hit: Hit) -> Result<bool, I::Error> {
        for &term in &query.terms {
            if self.index.df(term.0)? == 1 && self.lexical_scores(&[term], &[hit.row])?[0] > 0.0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The lenders' heaviest terms, with their weights.
    fn lent_terms(&self, lenders: &[Hit], n: usize) -> Result<Vec<(u32, f32)>, I::Error> {
        let mut all = Vec::new();
        for lender in lenders {
            let terms = self.index.terms_of(lender.row)?.into_iter();
            all.extend(terms.map(|(term, weight)| (term, lender.score * weight)));
        }
        all.sort_by_key(|entry| entry.0);
        // A term that one document holds can bring no other, and a common one costs more than it tells.
        let useful = 2..=(self.index.documents() / COMMON_PART).max(COMMON_AT_LEAST);
        let mut heaviest = TopN::above(n, 0.0);
        for entries in all.chunk_by(|a, b| a.0 == b.0) {
            let term = entries[0].0;
            let weight = entries.iter().map(|entry| entry.1).sum();
            if weight >= heaviest.floor() && useful.contains(&self.index.df(term)?) {
                heaviest.offer(term as usize, weight);
            }
        }
        Ok(heaviest.into_hits().iter().map(|hit| (hit.row as u32, hit.score)).collect())
    }

    fn rank(&self, mixer: &mut Mixer<I>, lexical: &[f32], n: usize) -> Result<Vec<Hit>, I::Error> {
        let head = self.best(lexical, n.saturating_mul(4).max(SEEDS), 0.0);
        let Some(scale) = head.first().map(|hit| mixer.words / hit.score) else { return Ok(head) };
        let mut best = TopN::above(n, 0.0);
        for hit in self.fetching(&head) {
            best.offer(hit.row, mixer.score(hit.row, scale * hit.score)?);
        }
        best.tighten();

        // With less than this by its words, a document cannot reach the top whatever its cosines.
        let least =
            |best: &TopN, mixer: &Mixer<I>| (best.floor() - 1.0 + mixer.words - ROUNDING) / scale;
        if head.last().is_some_and(|last| last.score < least(&best, mixer)) {
            return Ok(best.into_hits());
        }
        let affordable = self.affordable_cosines().max(2 * head.len());
        if let Some(contenders) = self.few_above(lexical, least(&best, mixer), affordable) {
            for hit in self.fetching(contenders.get(head.len()..).unwrap_or_default()) {
                if hit.score < least(&best, mixer) {
                    break;
                }
                best.offer(hit.row, mixer.score(hit.row, scale * hit.score)?);
            }
            return Ok(best.into_hits());
        }
        let mut ceilings: Vec<f32> = lexical.iter().map(|score| scale * score).collect();
        mixer.add_ceilings(self.index, &mut ceilings)?;
        head.iter().for_each(|hit| ceilings[hit.row] = 0.0);
        self.best_under(&ceilings, n, best, |row| mixer.score(row, scale * lexical[row]))
    }

    /// Documents that are alike tend to be relevant together.
    fn rank_with_neighbors(
        &self,
        mixer: &mut Mixer<I>,
        lexical: &[f32],
        graph: &lsa_core::Csr<f32>,
        n: usize,
    ) -> Result<Vec<Hit>, I::Error> {
        let scale = self.best(lexical, 1, 0.0).first().map_or(0.0, |hit| mixer.words / hit.score);
        let mixed = lexical.iter().enumerate().map(|(row, score)| mixer.score(row, scale * score));
        let mixed = mixed.collect::<Result<Vec<_>, _>>()?;
        let mut scores: Vec<f32> = mixed.iter().map(|own| (1.0 - NEIGHBORS) * own).collect();
        for (score, neighbors) in scores.iter_mut().zip(graph.outer_iterator()) {
            *score +=
                NEIGHBORS * mean(&mixed, neighbors.iter().map(|(row, &weight)| (row, weight)));
        }
        // A document that the graph lacks finds its neighbours by its words, if it has a chance.
        for Hit { row, .. } in self.best(&mixed, n.saturating_mul(4).max(SEEDS), 0.0) {
            if row >= graph.rows() {
                let all = Self::within(self.index, None);
                let found = all.lexical(&self.index.terms_of(row)?, SOUGHT_NEIGHBORS + 1)?;
                let others = found.iter().filter(|hit| hit.row != row);
                scores[row] += NEIGHBORS * mean(&mixed, others.map(|hit| (hit.row, hit.score)));
            }
        }
        Ok(self.best(&scores, n, 0.0))
    }
}

/// The weighted mean of the scores of some rows, or 0 if there are none.
fn mean(scores: &[f32], rows: impl Iterator<Item = (usize, f32)>) -> f32 {
    let add =
        |(sum, total), (row, weight): (usize, f32)| (sum + weight * scores[row], total + weight);
    let (sum, total) = rows.fold((0.0, 0.0), add);
    if total > 0.0 { sum / total } else { 0.0 }
}
