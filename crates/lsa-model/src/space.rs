//! The latent space: a vector for each term and each document.

use std::sync::OnceLock;

use lsa_core::{Csr, CsrView, Reducer};
use lsa_linalg::faer::{ColRef, MatRef};
use lsa_linalg::{Panel, multiply};
use lsa_lpi::Lpi;
use lsa_neighbors::{DenseIndex, inverse_lengths};
use lsa_plsi::Plsi;
use lsa_sparse::drop_unused_columns;
use lsa_store::{Array, Container};
use lsa_svd::Svd;
use rayon::prelude::*;

use crate::metadata::require;
use crate::{Fitted, Info, ModelError, Result};

/// A row of which less than this share lies in the space has only the solver's error there.
const OUTSIDE: f64 = 1e-4;

/// The names of the model's own space, and of a thorough fit's second one.
pub(crate) const MAIN: &str = "vectors";
pub(crate) const ENSEMBLE: &str = "ensemble";

/// What a method leaves to be stored.
pub(crate) struct Reduced {
    pub fitted: Fitted,
    pub terms: Panel<f32>,
    pub documents: Panel<f32>,
    /// Rows that must match nothing.
    pub empty: Vec<usize>,
    /// PLSI's word frequencies.
    pub background: Vec<f64>,
}

impl Reduced {
    /// Without documents.
    pub fn of_terms(fitted: Fitted, terms: Panel<f32>) -> Self {
        let documents = Panel::zeros(0, terms.cols());
        Self { fitted, terms, documents, empty: Vec::new(), background: Vec::new() }
    }
}

pub(crate) struct Space {
    fitted: Fitted,
    dimensions: usize,
    terms: Array<f32>,
    documents: Array<f32>,
    /// One over the length of each document's point; 0 for an empty one.
    scales: Array<f32>,
    pub background: Array<f64>,
    /// The square roots of PLSI's mixes.
    roots: OnceLock<Panel<f32>>,
}

impl Space {
    /// Also says how many documents are empty.
    pub fn put(container: &mut Container, name: &str, reduced: Reduced) -> (Fitted, usize) {
        let Reduced { fitted, terms, documents, empty, background } = reduced;
        let scales = Self::scales(&documents, &empty, matches!(fitted, Fitted::Plsi(_)));
        container.put_array(&format!("{name}.terms"), terms);
        container.put_array(&format!("{name}.documents"), documents);
        container.put_array(&format!("{name}.scales"), scales);
        container.put_array(&format!("{name}.background"), background);
        (fitted, empty.len())
    }

    /// What makes each document's point of unit length; 0 for the `empty` ones.
    pub fn scales(documents: &Panel<f32>, empty: &[usize], are_mixes: bool) -> Vec<f32> {
        let mut scales =
            if are_mixes { vec![1.0; documents.rows()] } else { inverse_lengths(documents.view()) };
        empty.iter().for_each(|&row| scales[row] = 0.0);
        scales
    }

    /// `None` if `fitted` has no dimensions.
    pub fn open(
        container: &Container,
        name: &str,
        fitted: &Fitted,
        info: &Info,
    ) -> Result<Option<Self>> {
        let Some(dimensions) = fitted.dimensions() else { return Ok(None) };
        let array = |part: &str, rows: usize, cols: usize| {
            let array = container.array::<f32>(&format!("{name}.{part}"))?;
            require(Some(array.len()) == rows.checked_mul(cols), name).map(|()| array)
        };
        Ok(Some(Self {
            fitted: fitted.clone(),
            dimensions,
            terms: array("terms", info.terms, dimensions)?,
            documents: array("documents", info.documents, dimensions)?,
            scales: array("scales", info.documents, 1)?,
            background: container.array(&format!("{name}.background"))?,
            roots: OnceLock::new(),
        }))
    }

    pub fn term(&self, column: usize) -> Result<&[f32]> {
        Ok(self.terms.get(column * self.dimensions..(column + 1) * self.dimensions)?)
    }

    /// One row of [`points`](Self::points), at unit length. Only that is read.
    pub fn unit_point(&self, row: usize, out: &mut [f32]) -> Result<()> {
        let (vector, scale) = (
            self.documents.get(row * self.dimensions..(row + 1) * self.dimensions)?,
            self.scales.at(row)?,
        );
        let pairs = out.iter_mut().zip(vector);
        match self.fitted {
            Fitted::Plsi(_) => pairs.for_each(|(out, value)| *out = value.sqrt() * scale),
            _ => pairs.for_each(|(out, value)| *out = value * scale),
        }
        Ok(())
    }

    /// Folds rows in, [`for_cosines`](Self::for_cosines).
    pub fn points_of(&self, rows: Csr<f32>) -> Result<Panel<f32>> {
        self.fold_in(rows).map(|(vectors, empty)| self.for_cosines(vectors, &empty))
    }

