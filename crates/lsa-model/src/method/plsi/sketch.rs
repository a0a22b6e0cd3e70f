//! A first theme for each of some documents: its cluster, or the codebook's name for it.

use lsa_core::sprs::CsVecViewI;
use lsa_core::{Csr, CsrView, Progress};
use lsa_eval::Contingency;
use lsa_linalg::Panel;
use lsa_lpi::Lpi;
use lsa_neighbors::KMeansOptions;
use lsa_sparse::{drop_unused_columns, filter_entries, select_rows};
use lsa_weight::Scheme;
use rayon::prelude::*;

use crate::error::{ModelError, Result};
use crate::method::lpi::{Keywords, LpiFit, LpiSettings, is_short, without_structure};
use crate::options::default_min_df;

/// Themes are found again in so many random parts of the documents, to see which of them come back.
const RESAMPLES: u64 = 2;
const RESAMPLED_SHARE: f64 = 0.8;
const MOST_RESAMPLED: usize = 4000;
/// A stray is less like the rest of its theme than this share of how alike any two documents are.
const STRAY: f64 = 0.4;
/// A name claims a cluster if its keywords are over this share as common there as where they are commonest.
const CLAIM: f64 = 0.4;

pub(super) struct Sketch {
    /// The theme of each document. The codebook's names come first. A stray has none.
    pub themes: Vec<Option<usize>>,
    /// For each theme, its mean Jaccard overlap with the likest theme of a resample.
    pub stability: Vec<f64>,
}

impl Sketch {
    /// `None` if the documents are too few or too alike for `k` themes.
    pub fn new(
        counts: CsrView<f32>,
        k: usize,
        keywords: &Keywords,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let (rows, terms) = weighted(counts)?;
        let settings = LpiSettings { groups: Some(k), ..LpiSettings::default() };
        let fit = settings.fit(rows.view(), rows.view(), &vec![None; rows.rows()], 0, progress);
        let map = without_structure(fit)?.map(|fit| fit.0);
        let finder = Finder { k, map: map.as_ref(), keywords: &keywords.among(&terms), progress };
        let Some(themes) = finder.themes(rows.view(), KMeansOptions::default().restarts, 0)? else {
            return Ok(None);
        };

        let resample = |seed: u64| {
            let mut some: Vec<usize> = (0..rows.rows()).collect();
            fastrand::Rng::with_seed(seed).shuffle(&mut some);
            some.truncate(MOST_RESAMPLED.min((RESAMPLED_SHARE * some.len() as f64) as usize));
            let again = finder.themes(select_rows(rows.view(), &some).view(), 1, seed).ok()??;
            Some(
                some.iter().zip(again).filter_map(|(&row, again)| themes[row].zip(again)).collect(),
            )
        };
        let tables: Vec<Contingency> =
            (1..=RESAMPLES).into_par_iter().filter_map(resample).collect();
        let mean = |theme| {
            tables.iter().map(|table| table.best_overlap(theme)).sum::<f64>() / tables.len() as f64
        };
        let stability = (0..k).filter(|_| !tables.is_empty()).map(mean).collect();
        Ok(Some(Self { themes: without_strays(rows.view(), &themes, k), stability }))
    }
}

/// Every row has to go somewhere, even "No comment" or one in another language. Such a row must not
/// teach its theme its words. `rows` are of unit length.
fn without_strays(rows: CsrView<f32>, themes: &[Option<usize>], k: usize) -> Vec<Option<usize>> {
    let members =
        || rows.outer_iterator().zip(themes).filter_map(|(row, &theme)| Some((row, theme?)));
    // The last column is for all themes together.
    let mut sums = Panel::<f64>::zeros(rows.cols(), k + 1);
    let mut sizes = vec![0.0f64; k + 1];
    for (row, theme) in members() {
        for at in [theme, k] {
            row.iter().for_each(|(term, &weight)| sums.row_mut(term)[at] += f64::from(weight));
            sizes[at] += 1.0;
        }
    }
    let mean_cosine = |at: usize| {
        (sums.view().col(at).squared_norm_l2() - sizes[at])
            / (sizes[at] * (sizes[at] - 1.0)).max(1.0)
    };
    let means: Vec<f64> = (0..=k).map(mean_cosine).collect();
    let kept = |(row, theme): (CsVecViewI<f32, u32>, &Option<usize>)| {
        theme.filter(|&theme| {
            let with_all: f64 =
                row.iter().map(|(term, &weight)| f64::from(weight) * sums.row(term)[theme]).sum();
            // A loose theme is not all strays because another one is tight.
            with_all - 1.0 + 1e-4 >= STRAY * means[theme].min(means[k]) * (sizes[theme] - 1.0)
        })
    };
    rows.outer_iterator().zip(themes).map(kept).collect()
}

