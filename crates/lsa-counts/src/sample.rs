//! Telling which languages a collection is in.

use std::cmp::Reverse;
use std::sync::LazyLock;

use hashbrown::HashMap;
use rayon::prelude::*;
use whatlang::Script;

use crate::{Language, Languages};

/// Evenly spaced documents from a stream of unknown length.
#[derive(Default)]
pub(crate) struct Sample {
    texts: Vec<String>,
    /// Every 2^`halvings`-th document is in the sample.
    halvings: u32,
}

impl Sample {
    const DOCUMENTS: usize = 128;
    const PARTS: usize = 5;
    const BYTES: usize = 16 << 10;
    const BYTES_FOR_A_VOTE: usize = 400;

    pub fn offer(&mut self, index: usize, text: &str) {
        if index.trailing_zeros() < self.halvings {
            return;
        }
        self.texts.push(middle(text, Self::BYTES / 4).into());
        if self.texts.len() == Self::DOCUMENTS {
            self.texts = self.texts.drain(..).step_by(2).collect();
            self.halvings += 1;
        }
    }

    /// The languages that each have a real share of the documents, the commonest first.
    pub fn languages(&self) -> Vec<Language> {
        let texts: Vec<_> =
            self.texts.iter().map(|text| middle(text, Self::BYTES_FOR_A_VOTE)).collect();
        let (several, one) = rayon::join(|| with_a_share(&texts), || self.language());
        one.filter(|_| several.len() < 2).map_or(several, |one| vec![one])
    }

    /// The language of the whole, unless most of its parts are clearly in others.
    pub fn language(&self) -> Option<Language> {
        let share = Self::BYTES / self.texts.len().max(1);
        let texts: Vec<_> = self.texts.iter().map(|text| middle(text, share)).collect();
        let parts = texts.par_chunks(texts.len().div_ceil(Self::PARTS).max(1));
        let (whole, votes): (_, Vec<_>) = rayon::join(
            || Language::detect(&texts.join(" ")),
            || parts.filter_map(|part| Language::detect(&part.join(" "))).collect(),
        );
        whole.filter(|whole| 2 * votes.iter().filter(|&vote| vote == whole).count() >= votes.len())
    }
}

/// Up to `bytes` from the middle, which is less often boilerplate than the start.
fn middle(text: &str, bytes: usize) -> &str {
    let start = text.len().saturating_sub(bytes) / 2;
    &text[text.floor_char_boundary(start)..text.floor_char_boundary(start + bytes)]
}

/// Those that a tenth of the texts are clearly in, and at least two texts.
fn with_a_share(texts: &[&str]) -> Vec<Language> {
    let evidence: Vec<_> = texts.iter().map(|text| evidence(text)).collect();
    let total = |at: usize| evidence.iter().map(|hits| hits[at]).sum::<usize>();
    // Neighbouring languages share many words. So a text counts for the likeliest language so far,
    // unless another explains it far better.
    let mut order: Vec<_> = Language::all().enumerate().collect();
    order.sort_by_cached_key(|language| Reverse(total(language.0)));
    let mut votes = vec![0; order.len()];
    for hits in &evidence {
        let most = hits.iter().copied().max().unwrap_or(0);
        let first = order.iter().position(|language| 2 * hits[language.0] > most);
        first.filter(|_| most >= CLEAR).into_iter().for_each(|at| votes[at] += 1);
    }
    let mut found: Vec<_> = votes.into_iter().zip(order).collect();
    found.retain(|&(votes, _)| votes >= 2 && 10 * votes >= texts.len());
    found.sort_by_key(|&(votes, _)| Reverse(votes));
    found.into_iter().map(|(_, (_, language))| language).collect()
}

/// The distinct function words that make a text's language clear.
const CLEAR: usize = 3;

/// For each language, how many of its function words the text has.
fn evidence(text: &str) -> Vec<usize> {
    static OWNERS: LazyLock<HashMap<&str, Languages>> = LazyLock::new(|| {
        let mut owners = HashMap::<_, Languages>::new();
        for language in Language::all() {
            language
                .function_words()
                .for_each(|word| owners.entry(word).or_default().insert(language));
        }
        owners
    });

    // These scripts tell the language, and have no spaces around their function words.
    use Script::{Hangul, Hiragana, Katakana, Mandarin, Thai};
    if !text.is_ascii()
        && matches!(
            whatlang::detect_script(text),
            Some(Hangul | Hiragana | Katakana | Mandarin | Thai)
        )
    {
        let found = Language::detect(text);
        return Language::all()
            .map(|language| if found == Some(language) { CLEAR } else { 0 })
            .collect();
    }
    let text = text.to_lowercase();
    let mut words: Vec<_> = text
        .split_whitespace()
        .map(|word| word.trim_matches(|letter: char| letter.is_ascii_punctuation()))
        .collect();
    words.sort_unstable();
    words.dedup();
    // Initials and list marks are function words somewhere.
    words.retain(|word| word.len() > 1);
    let owners: Vec<_> = words.iter().filter_map(|word| OWNERS.get(word)).collect();
    Language::all()
        .map(|language| owners.iter().filter(|owners| owners.contains(language)).count())
        .collect()
}
