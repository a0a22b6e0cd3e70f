//! The documents that stand for a theme, and what to quote of each.

use lsa_core::CsrView;
use lsa_model::{Judge, Model};
use lsa_neighbors::Hit;

use crate::error::Result;

/// A text of up to this many characters is quoted whole. Of a longer one, a sentence is.
const WHOLE: usize = 320;
/// The fewest characters of a sentence that can stand alone.
const SHORTEST_SENTENCE: usize = 50;
/// Where there is no such sentence, about this many words are quoted.
const QUOTED_WORDS: usize = 25;
/// Two texts are too alike to show both if this share of the shorter one's terms are in the other.
const ALIKE: f64 = 0.7;
/// The best rows that are looked through, for each that is wanted.
const CANDIDATES: usize = 64;

/// Up to `wanted` of a theme's rows: the strongest of those of a usual length, no two of them alike
/// or of one document.
pub(crate) fn typical_rows(
    model: &Model,
    counts: CsrView<f64>,
    rows: &[Hit],
    wanted: usize,
) -> Result<Vec<Hit>> {
    let terms = |row: usize| &counts.indices()[counts.indptr().outer_inds_sz(row)];
    let usual =
        rows.iter().map(|hit| terms(hit.row).len()).sum::<usize>() as f32 / rows.len() as f32;
    // Strength rises with length, and the longest texts are about everything.
    let merit =
        |hit: &Hit| hit.score * (1.0 - 0.05 * (terms(hit.row).len() as f32 / usual).ln().abs());
    let merits: Vec<f32> = rows.iter().map(merit).collect();
    let best = lsa_neighbors::top(&merits, wanted.saturating_mul(CANDIDATES).min(rows.len()));
    let mut best: Vec<Hit> = best.iter().map(|place| rows[place.row]).collect();
    model.documents().keep_best_passages(&mut best)?;

    let mut chosen = Vec::<Hit>::new();
    for hit in best {
        let is_alike = |other: &Hit| {
            let [own, other] = [hit.row, other.row].map(terms);
            let shared = own.iter().filter(|term| other.binary_search(term).is_ok()).count();
            shared as f64 >= ALIKE * own.len().min(other.len()) as f64
        };
        if chosen.len() < wanted && !chosen.iter().any(is_alike) {
            chosen.push(hit);
        }
    }
    Ok(chosen)
}

/// A row's whole text if it is short, and otherwise its sentence with most of the `leading` terms.
/// Of a model that holds no more, its excerpt.
pub(crate) fn quote(
    model: &Model,
    judge: &Judge,
    row: usize,
    theme: usize,
    leading: &[usize],
) -> Result<Option<String>> {
    let text = model.documents().text(row)?;
    if text.is_empty() {
        return Ok(model.documents().excerpt(row)?.map(String::from));
    }
    let text = lsa_counts::without_markup(&text);
    if text.chars().count() <= WHOLE {
        return Ok(Some(with_single_spaces(&text)));
    }
    let mut passages = lsa_counts::sentences(&text);
    passages.retain(|sentence| (SHORTEST_SENTENCE..=WHOLE).contains(&sentence.chars().count()));
    if passages.is_empty() {
        passages.extend(
            lsa_counts::passages(&text, QUOTED_WORDS).into_iter().map(|range| &text[range]),
        );
    }
    let strength = |verdict: Option<lsa_model::Verdict>| {
        verdict.filter(|verdict| verdict.theme == theme).map_or(0.0, |verdict| verdict.strength)
    };
    let counts = model.count(&passages)?;
    let merits =
        counts.outer_iterator().zip(judge.verdicts_on_counts(&counts)).map(|(own, verdict)| {
            leading.iter().filter(|&&term| own.get(term).is_some()).count() as f32
                + 2.0 * strength(verdict)
        });
    Ok(lsa_neighbors::top(&merits.collect::<Vec<_>>(), 1)
        .first()
        .map(|best| with_single_spaces(passages[best.row])))
}

pub(crate) fn with_single_spaces(text: &str) -> String {
    let words: Vec<_> = match text.is_ascii() && !text.contains('\x0b') {
        // This is several times as quick, but takes no vertical tab for a space.
        true => text.split_ascii_whitespace().collect(),
        false => text.split_whitespace().collect(),
    };
    words.join(" ")
}
