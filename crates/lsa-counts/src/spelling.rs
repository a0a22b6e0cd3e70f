//! What an analyzer does to words: from spans to spellings, and from those to terms.

use std::borrow::Cow;

use crate::normalize::{fold, spelling, without_accents};
use crate::prose::{
    ADDRESS_MARK, NEGATED, Piece, for_each_piece, is_address, is_emoji, is_whole, split_glued,
    without_elision, without_ligatures, without_skin_tone,
};
use crate::scan::Scanner;
use crate::segment::{sklearn_words, unicode_words};
use crate::{Accents, Analyzer, Language, Strings, Tokenizer, korean};

impl Analyzer {
    /// The spellings of all words in some short texts.
    pub(crate) fn spell_out<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Strings {
        let mut scanner = Scanner::default();
        let mut words = Strings::default();
        for text in texts {
            let mut spell = |span: &str| self.spellings(span, &mut words);
            match self.shape.cuts(self.tokenizer) {
                // A pattern might cut "don't" into words that are none.
                true => text.split_whitespace().for_each(|word| spell(&self.shape.prepare(word))),
                false if self.tokenizer == Tokenizer::Prose => {
                    for_each_piece(text, |piece| match piece {
                        Piece::Text(text) => {
                            scanner.for_each_span(self.tokenizer, text.as_bytes(), |span| {
                                spell(&text[span])
                            })
                        }
                        Piece::Whole(word) => spell(word),
                    })
                }
                false => scanner
                    .for_each_span(self.tokenizer, text.as_bytes(), |span| spell(&text[span])),
            }
        }
        words
    }

    /// Pushes the spelling of each word in a span, and an empty one for punctuation.
    pub(crate) fn spellings(&self, span: &str, out: &mut Strings) {
        let dotless_i = self.language.is_some_and(Language::has_dotless_i);
        match self.tokenizer {
            Tokenizer::Sklearn if self.shape.cuts(self.tokenizer) => out.push(span),
            Tokenizer::Whitespace => out.push(&spelling(span, dotless_i)),
            Tokenizer::Unicode | Tokenizer::Prose if self.shape.cuts(self.tokenizer) => {
                out.push(&spelling(span, dotless_i))
            }
            Tokenizer::Sklearn if span.is_ascii() && !self.shape.keep_case => {
                if span.len() > 1 {
                    out.push_ascii_lowercase(span);
                }
            }
            Tokenizer::Sklearn => {
                sklearn_words(&self.shape.prepare(span)).for_each(|word| out.push(word))
            }
            Tokenizer::Unicode if span.is_ascii() && !dotless_i => {
                if span.bytes().any(|byte| byte != b'_') {
                    out.push_ascii_lowercase(span);
                }
            }
            Tokenizer::Unicode => unicode_words(span, false, &mut |word| {
                let word = spelling(word, dotless_i);
                if word.is_empty() || word.contains(char::is_alphanumeric) {
                    out.push(&word);
                }
            }),
            Tokenizer::Prose if is_whole(span) => out.push(&spelling(span, false)),
            Tokenizer::Prose if span.is_ascii() && !dotless_i => {
                split_glued(span, &mut |word| match word.contains('\'') {
                    true => self.push_prose(word.to_ascii_lowercase(), out),
                    false => out.push_ascii_lowercase(word),
                })
            }
            Tokenizer::Prose => unicode_words(span, true, &mut |word| match word {
                "" => out.push(""),
                _ => split_glued(word, &mut |word| self.push_prose(spelling(word, dotless_i), out)),
            }),
        }
    }

    fn push_prose(&self, spelling: String, out: &mut Strings) {
        let spelling = without_ligatures(spelling);
        let word = self
            .languages()
            .fold(&*spelling, |word, language| without_elision(word, language.elisions()));
        if word.contains(char::is_alphanumeric) || is_emoji(word) {
            out.push(word);
        }
        if self.syllable_pairs {
            korean::for_each_pair(korean::stem(word), |pair| out.push(pair));
        }
    }

    pub(crate) fn fold<'a>(&self, spelling: &'a str) -> Cow<'a, str> {
        let folded =
            if self.tokenizer == Tokenizer::Sklearn { spelling.into() } else { fold(spelling) };
        match self.shape.accents {
            Accents::Strip if !folded.is_ascii() => without_accents(&folded).into(),
            _ => folded,
        }
    }

    /// The term of each spelling; empty for those that do not count.
    pub(crate) fn terms(&self, spellings: &Strings) -> Strings {
        let is_prose = self.tokenizer == Tokenizer::Prose && !self.shape.cuts(self.tokenizer);
        let stemmed = || self.languages().filter(|_| self.stem);
        let stemmers: Vec<_> = stemmed().filter_map(Language::stemmer).collect();
        let stems_korean = self.tokenizer == Tokenizer::Prose
            && stemmed().any(|language| language.name() == "korean");
        // A table of the stop words is not worth making for a query.
        let table: Option<hashbrown::HashSet<&str>> = (spellings.len() > self.stop_words.len())
            .then(|| self.stop_words.iter().map(String::as_str).collect());
        let is_stop_word = |word: &str| match &table {
            Some(table) => table.contains(word),
            None => self.stop_words.contains(word),
        };
        Strings::build(spellings.len(), |index, out| {
            let folded = self.fold(&spellings[index]);
            let negated = if is_prose && self.negations { folded.split_once(' ') } else { None };
            let word = negated.map_or(&*folded, |(_, word)| word);
            if is_stop_word(word) || !(self.numbers || word.contains(char::is_alphabetic)) {
                return out.push("");
            }
            if is_prose && is_address(word) {
                return out.push(&format!("{ADDRESS_MARK}{word}"));
            }
            if is_prose && !word.is_ascii() && is_emoji(word) {
                return out.push(&without_skin_tone(word));
            }
            // Stemmers take more than linear time on runs far longer than any word.
            if word.len() > 128 {
                return out.push(word);
            }
            let word = if stems_korean { korean::stem(word) } else { word };
            let stems = stemmers.iter().map(|stemmer| stemmer.stem(word));
            let stem = stems.filter(|stem| !stem.is_empty()).min_by_key(|stem| stem.len());
            let stem = stem.as_deref().unwrap_or(word);
            match negated {
                Some(_) => out.push(&format!("{NEGATED}{stem}")),
                None => out.push(stem),
            }
        })
    }
}
