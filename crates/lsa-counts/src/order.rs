//! A corpus taken apart and put together again, so that it can be stored and counted anew.

use crate::corpus::{Chunk, DROPPED};
use crate::{Analyzer, Corpus, CountError, Lexicon, Strings};

/// Tokens in one task of counting.
const CHUNK_TOKENS: usize = 1 << 15;

/// What is done with a document's tokens: numbers of spellings, and
/// [`NO_COLUMN`](crate::NO_COLUMN) for a word that does not count.
pub type VisitDocument<'a> = dyn FnMut(&[u32]) -> Result<(), CountError> + 'a;

impl Corpus {
    /// Shows each document in order.
    pub fn for_each_document(&self, visit: &mut VisitDocument) -> Result<(), CountError> {
        self.sweep(&mut |chunks| chunks.iter().flat_map(Chunk::documents).try_for_each(&mut *visit))
    }

    /// Whether punctuation stands among the tokens, as it does where phrases are wanted.
    pub fn has_breaks(&self) -> bool {
        self.has_breaks
    }

    /// From what [`for_each_document`](Self::for_each_document) showed. `terms` has the term of each
    /// of the `spellings`. A token that points beyond them does not count, and unused words are gone.
    pub fn of_documents<'a>(
        analyzer: Analyzer,
        (spellings, terms): (&Strings, &Strings),
        documents: impl Iterator<Item = &'a [u32]> + Clone,
        has_breaks: bool,
    ) -> Self {
        let mut used_terms = vec![""; spellings.len().min(terms.len())];
        for &token in documents.clone().flatten() {
            if let Some(term) = used_terms.get_mut(token as usize) {
                *term = &terms[token as usize];
            }
        }
        let (lexicon, numbers) = Lexicon::of_any(spellings, &used_terms.into_iter().collect());
        let renumbered = |&token: &u32| numbers.get(token as usize).copied().unwrap_or(DROPPED);
        let mut chunks = Vec::<Chunk>::new();
        for tokens in documents {
            if chunks.last().is_none_or(|last| last.tokens.len() >= CHUNK_TOKENS) {
                chunks.push(Chunk { tokens: Vec::new(), ends: Vec::new() });
            }
            let chunk = chunks.last_mut().expect("there is one now");
            chunk.tokens.extend(tokens.iter().map(renumbered));
            chunk.ends.push(chunk.tokens.len());
        }
        Self { analyzer, lexicon, chunks, spilled: None, has_breaks }
    }

    /// What reading these documents of these corpora, one after another, would have given.
    ///
    /// # Panics
    /// If there is no part, or a part has no such document.
    pub fn gather(parts: &[(&Self, &[usize])]) -> Self {
        let mut spellings = Strings::default();
        let mut terms = Strings::default();
        let mut documents = Vec::<Vec<u32>>::new();
        for (corpus, chosen) in parts {
            let first = spellings.len() as u32;
            let own: Vec<_> = corpus.chunks.iter().flat_map(Chunk::documents).collect();
            // A dropped word has the highest number, and keeps it.
            let shifted = |&at: &usize| own[at].iter().map(|token| token.saturating_add(first));
            documents.extend(chosen.iter().map(|at| shifted(at).collect()));
            spellings.append(&corpus.lexicon.spellings);
            terms.append(&corpus.lexicon.term_of_each_spelling());
        }
        let first = parts[0].0;
        let documents = documents.iter().map(Vec::as_slice);
        Self::of_documents(
            first.analyzer.clone(),
            (&spellings, &terms),
            documents,
            first.has_breaks,
        )
    }
}