    /// The same space with `rows` as its documents, and only these of its terms.
    pub fn refold(&self, rows: Csr<f32>, columns: &[usize]) -> Result<Reduced> {
        let ((documents, empty), (terms, background)) =
            (self.fold_in(rows)?, self.some_terms(columns)?);
        Ok(Reduced { fitted: self.fitted.clone(), terms, documents, empty, background })
    }

    fn some_terms(&self, columns: &[usize]) -> Result<(Panel<f32>, Vec<f64>)> {
        let mut terms = Panel::zeros(columns.len(), self.dimensions);
        terms.par_rows_mut().zip(columns).try_for_each(|(out, &column)| {
            self.term(column).map(|vector| out.copy_from_slice(vector))
        })?;
        let frequencies = columns.iter().filter(|_| matches!(self.fitted, Fitted::Plsi(_)));
        Ok((
            terms,
            frequencies.map(|&column| self.background.at(column)).collect::<Result<_, _>>()?,
        ))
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

    /// Turns vectors into points whose cosine is their similarity, and `empty` ones into zeros.
    /// For PLSI's distributions that takes square roots, which gives Hellinger's measure.
    pub fn for_cosines(&self, mut vectors: Panel<f32>, empty: &[usize]) -> Panel<f32> {
        if let Fitted::Plsi(_) = self.fitted {
            vectors
                .par_rows_mut()
                .for_each(|mix| mix.iter_mut().for_each(|share| *share = share.sqrt()));
        }
        empty.iter().for_each(|&row| vectors.row_mut(row).fill(0.0));
        vectors
    }

    /// The documents' vectors, [`for_cosines`](Self::for_cosines).
    pub fn points(&self) -> Result<MatRef<'_, f32>> {
        let Fitted::Plsi(_) = self.fitted else { return self.documents() };
        if self.roots.get().is_none() {
            let empty: Vec<_> =
                self.scales.all()?.par_iter().positions(|&scale| scale == 0.0).collect();
            // Not inside `get_or_init`: a waiting pool thread could take up another call of this.
            self.roots.set(self.for_cosines(Panel::copy_of(self.documents()?), &empty)).ok();
        }
        Ok(self.roots.wait().view())
    }

    /// Whether a document has no vector of its own.
    pub fn is_empty(&self, row: usize) -> Result<bool> {
        Ok(self.scales.at(row)? == 0.0)
    }

    pub fn index(&self) -> Result<DenseIndex<'_>> {
        Ok(DenseIndex::new(self.points()?, self.scales.all()?))
    }

    /// The vectors of weighted rows, and which are empty. Only the terms that they use are read.
    pub fn fold_in(&self, rows: Csr<f32>) -> Result<(Panel<f32>, Vec<usize>)> {
        let (rows, used) = drop_unused_columns(rows);
        let (terms, background) = self.some_terms(&used)?;
        match &self.fitted {
            Fitted::None => Err(ModelError::NoSpace),
            Fitted::Svd(fit) => {
                let svd = Svd::from_parts(
                    terms,
                    fit.singular_values.clone(),
                    fit.projected_mean.clone(),
                    fit.power,
                );
                project(&svd, &svd.scales(), rows.view())
            }
            Fitted::Lpi(fit) => {
                project(&Lpi { components: terms, offset: fit.offset.clone() }, &[0.0], rows.view())
            }
            Fitted::Words(_) => {
                let mut vectors = Panel::zeros(rows.rows(), self.dimensions);
                multiply(rows.view(), terms.view(), vectors.view_mut());
                Ok((vectors, empty_rows(rows.view())))
            }
            Fitted::Plsi(fit) => {
                let plsi = Plsi::from_parts(terms, background, fit.mixing.clone());
                Ok((plsi.transform(rows.view())?, empty_rows(rows.view())))
            }
        }
    }
}

/// The vectors of `rows` under a linear map, and those that are empty or lie outside its space,
/// which get zeros. `scales` are the lengths of the map's columns.
pub(crate) fn project(
    map: &impl Reducer<f32, Vectors = Panel<f32>>,
    scales: &[f64],
    rows: CsrView<f32>,
) -> Result<(Panel<f32>, Vec<usize>)> {
    let mut vectors = map.transform(rows)?;
    let least = OUTSIDE * scales.iter().fold(f64::INFINITY, |least, &scale| least.min(scale));
    let length = |values: &[f32]| f64::from(ColRef::from_slice(values).norm_l2());
    let clear = |(row, vector): (usize, &mut [f32])| {
        let weight = length(&rows.data()[rows.indptr().outer_inds_sz(row)]);
        (weight == 0.0 || length(vector) <= least * weight).then(|| vector.fill(0.0)).map(|()| row)
    };
    let empty = vectors.par_rows_mut().enumerate().filter_map(clear).collect();
    Ok((vectors, empty))
}

pub(crate) fn empty_rows(rows: CsrView<f32>) -> Vec<usize> {
    let rows = rows.outer_iterator().enumerate();
    rows.filter(|(_, row)| row.data().iter().all(|&value| value == 0.0))
        .map(|(row, _)| row)
        .collect()
}
