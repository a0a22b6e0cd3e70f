//! The latent space: a vector for each term and each row.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lsa_core::{Csr, RowId, TermId, once};
use lsa_linalg::Panel;
use lsa_linalg::faer::MatRef;
use lsa_neighbors::{DenseIndex, Sketch};
use lsa_sparse::{drop_unused_columns, prefetch};
use lsa_store::{Array, Container};
use rayon::prelude::*;

use super::consistency::require;
use crate::error::{ModelError, Result};
use crate::info::Info;
use crate::method::Fitted;
use crate::method::vectors::{DocumentVectors, Folded, Geometry, TermVectors};

/// The names of the model's own space, and of a thorough fit's second one.
pub(crate) const MAIN: &str = "vectors";
pub(crate) const ENSEMBLE: &str = "ensemble";

/// More queries than this share one exact product more cheaply than each scans the sketch.
const FEW_QUERIES: usize = 16;
/// The vectors of fewer rows are scanned as they are.
const SKETCHED_ROWS: usize = 1000;

/// The vectors of a model's terms and rows, and the way from new rows to theirs.
pub struct Space {
    pub(crate) fitted: Fitted,
    dimensions: usize,
    geometry: Geometry,
    terms: Array<f32>,
    documents: Array<f32>,
    /// One over the length of each row's point; 0 for an empty one.
    scales: Array<f32>,
    background: Array<f64>,
    /// The square roots of mixes.
    roots: OnceLock<Panel<f32>>,
    sketch: OnceLock<Sketch>,
    /// How often all rows were scanned without the sketch.
    scans: AtomicUsize,
}

impl Space {
    pub(crate) fn put(
        container: &mut Container,
        name: &str,
        terms: TermVectors,
        documents: DocumentVectors,
    ) {
        container.put_array(&format!("{name}.terms"), terms.vectors);
        container.put_array(&format!("{name}.background"), terms.background);
        documents.vectors.put(container, &format!("{name}.documents"));
        documents.scales.put(container, &format!("{name}.scales"));
    }

    /// `None` if `fitted` has no dimensions.
    pub(crate) fn open(
        container: &Container,
        name: &str,
        fitted: &Fitted,
        info: &Info,
    ) -> Result<Option<Self>> {
        let Some(findings) = fitted.findings() else { return Ok(None) };
        let dimensions = findings.dimensions();
        let array = |part: &str, rows: usize, cols: usize| {
            let array = container.array::<f32>(&format!("{name}.{part}"))?;
            require(Some(array.len()) == rows.checked_mul(cols), name).map(|()| array)
        };
        Ok(Some(Self {
            fitted: fitted.clone(),
            dimensions,
            geometry: findings.geometry(),
            terms: array("terms", info.terms, dimensions)?,
            documents: array("documents", info.documents, dimensions)?,
            scales: array("scales", info.documents, 1)?,
            background: container.array(&format!("{name}.background"))?,
            roots: OnceLock::new(),
            sketch: OnceLock::new(),
            scans: AtomicUsize::new(0),
        }))
    }

    /// The length of its vectors.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// What its vectors mean.
    pub fn geometry(&self) -> Geometry {
        self.geometry
    }

    /// The stored vector of one term. Only that is read.
    pub fn term(&self, term: impl Into<TermId>) -> Result<&[f32]> {
        let start = term.into().0 * self.dimensions;
        Ok(self.terms.get(start..start + self.dimensions)?)
    }

