//! What unrelated texts score. Long ones share more ordinary words, so it rises with their length.
//!
//! They are drawn from the model's own documents: a text is words of one that is long enough. If
//! few are, it goes on with documents from that one's neighbourhood, so as to stay on its subject.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use lsa_core::Csr;
use lsa_model::{Hit, Model};
use lsa_neighbors::Points;
use lsa_sparse::SparseRows;
use rayon::prelude::*;

use crate::error::Result;

const SUBJECTS: usize = 64;
const FEWEST_SUBJECTS: usize = 8;
/// Documents among which long enough ones are looked for.
const CANDIDATES: usize = 1024;
/// A neighbourhood is this part of the collection; and up to five times that, if a text needs it.
const NEIGHBORHOODS: usize = 50;
/// Lengths are rounded to this many steps for each doubling.
const STEPS: f64 = 4.0;

/// The cosines of unrelated texts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Baseline {
    /// Their mean.
    pub mean: f32,
    /// One in twenty is above this.
    pub high: f32,
}

/// The baselines for pairs of some texts, each worked out when it is first needed.
pub(crate) struct Baselines {
    /// Each text's length, rounded.
    lengths: Vec<usize>,
    /// By length: unrelated texts, and the rows that they start from.
    texts: BTreeMap<usize, (Vec<usize>, Points)>,
    /// The baselines so far, by the shorter and the longer length.
    known: BTreeMap<[usize; 2], Option<Baseline>>,
}

impl Baselines {
    pub fn of(&mut self, pairs: &[[usize; 2]]) -> Vec<Option<Baseline>> {
        let lengths = |&[a, b]: &[usize; 2]| {
            let a = self.lengths[a];
            let b = self.lengths[b];
            [a.min(b), a.max(b)]
        };
        let pairs: Vec<[usize; 2]> = pairs.iter().map(lengths).collect();
        let new: BTreeSet<_> =
            pairs.iter().filter(|pair| !self.known.contains_key(*pair)).collect();
        let found: Vec<_> = new.into_par_iter().map(|&pair| (pair, self.measure(pair))).collect();
        self.known.extend(found);
        pairs.iter().map(|pair| self.known[pair]).collect()
    }

    fn measure(&self, [shorter, longer]: [usize; 2]) -> Option<Baseline> {
        let (rows_a, a) = self.texts.get(&shorter)?;
        let (rows_b, b) = self.texts.get(&longer)?;
        let all = (0..rows_a.len()).flat_map(|i| (0..rows_b.len()).map(move |j| (i, j)));
        let others = all.filter(|&(i, j)| rows_a[i] != rows_b[j]);
        let mut cosines: Vec<f32> = others.filter_map(|(i, j)| a.cosine(i, b, j)).collect();
        cosines.sort_unstable_by(f32::total_cmp);
        let high = *cosines.get(cosines.len() * 19 / 20)?;
        Some(Baseline { mean: cosines.iter().sum::<f32>() / cosines.len() as f32, high })
    }
}

pub(crate) struct Unrelated<'a> {
    model: &'a Model,
    /// Rows in random order, each with its counts.
    candidates: Vec<(usize, Csr<f64>)>,
    seed: u64,
}

impl<'a> Unrelated<'a> {
    pub fn new(model: &'a Model, seed: u64) -> Result<Self> {
        let mut rows: Vec<usize> = (0..model.info().documents).collect();
        Rng::with_seed(seed).shuffle(&mut rows);
        let mut ids = BTreeSet::new();
        let mut candidates = Vec::new();
        for row in rows.into_iter().take(CANDIDATES) {
            let counts = model.counts_of(row)?;
            // Passages of one document are related.
            if counts.nnz() > 0 && ids.insert(model.documents().id(row)?) {
                candidates.push((row, counts));
            }
        }
        Ok(Self { model, candidates, seed })
    }

    /// The baselines for texts with these sums of counts.
    pub fn baselines(&self, lengths: &[f64]) -> Result<Baselines> {
        let rounded =
            |length: &f64| ((length.log2() * STEPS).round() / STEPS).exp2().round() as usize;
        let lengths: Vec<usize> = lengths.iter().map(rounded).collect();
        let has_enough = self.candidates.len() >= FEWEST_SUBJECTS;
        let distinct: BTreeSet<usize> =
            lengths.iter().copied().filter(|&length| has_enough && length > 0).collect();
        let texts = distinct.into_par_iter().map(|length| Ok((length, self.texts(length)?)));
        Ok(Baselines { lengths, texts: texts.collect::<Result<_>>()?, known: BTreeMap::new() })
    }

    /// Texts of this length, and the rows that they start from.
    fn texts(&self, length: usize) -> Result<(Vec<usize>, Points)> {
        let model = self.model;
        let info = self.model.info();
        let size = |counts: &Csr<f64>| (counts.data().iter().sum::<f64>() as usize).min(length);
        let mut subjects: Vec<_> = self.candidates.iter().collect();
        subjects.sort_by_key(|subject| std::cmp::Reverse(size(&subject.1)));
        let long_enough = subjects.partition_point(|subject| size(&subject.1) == length);
        subjects.truncate(if long_enough >= 2 * FEWEST_SUBJECTS {
            long_enough.min(SUBJECTS)
        } else {
            SUBJECTS
        });
        let mut neighbors = vec![Vec::new(); subjects.len()];
        if long_enough < subjects.len() {
            let needed = 2 * length / (info.mean_size.0 as usize).max(1) + 2;
            let usual = info.documents / NEIGHBORHOODS;
            let own =
                subjects.iter().map(|subject| SparseRows::copy_of(subject.1.view(), f64::from));
            let own = model.transform_counts(SparseRows::stack(own.collect(), info.terms))?;
            neighbors = model.nearest(own, needed.clamp(usual, 5 * usual + 1), None)?;
        }
        let text = |(&&(first, _), mut hits): (&&(usize, _), Vec<Hit>)| {
            let mut words = Vec::new();
            let mut random = Rng::with_seed(self.seed ^ first as u64);
            random.shuffle(&mut hits);
            let mut rows = [first]
                .into_iter()
                .chain(hits.iter().map(|hit| hit.row).filter(|&row| row != first));
            while let Some(row) = rows.next().filter(|_| words.len() < length) {
                let counts = model.counts_of(row)?;
                let start = words.len();
                for (&column, &count) in counts.indices().iter().zip(counts.data()) {
                    words.extend(std::iter::repeat_n(column, (count.ceil() as usize).min(length)));
                }
                random.shuffle(&mut words[start..]);
            }
            words.truncate(length);
            words.sort_unstable();
            let mut row = SparseRows::with_capacity(0);
            words.chunk_by(u32::eq).for_each(|run| row.push(run[0], run.len() as f64));
            row.end_row();
            Ok(row)
        };
        let counts = SparseRows::stack(
            subjects.par_iter().zip(neighbors).map(text).collect::<Result<_>>()?,
            info.terms,
        );
        Ok((subjects.iter().map(|subject| subject.0).collect(), model.directions(counts)?))
    }
}
