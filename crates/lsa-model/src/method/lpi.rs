//! LPI: a graph of neighbours or of labels, and then the map that keeps it.

use std::collections::BTreeSet;

use lsa_core::{CsrView, Progress};
use lsa_linalg::{Panel, Real};
use lsa_lpi::{Affinity, Lpi, LpiError, LpiOptions, LpiReport, Solver};
use lsa_neighbors::{EdgeWeight, Graph, GraphOptions, Search};
use lsa_svd::SvdOptions;

use super::contract::{Findings, Job, Settings};
use super::summary::{Figure, Summary, counted};
use super::vectors::{Folded, Geometry, TermVectors, empty_rows};
use crate::budget::{Place, Sizes};
use crate::error::{ModelError, Result};

/// The options of LPI.
#[derive(Clone, Debug, PartialEq)]
pub struct LpiSettings {
    /// By default one fewer than the labels if supervised; and otherwise, for `N` documents,
    /// `√N/3` from 2 to 100.
    pub dimensions: Option<usize>,
    /// Whether the graph comes from the labels. Documents without one take part through their neighbours.
    pub supervised: bool,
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
        self.fit_by(classes, &empty_rows(narrow), seed, graph, |options, affinity| {
            options.fit(rows, affinity, progress)
        })
    }

    /// [`fit`](Self::fit) for rows that are held elsewhere, of which `no_terms` are empty.
    pub fn fit_by<T: Real>(
        &self,
        classes: &[Option<usize>],
        no_terms: &[usize],
        seed: u64,
        build_graph: impl FnOnce(&GraphOptions) -> Result<Graph, lsa_core::Error>,
        solve: impl FnOnce(&LpiOptions, &Affinity) -> Result<(Lpi<T>, LpiReport), LpiError>,
    ) -> Result<(Lpi<T>, LpiFit)> {
        let &Self { supervised, weight, search, .. } = self;
        let mut classes = classes.to_vec();
        let labels = classes.iter().flatten().collect::<BTreeSet<_>>().len();
        if supervised && labels == 0 {
            return Err(ModelError::NoLabels);
        }
        let (dimensions, neighbors) = self.sizes(classes.len(), labels);
        no_terms.iter().for_each(|&row| classes[row] = None);
        let needs_graph =
            !supervised || classes.iter().filter(|class| class.is_none()).count() > no_terms.len();
        let graph = GraphOptions { neighbors, weight, search, skip_duplicates: true };
        let graph = needs_graph.then(|| build_graph(&graph)).transpose()?;
        let edges = graph.as_ref().map(|graph| graph.symmetric());
        let affinity = match &edges {
            Some(edges) if !supervised => Affinity::of_edges(edges.view())?,
            _ => Affinity::of_classes(&classes, edges.as_ref().map(|edges| edges.view()))?,
        };
        let (lpi, report) = solve(&self.solver(dimensions, labels, seed), &affinity)?;
        let fit = LpiFit {
            offset: lpi.offset.clone(),
            report,
            recall: graph.and_then(|graph| graph.recall),
        };
        Ok((lpi, fit))
    }

    fn solver(&self, dimensions: usize, labels: usize, seed: u64) -> LpiOptions {
        // To ask for as many dimensions as there are labels is to ask for all that they give.
        let allow_fewer = self.dimensions.is_none_or(|k| self.supervised && k == labels);
        LpiOptions { dimensions, allow_fewer, seed, ..self.options.clone() }
    }

    /// The numbers of dimensions and of neighbours.
    fn sizes(&self, documents: usize, labels: usize) -> (usize, usize) {
        let by_size = if self.supervised { labels } else { (documents.isqrt() / 3).clamp(2, 100) };
        let neighbors = self.neighbors.unwrap_or((documents / 8).clamp(2, 25));
        (self.dimensions.unwrap_or(by_size), neighbors.min(documents))
    }

    pub(crate) fn fit_job(&self, job: &mut Job) -> Result<(LpiFit, TermVectors)> {
        let rows = job.rows.whole();
        let unlabelled = vec![None; rows.rows()];
        let classes = if self.supervised { job.classes } else { &unlabelled };
        let (lpi, fit) = self.fit(rows, rows, classes, job.seed, job.progress)?;
        job.fold_in(|rows| Folded::by_linear_map(&lpi, &[0.0], rows))?;
        Ok((fit, lpi.components.into()))
    }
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
        let k = k.min(rows).min(terms);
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

/// What LPI found.
#[derive(Clone, Debug, PartialEq)]
pub struct LpiFit {
    /// Where the mean document would land, were it not taken away.
    pub offset: Vec<f64>,
    /// Eigenvalues, convergence, and the shape of the graph.
    pub report: LpiReport,
    /// The sampled recall of the graph, if that was approximate.
    pub recall: Option<f64>,
}

impl Findings for LpiFit {
    fn dimensions(&self) -> usize {
        self.offset.len()
    }

    fn converged(&self) -> bool {
        self.report.converged
    }

    fn is_consistent(&self) -> bool {
        self.offset.len() == self.report.eigenvalues.len()
    }

    fn geometry(&self) -> Geometry {
        Geometry::Signed
    }

    fn fold_in(&self, terms: TermVectors, rows: CsrView<f32>) -> Result<Folded> {
        let map = Lpi { components: terms.vectors, offset: self.offset.clone() };
        Folded::by_linear_map(&map, &[0.0], rows)
    }

    fn make_terms_comparable(&self, _terms: &mut Panel<f32>) {}

    fn shares(&self) -> Option<&[f64]> {
        None
    }

    /// LPI puts a large group near the origin, and its noisy directions would split it.
    fn cluster_softness(&self) -> f32 {
        0.4
    }

    fn summary(&self, _tokens: f64) -> Summary {
        let LpiReport { pieces, isolated, set_aside, ref eigenvalues, .. } = self.report;
        let left_out =
            vec![("without neighbours, or repeated", isolated), ("in small cliques", set_aside)];
        let approximate = match self.recall {
            Some(recall) => format!(" is approximate (sampled recall {recall:.2}) and"),
            None => String::new(),
        };
        let mut notes = vec![format!("The graph{approximate} has {}.", counted(pieces, "piece"))];
        for (reason, rows) in left_out.iter().filter(|entry| entry.1 > 0) {
            let documents = counted(*rows, "document");
            notes.push(format!("{documents} ({reason}) did not shape the dimensions."));
        }
        Summary {
            figures: vec![
                ("graph_recall", Figure::Number(self.recall)),
                ("graph_pieces", pieces.into()),
                ("isolated_documents", isolated.into()),
                ("documents_in_small_cliques", set_aside.into()),
                ("eigenvalues", Figure::Numbers(eigenvalues.clone())),
            ],
            notes,
            left_out,
            curves: vec![("locality", eigenvalues.clone())],
            ..Summary::default()
        }
    }
}
