//! What sets a text apart from the model's collection.

use lsa_linalg::Panel;
use lsa_model::{Hit, Model};
use lsa_neighbors::{DenseIndex, NO_SCORE, TopN, inverse_lengths, top};
use lsa_weight::Scores;
use rayon::prelude::*;

use crate::error::Result;

/// Texts whose scores for all terms are held at once.
const BATCH: usize = 128;
/// A word with this many occurrences has half the score that its cosine would give it.
const TOO_RARE: f64 = 20.0;

/// A word that a text uses, or implies.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyword {
    /// The word, as the text or else the collection mostly spells it.
    pub word: String,
    /// Dunning's `G²` for a word of the text; for an implied one, its cosine with the text,
    /// lowered if it is rare.
    pub score: f32,
}

/// For each text, the `n` words that it uses most surprisingly often. None is a bare number.
pub fn keywords(
    model: &Model,
    texts: &[impl AsRef<str> + Sync],
    n: usize,
) -> Result<Vec<Vec<Keyword>>> {
    let tally = model.tally(texts)?;
    let lexicon = &tally.lexicon;
    let totals = model.vocabulary().totals()?;
    // A term that was pruned is as good as unseen.
    let usual =
        |term| model.vocabulary().find(term)?.map_or(Ok(0.0), |column| Ok(totals[column.0]));
    let usual = lexicon.terms.iter().map(usual).collect::<Result<Vec<f64>>>()?;
    let of_text = |row: usize| {
        let counts = tally.matrix.slice_outer(row..row + 1);
        let forms: Vec<_> =
            counts.indices().iter().map(|&spelling| spelling as usize).zip(counts.data()).collect();
        let length = counts.data().iter().sum::<f64>();
        let mut best = TopN::above(n, 0.0);
        for forms in forms.chunk_by(|a, b| lexicon.term_of[a.0] == lexicon.term_of[b.0]) {
            let shown =
                forms.iter().rev().max_by(|a, b| a.1.total_cmp(b.1)).expect("a run is not empty").0;
            let count = forms.iter().map(|form| form.1).sum::<f64>();
            let usual = usual[lexicon.term_of[shown] as usize];
            let scores = Scores::new(count, &[length, count + usual], length + model.info().tokens);
            let word = &lexicon.spellings[shown];
            let is_stray_run = word.contains(' ') && usual == 0.0 && count < 2.0;
            if scores.pmi > 0.0 && word.contains(char::is_alphabetic) && !is_stray_run {
                best.offer(shown, scores.llr as f32);
            }
        }
        let keyword =
            |hit: Hit| Keyword { word: lexicon.spellings[hit.row].into(), score: hit.score };
        best.into_hits().into_iter().map(keyword).collect()
    };
    Ok((0..texts.len()).into_par_iter().map(of_text).collect())
}

/// For each text, the `n` words nearest to it that it does not use in any form.
pub fn related_words(
    model: &Model,
    texts: &[impl AsRef<str> + Sync],
    n: usize,
) -> Result<Vec<Vec<Keyword>>> {
    let counts = model.count(texts)?;
    let points = model.space()?.fold_in(model.weigh(counts.clone())?)?.into_points();
    let terms = model.term_vectors()?;
    let scales = inverse_lengths(terms.view());
    let is_word = model.vocabulary().has_letter()?;
    let trust = |(total, is_word): (&f64, bool)| {
        if is_word { (total / (total + TOO_RARE)) as f32 } else { NO_SCORE }
    };
    let trust: Vec<f32> = model.vocabulary().totals()?.iter().zip(is_word).map(trust).collect();
    let mut all = Vec::new();
    for (points, first) in points
        .view()
        .par_row_chunks(BATCH)
        .collect::<Vec<_>>()
        .into_iter()
        .zip((0..).step_by(BATCH))
    {
        let mut cosines: Panel<f32> = DenseIndex::new(terms.view(), &scales).cosines(points);
        let of_text = |(at, scores): (usize, &mut [f32])| {
            scores.iter_mut().zip(&trust).for_each(|(score, &trust)| {
                *score = if *score > 0.0 && trust > 0.0 { *score * trust } else { NO_SCORE }
            });
            counts
                .slice_outer(first + at..first + at + 1)
                .indices()
                .iter()
                .for_each(|&used| scores[used as usize] = NO_SCORE);
            let keyword =
                |hit: Hit| Ok(Keyword { word: model.term(hit.row)?.into(), score: hit.score });
            top(scores, n).into_iter().map(keyword).collect::<Result<Vec<_>>>()
        };
        all.extend(cosines.par_rows_mut().enumerate().map(of_text).collect::<Result<Vec<_>>>()?);
    }
    Ok(all)
}
