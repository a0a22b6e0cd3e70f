//! The vectors that methods give to terms and to rows.

use lsa_core::{CsrView, Reducer};
use lsa_linalg::Panel;
use lsa_linalg::faer::ColRef;
use lsa_neighbors::inverse_lengths;
use lsa_store::SpillingArray;
use rayon::prelude::*;

use crate::error::Result;

/// A row of which less than this share lies in the space has only the solver's error there.
const OUTSIDE: f64 = 1e-4;

/// What a method's vectors mean, and so how they are compared and described.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// Each dimension has two ends, and cosines compare vectors.
    Signed,
    /// A vector is a mix of topics, and cosines compare its square roots (Hellinger's measure).
    Mixes,
}

/// What a method leaves for each term.
pub(crate) struct TermVectors {
    pub vectors: Panel<f32>,
    /// For mixes, each term's share of the tokens. Otherwise it is empty.
    pub background: Vec<f64>,
}

impl From<Panel<f32>> for TermVectors {
    fn from(vectors: Panel<f32>) -> Self {
        Self { vectors, background: Vec::new() }
    }
}

/// The vectors of some rows.
pub struct Folded {
    /// A vector for each row.
    pub vectors: Panel<f32>,
    /// The rows that must match nothing, in order.
    pub empty: Vec<usize>,
    /// What the vectors mean.
    pub geometry: Geometry,
}

impl Folded {
    /// Under a linear map whose columns have the lengths `scales`. Rows that lie outside its space
    /// get zeros, and count as empty.
    pub(crate) fn by_linear_map(
        map: &impl Reducer<f32, Vectors = Panel<f32>>,
        scales: &[f64],
        rows: CsrView<f32>,
    ) -> Result<Self> {
        let mut vectors = map.transform(rows)?;
        let least = OUTSIDE * scales.iter().fold(f64::INFINITY, |least, &scale| least.min(scale));
        let length = |values: &[f32]| f64::from(ColRef::from_slice(values).norm_l2());
        let clear = |(row, vector): (usize, &mut [f32])| {
            let weight = length(&rows.data()[rows.indptr().outer_inds_sz(row)]);
            (weight == 0.0 || length(vector) <= least * weight)
                .then(|| vector.fill(0.0))
                .map(|()| row)
        };
        let empty = vectors.par_rows_mut().enumerate().filter_map(clear).collect();
        Ok(Self { vectors, empty, geometry: Geometry::Signed })
    }

    /// Points whose cosine is their similarity. Those of empty rows are zero.
    pub fn into_points(self) -> Panel<f32> {
        let mut points = self.vectors;
        match self.geometry {
            Geometry::Signed => {}
            Geometry::Mixes => {
                points.par_rows_mut().for_each(|mix| mix.iter_mut().for_each(|x| *x = x.sqrt()))
            }
        }
        self.empty.iter().for_each(|&row| points.row_mut(row).fill(0.0));
        points
    }

    /// [`into_points`](Self::into_points), each scaled as a stored row is.
    pub(crate) fn into_unit_points(self) -> Panel<f32> {
        let scales = self.scales();
        let mut points = self.into_points();
        for (row, scale) in scales.into_iter().enumerate() {
            points.row_mut(row).iter_mut().for_each(|value| *value *= scale);
        }
        points
    }

    /// What makes each point of unit length; 0 for an empty row.
    fn scales(&self) -> Vec<f32> {
        let mut scales = match self.geometry {
            Geometry::Signed => inverse_lengths(self.vectors.view()),
            Geometry::Mixes => vec![1.0; self.vectors.rows()],
        };
        self.empty.iter().for_each(|&row| scales[row] = 0.0);
        scales
    }
}

/// The vectors of a model's own rows, which are written block by block.
pub(crate) struct DocumentVectors {
    pub vectors: SpillingArray<f32>,
    pub scales: SpillingArray<f32>,
    pub empty_rows: usize,
}

impl DocumentVectors {
    pub fn push(&mut self, block: Folded) -> Result<()> {
        self.empty_rows += block.empty.len();
        self.scales.push(block.scales())?;
        Ok(self.vectors.push(block.vectors)?)
    }
}

pub(crate) fn empty_rows(rows: CsrView<f32>) -> Vec<usize> {
    let rows = rows.outer_iterator().enumerate();
    rows.filter(|(_, row)| row.data().iter().all(|&value| value == 0.0))
        .map(|(row, _)| row)
        .collect()
}
