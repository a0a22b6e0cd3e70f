//! Options, and the steps that both solvers share.

use std::borrow::Cow;

use lsa_core::{CsrView, Progress};
use lsa_linalg::{Centered, Operator, Panel, Real, SparseOperator};
use serde::{Deserialize, Serialize};

use crate::embedding::without_cliques;
use crate::error::require;
use crate::weighted::{BELOW, Normalized, ScaledRows, column_dots, root_degrees};
use crate::{Affinity, Lpi, LpiError, direct, regression};

/// A neighbour graph's dimensions are scaled by `1 − λ` to this power, so that loose ones count less.
const DIFFUSION_STEPS: i32 = 4;

/// How the map is found. For independent documents the two agree as the ridge goes to 0, if
/// the direct one spans them all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Solver {
    /// Spectral regression: the graph's eigenvectors, then ridge regression onto the terms.
    /// It costs `O(k·nnz)` an iteration.
    Regression,
    /// The generalised eigenproblem, within this many leading singular directions of the data.
    Direct {
        /// It costs an SVD of this rank.
        span: usize,
    },
}

/// What to fit. Start from [`LpiOptions::new`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LpiOptions {
    /// `k`. A graph of classes gives one fewer than it has classes.
    pub dimensions: usize,
    /// Whether to give fewer dimensions, and no error, if there are not so many.
    pub allow_fewer: bool,
    /// How the map is found.
    pub solver: Solver,
    /// The weight of `‖a‖²`, in units of the documents' mean squared length.
    pub ridge: f64,
    /// Whether to leave out of a neighbour graph the small cliques that would each take a dimension.
    pub avoid_cliques: bool,
    /// The relative error allowed in the graph's eigenvalues.
    pub tolerance: f64,
    /// Seeds the eigensolver.
    pub seed: u64,
}

/// How a fit went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LpiReport {
    /// Whether every solver met its tolerance.
    pub converged: bool,
    /// `aᵀX·L·Xᵀa / aᵀX·D·Xᵀa` of each dimension, measured on the final map: 0 if neighbours
    /// coincide in it, and 1 if they are no closer than any two documents.
    pub eigenvalues: Vec<f64>,
    /// The connected pieces of the graph as it was given.
    pub pieces: usize,
    /// Documents without an edge.
    pub isolated: usize,
    /// Documents whose edges were left out, as those of small cliques.
    pub set_aside: usize,
}

impl LpiOptions {
    /// Spectral regression with a ridge of 1.
    pub fn new(dimensions: usize) -> Self {
        Self {
            dimensions,
            allow_fewer: false,
            solver: Solver::Regression,
            ridge: 1.0,
            avoid_cliques: true,
            tolerance: 1e-3,
            seed: 0,
        }
    }

    /// Checks the ranges of the options, as fitting does first.
    pub fn validate(&self) -> Result<(), LpiError> {
        require(self.dimensions > 0, "the number of dimensions", "at least 1")?;
        require((0.0..=1e6).contains(&self.ridge), "the ridge", "from 0 to 1e6")?;
        require((1e-20..=0.1).contains(&self.tolerance), "the tolerance", "from 1e-20 to 0.1")
    }

    /// Fits the map that keeps the `rows` which `graph` joins close.
    pub fn fit<T: Real>(
        &self,
        rows: CsrView<T>,
        graph: &Affinity,
        progress: &dyn Progress,
    ) -> Result<(Lpi<T>, LpiReport), LpiError> {
        self.fit_operator(&SparseOperator::new(rows)?, &squared_lengths(rows), graph, progress)
    }

