//! What each topic of PLSI stands for, and how common it is.

use lsa_core::{CsrView, RowId, TermId, ThemeId};
use lsa_linalg::Panel;
use lsa_model::{Model, Verdict, sum_rows};
use lsa_neighbors::Hit;
use rayon::prelude::*;

use crate::error::Result;
use crate::extremes::{Poles, extremes};
use crate::names::{NAME_WORDS, phrased_names};
use crate::quotes::{quote, typical_rows};
use crate::scored::{Scored, scored};
use crate::topic::{COHERENCE_WORDS, Pole, Topic, TopicOptions};

pub(crate) struct Described {
    pub topics: Vec<Topic>,
    /// The theme of each row.
    pub of_rows: Vec<Option<ThemeId>>,
    /// The theme of each document, by its whole text.
    pub of_documents: Vec<Option<ThemeId>>,
}

/// With `by_name`, topics that have one name are one, and those that were dropped are left out.
pub(crate) fn describe(model: &Model, options: &TopicOptions, by_name: bool) -> Result<Described> {
    let notes = model.theme_notes()?;
    let k = model.space()?.dimensions();
    let theme_of = |topic| if by_name { notes.theme_of(topic) } else { Some(topic) };
    let members = |theme| (0..k).filter(|&topic| theme_of(topic) == Some(theme)).collect();
    let groups: Vec<Vec<usize>> =
        (0..k).map(members).filter(|topics: &Vec<_>| !topics.is_empty()).collect();

    let judge = model.judge(by_name)?;
    let counts = model.document_counts()?;
    let found = judge.verdicts_on_counts(&counts);
    let themes = |found: &[Option<Verdict>]| -> Vec<_> {
        found.iter().map(|&verdict| Some(ThemeId(verdict?.theme))).collect()
    };
    let of_documents = match model.documents().has_passages() {
        true => {
            themes(&judge.verdicts_on_counts(&sum_rows(counts.view(), &model.documents().spans()?)))
        }
        false => themes(&found),
    };
    let mut sizes = vec![0; k];
    of_documents.iter().flatten().for_each(|&theme| sizes[theme] += 1);
    let mut rows = vec![Vec::new(); k];
    for (row, verdict) in found.iter().enumerate() {
        verdict
            .iter()
            .for_each(|verdict| rows[verdict.theme].push(Hit { row, score: verdict.strength }));
    }
    let rows: Vec<_> = groups.iter().map(|topics| std::mem::take(&mut rows[topics[0]])).collect();

    let terms = leading_terms(model, counts.view(), &groups, options)?;
    let shown = |hits: &[Hit], n: usize| {
        let mut hits: Vec<_> = hits.iter().copied().take(n).collect();
        if options.relevance.is_none() {
            hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        hits
    };
    // Names are drawn from the same words, however many are shown.
    let columns =
        |hits: &Vec<Hit>| shown(hits, COHERENCE_WORDS).iter().map(|hit| hit.row).collect();
    let columns: Vec<Vec<usize>> = terms.iter().map(columns).collect();
    let coherences = lsa_eval::coherence(counts.view(), &columns);
    let names = phrased_names(model, &columns, &rows)?;

    let topic = |(at, topics): (usize, &Vec<usize>)| {
        let theme = topics[0];
        let typical = typical_rows(model, counts.view(), &rows[at], options.documents)?;
        let quotes = typical.iter().map(|hit| quote(model, &judge, hit.row, theme, &columns[at]));
        // Merged themes are as stable as their parts, on average.
        let stability = topics.iter().map(|&topic| notes.stability.get(topic)).sum::<Option<f64>>();
        Ok(Topic {
            id: ThemeId(theme),
            name: notes.name(theme).unwrap_or(&names[at]).into(),
            share: sizes[theme] as f64 / sizes.iter().sum::<usize>().max(1) as f64,
            size: Some(sizes[theme]),
            stability: stability.map(|sum| sum / topics.len() as f64),
            quotes: quotes.filter_map(Result::transpose).collect::<Result<_>>()?,
            positive: Pole {
                terms: scored(shown(&terms[at], options.terms)),
                documents: typical
                    .iter()
                    .map(|hit| Scored { id: RowId(hit.row), score: hit.score })
                    .collect(),
            },
            negative: Pole::default(),
            coherence: Some(coherences[at]),
        })
    };
    let topics = groups.par_iter().enumerate().map(topic).collect::<Result<_>>()?;
    Ok(Described { topics, of_rows: themes(&found), of_documents })
}

/// For each topic of PLSI, its `n` leading terms at one [relevance](TopicOptions::relevance) after another.
pub fn relevant_terms(
    model: &Model,
    n: usize,
    relevances: &[f64],
) -> Result<Vec<Vec<Scored<TermId>>>> {
    let counts = model.document_counts()?;
    let groups: Vec<_> = (0..model.space()?.dimensions()).map(|topic| vec![topic]).collect();
    let mut terms = vec![Vec::new(); groups.len()];
    for &relevance in relevances {
        let options = TopicOptions { terms: n, documents: 0, relevance: Some(relevance) };
        for (terms, hits) in
            terms.iter_mut().zip(leading_terms(model, counts.view(), &groups, &options)?)
        {
            terms.extend(hits.into_iter().take(n));
        }
    }
    Ok(terms.into_iter().map(scored).collect())
}

/// For each group of topics, its leading terms from the first down, each with its probability.
fn leading_terms(
    model: &Model,
    counts: CsrView<f64>,
    groups: &[Vec<usize>],
    options: &TopicOptions,
) -> Result<Vec<Vec<Hit>>> {
    let space = model.space()?;
    let topics = space.terms()?;
    let shares = model.info().fitted.shares().unwrap_or_default();
    let merged = Panel::from_fn(topics.nrows(), groups.len(), |term, at| match groups[at][..] {
        [topic] => topics[(term, topic)],
        ref several => {
            let parts =
                several.iter().map(|&topic| shares[topic] * f64::from(topics[(term, topic)]));
            (parts.sum::<f64>() / several.iter().map(|&topic| shares[topic]).sum::<f64>()) as f32
        }
    });
    let frequencies = space.background()?;
    let totals = model.vocabulary().totals()?;
    let mut holders = vec![0.0; counts.cols()];
    counts.indices().iter().for_each(|&term| holders[term as usize] += 1.0);
    let is_word = model.vocabulary().has_letter()?;

    // Long texts are full of words that are common everywhere. In short ones, a common word tells more.
    let power = if lsa_model::is_short(counts.nnz(), counts.rows()) { 0.5 } else { 2.0 };
    let mut ranks = merged.clone();
    ranks.par_rows_mut().enumerate().for_each(|(term, probabilities)| {
        match (frequencies[term], options.relevance) {
            (0.0, _) => probabilities.fill(0.0),
            (frequency, Some(lambda)) => {
                probabilities.iter_mut().for_each(|p| *p *= frequency.powf(lambda - 1.0) as f32)
            }
            (frequency, None) => {
                // Bare numbers come last, and so only where there are no words.
                let spread =
                    (holders[term] / totals[term]) as f32 * if is_word[term] { 1.0 } else { 1e-9 };
                // The small constant ranks by probability where no word stands out, as with one topic.
                let surprise =
                    |lift: f32| if lift > 1.0 { lift.ln().powf(power) + 1e-3 } else { 1e-3 };
                probabilities
                    .iter_mut()
                    .for_each(|p| *p *= spread * surprise(*p / frequency as f32));
            }
        }
    });
    let leading = extremes(ranks.view(), options.terms.max(COHERENCE_WORDS));
    let of_group = |(at, [hits, _]): (usize, Poles)| {
        let mut hits: Vec<_> =
            hits.into_iter().map(|hit| Hit { score: merged.row(hit.row)[at], ..hit }).collect();
        // A short list is better than one filled up with words that say nothing of the theme.
        let stands_out = |hit: &Hit| f64::from(hit.score) > 1.001 * frequencies[hit.row];
        if options.relevance.is_none()
            && hits.iter().filter(|hit| stands_out(hit)).count() >= NAME_WORDS
        {
            hits.retain(stands_out);
        }
        hits
    };
    Ok(leading.into_iter().enumerate().map(of_group).collect())
}
