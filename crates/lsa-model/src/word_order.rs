//! The words of each row in their order, in the model's file.
//!
//! Counts are enough to fit most models again. But which phrases there are, and which n-grams are
//! the most frequent, changes with the collection and can only be told from the order.

use lsa_counts::{Analyzer, BoundedCorpus, Corpus, Lexicon, Pruning, Strings};
use lsa_store::{Container, GrowingArray};

use crate::metadata::require;
use crate::{Model, Result};

const TOKENS: &str = "order.tokens";
const OFFSETS: &str = "order.offsets";
const SPELLINGS: &str = "order.spellings";
const TERMS: &str = "order.terms";
const FOR_PHRASES: &str = "order.for_phrases";
/// Tokens that are gathered for one write.
const BUFFER: usize = 1 << 18;

/// Whether counting with these limits leaves some n-grams out.
pub(crate) fn loses_ngrams(analyzer: &Analyzer, pruning: &Pruning) -> bool {
    pruning.max_terms.is_some() && analyzer.shape.has_word_ngrams()
}

pub(crate) fn put(container: &mut Container, corpus: &Corpus) -> Result<()> {
    let (mut tokens, mut offsets) = (Vec::new(), vec![0]);
    corpus.for_each_document(&mut |document| {
        tokens.extend_from_slice(document);
        offsets.push(tokens.len() as u64);
        Ok(())
    })?;
    container.put_array(TOKENS, tokens);
    put_rest(container, offsets, corpus.lexicon(), corpus.has_breaks());
    Ok(())
}

pub(crate) fn put_from_disk(container: &mut Container, corpus: &BoundedCorpus) -> Result<()> {
    let mut tokens = GrowingArray::new(&corpus.bounds().folder)?;
    let (mut buffer, mut offsets) = (Vec::new(), vec![0]);
    corpus.for_each_document(&mut |document| {
        buffer.extend_from_slice(document);
        offsets.push(tokens.written() + buffer.len() as u64);
        if buffer.len() >= BUFFER {
            tokens.extend(&std::mem::take(&mut buffer))?;
        }
        Ok(())
    })?;
    tokens.extend(&buffer)?;
    container.put_grown(TOKENS, tokens)?;
    put_rest(container, offsets, corpus.lexicon(), false);
    Ok(())
}

fn put_rest(container: &mut Container, offsets: Vec<u64>, lexicon: &Lexicon, for_phrases: bool) {
    container.put_array(OFFSETS, offsets);
    container.put_strings(SPELLINGS, lexicon.spellings.clone().into_parts());
    container.put_strings(TERMS, lexicon.term_of_each_spelling().into_parts());
    container.put_value(FOR_PHRASES, &for_phrases);
}

impl Model {
    /// Whether it holds the order of its documents' words, as a model with phrases or with a
    /// limit on n-grams does unless it holds no text.
    pub fn has_word_order(&self) -> bool {
        self.container.contains(TOKENS)
    }

    /// Whether a refit can choose its terms as a fresh fit would. If not, it chooses among the
    /// phrases or n-grams that the model has.
    pub fn can_choose_terms_anew(&self) -> bool {
        let analyzer = &self.info.analyzer;
        let needs_order = !analyzer.phrases.is_empty()
            || loses_ngrams(analyzer, &self.info.options.ngram_pruning(analyzer));
        self.has_word_order() || !needs_order
    }

    pub(crate) fn finds_phrases_anew(&self) -> Result<bool> {
        Ok(self.has_word_order() && self.container.value(FOR_PHRASES)?)
    }

    pub(crate) fn word_order(&self) -> Result<Option<Corpus>> {
        if !self.has_word_order() {
            return Ok(None);
        }
        let strings = |name| -> Result<Strings> {
            Ok(self.container.strings(name)?.iter().collect::<Result<_, _>>()?)
        };
        let (spellings, terms) = (strings(SPELLINGS)?, strings(TERMS)?);
        require(spellings.len() == terms.len(), TERMS)?;
        let tokens = self.container.array::<u32>(TOKENS)?;
        let offsets = self.container.array::<u64>(OFFSETS)?;
        let rows = (0..self.info.documents).map(|row| tokens.get(offsets.span(row)?));
        Ok(Some(Corpus::of_documents(
            self.info.analyzer.clone(),
            (&spellings, &terms),
            rows.collect::<Result<Vec<_>, _>>()?.into_iter(),
            self.finds_phrases_anew()?,
        )))
    }
}
