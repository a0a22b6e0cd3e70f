//! What counts as a word, and which words are one term.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::prose::for_each_negation;
use crate::sequences::MAX_WORDS;
use crate::{Corpus, CountError, Counter, Language, LanguageChoice, Ngrams, Strings, TermShape};

/// How text is cut into words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tokenizer {
    /// Unicode's word boundaries, with dictionaries for Chinese, Japanese, Thai and their like.
    /// Words are normalised (NFKC) and case-folded.
    Unicode,
    /// scikit-learn's default: lower case, then runs of two or more letters, digits or `_`.
    Sklearn,
    /// For text that is already cut: whatever stands between spaces, normalised and case-folded.
    Whitespace,
    /// [`Unicode`](Self::Unicode), for text as people write it. Entities, tags and hyphens at the
    /// ends of lines are undone, glued words are parted, and emoji are words. A link, an address
    /// or a handle is one term, which gets no column.
    #[default]
    Prose,
}

/// How to read a collection. Reading it settles the language, and gives an [`Analyzer`].
#[derive(Clone, Debug, PartialEq)]
pub struct TextOptions {
    /// How text is cut into words.
    pub tokenizer: Tokenizer,
    /// Where the built-in stop words and the stems come from.
    pub language: LanguageChoice,
    /// Stop words beside the language's. They are tokenised and folded as the text is.
    pub stop_words: Vec<String>,
    /// Whether to stem, if the language has a stemmer.
    pub stem: bool,
    /// Whether words without a letter count.
    pub numbers: bool,
    /// Whether phrases are wanted. The corpus then records where punctuation and stop words break
    /// a run of words.
    pub phrases: bool,
    /// Runs of words that count as terms too, however rare they are.
    pub given_phrases: Vec<String>,
    /// The length in words of the [`passages`](crate::passages) that the caller cuts documents into.
    pub passages: Option<usize>,
    /// N-grams, a pattern, accents and a fixed vocabulary.
    pub shape: TermShape,
    /// Whether Chinese gets pairs of words too, whatever the shape's n-grams. Its dictionary cuts
    /// the many words that it lacks into parts, which pairs put together again for a classifier.
    /// Korean, which writes compounds without spaces, then gets pairs of syllables.
    pub chinese_pairs: bool,
    /// With [`Tokenizer::Prose`], whether an English negation and the word after it are a term too.
    /// `not working`, `doesn't work` and `stopped working` are one.
    pub negations: bool,
}

impl Default for TextOptions {
    fn default() -> Self {
        Self {
            tokenizer: Tokenizer::Prose,
            language: LanguageChoice::Auto,
            stop_words: Vec::new(),
            stem: true,
            numbers: true,
            phrases: false,
            given_phrases: Vec::new(),
            passages: None,
            shape: TermShape::default(),
            chinese_pairs: false,
            negations: false,
        }
    }
}

