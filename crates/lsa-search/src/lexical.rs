//! Scores from the words alone.
//!
//! The search is MaxScore (Turtle and Flood, 1995), over a window of documents at a time. Once the
//! best hits so far beat all that the lightest terms could add up to, those terms are only looked
//! up for documents that hold a heavier one.

use lsa_neighbors::{Hit, TopN};

use crate::cursor::{Cursor, Filter, POSTINGS_A_SEEK, Term};
use crate::ranker::{GROUP, count, ones};
use crate::{Correction, Index, Ranker};

/// Documents whose sums are held at once, in the processor's nearest cache.
const WINDOW: usize = 4096;
/// It keeps a bound above the sum that it stands for, however that is rounded.
const SLACK: f32 = 1.0001;

impl<'a, I: Index> Ranker<'a, I> {
    /// The `n` best documents by the sum of their weights for the terms.
    pub fn lexical(&self, terms: &[(u32, f32)], n: usize) -> Result<Vec<Hit>, I::Error> {
        let mut best = TopN::above(n, 0.0);
        let terms = self.terms(terms)?;
        let runs: (Vec<_>, Vec<_>) = terms.iter().map(|term| term.cursors().into()).unzip();
        let among = self.filter();
        for mut cursors in <[_; 2]>::from(runs) {
            max_score(&mut cursors, among, n, &mut best);
        }
        let mut hits = best.into_hits();
        // Only a damaged index has postings past its end.
        hits.retain(|hit| hit.row < self.index.documents());
        Ok(hits)
    }

    /// The score that [`lexical`](Self::lexical) gives each of some documents.
    pub fn lexical_scores(
        &self,
        terms: &[(u32, f32)],
        documents: &[usize],
    ) -> Result<Vec<f32>, I::Error> {
        let mut scores = vec![0.0; documents.len()];
        let mut order: Vec<usize> = (0..documents.len()).collect();
        order.sort_unstable_by_key(|&at| documents[at]);
        for mut cursor in self.terms(terms)?.iter().flat_map(Term::cursors) {
            order.iter().for_each(|&at| scores[at] += cursor.score_of(documents[at]));
        }
        Ok(scores)
    }

    /// Adds what the terms give to the scores. Those of documents that cannot be found may be left out,
    /// unless they count as neighbours.
    pub(crate) fn add(&self, terms: &[(u32, f32)], scores: &mut [f32]) -> Result<(), I::Error> {
        let is_narrow = |it: &Filter| it.count * POSTINGS_A_SEEK < scores.len();
        let few = self.filter().filter(is_narrow).filter(|_| self.index.graph().is_none());
        let end = scores.len();
        let mut add = |document: usize, more: f32| {
            if let Some(score) = scores.get_mut(document) {
                *score += more;
            }
        };
        for mut cursor in self.terms(terms)?.iter().flat_map(Term::cursors) {
            match few {
                Some(_) => cursor.for_each_in(0..end, few, &mut add),
                None => cursor.for_each(&mut add),
            }
        }
        Ok(())
    }

    fn filter(&self) -> Option<Filter<'_>> {
        self.among.as_deref().map(|rows| Filter { rows, count: count(rows) })
    }

    /// The heaviest term comes first. Scores are always summed in that order, so that they do not
    /// depend on what was skipped.
    fn terms(&self, terms: &[(u32, f32)]) -> Result<Vec<Term<'a, impl Correction>>, I::Error> {
        let index = self.index;
        let term = |&(term, count): &(u32, f32)| {
            Ok(Term {
                count,
                most: count * index.highest_weight(term)?,
                correction: index.correction(term)?,
                postings: index.postings(term)?,
                later: index.later_postings(term)?,
            })
        };
        let mut terms = terms.iter().map(term).collect::<Result<Vec<_>, _>>()?;
        terms.sort_by(|a, b| b.most.total_cmp(&a.most));
        Ok(terms)
    }
}

fn max_score(
    cursors: &mut [Cursor<impl Correction>],
    among: Option<Filter>,
    n: usize,
    best: &mut TopN,
) {
    // The most that the terms from each on can add.
    let mut rest = vec![0.0; cursors.len() + 1];
    for (at, cursor) in cursors.iter().enumerate().rev() {
        rest[at] = rest[at + 1] + SLACK * cursor.most;
    }
    let mut window = Window::default();
    let mut candidates = Vec::new();
    loop {
        let floor = best.floor() / SLACK;
        let needed = rest[..cursors.len()].partition_point(|&most| most >= floor);
        let (heavy, light) = cursors.split_at_mut(needed);
        let firsts = heavy.iter().filter_map(|cursor| cursor.documents.first());
        let Some(&first) = firsts.min() else { return };
        window.start = first as usize / GROUP * GROUP;
        heavy.iter_mut().for_each(|cursor| window.add(cursor, among));
        window.drain(floor - rest[heavy.len()], &mut candidates);
        for (cursor, rest) in light.iter_mut().zip(&rest[heavy.len() + 1..]) {
            candidates.retain_mut(|hit| {
                hit.score += cursor.score_of(hit.row);
                hit.score + rest >= floor
            });
        }
        // A long list is not worth going over for each few hits.
        let is_worth_it = candidates.len() > n / 16;
        candidates.drain(..).for_each(|hit| best.offer(hit.row, hit.score));
        if is_worth_it {
            best.tighten();
        }
    }
}

/// The sums of a run of documents.
struct Window {
    start: usize,
    sums: [f32; WINDOW],
    /// A bit for each document that has a sum.
    marks: [usize; WINDOW / GROUP],
}

impl Default for Window {
    fn default() -> Self {
        Self { start: 0, sums: [0.0; WINDOW], marks: [0; WINDOW / GROUP] }
    }
}

impl Window {
    fn add(&mut self, cursor: &mut Cursor<impl Correction>, among: Option<Filter>) {
        cursor.for_each_in(self.start..self.start + WINDOW, among, |document, score| {
            let at = document.wrapping_sub(self.start) % WINDOW;
            self.sums[at] += score;
            self.marks[at / GROUP] |= 1 << (at % GROUP);
        });
    }

    /// Clears it, and lists the documents whose sums are at least `least`.
    fn drain(&mut self, least: f32, out: &mut Vec<Hit>) {
        for (group, marks) in self.marks.iter_mut().enumerate() {
            for at in ones(std::mem::take(marks)).map(|at| group * GROUP + at) {
                let score = std::mem::take(&mut self.sums[at]);
                if score >= least {
                    out.push(Hit { row: self.start + at, score });
                }
            }
        }
    }
}
