//! The rows that themes are learnt from: each text once, without its footer, and tied to its first theme.
//!
//! Left to itself, EM evens the themes out, and ends somewhere else from each start. So each row
//! also gets tokens of an *anchor*: a further term that stands for its first theme.

use std::collections::{HashMap, HashSet};

use lsa_core::{Csr, CsrView, RowBlocks};
use lsa_linalg::Panel;
use lsa_sparse::{SparseRows, build_rows, select_rows};

use super::judge::Judge;
use super::repeats::{Footers, digests};
use super::sketch::Sketch;
use crate::blocks::{BlockWriter, Blocks};
use crate::error::Result;
use crate::method::contract::Job;

/// The most rows and entries that the first themes are found in.
const SAMPLE_ROWS: u64 = 10_000;
const SAMPLE_ENTRIES: u64 = 1_000_000;
/// With a codebook it is so many times that, since few rows hold a keyword.
const FOR_CODEBOOK: u64 = 3;
/// The memory that clustering takes for each.
const ROW_BYTES: u64 = 8000;
const ENTRY_BYTES: u64 = 160;
/// For each token of a row, it gets so many of its anchor.
const ANCHOR_TOKENS: f32 = 3.0;

pub(super) struct Lessons {
    /// Their columns are the terms, and then an anchor for each theme.
    pub rows: Blocks<f32>,
    /// The counts of the first themes, with a row for each of those columns.
    pub start: Panel<f32>,
    /// How many of the rows with a first theme hold each term.
    pub holders: Vec<f32>,
    /// How many of the rows each first theme has.
    pub sizes: Vec<f64>,
    /// As in a [`Sketch`]. It is empty after a warm start.
    pub stability: Vec<f64>,
}

impl Lessons {
    /// `None` if the documents are too few or too alike for `k` first themes.
    pub fn new(job: &Job, k: usize) -> Result<Option<Self>> {
        let whole = sample(job)?;
        let footers = Footers::find(whole.view());
        let sample = footers.strip(whole.view());
        drop(whole);
        let sample = select_rows(
            sample.view(),
            &firsts(&digests(sample.view(), job.term_keys), &mut HashSet::new()),
        );
        if sample.rows() == 0 {
            return Ok(None);
        }
        let sketch = match job.start {
            Some(topics) => Some(sketch_by(topics, sample.view())),
            None => Sketch::new(
                without_negated(sample.view(), job.negations).view(),
                k,
                &job.labels.keywords,
                job.progress,
            )?,
        };
        let Some(Sketch { themes, stability }) = sketch else { return Ok(None) };

        let terms = sample.cols();
        let mut first = Sums::new(terms, k);
        first.add(sample.view(), &themes);
        let judge = first.judge();
        let known: HashMap<_, _> =
            digests(sample.view(), job.term_keys).into_iter().zip(themes).collect();
        let mut sums = Sums::new(terms, k);
        let mut writer =
            BlockWriter::new(job.rows.place(), terms + k, true, &job.budget.bounds(k))?;
        let mut push = |rows: CsrView<f32>, themes: &[Option<usize>]| {
            sums.add(rows, themes);
            if rows.rows() > 0 { writer.push(anchored(rows, themes, k)) } else { Ok(()) }
        };
        let mut seen = HashSet::new();
        job.rows.for_each("starting", job.progress, |rows| {
            let rows = footers.strip(rows);
            let digests = digests(rows.view(), job.term_keys);
            let firsts = firsts(&digests, &mut seen);
            let rows = select_rows(rows.view(), &firsts);
            let themes = firsts.iter().zip(judge.verdicts(rows.view())).map(|(&row, verdict)| {
                known.get(&digests[row]).copied().unwrap_or(verdict.map(|verdict| verdict.theme))
            });
            push(rows.view(), &themes.collect::<Vec<_>>())
        })?;
        push(footers.counts.view(), &vec![None; footers.counts.rows()])?;
        let Sums { counts: start, holders, sizes } = sums;
        Ok(Some(Self { rows: writer.finish(), start, holders, sizes, stability }))
    }
}

