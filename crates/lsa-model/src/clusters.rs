//! Groups of a model's documents, each named by its words.

use lsa_core::CsrView;
use lsa_eval::{Contingency, coherence};
use lsa_linalg::Panel;
use lsa_linalg::faer::MatRef;
use lsa_neighbors::{Hit, KMeansOptions, Points, TopN, top};
use rayon::prelude::*;

use crate::themes::Basis;
use crate::{Fitted, Model, Result};

/// LPI puts a large group near the origin, where directions are noise and would split it.
const LPI_SOFTNESS: f32 = 0.4;
const WORDS: usize = 10;
const TYPICAL: usize = 3;

/// The groups of a model's documents, from the largest down.
#[derive(Clone, Debug, PartialEq)]
pub struct Clusters {
    /// The group of each row. An empty row has none.
    pub assignments: Vec<Option<usize>>,
    /// The group of each document. One that is in passages has the group nearest to its whole text.
    pub of_documents: Vec<Option<usize>>,
    /// The groups.
    pub clusters: Vec<Cluster>,
}

/// One group.
#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    /// Up to four of its terms, none of them common to all clusters.
    pub name: String,
    /// Its documents.
    pub size: usize,
    /// Its rows, which are passages or else its documents.
    pub rows: usize,
    /// Up to ten columns that set it apart from the other documents, none of them a bare number.
    pub terms: Vec<usize>,
    /// The rows of up to three documents nearest to its centre.
    pub documents: Vec<usize>,
    /// Its mean Jaccard overlap with the likest group of other restarts, if there was one.
    pub stability: Option<f64>,
    /// The NPMI coherence of its terms.
    pub npmi: f64,
}

impl Model {
    /// Clusters the directions of the documents' vectors with k-means.
    pub fn cluster(&self, options: &KMeansOptions) -> Result<Clusters> {
        let weighted = self.weighted_documents()?;
        let points = self.cluster_points(None, weighted.view())?;
        let found = options.fit(&points)?;
        let members = members(&found.assignments, found.clusters);
        let terms = self.distinctive_terms(weighted.view(), &members)?;
        let against = |other: &Vec<Option<usize>>| {
            found.assignments.iter().zip(other).filter_map(|(own, other)| own.zip(*other)).collect()
        };
        let tables: Vec<Contingency> = found.alternatives.par_iter().map(against).collect();
        let names = self.names(&terms)?;
        let coherences = coherence(weighted.view(), &terms);
        let of_documents = match self.documents.has_passages() {
            true => self.themes_of_whole_documents(&Basis::Centres(points.centres(&members)))?,
            false => found.assignments.clone(),
        };
        let documents = self::members(&of_documents, found.clusters);

        let describe = |(cluster, (rows, terms)): (usize, (&Vec<usize>, Vec<usize>))| {
            let mut nearest = TopN::new(self.documents.rows_to_find(TYPICAL));
            rows.iter().for_each(|&row| nearest.offer(row, -found.distances[row]));
            let mut typical = nearest.into_hits();
            self.documents.keep_best_passages(&mut typical)?;
            typical.truncate(TYPICAL);
            let overlap: f64 = tables.iter().map(|table| table.best_overlap(cluster)).sum();
            Ok(Cluster {
                name: names[cluster].clone(),
                size: documents[cluster].len(),
                rows: rows.len(),
                terms,
                documents: rows_of(typical),
                stability: (!tables.is_empty()).then(|| overlap / tables.len() as f64),
                npmi: coherences[cluster].npmi,
            })
        };
        let clusters =
            members.iter().zip(terms).enumerate().map(describe).collect::<Result<_>>()?;
        Ok(Clusters { assignments: found.assignments, of_documents, clusters })
    }

    /// Where k-means sees the model's own documents, or these `others`.
    pub(crate) fn cluster_points(
        &self,
        others: Option<MatRef<f32>>,
        weighted: CsrView<f32>,
    ) -> Result<Points> {
        let Some(space) = &self.space else { return Ok(Points::unit_sparse(weighted)) };
        let softness = if matches!(self.info.fitted, Fitted::Lpi(_)) { LPI_SOFTNESS } else { 0.0 };
        let (own, chosen) = (space.points()?, others.unwrap_or(space.points()?));
        Ok(match lifted(chosen).zip(lifted(own)) {
            Some((chosen, own)) => Points::unit_dense_among(chosen.view(), own.view(), softness),
            None => Points::unit_dense_among(chosen, own, softness),
        })
    }

    /// By `p·ln(p/q)`, where `p` and `q` are the shares of the group's and of the other documents
    /// that hold the term.
    pub(crate) fn distinctive_terms(
        &self,
        matrix: CsrView<f32>,
        groups: &[Vec<usize>],
    ) -> Result<Vec<Vec<usize>>> {
        let is_word = self.vocabulary.has_letter()?;
        let holders = |rows: CsrView<f32>, counts: &mut [f32]| {
            rows.indices().iter().for_each(|&term| counts[term as usize] += 1.0)
        };
        let mut everywhere = vec![0.0; matrix.cols()];
        holders(matrix, &mut everywhere);
        let of_group = |rows: &Vec<usize>| {
            let mut scores = vec![0.0; matrix.cols()];
            rows.iter().for_each(|&row| holders(matrix.slice_outer(row..row + 1), &mut scores));
            let (size, rest) = (rows.len() as f32, (matrix.rows() - rows.len()) as f32);
            for ((score, all), &is_word) in scores.iter_mut().zip(&everywhere).zip(&is_word) {
                let (inside, outside) = (*score / size, (all - *score + 0.5) / (rest + 1.0));
                *score = if is_word && inside > outside {
                    inside * (inside / outside).ln()
                } else {
                    f32::NAN
                };
            }
            rows_of(top(&scores, WORDS))
        };
        Ok(groups.par_iter().map(of_group).collect())
    }
}

/// The rows of each group.
pub(crate) fn members(assignments: &[Option<usize>], groups: usize) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); groups];
    for (row, group) in assignments.iter().enumerate() {
        group.iter().for_each(|&group| members[group].push(row));
    }
    members
}

fn rows_of(hits: Vec<Hit>) -> Vec<usize> {
    hits.into_iter().map(|hit| hit.row).collect()
}

/// For points on a line, whose cosines are all ±1: the same at height 1, where cosines follow distance.
fn lifted(points: MatRef<f32>) -> Option<Panel<f32>> {
    let entry = |row: usize, column| {
        if column == 0 { points[(row, 0)] } else { f32::from(points[(row, 0)] != 0.0) }
    };
    (points.ncols() == 1).then(|| Panel::from_fn(points.nrows(), 2, entry))
}
