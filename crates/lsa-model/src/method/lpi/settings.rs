//! The options of LPI, the defaults that follow from a collection, and the fit of a matrix.

use std::collections::BTreeSet;

use lsa_core::{CsrView, Progress};
use lsa_linalg::{Operator, Real, SparseOperator};
use lsa_lpi::{Affinity, Lpi, LpiError, LpiOptions, LpiReport, Solver, squared_lengths};
use lsa_neighbors::{EdgeWeight, Graph, GraphOptions, Search};
use lsa_svd::SvdOptions;

use super::codebook::Code;
use super::findings::LpiFit;
use crate::budget::{Place, Sizes};
use crate::error::{ModelError, Result};
use crate::method::contract::Settings;

/// Whether enough rows lack a label for their neighbours to tell more than term weights from the labels do.
pub(crate) fn wants_guide(classes: &[Option<usize>]) -> bool {
    let labelled = classes.iter().flatten().count();
    classes.len() - labelled > 2 * labelled
}

/// Whether rows have so few different words that the root of IDF gives better neighbours. Under full
/// IDF, the neighbours of a short text share a rare word and not its subject.
pub fn is_short(entries: usize, rows: usize) -> bool {
    entries < 40 * rows
}

/// The options of LPI.
#[derive(Clone, Debug, PartialEq)]
pub struct LpiSettings {
    /// By default one fewer than the labels if supervised; and otherwise, for `N` documents,
    /// `√N/3` from 2 to 100.
    pub dimensions: Option<usize>,
    /// Whether the graph comes from the labels. If over two thirds of the documents have none, a map of
    /// all their neighbours guides the fit.
    pub supervised: bool,
    /// Labels that are known by their keywords, for a supervised model.
    pub codebook: Vec<Code>,
    /// How many clusters the vectors are for, if that is known. The defaults then suit that number.
    pub groups: Option<usize>,
    /// The neighbours of each document. By default 25, and `N/8` if that is less.
    pub neighbors: Option<usize>,
    /// The weight of an edge.
    pub weight: EdgeWeight,
    /// How neighbours are found.
    pub search: Search,
    /// The options of the solver. Their dimensions and seed are not used.
    pub options: LpiOptions,
}

impl Default for LpiSettings {
    fn default() -> Self {
        let weight = EdgeWeight::Cosine;
        let search = Search::BySize;
        Self {
            dimensions: None,
            supervised: false,
            codebook: Vec::new(),
            groups: None,
            neighbors: None,
            weight,
            search,
            options: LpiOptions::new(1),
        }
    }
}

