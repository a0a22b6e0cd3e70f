//! A first theme for each of some documents: its cluster, or the codebook's name for it.

use lsa_core::sprs::CsVecViewI;
use lsa_core::{Csr, CsrView, Progress};
use lsa_eval::Contingency;
use lsa_linalg::Panel;
use lsa_lpi::Lpi;
use lsa_neighbors::{KMeansOptions, Points};
use lsa_sparse::{drop_unused_columns, filter_entries, select_rows};
use lsa_weight::Scheme;
use rayon::prelude::*;

use crate::error::{ModelError, Result};
use crate::method::lpi::{Keywords, LpiFit, LpiSettings, is_short, without_structure};
use crate::method::vectors::Folded;

/// Themes are found again in so many random parts of the documents, to see which of them come back.
const RESAMPLES: u64 = 2;
const RESAMPLED_SHARE: f64 = 0.8;
const MOST_RESAMPLED: usize = 4000;
/// From this many documents on, a word that only one has is left out.
const MANY: usize = 1000;
/// A stray is less like the rest of its theme than this share of how alike any two documents are.
const STRAY: f64 = 0.4;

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
    let mut holders = vec![0u32; counts.cols()];
    counts.indices().iter().for_each(|&term| holders[term as usize] += 1);
    let least = if counts.rows() >= MANY && holders.iter().any(|&count| count > 1) { 2 } else { 1 };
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
        let clusters =
            (self.k > named).then(|| self.clusters(rows, restarts, seed)).transpose()?.flatten();
        if named == 0 {
            return Ok(clusters);
        }
        let matched = self.keywords.best_matches(rows);
        if matched.iter().all(Option::is_none) {
            return Err(ModelError::NoKeywords);
        }
        let mut themes = self.keywords.guess_by(rows, self.map, self.progress)?;
        let Some(clusters) = clusters else { return Ok(Some(themes)) };

        // The clusters in which keywords are rarest are what the codebook misses.
        let mut tallies = vec![[0.0f64; 2]; self.k];
        for (cluster, matched) in clusters.iter().zip(&matched) {
            if let Some(cluster) = *cluster {
                tallies[cluster][usize::from(matched.is_some())] += 1.0;
            }
        }
        let rarity = |&cluster: &usize| (tallies[cluster][1] + 0.5) / tallies[cluster][0];
        let mut free: Vec<usize> = (0..self.k).collect();
        free.sort_by(|a, b| rarity(a).total_cmp(&rarity(b)));
        free.truncate(self.k - named);
        for ((theme, cluster), matched) in themes.iter_mut().zip(clusters).zip(matched) {
            let place = free.iter().position(|&free| Some(free) == cluster && matched.is_none());
            *theme = place.map(|place| named + place).or(*theme);
        }
        Ok(Some(themes))
    }

    fn clusters(
        &self,
        rows: CsrView<f32>,
        restarts: usize,
        seed: u64,
    ) -> Result<Option<Vec<Option<usize>>>> {
        let Some(map) = self.map else { return Ok(None) };
        self.progress.update("clustering", 0, None)?;
        let vectors = Folded::by_linear_map(map, &[0.0], rows)?.vectors;
        let points = Points::unit_dense(vectors.view(), LpiFit::CLUSTER_SOFTNESS);
        let groups = KMeansOptions { clusters: Some(self.k), restarts, seed }.group(rows, &points);
        Ok(groups
            .ok()
            .filter(|groups| groups.clustering.clusters == self.k)
            .map(|groups| groups.clustering.assignments))
    }
}
