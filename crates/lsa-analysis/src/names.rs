//! The words that set a theme apart, and its name from them.

use lsa_core::{CsrView, TermId};
use lsa_model::Model;
use lsa_neighbors::top;
use rayon::prelude::*;

use crate::error::Result;

const DISTINCTIVE_WORDS: usize = 10;
const NAME_WORDS: usize = 4;

/// The leading columns of each group of rows, by `p·ln(p/q)`, where `p` and `q` are the shares of the group's and of the other documents
/// that hold the term.
pub(crate) fn distinctive_terms(
    model: &Model,
    matrix: CsrView<f32>,
    groups: &[Vec<usize>],
) -> Result<Vec<Vec<usize>>> {
    let is_word = model.vocabulary().has_letter()?;
    let holders = |rows: CsrView<f32>, counts: &mut [f32]| {
        rows.indices().iter().for_each(|&term| counts[term as usize] += 1.0)
    };
    let mut everywhere = vec![0.0; matrix.cols()];
    holders(matrix, &mut everywhere);
    let of_group = |rows: &Vec<usize>| {
        let mut scores = vec![0.0; matrix.cols()];
        rows.iter().for_each(|&row| holders(matrix.slice_outer(row..row + 1), &mut scores));
        let size = rows.len() as f32;
        let rest = (matrix.rows() - rows.len()) as f32;
        for ((score, all), &is_word) in scores.iter_mut().zip(&everywhere).zip(&is_word) {
            let inside = *score / size;
            let outside = (all - *score + 0.5) / (rest + 1.0);
            *score = if is_word && inside > outside {
                inside * (inside / outside).ln()
            } else {
                f32::NAN
            };
        }
        top(&scores, DISTINCTIVE_WORDS).into_iter().map(|hit| hit.row).collect()
    };
    Ok(groups.par_iter().map(of_group).collect())
}

/// A name for each theme, from its leading columns.
pub(crate) fn names(model: &Model, themes: &[Vec<usize>]) -> Result<Vec<String>> {
    let mut uses = std::collections::HashMap::<usize, usize>::new();
    themes.iter().flatten().for_each(|&column| *uses.entry(column).or_default() += 1);
    let name = |columns: &Vec<usize>| {
        let mut telling = Vec::<&str>::new();
        let mut others = Vec::new();
        for &column in columns {
            let word = model.term(TermId(column))?;
            let is_common = word.len() == 1
                || uses[&column] > (themes.len() / 3).max(1)
                || 10 * model.holders(column)? > 7 * model.info().documents;
            // "new york" says all that "york" would.
            let holds = |longer: &str, shorter| longer.split(' ').any(|part| part == shorter);
            if word.contains(char::is_alphabetic)
                && !telling.iter().any(|&said| holds(said, word) || holds(word, said))
            {
                if is_common { others.push(word) } else { telling.push(word) }
            }
        }
        let words = if telling.is_empty() { others } else { telling };
        Ok(words[..words.len().min(NAME_WORDS)].join(" "))
    };
    themes.iter().map(name).collect()
}