    /// The stored vectors of all terms: the map itself, or for mixes each topic's distribution.
    pub fn terms(&self) -> Result<MatRef<'_, f32>> {
        Ok(self.matrix(self.terms.all()?))
    }

    /// The vectors of all terms, such that cosines compare them.
    pub fn comparable_terms(&self) -> Result<Panel<f32>> {
        let mut vectors = Panel::copy_of(self.terms()?);
        self.fitted.findings().ok_or(ModelError::NoSpace)?.make_terms_comparable(&mut vectors);
        Ok(vectors)
    }

    /// For mixes, each term's share of the tokens that the topics were fitted to.
    pub fn background(&self) -> Result<&[f64]> {
        Ok(self.background.get(0..self.terms.len() / self.dimensions)?)
    }

    /// The vector of each row.
    pub fn documents(&self) -> Result<MatRef<'_, f32>> {
        Ok(self.matrix(self.documents.all()?))
    }

    fn matrix<'a>(&self, values: &'a [f32]) -> MatRef<'a, f32> {
        MatRef::from_row_major_slice(values, values.len() / self.dimensions, self.dimensions)
    }

    /// Whether a row has no vector of its own.
    pub fn is_empty(&self, row: impl Into<RowId>) -> Result<bool> {
        Ok(self.scales.at(row.into().0)? == 0.0)
    }

    /// The rows as [points](Folded::into_points).
    pub fn points(&self) -> Result<MatRef<'_, f32>> {
        match self.geometry {
            Geometry::Signed => self.documents(),
            Geometry::Mixes => Ok(self.roots()?.view()),
        }
    }

    fn roots(&self) -> Result<&Panel<f32>> {
        once(&self.roots, || {
            let own = Folded {
                vectors: Panel::copy_of(self.documents()?),
                empty: self.scales.all()?.par_iter().positions(|&scale| scale == 0.0).collect(),
                geometry: self.geometry,
            };
            Ok(own.into_points())
        })
    }

    /// Overwrites the start of each row of `out` with numbers that the cosines of that row of
    /// `units` cannot pass.
    pub(crate) fn ceilings(&self, units: &Panel<f32>, out: &mut Panel<f32>) -> Result<()> {
        let rows = self.scales.len();
        if let Some(sketch) = self.sketch(units.rows())? {
            let queries = out.par_rows_mut().enumerate();
            queries.for_each(|(query, out)| sketch.ceilings(units.row(query), &mut out[..rows]));
            return Ok(());
        }
        self.index()?.ceilings(units.view(), out.view_mut().get_mut(.., ..rows));
        Ok(())
    }

    /// The sketch, if it is the quickest way for so many queries. Making it costs as much as several
    /// queries, so the first, which may be the only one, goes without.
    fn sketch(&self, queries: usize) -> Result<Option<&Sketch>> {
        if queries > FEW_QUERIES || self.scales.len() < SKETCHED_ROWS {
            return Ok(None);
        }
        if self.sketch.get().is_none() && self.scans.fetch_add(1, Relaxed) == 1 {
            let point = |row, out: &mut [f32]| self.unit_point(row, out);
            self.sketch.set(Sketch::new(self.scales.len(), self.dimensions, point)?).ok();
        }
        Ok(self.sketch.get())
    }

    /// One row of [`points`](Self::points), at unit length. Only that is read.
    pub(crate) fn unit_point(&self, row: usize, out: &mut [f32]) -> Result<()> {
        let vector = self.documents.get(row * self.dimensions..(row + 1) * self.dimensions)?;
        let scale = self.scales.at(row)?;
        let pairs = out.iter_mut().zip(vector);
        match self.geometry {
            Geometry::Signed => pairs.for_each(|(out, value)| *out = value * scale),
            Geometry::Mixes => pairs.for_each(|(out, value)| *out = value.sqrt() * scale),
        }
        Ok(())
    }

    /// Starts to fetch what [`unit_point`](Self::unit_point) reads, if there is such a row.
    pub(crate) fn prefetch(&self, row: usize) {
        if row < self.scales.len() {
            let vector = self.documents.get(row * self.dimensions..(row + 1) * self.dimensions);
            let lines = vector.into_iter().flat_map(|vector| vector.iter().step_by(16));
            let scale = self.scales.get(row..row + 1).into_iter().flatten();
            lines.chain(scale).for_each(|value| prefetch(std::ptr::from_ref(value)));
        }
    }

    pub(crate) fn index(&self) -> Result<DenseIndex<'_>> {
        Ok(DenseIndex::new(self.points()?, self.scales.all()?))
    }

    /// The vectors of weighted rows. Only the terms that they use are read.
    pub fn fold_in(&self, rows: Csr<f32>) -> Result<Folded> {
        self.fold_in_columns(rows, |column| column)
    }

    /// [`fold_in`](Self::fold_in), for rows whose columns are numbered otherwise.
    pub(crate) fn fold_in_columns(
        &self,
        rows: Csr<f32>,
        own_column: impl Fn(usize) -> usize,
    ) -> Result<Folded> {
        let (rows, used) = drop_unused_columns(rows);
        let terms = self.select_terms(&used.into_iter().map(own_column).collect::<Vec<_>>())?;
        self.fitted.findings().ok_or(ModelError::NoSpace)?.fold_in(terms, rows.view())
    }

    pub(crate) fn select_terms(&self, columns: &[usize]) -> Result<TermVectors> {
        let mut vectors = Panel::zeros(columns.len(), self.dimensions);
        vectors.par_rows_mut().zip(columns).try_for_each(|(out, &column)| {
            self.term(column).map(|vector| out.copy_from_slice(vector))
        })?;
        let background = match self.geometry {
            Geometry::Signed => Vec::new(),
            Geometry::Mixes => columns
                .iter()
                .map(|&column| self.background.at(column))
                .collect::<Result<_, _>>()?,
        };
        Ok(TermVectors { vectors, background })
    }
}
