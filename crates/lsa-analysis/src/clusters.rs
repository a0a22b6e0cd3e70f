//! Groups of a model's documents, each named by its words.

use lsa_core::{RowId, TermId, ThemeId};
use lsa_eval::{Contingency, coherence};
use lsa_model::{LpiFit, Model};
use lsa_neighbors::{Groups, KMeansOptions, TopN};
use rayon::prelude::*;

use crate::basis::{Basis, cluster_points, members, themes_of_whole_documents};
use crate::error::Result;
use crate::names::{distinctive_terms, names};

const TYPICAL: usize = 3;
/// A text with this many terms is long enough to be typical.
const TELLING: usize = 8;

/// The groups of a model's documents, from the largest down.
#[derive(Clone, Debug, PartialEq)]
pub struct Clusters {
    /// The group of each row. An empty row has none.
    pub assignments: Vec<Option<ThemeId>>,
    /// The group of each document. One that is in passages has the group nearest to its whole text.
    pub of_documents: Vec<Option<ThemeId>>,
    /// The groups.
    pub clusters: Vec<Cluster>,
    pub(crate) basis: Basis,
}

/// One group.
#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    /// Up to four of its terms, none of them common to all clusters.
    pub name: String,
    /// How many documents it has.
    pub size: usize,
    /// How many rows it has, which are passages or else its documents.
    pub rows: usize,
    /// Up to ten columns that set it apart from the other documents, none of them a bare number.
    pub terms: Vec<TermId>,
    /// The rows of up to three documents nearest to its centre.
    pub documents: Vec<RowId>,
    /// Its mean Jaccard overlap with the likest group of other restarts, if there was one.
    pub stability: Option<f64>,
    /// The NPMI coherence of its terms.
    pub npmi: f64,
}

/// Clusters the documents by their vectors and their terms, as [`KMeansOptions::group`] does.
pub fn cluster(model: &Model, options: &KMeansOptions) -> Result<Clusters> {
    let weighted = model.weighted_documents()?;
    let wider = options.clusters.map(|clusters| model.wider_map(weighted.view(), clusters));
    let wider = wider.transpose()?.flatten();
    let points = match &wider {
        Some(map) => LpiFit::directions_by(map, weighted.view())?,
        None => cluster_points(model, None, weighted.view())?,
    };
    let Groups { clustering: found, centres } = options.group(weighted.view(), &points)?;
    let basis = Basis::Centres(centres, wider);
    let assignments: Vec<_> =
        found.assignments.iter().map(|cluster| cluster.map(ThemeId)).collect();
    let rows = members(&assignments, found.clusters);
    let terms = distinctive_terms(model, weighted.view(), &rows)?;
    let against = |other: &Vec<Option<usize>>| {
        found.assignments.iter().zip(other).filter_map(|(own, other)| own.zip(*other)).collect()
    };
    let tables: Vec<Contingency> = found.alternatives.par_iter().map(against).collect();
    let names = names(model, &terms)?;
    let coherences = coherence(weighted.view(), &terms);
    let of_documents = match model.documents().has_passages() {
        true => themes_of_whole_documents(model, &basis)?,
        false => assignments.clone(),
    };
    let documents = members(&of_documents, found.clusters);

    let describe = |(cluster, (rows, terms)): (usize, (&Vec<usize>, Vec<usize>))| {
        let mut nearest = TopN::new(model.documents().rows_to_find(TYPICAL));
        // A text of one known word is near its centre, and shows little.
        let length = |row: usize| weighted.indptr().outer_inds_sz(row).len();
        let usual = rows.iter().map(|&row| length(row)).sum::<usize>() / rows.len().max(1);
        for &row in rows {
            let penalty = if length(row) < usual.min(TELLING) { 4.0 } else { 0.0 };
            nearest.offer(row, -found.distances[row] - penalty);
        }
        let mut typical = nearest.into_hits();
        model.documents().keep_best_passages(&mut typical)?;
        typical.truncate(TYPICAL);
        let overlap: f64 = tables.iter().map(|table| table.best_overlap(cluster)).sum();
        Ok(Cluster {
            name: names[cluster].clone(),
            size: documents[cluster].len(),
            rows: rows.len(),
            terms: terms.into_iter().map(TermId).collect(),
            documents: typical.iter().map(|hit| RowId(hit.row)).collect(),
            stability: (!tables.is_empty()).then(|| overlap / tables.len() as f64),
            npmi: coherences[cluster].npmi,
        })
    };
    let clusters = rows.iter().zip(terms).enumerate().map(describe).collect::<Result<_>>()?;
    Ok(Clusters { assignments, of_documents, clusters, basis })
}
