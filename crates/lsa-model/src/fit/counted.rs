//! Counted rows whose terms and place are chosen, and the fit of a method to them.

use lsa_core::{Progress, RowBlocks};
use lsa_counts::{Frequency, Lexicon, NEGATED, NO_COLUMN, Tally};
use lsa_linalg::Panel;

use super::draft::{Draft, Target};
use super::labels::{adjust_for_lpi, labels_of};
use super::plan::{Needs, Plan, bounds_of_fit};
use super::tallied::Tallied;
use super::weighers::{fit_weighers, kept_terms};
use crate::blocks::Blocks;
use crate::budget::{Budget, Place, Sizes};
use crate::corpus::collection::Collection;
use crate::error::{ModelError, Result};
use crate::info::Info;
use crate::method::Method;
use crate::method::contract::{Job, Labels, Settings};
use crate::method::plsi::PlsiSettings;
use crate::method::vectors::{Geometry, empty_rows};
use crate::model::Model;
use crate::options::FitOptions;
use crate::stored::documents::Documents;

/// Documents that are counted, and known to fit their budget in memory or on disk.
pub struct Counted {
    pub(crate) tallied: Tallied,
    /// The column of each term.
    pub(crate) column_of: Vec<u32>,
    pub(crate) min_df: Frequency,
    pub(crate) plan: Plan,
    labels: Labels,
    options: FitOptions,
    budget: Budget,
}

impl Model {
    /// Fits a model. One that did not converge is still returned, and its [`Info`] says so.
    pub fn fit(
        collection: Collection,
        options: &FitOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Counted::of_collection(collection, options, &options.budget())?.fit(None, progress)
    }
}

impl Counted {
    /// Plans the fit of a collection, or refuses it if the budget is too small.
    pub fn of_collection(
        collection: Collection,
        options: &FitOptions,
        budget: &Budget,
    ) -> Result<Self> {
        options.validate()?;
        Self::new(Tallied::of_collection(collection, budget)?, options, budget)
    }

    pub(crate) fn new(tallied: Tallied, options: &FitOptions, budget: &Budget) -> Result<Self> {
        let Tallied { analyzer, lexicon, statistics, sizes, .. } = &tallied;
        let (column_of, min_df) =
            options.terms_in_force().columns(analyzer, lexicon, sizes.rows, statistics)?;
        let labels = labels_of(&tallied, &column_of, options)?;
        let terms = kept_terms(&column_of).count();
        let sizes = Sizes { terms, labels: labels.classes.names.len(), ..*sizes };
        let needs = Needs::of_fit(options, sizes);
        let plan = Plan::choose(sizes, needs, bounds_of_fit(options, budget))?;
        let options = options.clone();
        let budget = budget.clone();
        Ok(Self { tallied, column_of, min_df, plan, labels, options, budget })
    }

    /// Whether the fit will keep its rows in temporary files.
    pub fn spills(&self) -> bool {
        self.plan.place == Place::Spilled
    }

