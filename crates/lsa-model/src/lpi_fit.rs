//! LPI from its settings: the graph, and then the map.

use std::collections::BTreeSet;

use lsa_core::{CsrView, Progress};
use lsa_linalg::Real;
use lsa_lpi::{Affinity, Lpi, LpiError, LpiOptions, LpiReport};
use lsa_neighbors::{Graph, GraphOptions};

use crate::space::empty_rows;
use crate::{LpiFit, LpiSettings, ModelError, Result};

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
        let (&Self { supervised, weight, search, .. }, mut classes) = (self, classes.to_vec());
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

    pub(crate) fn solver(&self, dimensions: usize, labels: usize, seed: u64) -> LpiOptions {
        // To ask for as many dimensions as there are labels is to ask for all that they give.
        let allow_fewer = self.dimensions.is_none_or(|k| self.supervised && k == labels);
        LpiOptions { dimensions, allow_fewer, seed, ..self.options.clone() }
    }

    /// The numbers of dimensions and of neighbours.
    pub(crate) fn sizes(&self, documents: usize, labels: usize) -> (usize, usize) {
        let by_size = if self.supervised { labels } else { (documents.isqrt() / 3).clamp(2, 100) };
        let neighbors = self.neighbors.unwrap_or((documents / 8).clamp(2, 25));
        (self.dimensions.unwrap_or(by_size), neighbors.min(documents))
    }
}