/// As a model of LPI would weight them, in the columns that are left; and which those are.
fn weighted(counts: CsrView<f32>) -> Result<(Csr<f32>, Vec<usize>)> {
    let mut holders = vec![0u64; counts.cols()];
    counts.indices().iter().for_each(|&term| holders[term as usize] += 1);
    let least = default_min_df(counts.rows(), &holders);
    let (counts, terms) =
        drop_unused_columns(filter_entries(counts, |_, term| holders[term] >= least));
    let mut weigher = Scheme::TFIDF.fit(counts.view())?;
    if is_short(counts.nnz(), counts.rows()) {
        weigher.term_weights.iter_mut().for_each(|weight| *weight = weight.sqrt());
    }
    Ok((weigher.transform(counts.view())?, terms))
}

struct Finder<'a> {
    k: usize,
    map: Option<&'a Lpi<f32>>,
    keywords: &'a Keywords,
    progress: &'a dyn Progress,
}

impl Finder<'_> {
    fn themes(
        &self,
        rows: CsrView<f32>,
        restarts: usize,
        seed: u64,
    ) -> Result<Option<Vec<Option<usize>>>> {
        let named = self.keywords.labels();
        if named == 0 {
            return self.clusters(rows, self.k, restarts, seed);
        }
        let matched = self.keywords.best_matches(rows);
        if matched.iter().all(Option::is_none) {
            return Err(ModelError::NoKeywords);
        }
        let mut themes = self.keywords.guess_by(rows, self.map, self.progress)?;
        let free = self.k - named;
        if free == 0 {
            return Ok(Some(themes));
        }

        let fine = self.clusters(rows, 2 * self.k, restarts, seed)?;
        let Some(fine) = fine.or_else(|| self.clusters(rows, self.k, restarts, seed).ok()?) else {
            return Ok(Some(themes));
        };
        let missed = missed_rows(&fine, &matched, named, free);
        let found = match free {
            1 => Some(vec![Some(0); missed.len()]),
            _ => self.clusters(select_rows(rows, &missed).view(), free, restarts, seed)?,
        };
        for (&row, cluster) in missed.iter().zip(found.into_iter().flatten()) {
            themes[row] = cluster.map(|cluster| named + cluster);
        }
        Ok(Some(themes))
    }

    fn clusters(
        &self,
        rows: CsrView<f32>,
        count: usize,
        restarts: usize,
        seed: u64,
    ) -> Result<Option<Vec<Option<usize>>>> {
        let Some(map) = self.map else { return Ok(None) };
        self.progress.update("clustering", 0, None)?;
        let points = LpiFit::directions_by(map, rows)?;
        let groups = KMeansOptions { clusters: Some(count), restarts, seed }.group(rows, &points);
        Ok(groups
            .ok()
            .filter(|groups| groups.clustering.clusters == count)
            .map(|groups| groups.clustering.assignments))
    }
}

/// The rows without a keyword in the clusters that no name claims, and in at least `free` clusters.
fn missed_rows(
    clusters: &[Option<usize>],
    matched: &[Option<usize>],
    named: usize,
    free: usize,
) -> Vec<usize> {
    let count = clusters.iter().flatten().max().map_or(0, |last| last + 1);
    let mut sizes = vec![1.0f64; count];
    let mut uses = vec![vec![0.0; count]; named];
    for (cluster, name) in
        clusters.iter().zip(matched).filter_map(|(&cluster, name)| Some((cluster?, name)))
    {
        sizes[cluster] += 1.0;
        name.iter().for_each(|&name| uses[name][cluster] += 1.0);
    }
    // Each name is measured against its own best cluster, since some have much rarer keywords than others.
    let mut claims = vec![0.0f64; count];
    for uses in uses {
        let rates = || uses.iter().zip(&sizes).map(|(uses, size)| uses / size);
        let best = rates().fold(f64::MIN_POSITIVE, f64::max);
        claims.iter_mut().zip(rates()).for_each(|(claim, rate)| *claim = claim.max(rate / best));
    }
    let mut sorted = claims.clone();
    sorted.sort_by(f64::total_cmp);
    let highest = sorted.get(free - 1).map_or(CLAIM, |claim| claim.max(CLAIM));
    let is_missed = |&row: &usize| {
        matched[row].is_none() && clusters[row].is_some_and(|cluster| claims[cluster] <= highest)
    };
    (0..clusters.len()).filter(is_missed).collect()
}