/// The different rows with the lowest digests, in their order. So a collection and most of it have
/// mostly the same sample, whatever the order of their rows.
fn sample(job: &Job) -> Result<Csr<f32>> {
    let mut all = Vec::new();
    job.rows.for_each("sampling", job.progress, |rows| {
        let lengths = rows.outer_iterator().map(|row| row.nnz() as u64);
        all.extend(digests(rows, job.term_keys).into_iter().zip(lengths).filter(|row| row.0 != 0));
        Ok(())
    })?;
    all.sort_unstable();
    all.dedup();
    let room = job.budget.memory.saturating_sub(job.taken);
    let scale = if job.labels.keywords.labels() > 0 { FOR_CODEBOOK } else { 1 };
    let mut entries = 0;
    let fits = |(row, rows): &(&(u64, u64), u64)| {
        entries += row.1;
        let is_small = *rows <= scale * SAMPLE_ROWS && entries <= scale * SAMPLE_ENTRIES;
        *rows == 1 || (is_small && rows * ROW_BYTES + entries * ENTRY_BYTES <= room)
    };
    let highest = all.iter().zip(1..).take_while(fits).last().map_or(0, |(row, _)| row.0);
    drop(all);

    let mut parts = Vec::new();
    let mut order = Vec::new();
    let mut seen = HashSet::new();
    job.rows.for_each("sampling", job.progress, |rows| {
        let mut digests = digests(rows, job.term_keys);
        digests.iter_mut().filter(|digest| **digest > highest).for_each(|digest| *digest = 0);
        let chosen = firsts(&digests, &mut seen);
        order.extend(chosen.iter().map(|&row| digests[row]));
        parts.push(SparseRows::from(select_rows(rows, &chosen)));
        Ok(())
    })?;
    let mut rows: Vec<usize> = (0..order.len()).collect();
    rows.sort_unstable_by_key(|&row| order[row]);
    Ok(select_rows(SparseRows::stack(parts, job.rows.shape().1).view(), &rows))
}

/// The rows that are not empty, and whose digests have not been seen yet.
fn firsts(digests: &[u64], seen: &mut HashSet<u64>) -> Vec<usize> {
    (0..digests.len()).filter(|&row| digests[row] != 0 && seen.insert(digests[row])).collect()
}

/// Without the words where they are negated, so that "not working" is unlike "working".
fn without_negated(rows: CsrView<f32>, negations: &[[usize; 2]]) -> Csr<f32> {
    let negation_of: HashMap<_, _> =
        negations.iter().map(|&[negation, word]| (word, negation)).collect();
    build_rows(rows.shape(), |row, out| {
        let own = rows.outer_view(row).expect("the row exists");
        for (term, count) in own.iter() {
            let negated = negation_of.get(&term).and_then(|&negation| own.get(negation));
            let rest = count - negated.unwrap_or(&0.0);
            if rest > 0.0 {
                out.push(term as u32, rest);
            }
        }
    })
}

/// The themes that earlier topics give.
fn sketch_by(topics: &Panel<f32>, rows: CsrView<f32>) -> Sketch {
    let k = topics.cols();
    let mean = |term: usize| f64::from(topics.row(term).iter().sum::<f32>()) / k as f64;
    let background: Vec<_> = (0..topics.rows()).map(mean).collect();
    let verdicts = Judge::new(topics.view(), &background, &vec![1.0 / k as f64; k]).verdicts(rows);
    let themes = verdicts.into_iter().map(|verdict| Some(verdict?.theme)).collect();
    Sketch { themes, stability: Vec::new() }
}

fn anchored(rows: CsrView<f32>, themes: &[Option<usize>], k: usize) -> Csr<f32> {
    build_rows((rows.rows(), rows.cols() + k), |row, out| {
        let own = rows.outer_view(row).expect("the row exists");
        own.iter().for_each(|(term, &count)| out.push(term as u32, count));
        if let Some(theme) = themes[row] {
            out.push((rows.cols() + theme) as u32, ANCHOR_TOKENS * own.data().iter().sum::<f32>());
        }
    })
}

/// What the rows of each theme add up to.
struct Sums {
    /// With the anchors' rows below those of the terms.
    counts: Panel<f32>,
    holders: Vec<f32>,
    sizes: Vec<f64>,
}

impl Sums {
    fn new(terms: usize, k: usize) -> Self {
        Self { counts: Panel::zeros(terms + k, k), holders: vec![0.0; terms], sizes: vec![0.0; k] }
    }

    fn add(&mut self, rows: CsrView<f32>, themes: &[Option<usize>]) {
        for (row, theme) in
            rows.outer_iterator().zip(themes).filter_map(|(row, &theme)| Some((row, theme?)))
        {
            row.iter().for_each(|(term, count)| self.counts.row_mut(term)[theme] += count);
            self.counts.row_mut(rows.cols() + theme)[theme] += row.data().iter().sum::<f32>();
            row.indices().iter().for_each(|&term| self.holders[term as usize] += 1.0);
            self.sizes[theme] += 1.0;
        }
    }

    fn judge(self) -> Judge {
        let (terms, k) = (self.holders.len(), self.sizes.len());
        let tokens = |theme: usize| self.counts.row(terms + theme)[theme].max(1e-9);
        let all: f32 = (0..k).map(tokens).sum();
        let topics =
            Panel::from_fn(terms, k, |term, theme| self.counts.row(term)[theme] / tokens(theme));
        let usual = |term: usize| f64::from(self.counts.row(term).iter().sum::<f32>() / all);
        Judge::new(topics.view(), &(0..terms).map(usual).collect::<Vec<_>>(), &self.sizes)
    }
}
