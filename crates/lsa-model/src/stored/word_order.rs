//! The words of each row in their order, in the model's file.
//!
//! Counts are enough to fit most models again. But which phrases there are, and which n-grams are
//! the most frequent, changes with the collection and can only be told from the order.

use lsa_counts::{Analyzer, Corpus, SpillingCorpus, Strings};
use lsa_store::{Container, SpillingArray};

use super::consistency::require;
use crate::error::Result;

const TOKENS: &str = "order.tokens";
const OFFSETS: &str = "order.offsets";
const SPELLINGS: &str = "order.spellings";
const TERMS: &str = "order.terms";
const FOR_PHRASES: &str = "order.for_phrases";
/// Tokens that are gathered for one write.
const BUFFER: usize = 1 << 18;

/// Stores the order, and says how many bytes of it stay in memory.
pub(crate) fn put(container: &mut Container, corpus: &SpillingCorpus) -> Result<u64> {
    let bounds = corpus.bounds();
    let mut tokens = SpillingArray::new(&bounds.folder, bounds.memory / 16);
    let mut buffer = Vec::new();
    let mut offsets = vec![0];
    corpus.for_each_document(&mut |document| {
        buffer.extend_from_slice(document);
        offsets.push(tokens.written() + buffer.len() as u64);
        if buffer.len() >= BUFFER {
            tokens.push(std::mem::take(&mut buffer))?;
        }
        Ok(())
    })?;
    tokens.push(buffer)?;
    let lexicon = corpus.lexicon();
    let words = 2 * lexicon.spellings.bytes() + 16 * lexicon.spellings.len();
    let resident = tokens.bytes_in_memory() + (words + 8 * offsets.len()) as u64;
    tokens.put(container, TOKENS);
    container.put_array(OFFSETS, offsets);
    container.put_strings(SPELLINGS, lexicon.spellings.clone().into_parts());
    container.put_strings(TERMS, lexicon.term_of_each_spelling().into_parts());
    container.put_value(FOR_PHRASES, &corpus.has_breaks());
    Ok(resident)
}

pub(crate) fn is_in(container: &Container) -> bool {
    container.contains(TOKENS)
}

/// How many tokens it has; 0 if there is none.
pub(crate) fn tokens(container: &Container) -> usize {
    container.array::<u32>(TOKENS).map_or(0, |tokens| tokens.len())
}

/// Whether there is one, and phrases are to be sought in it.
pub(crate) fn is_for_phrases(container: &Container) -> Result<bool> {
    Ok(is_in(container) && container.value(FOR_PHRASES)?)
}

/// The order of these rows, if it was stored.
pub(crate) fn open(
    container: &Container,
    analyzer: &Analyzer,
    rows: impl Iterator<Item = usize>,
) -> Result<Option<Corpus>> {
    if !is_in(container) {
        return Ok(None);
    }
    let strings = |name| -> Result<Strings> {
        Ok(container.strings(name)?.iter().collect::<Result<_, _>>()?)
    };
    let spellings = strings(SPELLINGS)?;
    let terms = strings(TERMS)?;
    require(spellings.len() == terms.len(), TERMS)?;
    let tokens = container.array::<u32>(TOKENS)?;
    let offsets = container.array::<u64>(OFFSETS)?;
    let rows = rows.map(|row| tokens.get(offsets.span(row)?)).collect::<Result<Vec<_>, _>>()?;
    let has_breaks = is_for_phrases(container)?;
    let words = (&spellings, &terms);
    Ok(Some(Corpus::of_documents(analyzer.clone(), words, rows.into_iter(), has_breaks)))
}
