//! Which of a map's documents hold each word, so that the page finds what a lexical search does.

use lsa_model::{Model, sum_rows};
use lsa_sparse::{select_rows, transpose};
use serde_json::{Value, json};

use crate::Result;
use crate::page::encoded;

/// Of the terms that are in none of the map's documents, the page lists at most the commonest so many.
const MOST_OTHER_TERMS: usize = 100_000;

/// `rows` are those on the map.
pub(crate) fn of(model: &Model, rows: &[usize]) -> Result<Value> {
    let mut counts = model.unpruned_counts()?;
    let on_map = transpose(select_rows(counts.view(), rows).view());
    if model.documents().has_passages() {
        counts = sum_rows(counts.view(), &model.documents().spans()?);
    }
    let mut holders = vec![0; counts.cols()];
    counts.indices().iter().for_each(|&term| holders[term as usize] += 1);

    let points = |term: usize| &on_map.indices()[on_map.indptr().outer_inds_sz(term)];
    let others = (0..holders.len()).filter(|&term| points(term).is_empty());
    let mut others: Vec<usize> = others.map(|term| holders[term]).collect();
    others.sort_unstable_by(|a, b| b.cmp(a));
    let too_rare = others.get(MOST_OTHER_TERMS).copied().unwrap_or(0);

    let mut words = String::new();
    let mut numbers = Vec::new();
    for forms in model.vocabulary().spellings()?.chunk_by(|a, b| a.1 == b.1) {
        let term = forms[0].1;
        // The page looks up single words, and these characters part the list.
        let single = forms.iter().map(|form| form.0).filter(|it| !it.contains([' ', '\n']));
        let single: Vec<_> = single.collect();
        if single.is_empty() || (points(term).is_empty() && holders[term] <= too_rare) {
            continue;
        }
        words.extend([&single.join(" "), "\n"]);
        push_number(&mut numbers, holders[term]);
        push_number(&mut numbers, points(term).len());
        let mut last = 0;
        for &point in points(term) {
            push_number(&mut numbers, (point - std::mem::replace(&mut last, point)) as usize);
        }
    }
    Ok(json!({ "words": words, "numbers": encoded(&numbers), "tooRare": too_rare }))
}

/// Seven bits a byte, from the lowest, as `WordIndex` in `words.js` reads them.
fn push_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
}
