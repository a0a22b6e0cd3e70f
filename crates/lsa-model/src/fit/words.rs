//! A model of word vectors, which has terms and no documents.

use lsa_core::{Csr, Progress, RowBlocks};
use lsa_counts::{Analyzer, Lexicon, NO_COLUMN, Pairs};
use lsa_sparse::release_freed_memory;
use lsa_weight::{Scheme, Statistics};

use super::draft::document_vectors;
use super::plan::{Needs, Plan};
use crate::blocks::BlockWriter;
use crate::budget::{Place, Sizes, lexicon_bytes};
use crate::corpus::catalog::Catalog;
use crate::corpus::running_text::RunningText;
use crate::error::Result;
use crate::format::put_info;
use crate::info::Info;
use crate::method::contract::Settings;
use crate::method::words::WordSettings;
use crate::method::{Fitted, Method};
use crate::model::Model;
use crate::options::FitOptions;
use crate::stored::counts::CountsWriter;
use crate::stored::document_writer::DocumentWriter;
use crate::stored::space::{MAIN, Space};
use crate::stored::vocabulary::Vocabulary;
use crate::stored::weights::StoredWeights;

/// Words × contexts that are counted, and known to fit their budget in memory or on disk.
pub struct CountedPairs {
    pairs: Pairs,
    analyzer: Analyzer,
    lexicon: Lexicon,
    documents: usize,
    settings: WordSettings,
    seed: u64,
    plan: Plan,
}

impl Model {
    /// Fits word vectors within the text's budget. The model holds no documents; a text's vector is
    /// the sum of its words', weighted by TF-IDF.
    pub fn fit_words(
        text: RunningText,
        settings: &WordSettings,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        CountedPairs::new(text, settings, seed, progress)?.fit(progress)
    }
}

impl CountedPairs {
    /// Counts the windows and plans the fit, or refuses it if the text's budget is too small.
    pub fn new(
        text: RunningText,
        settings: &WordSettings,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        settings.validate()?;
        progress.update("counting", 0, None)?;
        let pairs = text.count_pairs(&settings.window, seed)?;
        let RunningText { corpus, budget } = text;
        let (rows, terms) = pairs.shape();
        // Pairs have no index for search and no stored counts, so they take less than other entries.
        let entries = pairs.entries() * 3 / 5;
        let resident = lexicon_bytes(corpus.lexicon());
        let sizes = Sizes { rows, terms, entries, labels: 0, resident };
        let solver = settings.bytes_needed(sizes, Place::Memory);
        let needs = Needs { in_memory: solver, spilled: Some(solver) };
        Ok(Self {
            plan: Plan::choose(sizes, needs, budget.bounds(0))?,
            analyzer: corpus.analyzer().clone(),
            lexicon: corpus.lexicon().clone(),
            documents: corpus.size().0,
            settings: settings.clone(),
            pairs,
            seed,
        })
    }

    /// Whether the fit will keep its matrix in temporary files.
    pub fn spills(&self) -> bool {
        self.plan.place == Place::Spilled
    }

    /// As [`Model::fit_words`].
    pub fn fit(self, progress: &dyn Progress) -> Result<Model> {
        let Self { pairs, analyzer, lexicon, documents, settings, seed, plan } = self;
        progress.update("weighting", 0, None)?;
        let mut weights = BlockWriter::new(plan.place, pairs.shape().1, true, &plan.bounds)?;
        settings.pmi.fit(&pairs)?.sweep(&mut |block| {
            let pushed = weights.push(block.map(|&weight| weight as f32));
            pushed.map_err(|error| lsa_core::Error::Source(error.into()))
        })?;
        let (words, contexts, statistics) = pairs.into_terms();
        let weights = weights.finish();
        release_freed_memory();
        let (fit, vectors) = settings.fit(&{ weights }, [&words, &contexts], seed, progress)?;

        let mut column_of = vec![NO_COLUMN; statistics.df.len()];
        words.iter().zip(0..).for_each(|(&term, column)| column_of[term] = column);
        let df = words.iter().map(|&term| statistics.df[term]).collect();
        let idf =
            Scheme::TFIDF.fit_statistics(&Statistics::new(documents as u64, df))?.term_weights;
        let min_df = settings.window.focus.min_df;
        let options = FitOptions { method: Method::Words(settings), seed, ..Default::default() };
        let info = Info::new(&options, analyzer, 0, &statistics, &column_of, min_df);

        let mut container =
            DocumentWriter::of_catalog(Catalog::default(), &options.budget())?.container;
        StoredWeights::put(&mut container, "postings", Csr::zero((0, 0)));
        CountsWriter::new(true, &plan.bounds.folder, u64::MAX)?.put(&mut container);
        Vocabulary::put(&mut container, lexicon, column_of, &statistics, [idf.clone(), idf]);
        Space::put(&mut container, MAIN, vectors, document_vectors(&plan));
        put_info(&mut container, Info { fitted: Fitted::Words(fit), ..info });
        Model::from_container(container)
    }
}
