//! LSA and PCA: the truncated SVD of the weighted rows, as they are or centred.

use lsa_core::{CsrView, RowBlocks};
use lsa_linalg::{BlockOperator, Panel, SparseOperator};
use lsa_svd::{Rank, Svd, SvdError, SvdOptions, SvdReport};
use rayon::prelude::*;

use super::contract::{Findings, Job, Settings};
use super::summary::{Figure, Summary};
use super::vectors::{Folded, Geometry, TermVectors};
use crate::blocks::Blocks;
use crate::budget::{Place, Sizes};
use crate::error::Result;

/// How many dimensions to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dimensions {
    /// For `N` documents the least of `N/4`, `3·√N`, 300 and the rank; but 2 if the rank allows.
    #[default]
    BySize,
    /// This many; an error if the data has fewer.
    Exactly(usize),
    /// The fewest that hold this share of the energy.
    Energy(f64),
}

impl Dimensions {
    fn by_size(documents: usize) -> usize {
        (documents / 4).min((9 * documents).isqrt()).clamp(2, 300)
    }
}

/// The options of LSA and PCA; [`SvdOptions`] explains them.
#[derive(Clone, Debug, PartialEq)]
pub struct SvdSettings {
    /// How many dimensions to keep.
    pub dimensions: Dimensions,
    /// `p` in `a·V·Σ^(p−1)`.
    pub power: f64,
    /// The relative error allowed in each singular value.
    pub tolerance: f64,
}

impl Default for SvdSettings {
    fn default() -> Self {
        Self { dimensions: Dimensions::BySize, power: 1.0, tolerance: SvdOptions::TOLERANCE }
    }
}

impl SvdSettings {
    fn options(&self, documents: usize, center: bool, seed: u64) -> SvdOptions {
        let rank = match self.dimensions {
            Dimensions::BySize => Rank::AtMost(Dimensions::by_size(documents)),
            Dimensions::Exactly(k) => Rank::Exactly(k),
            Dimensions::Energy(share) => Rank::Energy(share),
        };
        SvdOptions {
            center,
            power: self.power,
            tolerance: self.tolerance,
            seed,
            ..SvdOptions::new(rank)
        }
    }

    pub(crate) fn fit(&self, center: bool, job: &mut Job) -> Result<(SvdFit, TermVectors)> {
        let (rows, terms) = job.rows.shape();
        let memory = Some(job.budget.memory.saturating_sub(job.taken));
        let options = SvdOptions { memory, ..self.options(rows, center, job.seed) };
        let solved = match job.rows {
            Blocks::Memory(matrix) => {
                options.fit_with_progress(&SparseOperator::new(matrix.view())?, job.progress)
            }
            spilled => options.fit_with_progress(&BlockOperator::new(spilled)?, job.progress),
        };
        let (svd, report) = solved.map_err(|error| match error {
            SvdError::OverBudget { needed } => job.over_budget(needed),
            other => other.into(),
        })?;
        // A share of the energy may have taken more dimensions than were planned for.
        let rows_held = if job.rows.place() == Place::Memory { rows } else { 0 };
        let vectors = 4 * (rows_held + terms) * svd.singular_values().len();
        job.budget.require(job.taken + vectors as u64)?;
        job.fold_in(|rows| Folded::by_linear_map(&svd, &svd.scales(), rows))?;
        Ok((SvdFit::new(&svd, report), svd.into_components().into()))
    }
}

impl Settings for SvdSettings {
    fn validate(&self) -> Result<()> {
        Ok(self.options(1, false, 0).validate()?)
    }

    fn can_spill(&self) -> bool {
        true
    }

    fn expected_dimensions(&self, sizes: Sizes) -> usize {
        match self.dimensions {
            Dimensions::Exactly(k) => k,
            Dimensions::BySize | Dimensions::Energy(_) => Dimensions::by_size(sizes.rows),
        }
    }

    fn bytes_needed(&self, sizes: Sizes, place: Place) -> u64 {
        let Sizes { rows, terms, .. } = sizes;
        let k = self.expected_dimensions(sizes).min(rows).min(terms);
        match place {
            Place::Memory => SvdOptions::bytes_needed::<f32>((rows, terms), k)
                .max((4 * (rows + terms) * k) as u64),
            Place::Spilled => SvdOptions::bytes_needed::<f32>((rows.min(terms), terms), k),
        }
    }

    fn chosen_dimensions(&mut self) -> &mut [usize] {
        match &mut self.dimensions {
            Dimensions::Exactly(k) => std::slice::from_mut(k),
            Dimensions::BySize | Dimensions::Energy(_) => &mut [],
        }
    }
}

/// What LSA or PCA found; [`lsa_svd::Svd`] and [`lsa_svd::SvdReport`] explain the fields.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct SvdFit {
    pub singular_values: Vec<f64>,
    pub projected_mean: Vec<f64>,
    pub power: f64,
    pub converged: bool,
    pub residuals: Vec<f64>,
    pub energy: Vec<f64>,
    pub double_precision: bool,
}

impl SvdFit {
    pub(crate) fn new(svd: &Svd<f32>, report: SvdReport) -> Self {
        let SvdReport { converged, residuals, energy, double_precision, .. } = report;
        let singular_values = svd.singular_values().to_vec();
        let projected_mean = svd.projected_mean().to_vec();
        Self {
            singular_values,
            projected_mean,
            power: svd.power(),
            converged,
            residuals,
            energy,
            double_precision,
        }
    }
}

impl Findings for SvdFit {
    fn dimensions(&self) -> usize {
        self.singular_values.len()
    }

    fn converged(&self) -> bool {
        self.converged
    }

    fn is_consistent(&self) -> bool {
        [self.projected_mean.len(), self.energy.len()] == [self.dimensions(); 2]
    }

    fn geometry(&self) -> Geometry {
        Geometry::Signed
    }

    fn fold_in(&self, terms: TermVectors, rows: CsrView<f32>) -> Result<Folded> {
        let values = self.singular_values.clone();
        let svd = Svd::from_parts(terms.vectors, values, self.projected_mean.clone(), self.power);
        Folded::by_linear_map(&svd, &svd.scales(), rows)
    }

    /// `V·Σ`.
    fn make_terms_comparable(&self, terms: &mut Panel<f32>) {
        terms.par_rows_mut().for_each(|vector| {
            let scaled = vector.iter_mut().zip(&self.singular_values);
            scaled.for_each(|(value, &sigma)| *value *= sigma as f32);
        });
    }

    fn shares(&self) -> Option<&[f64]> {
        Some(&self.energy)
    }

    fn summary(&self, _tokens: f64) -> Summary {
        let precision = if self.double_precision { "f64" } else { "f32" };
        Summary {
            figures: vec![
                ("sigma_power", self.power.into()),
                ("solver_precision", Figure::Word(precision)),
                ("largest_residual", self.residuals.iter().copied().fold(0.0, f64::max).into()),
                ("energy", self.energy.iter().sum::<f64>().min(1.0).into()),
                ("singular_values", Figure::Numbers(self.singular_values.clone())),
            ],
            curves: vec![("scree", self.singular_values.clone()), ("energy", self.energy.clone())],
            ..Summary::default()
        }
    }
}
