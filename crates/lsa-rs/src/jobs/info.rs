//! What a model is.

use lsa_model::{Accents, Method};

use crate::error::Result;
use crate::model::Model;
use crate::notes::describe_frequency;
use crate::rows::{Figures, Info};

impl Model {
    /// Its options, sizes and convergence. This checks the whole of its file.
    pub fn info(&self) -> Result<Info> {
        self.ask(self.parts()?.verify())?;
        let info = self.parts()?.info();
        let documents = self.parts()?.documents();
        let lsa_model::Info { options, analyzer, .. } = info;
        let shape = &analyzer.shape;
        let is_lpi = matches!(options.method, Method::Lpi(_));
        Ok(Info {
            method: options.method.name(),
            documents: self.ask(documents.count())?,
            terms: info.terms,
            k: info.dimensions(),
            converged: info.fitted.converged(),
            empty_documents: self.ask(self.parts()?.empty_documents())?,
            terms_before_pruning: info.all_terms,
            tokens: info.tokens.round() as u64,
            passages: analyzer.passages.map(|_| info.documents),
            changed_since_fit: info.changed,
            thorough: options.thorough,
            excerpts: documents.has_excerpts(),
            tokenizer: format!("{:?}", analyzer.tokenizer).to_lowercase(),
            language: analyzer.language_names(),
            stop_words: analyzer.stop_words.len(),
            stemming: analyzer.stem,
            phrases: analyzer.phrases.len(),
            numbers: if analyzer.numbers { "keep" } else { "drop" },
            ngrams: shape.ngrams.lengths().collect(),
            character_ngrams: shape.characters.is_some(),
            token_pattern: shape.pattern.clone().map(String::from),
            strip_accents: shape.accents != Accents::Keep,
            vocabulary: Some(shape.vocabulary.len()).filter(|&entries| entries > 0),
            kept_fields: documents.field_names().map(String::from).collect(),
            min_df: describe_frequency(info.min_df),
            max_df: options.terms.max_df.map(describe_frequency),
            max_terms: options.terms.max_terms,
            weighting: options.weighting().to_string(),
            seed: options.seed,
            supervised: is_lpi.then(|| options.method.is_supervised()),
            figures: Figures(info.summary().figures),
        })
    }

    /// Its stop words, in byte order.
    pub fn stop_words(&self) -> impl Iterator<Item = &str> {
        self.snapshot().model().info().analyzer.stop_words.iter().map(String::as_str)
    }

    /// The id of each of its rows; for a passage followed by `#` and its first character.
    pub fn ids(&self) -> Result<Vec<String>> {
        let name = |row: usize| Ok(self.ask(self.parts()?.documents().name(row))?.into());
        (0..self.parts()?.info().documents).map(name).collect()
    }

    /// The most common spelling of each of its terms.
    pub fn terms(&self) -> Result<Vec<&str>> {
        (0..self.parts()?.info().terms).map(|term| self.ask(self.parts()?.term(term))).collect()
    }
}
