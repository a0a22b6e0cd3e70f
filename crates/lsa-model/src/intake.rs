//! Reading documents for a fit within a [`Budget`].

use std::error::Error;

use lsa_core::Progress;
use lsa_counts::{Analyzer, BoundedCorpus, BoundedCounter, Corpus, Strings, TextOptions};

use crate::budget::{Sizes, require_memory};
use crate::collection::Catalog;
use crate::growing_strings::GrowingStrings;
use crate::reading::Extras;
use crate::shelved_fit::Shelved;
use crate::{Budget, Collection, Document, FitOptions, Model, Result, in_batches};

/// Documents that were read for one fit: in memory if that will fit, and otherwise on disk.
pub struct Intake {
    catalog: Catalog,
    words: Words,
    options: FitOptions,
    budget: Budget,
}

enum Words {
    Counted(Analyzer, lsa_counts::Tally<f64>, Option<Box<Corpus>>),
    /// With the excerpts, once there are too many to hold; and whether phrases are to be found.
    Read(BoundedCorpus, Option<GrowingStrings>, bool),
}

impl Intake {
    /// Reads a stream of documents. It stops at the first error, or as soon as it is clear that
    /// what must stay in memory will not fit.
    pub fn read<E: Error + Send + Sync + 'static>(
        documents: impl Iterator<Item = Result<Document, E>> + Send,
        text: &TextOptions,
        options: &FitOptions,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Self> {
        options.validate()?;
        let bounds = budget.bounds(options.expected_k(usize::MAX / 16));
        let (mut counter, mut excerpts) =
            (BoundedCounter::new(text, bounds.clone()), None::<GrowingStrings>);
        let mut catalog = Catalog { excerpts: Some(Strings::default()), ..Catalog::default() };
        in_batches(documents, |batch| -> Result<()> {
            progress.update("reading", catalog.ids.len(), None)?;
            counter.add(&catalog.enter(batch, text.passages))?;
            let (documents, words) = (catalog.ids.len(), counter.shelved_words());
            if excerpts.is_none() && (words > 0 || 200 * documents as u64 > budget.memory / 8) {
                excerpts = Some(GrowingStrings::new(&budget.temp_dir)?);
            }
            if let Some(excerpts) = &mut excerpts {
                excerpts
                    .extend(catalog.excerpts.replace(Strings::default()).unwrap_or_default())?;
                // The least that it can come to: most words are seen once, and then pruned.
                let terms = options.terms.max_terms.unwrap_or(usize::MAX).min(words / 8);
                let sizes = Sizes { documents, words: words / 2, terms, entries: documents };
                let numbers = options.solver_numbers(sizes, !options.suits_shards());
                require_memory(
                    sizes.shelved(numbers, &bounds).min(sizes.held(numbers)),
                    Some(budget.memory),
                )?;
            }
            Ok(())
        })?;
        catalog.check_ids()?;
        let words = Words::Read(counter.finish()?, excerpts, text.phrases);
        Ok(Self { catalog, words, options: options.clone(), budget: budget.clone() })
    }

    /// Of documents that are counted already, and so stay in memory.
    pub fn of_collection(collection: Collection, options: &FitOptions, budget: &Budget) -> Self {
        let Collection { analyzer, tally, catalog, order } = collection;
        Self {
            catalog,
            words: Words::Counted(analyzer, tally, order.map(Box::new)),
            options: options.clone(),
            budget: budget.clone(),
        }
    }

    /// The rules that the text was read by.
    pub fn analyzer(&self) -> &Analyzer {
        match &self.words {
            Words::Counted(analyzer, ..) => analyzer,
            Words::Read(corpus, ..) => corpus.analyzer(),
        }
    }

    /// As [`Collection::without_excerpts`].
    pub fn drop_excerpts(&mut self) {
        self.catalog.excerpts = None;
        match &mut self.words {
            Words::Read(_, excerpts, _) => *excerpts = None,
            Words::Counted(.., order) => *order = None,
        }
    }

    /// As [`Collection::with_fields`].
    pub fn set_fields(&mut self, fields: Vec<(String, Vec<String>)>) {
        self.catalog.set_fields(fields);
    }

    /// Notes what reading left out: each reason, and how often.
    pub fn set_skipped(&mut self, skipped: Vec<(String, u64)>) {
        self.catalog.skipped = skipped;
    }

    /// Whether [`fit`](Self::fit) will work from disk.
    pub fn is_streamed(&self) -> bool {
        let Words::Read(corpus, _, false) = &self.words else { return false };
        let ((documents, tokens), words) = (corpus.size(), corpus.lexicon().spellings.len());
        let entries = tokens * corpus.analyzer().shape.ngrams.lengths().count();
        let terms = self.options.terms.max_terms.unwrap_or(usize::MAX).min(if entries > tokens {
            entries
        } else {
            words
        });
        let sizes = Sizes { documents, words, terms, entries };
        let held = sizes.held(self.options.solver_numbers(sizes, true));
        // Where the disk would save nothing, the exact sizes decide whether memory will do.
        let shelved = sizes.shelved(self.options.solver_numbers(sizes, false), corpus.bounds());
        self.options.suits_shards() && held > self.budget.memory.max(shelved)
    }

    /// Fits the model, with PLSI perhaps starting from the topics of an earlier one. A model that
    /// was fitted from disk keeps its large arrays in temporary files until it is saved.
    pub fn fit(self, earlier: Option<&Model>, progress: &dyn Progress) -> Result<Model> {
        let (is_streamed, options, memory) =
            (self.is_streamed(), self.options.clone(), self.budget.memory);
        match self.words {
            Words::Read(corpus, excerpts, _) if is_streamed => {
                Shelved { catalog: self.catalog, excerpts, options: &options, earlier, progress }
                    .fit(corpus)
            }
            _ => {
                if let Words::Read(corpus, ..) = &self.words {
                    // The tokens, and the counts that are made of them.
                    require_memory(12 * corpus.size().1 as u64, Some(memory))?;
                }
                Model::fit_within(
                    self.into_collection()?,
                    &options,
                    earlier,
                    Some(memory),
                    progress,
                )
            }
        }
    }

    /// With everything in memory, whatever the budget.
    pub fn into_collection(self) -> Result<Collection> {
        let Self { mut catalog, words, options, budget } = self;
        match words {
            Words::Counted(analyzer, tally, order) => {
                Ok(Collection { analyzer, tally, catalog, order: order.map(|order| *order) })
            }
            Words::Read(corpus, excerpts, finds_phrases) => {
                if let Some(excerpts) = excerpts {
                    catalog.excerpts = Some(excerpts.into_held()?);
                }
                let limits = (options.ngram_pruning(corpus.analyzer()), Some(budget.memory / 4));
                let extras = Extras { finds_phrases, ..Extras::default() };
                Collection::of_corpus(corpus.into_held()?, catalog, extras, limits)
            }
        }
    }
}
