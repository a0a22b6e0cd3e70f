//! The words that set a theme apart, and its name from them.

use lsa_core::{CsrView, TermId};
use lsa_model::Model;
use lsa_neighbors::{Hit, top};
use rayon::prelude::*;

use crate::error::Result;

const DISTINCTIVE_WORDS: usize = 10;
pub(crate) const NAME_WORDS: usize = 4;
/// The rows of each theme that are read for its phrases, and the bytes of each.
const ROWS_READ: usize = 200;
const BYTES_READ: usize = 4000;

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
    Ok(naming_words(model, themes)?.into_iter().map(joined).collect())
}

/// [`names`], in which two of a theme's words are one phrase if its rows mostly use them so.
pub(crate) fn phrased_names(
    model: &Model,
    themes: &[Vec<usize>],
    rows: &[Vec<Hit>],
) -> Result<Vec<String>> {
    let read: Vec<Vec<usize>> =
        rows.iter().map(|rows| rows.iter().take(ROWS_READ).map(|hit| hit.row).collect()).collect();
    let mut all = read.concat();
    all.sort_unstable();
    let texts = model
        .documents()
        .texts(&all, |text| text[..text.floor_char_boundary(BYTES_READ)].to_lowercase())?;
    let name = |((words, columns), rows): ((Vec<&str>, &Vec<usize>), &Vec<usize>)| {
        let leading =
            columns.iter().map(|&column| model.term(TermId(column))).collect::<Result<Vec<_>>>()?;
        let own = rows.iter().filter_map(|row| Some(&*texts[all.binary_search(row).ok()?]));
        let phrases = phrases(&leading, own);
        let mut parts = Vec::<String>::new();
        for word in words {
            let is_said = |word: &str| parts.iter().any(|part| holds(part, word));
            let phrase = phrases
                .iter()
                .find(|pair| pair.contains(&word) && !pair.iter().any(|word| is_said(word)));
            if !is_said(word) {
                parts.push(phrase.map_or(word.into(), |pair| pair.join(" ")));
            }
        }
        Ok(joined(parts.iter().map(String::as_str).collect()))
    };
    naming_words(model, themes)?.into_par_iter().zip(themes).zip(&read).map(name).collect()
}

/// The pairs of these words that stand together in a third of each one's uses, the commonest first.
fn phrases<'a, 't>(words: &[&'a str], texts: impl Iterator<Item = &'t str>) -> Vec<[&'a str; 2]> {
    let mut uses = vec![0; words.len()];
    let mut together = std::collections::BTreeMap::<[usize; 2], usize>::new();
    let is_break = |letter: char| !letter.is_alphanumeric() && !" '’".contains(letter);
    for run in texts.flat_map(|text| text.split(is_break)) {
        let mut last = None;
        for place in run.split(' ').map(|word| words.iter().position(|&known| known == word)) {
            place.iter().for_each(|&place| uses[place] += 1);
            if let (Some(first), Some(second)) = (std::mem::replace(&mut last, place), place) {
                *together.entry([first, second]).or_default() += usize::from(first != second);
            }
        }
    }
    let is_phrase = |(pair, count): &([usize; 2], usize)| {
        *count >= 3 && pair.iter().all(|&word| 3 * count >= uses[word])
    };
    let mut found: Vec<_> = together.into_iter().filter(is_phrase).collect();
    found.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    found.into_iter().map(|(pair, _)| pair.map(|word| words[word])).collect()
}

/// "new york" says all that "york" would.
fn holds(longer: &str, shorter: &str) -> bool {
    longer.split(' ').any(|part| part == shorter)
}

/// Commas show where a phrase ends.
fn joined(mut parts: Vec<&str>) -> String {
    parts.truncate(NAME_WORDS);
    parts.join(if parts.iter().any(|part| part.contains(' ')) { ", " } else { " " })
}

/// The words that could name each theme, the best first.
fn naming_words<'a>(model: &'a Model, themes: &[Vec<usize>]) -> Result<Vec<Vec<&'a str>>> {
    let mut uses = std::collections::HashMap::<usize, usize>::new();
    themes.iter().flatten().for_each(|&column| *uses.entry(column).or_default() += 1);
    let name = |columns: &Vec<usize>| {
        // Each word, with its terms.
        let mut telling = Vec::<(&str, String)>::new();
        let mut others = Vec::new();
        for &column in columns {
            let word = model.term(TermId(column))?;
            let is_common = word.len() == 1
                || uses[&column] > (themes.len() / 3).max(1)
                || 10 * model.holders(column)? > 7 * model.info().documents;
            let terms = model.info().analyzer.runs_of_terms(word).concat().join(" ");
            let terms = if terms.is_empty() { word.into() } else { terms };
            // A phrase or a negation says more than its word alone, so it takes that word's place.
            if let Some(said) = telling.iter_mut().find(|said| holds(&terms, &said.1)) {
                *said = (word, terms);
            } else if word.contains(char::is_alphabetic)
                && !telling.iter().any(|said| holds(&said.1, &terms))
            {
                if is_common { others.push(word) } else { telling.push((word, terms)) }
            }
        }
        Ok(if telling.is_empty() {
            others
        } else {
            telling.into_iter().map(|said| said.0).collect()
        })
    };
    themes.iter().map(name).collect()
}
