//! What a fit of LPI leaves beside its map.

use lsa_core::CsrView;
use lsa_linalg::Panel;
use lsa_lpi::{Lpi, LpiReport};
use lsa_neighbors::Points;

use super::labeller::Labeller;
use crate::error::Result;
use crate::method::contract::Findings;
use crate::method::summary::{Figure, Summary, counted};
use crate::method::vectors::{Folded, Geometry, TermVectors};

/// What LPI found.
#[derive(Clone, Debug, PartialEq)]
pub struct LpiFit {
    /// Where the mean document would land, were it not taken away.
    pub offset: Vec<f64>,
    /// Eigenvalues, convergence, and the shape of the graph.
    pub report: LpiReport,
    /// The sampled recall of the graph, if that was approximate.
    pub recall: Option<f64>,
    /// What turns vectors into labels, if a model was fitted to them.
    pub labeller: Option<Labeller>,
}

impl LpiFit {
    /// LPI puts a large group near the origin, and its noisy directions would split it. So a vector
    /// much shorter than this share of the usual length is left short when it is clustered.
    pub const CLUSTER_SOFTNESS: f32 = 0.4;

    /// Where k-means sees weighted rows under a map that is not a model's own.
    pub fn directions_by(map: &Lpi<f32>, weighted: CsrView<f32>) -> Result<Points> {
        let vectors = Folded::by_linear_map(map, &[0.0], weighted)?.vectors;
        Ok(Points::unit_dense(vectors.view(), Self::CLUSTER_SOFTNESS))
    }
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
            && self.labeller.as_ref().is_none_or(|labeller| labeller.fits(self.dimensions()))
    }

    fn geometry(&self) -> Geometry {
        Geometry::Signed
    }

    fn labeller(&self) -> Option<&Labeller> {
        self.labeller.as_ref()
    }

    fn fold_in(&self, terms: TermVectors, rows: CsrView<f32>) -> Result<Folded> {
        let map = Lpi { components: terms.vectors, offset: self.offset.clone() };
        Folded::by_linear_map(&map, &[0.0], rows)
    }

    fn make_terms_comparable(&self, _terms: &mut Panel<f32>) {}

    fn shares(&self) -> Option<&[f64]> {
        None
    }

    fn cluster_softness(&self) -> f32 {
        Self::CLUSTER_SOFTNESS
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
        let mut summary = Summary {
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
        };
        self.labeller.iter().for_each(|labeller| labeller.add_to(&mut summary));
        summary
    }
}
