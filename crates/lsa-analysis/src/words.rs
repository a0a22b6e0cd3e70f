//! Word neighbours and analogies, for any model with dimensions.

use lsa_core::TermId;
use lsa_linalg::Panel;
use lsa_model::Model;
use lsa_neighbors::{DenseIndex, Hit, NO_SCORE, inverse_lengths, top};
use rayon::prelude::*;

use crate::error::{AnalysisError, Result};
use crate::scored::{Scored, scored};

const SUGGESTIONS: usize = 5;
/// Analogies whose scores are held at once.
const BATCH: usize = 256;

/// The column of each word, read by the model's rules; none unless it is one term that the model has.
pub(crate) fn columns_of(model: &Model, words: &[&str]) -> Result<Vec<Option<usize>>> {
    let tally = model.tally(words)?;
    let column = |(word, spellings): (&&str, lsa_core::sprs::CsVecViewI<f64, u32>)| {
        let terms = spellings.indices().iter().map(|&spelling| {
            &tally.lexicon.terms[tally.lexicon.term_of[spelling as usize] as usize]
        });
        // A phrase comes with its words, and is longer than each of them.
        let words = terms.clone().filter(|term| !term.contains(' ')).count();
        let whole =
            terms.max_by_key(|term| term.len()).filter(|term| term.split(' ').count() >= words);
        Ok(whole
            .map(|term| model.vocabulary().find(term))
            .transpose()?
            .flatten()
            .or(model.vocabulary().find(word)?)
            .map(|term| term.0))
    };
    words.iter().zip(tally.matrix.outer_iterator()).map(column).collect()
}

/// The `n` terms nearest to the sum of the unit vectors of `plus`, less those of `minus`.
pub fn similar_words(
    model: &Model,
    plus: &[&str],
    minus: &[&str],
    n: usize,
) -> Result<Vec<Scored<TermId>>, AnalysisError> {
    let vectors = model.term_vectors()?;
    let words = [plus, minus].concat();
    let signed =
        columns_of(model, &words)?.into_iter().enumerate().map(|(at, column)| match column {
            Some(column) => Ok((column, if at < plus.len() { 1.0 } else { -1.0 })),
            None => Err(AnalysisError::UnknownWord {
                word: words[at].into(),
                near: near_spellings(model, words[at])?,
            }),
        });
    Ok(scored(nearest(&vectors, &[signed.collect::<Result<_, _>>()?], n).remove(0)))
}

/// Words that are spelled much like this one: the closest first, and then the most frequent.
fn near_spellings(model: &Model, word: &str) -> Result<Vec<String>> {
    let word = word.to_lowercase();
    let mut near = Vec::new();
    let most = (word.chars().count() / 3).clamp(1, 3);
    for column in model.vocabulary().by_frequency()? {
        let term = model.term(column)?;
        let distance = (term.len().abs_diff(word.len()) <= 4 * most)
            .then(|| strsim::osa_distance(term, &word));
        near.extend(distance.filter(|&distance| distance <= most).map(|distance| (distance, term)));
    }
    near.sort_by_key(|entry| entry.0);
    Ok(near.into_iter().take(SUGGESTIONS).map(|entry| entry.1.into()).collect())
}

/// For each signed sum of unit rows, the `n` nearest other rows.
pub(crate) fn nearest(vectors: &Panel<f32>, sums: &[Vec<(usize, f32)>], n: usize) -> Vec<Vec<Hit>> {
    let scales = inverse_lengths(vectors.view());
    let of_batch = |sums: &[Vec<(usize, f32)>]| -> Vec<_> {
        let entry = |sum: usize, at: usize| {
            sums[sum].iter().map(|&(row, sign)| sign * scales[row] * vectors.row(row)[at]).sum()
        };
        let mut cosines = DenseIndex::new(vectors.view(), &scales)
            .cosines(Panel::from_fn(sums.len(), vectors.cols(), entry).view());
        let best = |(cosines, sum): (&mut [f32], &Vec<(usize, f32)>)| {
            sum.iter().for_each(|&(row, _)| cosines[row] = NO_SCORE);
            top(cosines, n)
        };
        cosines.par_rows_mut().zip(sums).map(best).collect()
    };
    sums.chunks(BATCH).flat_map(of_batch).collect()
}
