//! Topics that people can hand on as themes: EM on the [`Lessons`], and what follows it.

use lsa_core::Reducer;
use lsa_linalg::Panel;
use lsa_linalg::faer::linalg::matmul::matmul;
use lsa_linalg::faer::{Accum, Mat, MatRef, Par};
use lsa_plsi::{Mixing, Plsi, PlsiOptions, ShardedFit, Temperature};
use rayon::prelude::*;

use super::judge::Judge;
use super::lessons::Lessons;
use super::solve::solve;
use crate::error::Result;
use crate::method::contract::Job;

/// What a model says of its topics, beside their words. Each list is empty, or has an entry for each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ThemeNotes {
    /// The name that a codebook gave each. Topics with one name are one theme, and one with an
    /// empty name is dropped.
    pub names: Vec<Option<String>>,
    /// The mean Jaccard overlap of its documents with those of the likest theme of a resample.
    pub stability: Vec<f64>,
    /// The codebook's keywords that no document has.
    pub unused_keywords: Vec<String>,
}

impl ThemeNotes {
    /// The name that a topic was given.
    pub fn name(&self, topic: usize) -> Option<&str> {
        self.names.get(topic)?.as_deref()
    }

    /// The first topic with this one's name; `None` if it is dropped.
    pub fn theme_of(&self, topic: usize) -> Option<usize> {
        match self.name(topic) {
            None => Some(topic),
            Some("") => None,
            name => (0..=topic).find(|&other| self.name(other) == name),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

pub(super) struct Themes {
    pub fit: ShardedFit<f32>,
    /// For each topic, the first theme that it came from.
    pub sources: Vec<usize>,
    /// That of each topic, or nothing.
    pub stability: Vec<f64>,
}

/// `None` if the documents are too few or too alike for `k` themes.
pub(super) fn fit(options: &PlsiOptions, k: usize, job: &Job) -> Result<Option<Themes>> {
    let Some(lessons) = Lessons::new(job, k)? else { return Ok(None) };
    // Tempering would let each anchor leak into the other topics, and merge those of long documents.
    // So it is left to the mixes. The seed would only vary the start of a theme that has no rows.
    let untempered =
        PlsiOptions { temperature: Temperature::Fixed(1.0), seed: 0, ..options.clone() };
    let fit = solve(&untempered, &lessons.rows, &[k], Some(&lessons.start), job)?;
    let sources = sources(lessons.start.view(), fit.plsi.topics().view());
    let fit = ShardedFit { plsi: without_anchors(&fit.plsi, &lessons, &sources), ..fit };

    let order = by_size(&fit.plsi, job)?;
    let topics =
        Panel::from_fn(fit.plsi.terms(), k, |term, at| fit.plsi.topics().row(term)[order[at]]);
    let mixing = fit.plsi.mixing();
    let beta = match options.temperature {
        Temperature::Fixed(beta) => beta,
        _ => mixing.beta,
    };
    let shares = order.iter().map(|&at| mixing.shares[at]).collect();
    let mixing = Mixing { shares, beta, ..mixing.clone() };
    let plsi = Plsi::from_parts(topics, fit.plsi.background().into(), mixing);
    let sources: Vec<_> = order.iter().map(|&at| sources[at]).collect();
    let stability =
        sources.iter().filter_map(|&source| lessons.stability.get(source).copied()).collect();
    Ok(Some(Themes { fit: ShardedFit { plsi, ..fit }, sources, stability }))
}

/// For each topic, the column of the start that it came from. The likest pairs are matched first.
pub(super) fn sources(start: MatRef<f32>, topics: MatRef<f32>) -> Vec<usize> {
    let roots = |columns: MatRef<f32>| {
        let sums: Vec<f32> = columns.col_iter().map(|column| column.sum().max(1e-30)).collect();
        Panel::from_fn(columns.nrows(), sums.len(), |term, at| {
            (columns[(term, at)] / sums[at]).sqrt()
        })
    };
    let k = topics.ncols();
    let mut overlaps = Mat::zeros(k, k);
    matmul(
        &mut overlaps,
        Accum::Replace,
        roots(topics).view().transpose(),
        roots(start).view(),
        1.0,
        Par::Seq,
    );
    let mut pairs: Vec<_> = (0..k * k).map(|pair| (pair / k, pair % k)).collect();
    pairs.sort_by(|&a, &b| overlaps[b].total_cmp(&overlaps[a]));
    let mut sources = vec![None; k];
    let mut is_taken = vec![false; k];
    for (topic, source) in pairs {
        if sources[topic].is_none() && !is_taken[source] {
            sources[topic] = Some(source);
            is_taken[source] = true;
        }
    }
    sources.into_iter().flatten().collect()
}

/// The topics in the terms alone. A word that few texts have is drawn toward the background, since
/// it says which text it came from more than which theme. One that a single text has says nothing.
fn without_anchors(plsi: &Plsi<f32>, lessons: &Lessons, sources: &[usize]) -> Plsi<f32> {
    let terms = lessons.holders.len();
    let of_terms: f64 = plsi.background()[..terms].iter().sum();
    let background: Vec<f64> =
        plsi.background()[..terms].iter().map(|share| share / of_terms).collect();
    let mut topics = Panel::copy_of(plsi.topics().view().subrows(0, terms));
    // In a theme of a handful of texts, even one is a good part of it.
    let doubt = (lessons.sizes.iter().sum::<f64>() / sources.len() as f64 / 5.0).clamp(0.1, 3.0);
    let trust = |term: usize| {
        let others = (f64::from(lessons.holders[term]) - doubt.min(1.0)).max(0.0);
        others / (others + doubt)
    };
    // The trusted part of each topic is scaled to fill what the rest leaves.
    let room: f64 = (0..terms).map(|term| trust(term) * background[term]).sum();
    let trusted = lsa_linalg::weighted_row_sum(topics.view(), trust);
    topics.par_rows_mut().enumerate().for_each(|(term, row)| {
        let (trust, usual) = (trust(term), background[term]);
        for (own, &sum) in row.iter_mut().zip(&trusted) {
            let scaled = if sum > 0.0 { f64::from(*own) * room / sum } else { usual };
            *own = (trust * scaled + (1.0 - trust) * usual) as f32;
        }
    });

    let rows = lessons.sizes.iter().sum::<f64>() + sources.len() as f64;
    let shares = sources.iter().map(|&source| (lessons.sizes[source] + 1.0) / rows).collect();
    Plsi::from_parts(topics, background, Mixing { shares, ..plsi.mixing().clone() })
}

/// The topics, from the one with the most rows down.
fn by_size(plsi: &Plsi<f32>, job: &Job) -> Result<Vec<usize>> {
    let judge = Judge::new(plsi.topics().view(), plsi.background(), &plsi.mixing().shares);
    let mut sizes = vec![0usize; plsi.dimensions()];
    job.rows.for_each("counting themes", job.progress, |rows| {
        judge.verdicts(rows).into_iter().flatten().for_each(|verdict| sizes[verdict.theme] += 1);
        Ok(())
    })?;
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&topic| std::cmp::Reverse(sizes[topic]));
    Ok(order)
}
