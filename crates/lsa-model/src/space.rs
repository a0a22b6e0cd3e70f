//! The latent space: a vector for each term and each document.

use lsa_core::faer::MatRef;
use lsa_core::{Csr, CsrView, Panel, Reducer};
use lsa_counts::NO_COLUMN;
use lsa_neighbors::{DenseIndex, inverse_lengths};
use lsa_store::{Array, Container};
use lsa_svd::Svd;
use rayon::prelude::*;

use crate::metadata::require;
use crate::{Fitted, Info, ModelError, Result};

/// A row of which less than this share lies in the space has only the solver's error there.
const OUTSIDE: f64 = 1e-4;

pub(crate) struct Space {
    dimensions: usize,
    terms: Array<f32>,
    documents: Array<f32>,
    /// One over the length of each document's vector; 0 for an empty one.
    scales: Array<f32>,
}

impl Space {
    /// Also says how many documents have no vector.
    pub fn put(container: &mut Container, terms: Panel<f32>, documents: Panel<f32>) -> usize {
        let scales = inverse_lengths(documents.view());
        let empty = scales.iter().filter(|&&scale| scale == 0.0).count();
        container.put_array("vectors.terms", terms);
        container.put_array("vectors.documents", documents);
        container.put_array("vectors.scales", scales);
        empty
    }

    pub fn open(container: &Container, info: &Info) -> Result<Self> {
        let dimensions = info.dimensions();
        let array = |name: &str, rows: usize, cols: usize| {
            let array = container.array::<f32>(name)?;
            require(Some(array.len()) == rows.checked_mul(cols), name).map(|()| array)
        };
        Ok(Self {
            dimensions,
            terms: array("vectors.terms", info.terms, dimensions)?,
            documents: array("vectors.documents", info.documents, dimensions)?,
            scales: array("vectors.scales", info.documents, 1)?,
        })
    }

    fn matrix<'a>(&self, values: &'a [f32]) -> MatRef<'a, f32> {
        MatRef::from_row_major_slice(values, values.len() / self.dimensions, self.dimensions)
    }

    pub fn terms(&self) -> Result<MatRef<'_, f32>> {
        Ok(self.matrix(self.terms.all()?))
    }

    pub fn documents(&self) -> Result<MatRef<'_, f32>> {
        Ok(self.matrix(self.documents.all()?))
    }

    pub fn index(&self) -> Result<DenseIndex<'_>> {
        Ok(DenseIndex::new(self.documents()?, self.scales.all()?))
    }

    /// Folds weighted rows in. Only the vectors of the terms that they use are read.
    pub fn fold_in(&self, fitted: &Fitted, rows: Csr<f32>) -> Result<Panel<f32>> {
        let (rows, used) = drop_unused_columns(rows);
        let mut terms = Panel::zeros(used.len(), self.dimensions);
        terms.par_rows_mut().zip(used).try_for_each(|(out, term)| {
            self.terms
                .get(term * out.len()..(term + 1) * out.len())
                .map(|vector| out.copy_from_slice(vector))
        })?;
        match fitted {
            Fitted::None => Err(ModelError::NoSpace),
            Fitted::Svd(fit) => {
                let svd = Svd::from_parts(
                    terms,
                    fit.singular_values.clone(),
                    fit.projected_mean.clone(),
                    fit.power,
                );
                project(&svd, rows.view())
            }
        }
    }
}

/// The vectors of `rows`, with zeros for those that are empty or lie outside the space.
pub(crate) fn project(svd: &Svd<f32>, rows: CsrView<f32>) -> Result<Panel<f32>> {
    let mut vectors = svd.transform(rows)?;
    let smallest_scale = svd.scales().into_iter().fold(f64::INFINITY, f64::min);
    let length = |values: &[f32]| f64::from(lsa_core::faer::ColRef::from_slice(values).norm_l2());
    vectors.par_rows_mut().enumerate().for_each(|(row, vector)| {
        let weight = length(&rows.data()[rows.indptr().outer_inds_sz(row)]);
        if weight == 0.0 || length(vector) <= OUTSIDE * smallest_scale * weight {
            vector.fill(0.0);
        }
    });
    Ok(vectors)
}

/// The matrix without its empty columns, and the old number of each that is left.
pub(crate) fn drop_unused_columns<T>(matrix: Csr<T>) -> (Csr<T>, Vec<usize>) {
    let ((rows, cols), (offsets, mut indices, values)) =
        (matrix.shape(), matrix.into_raw_storage());
    let mut new_number = vec![NO_COLUMN; cols];
    indices.iter().for_each(|&column| new_number[column as usize] = 0);
    let used: Vec<usize> = (0..cols).filter(|&column| new_number[column] == 0).collect();
    used.iter().zip(0..).for_each(|(&column, number)| new_number[column] = number);
    indices.iter_mut().for_each(|column| *column = new_number[*column as usize]);
    (Csr::new((rows, used.len()), offsets, indices, values), used)
}