impl LpiSettings {
    /// Fits the map to weighted `rows`. The graph is built from `narrow`, the same rows in `f32`.
    /// `classes` has an entry for each row, and matters only if the fit is supervised.
    pub fn fit<T: Real>(
        &self,
        rows: CsrView<T>,
        narrow: CsrView<f32>,
        classes: &[Option<usize>],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(Lpi<T>, LpiFit)> {
        let graph = |options: &GraphOptions| options.build(narrow, progress);
        self.fit_by(
            &SparseOperator::new(rows)?,
            &squared_lengths(rows),
            classes,
            seed,
            graph,
            progress,
        )
    }

    /// [`fit`](Self::fit) for rows that are known by their products and their squared lengths.
    pub fn fit_by<T: Real>(
        &self,
        rows: &impl Operator,
        squares: &[f64],
        classes: &[Option<usize>],
        seed: u64,
        build_graph: impl FnOnce(&GraphOptions) -> Result<Graph, lsa_core::Error>,
        progress: &dyn Progress,
    ) -> Result<(Lpi<T>, LpiFit)> {
        if !self.supervised {
            let (dimensions, neighbors) = self.sizes(classes.len(), 0);
            let Self { weight, search, .. } = *self;
            let graph =
                build_graph(&GraphOptions { neighbors, weight, search, skip_duplicates: true })?;
            let affinity = Affinity::of_edges(graph.symmetric().view())?;
            let found = self
                .solver(dimensions, 0, seed)
                .fit_operator(rows, squares, &affinity, progress)?;
            return Ok(with_findings(found, graph.recall));
        }
        let labels = classes.iter().flatten().collect::<BTreeSet<_>>().len();
        if labels == 0 {
            return Err(ModelError::NoLabels);
        }
        let guide =
            || self.guide(labels).fit_by(rows, squares, classes, seed, build_graph, progress);
        let guide = without_structure(wants_guide(classes).then(guide).transpose())?.flatten();
        let has_terms = |(class, &square): (&Option<usize>, &f64)| class.filter(|_| square > 0.0);
        let classes: Vec<_> = classes.iter().zip(squares).map(has_terms).collect();
        let options = self.solver(self.dimensions.unwrap_or(labels), labels, seed);
        let found = fit_classes(
            &options,
            rows,
            squares,
            &classes,
            guide.as_ref().map(|guide| &guide.0),
            progress,
        )?;
        Ok(with_findings(found, guide.and_then(|guide| guide.1.recall)))
    }

    /// If too few dimensions were chosen to tell so many clusters apart, the settings that can.
    pub(crate) fn widened(&self, documents: usize, clusters: usize) -> Option<Self> {
        let wider = Self { dimensions: None, groups: Some(clusters), ..self.clone() };
        let is_narrow = 3 * self.dimensions? < 2 * wider.sizes(documents, 0).0;
        (is_narrow && !self.supervised).then_some(wider)
    }

    /// The settings of the unsupervised map that guides a fit to so many labels.
    pub(super) fn guide(&self, labels: usize) -> Self {
        let options = LpiOptions { ridge: 1.0, ..self.options.clone() };
        Self { dimensions: None, supervised: false, groups: Some(labels), options, ..self.clone() }
    }

    pub(super) fn solver(&self, dimensions: usize, labels: usize, seed: u64) -> LpiOptions {
        // To ask for as many dimensions as there are labels is to ask for all that they give.
        let allow_fewer = self.dimensions.is_none_or(|k| self.supervised && k == labels);
        LpiOptions { dimensions, allow_fewer, seed, ..self.options.clone() }
    }

    /// The numbers of dimensions and of neighbours.
    fn sizes(&self, documents: usize, labels: usize) -> (usize, usize) {
        let (by_size, most_neighbors) = match self.groups {
            _ if self.supervised => (labels, 25),
            Some(groups) => {
                let neighbors = (documents / 10 / groups.max(1)).clamp(10, 30);
                ((documents.isqrt() / 2).clamp(2, 96).max(groups.min(64)), neighbors)
            }
            None => ((documents.isqrt() / 3).clamp(2, 100), 25),
        };
        let neighbors = self.neighbors.unwrap_or((documents / 8).clamp(2, most_neighbors));
        (self.dimensions.unwrap_or(by_size), neighbors.min(documents))
    }
}

/// The map that keeps the rows of each class close.
pub(super) fn fit_classes<T: Real>(
    options: &LpiOptions,
    rows: &impl Operator,
    squares: &[f64],
    classes: &[Option<usize>],
    guide: Option<&Lpi<T>>,
    progress: &dyn Progress,
) -> Result<(Lpi<T>, LpiReport), LpiError> {
    let graph = Affinity::of_classes(classes, None)?;
    match guide {
        Some(guide) => options.fit_guided(rows, squares, &graph, guide, progress),
        None => options.fit_operator(rows, squares, &graph, progress),
    }
}

/// For a fit that the job can do without, if the documents are too few or too alike for it.
pub(crate) fn without_structure<T>(fit: Result<T>) -> Result<Option<T>> {
    match fit {
        Err(ModelError::Lpi(LpiError::NoStructure)) => Ok(None),
        other => other.map(Some),
    }
}

pub(super) fn with_findings<T: Real>(
    (lpi, report): (Lpi<T>, LpiReport),
    recall: Option<f64>,
) -> (Lpi<T>, LpiFit) {
    let fit = LpiFit { offset: lpi.offset.clone(), report, recall, labeller: None };
    (lpi, fit)
}

impl Settings for LpiSettings {
    fn validate(&self) -> Result<()> {
        Ok(self.options.validate()?)
    }

    fn can_spill(&self) -> bool {
        false
    }

    fn expected_dimensions(&self, sizes: Sizes) -> usize {
        self.sizes(sizes.rows, sizes.labels).0
    }

    fn bytes_needed(&self, sizes: Sizes, _place: Place) -> u64 {
        let Sizes { rows, terms, entries, labels, .. } = sizes;
        let (k, neighbors) = self.sizes(rows, labels);
        let of_guide = if self.supervised { self.guide(labels).sizes(rows, 0).0 } else { 0 };
        let k = k.max(of_guide).min(rows).min(terms);
        let graph = (48 * rows * neighbors + 16 * entries) as u64;
        let eigenvectors = SvdOptions::bytes_needed::<f32>((rows, rows), k);
        let map = match self.options.solver {
            Solver::Regression => (16 * (rows + terms) * k) as u64,
            Solver::Direct { span } => {
                let span = span.max(k).min(rows).min(terms);
                let images = (4 * (rows + terms) * (span + 2 * k)) as u64;
                SvdOptions::bytes_needed::<f32>((rows, terms), span).max(images)
            }
        };
        graph + map.max(eigenvectors)
    }

    fn chosen_dimensions(&mut self) -> &mut [usize] {
        self.dimensions.as_mut_slice()
    }

    fn is_supervised(&self) -> bool {
        self.supervised
    }
}