    /// [`fit`](Self::fit), for rows that are known by their products and their squared lengths.
    pub fn fit_operator<T: Real>(
        &self,
        rows: &impl Operator,
        squares: &[f64],
        graph: &Affinity,
        progress: &dyn Progress,
    ) -> Result<(Lpi<T>, LpiReport), LpiError> {
        self.validate()?;
        let (documents, terms) = rows.shape();
        require(
            [graph.degrees.len(), squares.len()] == [documents; 2],
            "the graph",
            "as large as the number of documents",
        )?;
        let most = graph.classes().unwrap_or(graph.linked()).saturating_sub(1).min(terms);
        let options = Self { dimensions: self.limit(most)?, ..self.clone() };
        // Inside the pool, the many short parallel steps need not wake it each time.
        rayon::scope(|_| options.fit_checked(rows, squares, graph, progress))
    }

    fn limit(&self, max: usize) -> Result<usize, LpiError> {
        match self.dimensions {
            _ if max == 0 => Err(LpiError::NoStructure),
            asked if asked > max && !self.allow_fewer => {
                Err(LpiError::TooManyDimensions { asked, max })
            }
            asked => Ok(asked.min(max)),
        }
    }

    fn fit_checked<T: Real>(
        &self,
        rows: &impl Operator,
        squares: &[f64],
        given: &Affinity,
        progress: &dyn Progress,
    ) -> Result<(Lpi<T>, LpiReport), LpiError> {
        let (graph, targets, has_converged) = match given.class_contrasts(self.dimensions) {
            Some(contrasts) => (Cow::Borrowed(given), contrasts, true),
            None => {
                let (graph, pairs) = without_cliques::<T>(given, self, progress)?;
                (graph, pairs.vectors, pairs.converged)
            }
        };
        let roots = root_degrees(&graph);
        let uncentered = ScaledRows::new(rows, squares, &roots);
        let b = Centered::along(&uncentered, roots.clone())?;
        if b.magnitude().energy <= 16.0 * T::EPSILON * uncentered.magnitude().energy {
            return Err(LpiError::NoStructure);
        }
        let ridge = self.ridge * uncentered.magnitude().energy / graph.linked() as f64;
        let (map, converged) = match self.solver {
            Solver::Regression => regression::ridge(&b, targets, ridge, self, progress)?,
            Solver::Direct { span } => {
                direct::solve::<T>(&b, &graph, (span, self.dimensions), ridge, self, progress)?
            }
        };

        let [mut images, mut smoothed] =
            [(); 2].map(|()| Panel::<T>::zeros(rows.shape().0, map.cols()));
        b.mul(map.view(), images.view_mut())?;
        Normalized::new(&graph, BELOW).mul(images.view(), smoothed.view_mut());
        let squares = column_dots(&images, &images);
        let kept = column_dots(&images, &smoothed);
        // An eigenvector that no map of the terms comes near, or of a document without edges, is no dimension.
        let largest = squares.iter().fold(0.0, |largest, &square| square.max(largest));
        let live: Vec<usize> = (0..map.cols()).filter(|&at| squares[at] > 1e-6 * largest).collect();
        self.limit(live.len())?;

        let steps = if given.classes().is_some() { 0 } else { DIFFUSION_STEPS };
        let scale = |&at: &usize| {
            (graph.linked() as f64).sqrt() * (kept[at] / squares[at]).max(0.1).powi(steps)
        };
        let scale: Vec<T> = live.iter().map(scale).map(T::of).collect();
        let mut components =
            Panel::from_fn(map.rows(), live.len(), |term, at| map.row(term)[live[at]] * scale[at]);
        lsa_svd::fix_signs(&mut components);
        let report = LpiReport {
            converged: converged && has_converged,
            eigenvalues: live.iter().map(|&at| (1.0 - kept[at] / squares[at]).max(0.0)).collect(),
            pieces: given.pieces().len(),
            isolated: rows.shape().0 - given.linked(),
            set_aside: given.linked() - graph.linked(),
        };
        Ok((Lpi { offset: b.mean_times(components.view()), components }, report))
    }
}

/// The squared length of each row, as [`LpiOptions::fit_operator`] takes them.
pub fn squared_lengths<T: Real>(rows: CsrView<T>) -> Vec<f64> {
    let rows = rows.outer_iterator();
    rows.map(|row| row.data().iter().map(|value| value.widen().powi(2)).sum()).collect()
}