    /// Fits the model, with PLSI perhaps starting from the topics of an earlier one. A model that
    /// spilled keeps its large arrays in temporary files until it is saved.
    pub fn fit(self, earlier: Option<&Model>, progress: &dyn Progress) -> Result<Model> {
        let Self { mut tallied, column_of, min_df, plan, labels, options, budget } = self;
        tallied.counts = tallied.counts.move_to(plan.place, &plan.bounds, progress)?;
        let Tallied { analyzer, lexicon, statistics, sizes, .. } = &tallied;
        let info =
            Info::new(&options, analyzer.clone(), sizes.rows, statistics, &column_of, min_df);
        let start = |earlier| warm_start(earlier, &options.method, lexicon, &column_of);
        let start = earlier.map(start).transpose()?;
        let names = match earlier.and_then(|earlier| earlier.info.fitted.themes()) {
            Some(themes) => themes.names.clone(),
            None => labels.classes.names.iter().cloned().map(Some).collect(),
        };
        let keyed = kept_terms(&column_of).filter(|_| options.method.makes_themes());
        let term_keys: Vec<u32> =
            keyed.map(|term| crc32fast::hash(lexicon.terms[term].as_bytes())).collect();
        let negations =
            if analyzer.negations { negations(lexicon, &column_of) } else { Vec::new() };
        let spans = match plan.place {
            Place::Memory => Documents::open(&tallied.container, sizes.rows)?.spans()?,
            Place::Spilled => Vec::new(),
        };

        let mut weighers = fit_weighers(options.weighting(), &tallied, &column_of)?;
        adjust_for_lpi(&mut weighers, &tallied, &column_of, &labels, &options);

        let unlabelled = Labels::default();
        let draft = Draft::new(tallied, column_of, weighers, info, &plan, progress)?;
        draft.finish(|target, rows, vectors| {
            let mut job = Job {
                rows,
                vectors,
                labels: if target == Target::Main { &labels } else { &unlabelled },
                spans: &spans,
                start: start.as_ref().filter(|_| target == Target::Main),
                names: if target == Target::Main { &names } else { &[] },
                term_keys: &term_keys,
                negations: &negations,
                seed: options.seed,
                budget: &budget,
                taken: plan.taken,
                progress,
            };
            match target {
                Target::Main => options.method.fit(&mut job),
                Target::Ensemble => ensemble_for(rows).fit(&mut job),
            }
        })
    }

    /// The documents as a collection in memory, or an error if they do not fit there.
    pub fn into_collection(self, progress: &dyn Progress) -> Result<Collection> {
        let Tallied { container, analyzer, lexicon, counts, sizes, .. } = self.tallied;
        let documents = Documents::open(&container, sizes.rows)?;
        let needs = Needs { in_memory: 2 * documents.bytes() as u64, spilled: None };
        let plan = Plan::choose(sizes, needs, self.plan.bounds)?;
        let Blocks::Memory(matrix) = counts.move_to(plan.place, &plan.bounds, progress)? else {
            unreachable!("the plan cannot spill")
        };
        let catalog = documents.catalog(0..sizes.rows)?;
        Ok(Collection { analyzer, tally: Tally { matrix, lexicon }, catalog, order: None })
    }
}

fn ensemble_for(counts: &Blocks<f32>) -> Method {
    let (rows, terms) = counts.shape();
    Method::Plsi(PlsiSettings::ensemble((rows - empty_rows(counts.whole()).len()).min(terms)))
}

/// The earlier topics by the new columns, with zeros for the terms that are new.
fn warm_start(
    earlier: &Model,
    method: &Method,
    lexicon: &Lexicon,
    column_of: &[u32],
) -> Result<Panel<f32>> {
    let has_topics = earlier.info.fitted.geometry() == Some(Geometry::Mixes);
    if !has_topics || !method.settings().is_some_and(Settings::takes_warm_start) {
        return Err(ModelError::UnsuitableStart);
    }
    let space = earlier.space()?;
    let mut topics = Panel::zeros(kept_terms(column_of).count(), space.dimensions());
    for (row, term) in kept_terms(column_of).enumerate() {
        if let Some(column) = earlier.vocabulary.find(&lexicon.terms[term])? {
            topics.row_mut(row).copy_from_slice(space.term(column)?);
        }
    }
    earlier.container.release_pages();
    Ok(topics)
}

/// The columns of each negation and of its word.
fn negations(lexicon: &Lexicon, column_of: &[u32]) -> Vec<[usize; 2]> {
    let with_word = |term: usize| {
        let word = lexicon.terms.find_sorted(lexicon.terms[term].strip_prefix(NEGATED)?)?;
        (column_of[word] != NO_COLUMN).then(|| [column_of[term] as usize, column_of[word] as usize])
    };
    kept_terms(column_of).filter_map(with_word).collect()
}