impl TextOptions {
    /// Reads texts that are all at hand. A [`Counter`] takes them in batches.
    pub fn read(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Corpus, CountError> {
        Counter::new(self).read(texts)
    }

    /// The analyzer for text in `language`, whatever the options choose.
    pub fn analyzer(&self, language: Option<Language>) -> Analyzer {
        self.analyzer_for(language.as_slice())
    }

    /// The analyzer for text in several languages, of which the first is the main one.
    pub fn analyzer_for(&self, languages: &[Language]) -> Analyzer {
        let languages = if self.shape.characters.is_none() { languages } else { &[] };
        let language = languages.first().copied();
        let is_prose = self.tokenizer == Tokenizer::Prose;
        let has_korean = is_prose && languages.iter().any(|language| language.name() == "korean");
        let has_stems = has_korean || languages.iter().any(|language| language.stemmer().is_some());
        let mut analyzer = Analyzer {
            tokenizer: self.tokenizer,
            language,
            other_languages: languages.iter().skip(1).copied().collect(),
            syllable_pairs: false,
            negations: self.negations,
            stop_words: BTreeSet::new(),
            stem: self.stem && has_stems,
            numbers: self.numbers,
            phrases: BTreeSet::new(),
            passages: self.passages,
            shape: self.shape.clone(),
        };
        if self.chinese_pairs && language.is_some_and(|language| language.name() == "chinese") {
            analyzer.shape.ngrams = Ngrams::try_from((1, 2)).expect("the range is valid");
        }
        let built_in = languages.iter().flat_map(|language| match is_prose {
            true => language.function_words().collect(),
            false => language.stop_words().to_vec(),
        });
        let words = analyzer.spell_out(built_in.chain(self.stop_words.iter().map(String::as_str)));
        analyzer.stop_words = words
            .iter()
            .filter(|word| !word.is_empty())
            .map(|word| analyzer.fold(word).into_owned())
            .collect();
        // A word that is asked for by name is no stop word.
        let named =
            self.shape.vocabulary.iter().map(String::as_str).filter(|entry| !entry.contains(' '));
        for word in analyzer.spell_out(named).iter() {
            analyzer.stop_words.remove(&*analyzer.fold(word).into_owned());
        }
        if analyzer.shape.characters.is_none() && !analyzer.shape.has_word_ngrams() {
            let runs = self.given_phrases.iter().flat_map(|phrase| analyzer.runs_of_terms(phrase));
            analyzer.phrases = runs.filter(|run| run.len() > 1).map(|run| run.join(" ")).collect();
        }
        Analyzer { syllable_pairs: self.chinese_pairs && has_korean, ..analyzer }
    }
}

/// The settled rules by which a collection was read. New text must be read by the same ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analyzer {
    /// How text is cut into words.
    pub tokenizer: Tokenizer,
    /// Chooses the stemmer, and the Turkish rule for `I`.
    pub language: Option<Language>,
    /// The further languages of a mixed collection. A word gets the shortest stem that any gives.
    pub other_languages: Vec<Language>,
    /// Whether each two syllables inside a Korean word are a term too.
    pub syllable_pairs: bool,
    /// Whether an English negation and the word after it are a term too.
    pub negations: bool,
    /// The whole stop list, folded. It is matched before stemming.
    pub stop_words: BTreeSet<String>,
    /// Whether words are stemmed.
    pub stem: bool,
    /// Whether words without a letter count.
    pub numbers: bool,
    /// Runs of terms, joined by spaces, that count as terms too.
    pub phrases: BTreeSet<String>,
    /// The words of a passage, if documents are cut into passages.
    pub passages: Option<usize>,
    /// What a term is made of: words, n-grams or characters.
    pub shape: TermShape,
}

impl Analyzer {
    /// Reads more texts by these rules.
    pub fn read(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Corpus, CountError> {
        Counter::with_analyzer(self).read(texts)
    }

    /// Its languages, the main one first.
    pub fn languages(&self) -> impl Iterator<Item = Language> {
        self.language.into_iter().chain(self.other_languages.iter().copied())
    }

    /// Their names with commas between, or `none`.
    pub fn language_names(&self) -> String {
        let names: Vec<_> = self.languages().map(Language::name).collect();
        if names.is_empty() { "none".into() } else { names.join(",") }
    }

    /// The terms of a few words, in runs that could each be a phrase. A stop word ends a run.
    pub fn runs_of_terms(&self, words: &str) -> Vec<Vec<String>> {
        let mut is_negation = false;
        for_each_negation(words, |pair| is_negation = self.negations && pair == words);
        if is_negation {
            let mut spelling = Strings::default();
            self.spellings(words, &mut spelling);
            return self
                .terms(&spelling)
                .iter()
                .filter(|term| !term.is_empty())
                .map(|term| vec![term.into()])
                .collect();
        }
        let words_alone = Self { syllable_pairs: false, ..self.clone() };
        let terms = self.terms(&words_alone.spell_out([words].into_iter()));
        let terms: Vec<String> = terms.iter().map(String::from).collect();
        terms
            .split(String::is_empty)
            .flat_map(|run| run.chunks(MAX_WORDS))
            .map(<[_]>::to_vec)
            .collect()
    }

    /// The term of each entry of the fixed vocabulary, if there is one. It is empty for a stop word.
    pub fn vocabulary(&self) -> Option<Strings> {
        let entries = &self.shape.vocabulary;
        let mut spellings = Strings::default();
        let mut ends = vec![0];
        for entry in entries {
            match self.shape.characters {
                Some(_) => self.spellings(&self.shape.prepare(entry), &mut spellings),
                None => spellings.append(&self.spell_out([entry.as_str()].into_iter())),
            }
            ends.push(spellings.len());
        }
        let terms = self.terms(&spellings);
        let term = |ends: &[usize]| {
            let words = (ends[0]..ends[1]).map(|word| &terms[word]);
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        };
        (!entries.is_empty()).then(|| ends.windows(2).map(term).collect())
    }
}
