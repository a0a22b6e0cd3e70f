//! Scores from the words alone.
//!
//! The search is MaxScore (Turtle and Flood, 1995), over a window of documents at a time. Once the
//! best hits so far beat all that the lightest terms could add up to, those terms are only looked
//! up for documents that hold a heavier one.

use lsa_neighbors::{Hit, TopN};

use crate::{Index, Ranker, RowSet};

/// Documents whose sums are held at once, in the processor's nearest cache.
const WINDOW: usize = 4096;
/// It keeps a bound above the sum that it stands for, however that is rounded.
const SLACK: f32 = 1.0001;

/// What [`Index::weigher`] gives.
trait Weigher: Fn(u32, f32) -> f32 {}

impl<W: Fn(u32, f32) -> f32> Weigher for W {}

/// A term of a query.
struct Term<'a, W> {
    count: f32,
    /// The most that it adds to a score.
    most: f32,
    weigher: W,
    postings: (&'a [u32], &'a [f32]),
    later: (Vec<u32>, Vec<f32>),
}

impl<W> Term<'_, W> {
    /// Its postings, and its later ones.
    fn cursors(&self) -> [Cursor<'_, W>; 2] {
        let runs = [self.postings, (&self.later.0, &self.later.1)];
        runs.map(|(documents, values)| Cursor { term: self, documents, values })
    }
}

/// What is left of a term's postings.
struct Cursor<'a, W> {
    term: &'a Term<'a, W>,
    documents: &'a [u32],
    values: &'a [f32],
}

impl<W: Weigher> Cursor<'_, W> {
    #[inline]
    fn score(&self, at: usize) -> f32 {
        self.term.count * (self.term.weigher)(self.documents[at], self.values[at])
    }

    /// How many postings come before a document. It is quick if that is few.
    #[inline]
    fn before(&self, document: usize) -> usize {
        let is_earlier = |other: &u32| (*other as usize) < document;
        let mut end = 8;
        while self.documents.get(end).is_some_and(is_earlier) {
            end *= 4;
        }
        self.documents[..end.min(self.documents.len())].partition_point(is_earlier)
    }

    #[inline]
    fn skip(&mut self, postings: usize) {
        self.documents = &self.documents[postings..];
        self.values = &self.values[postings..];
    }

    /// What the term adds for a document. No earlier one can be asked for afterwards.
    #[inline]
    fn score_of(&mut self, document: usize) -> f32 {
        self.skip(self.before(document));
        if self.documents.first() == Some(&(document as u32)) { self.score(0) } else { 0.0 }
    }
}

impl<'a, I: Index> Ranker<'a, I> {
    /// The `n` best documents by the sum of their weights for the terms.
    pub fn lexical(&self, terms: &[(u32, f32)], n: usize) -> Result<Vec<Hit>, I::Error> {
        let mut best = TopN::above(n, 0.0);
        let terms = self.terms(terms)?;
        let runs: (Vec<_>, Vec<_>) = terms.iter().map(|term| term.cursors().into()).unzip();
        for mut cursors in <[_; 2]>::from(runs) {
            max_score(&mut cursors, self.among.as_deref(), n, &mut best);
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

    /// Adds what the terms give to the score of every document.
    pub(crate) fn add(&self, terms: &[(u32, f32)], scores: &mut [f32]) -> Result<(), I::Error> {
        for Cursor { term, documents, values } in self.terms(terms)?.iter().flat_map(Term::cursors)
        {
            for (&document, &value) in documents.iter().zip(values) {
                if let Some(score) = scores.get_mut(document as usize) {
                    *score += term.count * (term.weigher)(document, value);
                }
            }
        }
        Ok(())
    }

    /// The heaviest term comes first. Scores are always summed in that order, so that they do not
    /// depend on what was skipped.
    fn terms(&self, terms: &[(u32, f32)]) -> Result<Vec<Term<'a, impl Weigher>>, I::Error> {
        let index = self.index;
        let term = |&(term, count): &(u32, f32)| {
            Ok(Term {
                count,
                most: count * index.highest_weight(term)?,
                weigher: index.weigher(term)?,
                postings: index.postings(term)?,
                later: index.later_postings(term),
            })
        };
        let mut terms = terms.iter().map(term).collect::<Result<Vec<_>, _>>()?;
        terms.sort_by(|a, b| b.most.total_cmp(&a.most));
        Ok(terms)
    }
}

fn max_score(
    cursors: &mut [Cursor<impl Weigher>],
    among: Option<&RowSet>,
    n: usize,
    best: &mut TopN,
) {
    // The most that the terms from each on can add.
    let mut rest = vec![0.0; cursors.len() + 1];
    for (at, cursor) in cursors.iter().enumerate().rev() {
        rest[at] = rest[at + 1] + SLACK * cursor.term.most;
    }
    let mut window = Window::default();
    let mut candidates = Vec::new();
    loop {
        let floor = best.floor() / SLACK;
        let needed = rest[..cursors.len()].partition_point(|&most| most >= floor);
        let (heavy, light) = cursors.split_at_mut(needed);
        let firsts = heavy.iter().filter_map(|cursor| cursor.documents.first());
        let Some(&first) = firsts.min() else { return };
        window.start = first as usize;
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
    marks: [u64; WINDOW / 64],
}

impl Default for Window {
    fn default() -> Self {
        Self { start: 0, sums: [0.0; WINDOW], marks: [0; WINDOW / 64] }
    }
}

impl Window {
    fn add(&mut self, cursor: &mut Cursor<impl Weigher>, among: Option<&RowSet>) {
        let end = self.start + WINDOW;
        let mut done = 0;
        for &document in cursor.documents.iter().take_while(|&&other| (other as usize) < end) {
            if among.is_none_or(|among| among.contains(document as usize)) {
                let at = (document as usize).wrapping_sub(self.start) % WINDOW;
                self.sums[at] += cursor.score(done);
                self.marks[at / 64] |= 1 << (at % 64);
            }
            done += 1;
        }
        cursor.skip(done);
    }

    /// Clears it, and lists the documents whose sums are at least `least`.
    fn drain(&mut self, least: f32, out: &mut Vec<Hit>) {
        for (word, marks) in self.marks.iter_mut().enumerate() {
            while *marks != 0 {
                let at = 64 * word + marks.trailing_zeros() as usize;
                *marks &= *marks - 1;
                let score = std::mem::take(&mut self.sums[at]);
                if score >= least {
                    out.push(Hit { row: self.start + at, score });
                }
            }
        }
    }
}
