//! Rows that are counted by spelling, with their documents stored. No term is pruned yet.

use std::io;

use lsa_core::{Csr, Progress, RowBlocks};
use lsa_counts::{
    Analyzer, Bounds, CountError, Lexicon, SpillingCorpus, Tally, TermStatistics, TermSums,
};
use lsa_sparse::map_entries;
use lsa_store::Container;

use super::plan::Plan;
use crate::blocks::{BlockWriter, Blocks};
use crate::budget::{Budget, Place, Sizes, lexicon_bytes};
use crate::corpus::collection::{Collection, widen};
use crate::corpus::running_text::find_phrases;
use crate::error::{ModelError, Result};
use crate::options::FitOptions;
use crate::stored::counts::are_small;
use crate::stored::document_writer::{DocumentSections, DocumentWriter};
use crate::stored::word_order;

/// The memory for each token while phrases are sought and counted.
const PHRASE_TOKEN: u64 = 26;
/// The memory for each n-gram that is kept.
const NGRAM: u64 = 300;

pub(crate) struct Tallied {
    /// The documents' sections, and perhaps their word order.
    pub container: Container,
    pub analyzer: Analyzer,
    pub lexicon: Lexicon,
    pub statistics: TermStatistics,
    /// Rows × spellings.
    pub counts: Blocks<f64>,
    pub are_small: bool,
    /// Its `terms` are those before pruning.
    pub sizes: Sizes,
}

/// What is done with a corpus's word order, beside counting it.
pub(crate) struct OrderUse {
    pub finds_phrases: bool,
    /// Whether the model may hold running text.
    pub may_keep: bool,
}

impl Tallied {
    pub fn of_collection(collection: Collection, budget: &Budget) -> Result<Self> {
        budget.require(Budget::PROGRAM + collection.bytes())?;
        let Collection { analyzer, tally, catalog, order } = collection;
        let mut sections = DocumentWriter::of_catalog(catalog, budget)?;
        if let Some(order) = order {
            let order = SpillingCorpus::new(order, budget.bounds(0));
            sections.resident += word_order::put(&mut sections.container, &order)?;
        }
        Ok(Self::of_tally(sections, analyzer, tally))
    }

    pub fn of_corpus(
        mut sections: DocumentSections,
        corpus: SpillingCorpus,
        order: OrderUse,
        options: &FitOptions,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Self> {
        if order.may_keep && (order.finds_phrases || options.loses_ngrams(corpus.analyzer())) {
            sections.resident += word_order::put(&mut sections.container, &corpus)?;
        }
        let most = most_sizes(&corpus, options, sections.resident);
        let pruning = options.ngram_pruning(corpus.analyzer());
        // Phrases can only be found and counted in memory.
        let has_phrases = order.finds_phrases || !corpus.analyzer().phrases.is_empty();
        if has_phrases {
            budget
                .require(Budget::PROGRAM + most.resident + PHRASE_TOKEN * corpus.size().1 as u64)?;
        }
        if has_phrases || Plan::place_of_counts(most, budget) == Place::Memory {
            let mut corpus = corpus.into_memory()?;
            if order.finds_phrases {
                find_phrases(&mut corpus);
            }
            let tally = corpus.tally_within(&pruning, Some(budget.memory / 4))?;
            let analyzer = { corpus }.analyzer().clone();
            return Ok(Self::of_tally(sections, analyzer, widen(tally)));
        }

        let analyzer = corpus.analyzer().clone();
        let bounds = corpus.bounds().clone();
        let mut writer = TallyWriter::new(Place::Spilled, &bounds);
        let mut failure = None;
        let lexicon = corpus.tally(&pruning, &mut |lexicon, counts| {
            let step = progress.update("counting", writer.rows, Some(most.rows));
            let step = step.map_err(ModelError::from);
            failure =
                step.and_then(|()| writer.push(lexicon, map_entries(counts, f64::from))).err();
            // Counting has errors of its own type, so ours waits outside.
            failure.as_ref().map_or(Ok(()), |_| Err(io::Error::other("stopped").into()))
        });
        failure.map_or(Ok(()), Err)?;
        writer.finish(sections, analyzer, lexicon?)
    }

    fn of_tally(sections: DocumentSections, analyzer: Analyzer, tally: Tally<f64>) -> Self {
        let statistics = tally.statistics();
        let Tally { matrix, lexicon } = tally;
        Self {
            sizes: sizes_of(&sections, &lexicon, matrix.rows(), matrix.nnz()),
            are_small: are_small(matrix.data()),
            container: sections.container,
            counts: Blocks::Memory(matrix),
            analyzer,
            lexicon,
            statistics,
        }
    }
}

pub(crate) fn sizes_of(
    sections: &DocumentSections,
    lexicon: &Lexicon,
    rows: usize,
    entries: usize,
) -> Sizes {
    let resident = sections.resident + lexicon_bytes(lexicon);
    Sizes { rows, terms: lexicon.terms.len(), entries, labels: 0, resident }
}

/// The most that counting a corpus can come to.
fn most_sizes(corpus: &SpillingCorpus, options: &FitOptions, resident: u64) -> Sizes {
    let (rows, tokens) = corpus.size();
    let shape = &corpus.analyzer().shape;
    let lengths = shape.ngrams.lengths().filter(|&len| len > 1 && shape.has_word_ngrams());
    let longer = tokens * lengths.count();
    let kept = options.ngram_pruning(corpus.analyzer()).max_terms.unwrap_or(longer).min(longer);
    let resident = resident + lexicon_bytes(corpus.lexicon()) + NGRAM * kept as u64;
    Sizes { rows, entries: tokens + longer, resident, ..Sizes::default() }
}

/// Gathers the counts of a [`Tallied`] block by block.
pub(crate) struct TallyWriter<'a> {
    place: Place,
    bounds: &'a Bounds,
    /// It is made at the first block, which tells the number of spellings.
    blocks: Option<BlockWriter<f64>>,
    sums: TermSums,
    are_small: bool,
    rows: usize,
    entries: usize,
}

impl<'a> TallyWriter<'a> {
    pub fn new(place: Place, bounds: &'a Bounds) -> Self {
        let sums = TermSums::default();
        Self { place, bounds, blocks: None, sums, are_small: true, rows: 0, entries: 0 }
    }

    pub fn push(&mut self, lexicon: &Lexicon, counts: Csr<f64>) -> Result<()> {
        if self.place == Place::Spilled {
            self.sums.add(lexicon, counts.view());
            self.are_small &= are_small(counts.data());
        }
        self.rows += counts.rows();
        self.entries += counts.nnz();
        let blocks = match &mut self.blocks {
            Some(blocks) => blocks,
            none => none.insert(BlockWriter::new(self.place, counts.cols(), false, self.bounds)?),
        };
        blocks.push(counts)
    }

    pub fn finish(
        self,
        sections: DocumentSections,
        analyzer: Analyzer,
        lexicon: Lexicon,
    ) -> Result<Tallied> {
        Ok(match self.blocks.ok_or(CountError::NoWords)?.finish() {
            Blocks::Memory(matrix) => {
                Tallied::of_tally(sections, analyzer, Tally { matrix, lexicon })
            }
            counts => Tallied {
                sizes: sizes_of(&sections, &lexicon, counts.shape().0, self.entries),
                statistics: TermSums::finish(&[self.sums], &lexicon),
                are_small: self.are_small,
                container: sections.container,
                analyzer,
                lexicon,
                counts,
            },
        })
    }
}
