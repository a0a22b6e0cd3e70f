//! What a method must tell the pipeline, before and after its fit.

use std::ops::Range;

use lsa_core::{CsrView, Progress};
use lsa_linalg::Panel;
use lsa_weight::Weighting;

use super::lpi::{Keywords, Labeller};
use super::plsi::ThemeNotes;
use super::summary::Summary;
use super::vectors::{DocumentVectors, Folded, Geometry, TermVectors};
use crate::blocks::Blocks;
use crate::budget::{Budget, Place, Sizes};
use crate::corpus::classes::Classes;
use crate::error::{ModelError, Result};

/// The settings of a method.
pub(crate) trait Settings {
    /// Checks what can be checked without the documents.
    fn validate(&self) -> Result<()>;

    /// Whether it can run with only its arrays by term in memory.
    fn can_spill(&self) -> bool;

    /// About how many dimensions it will find.
    fn expected_dimensions(&self, sizes: Sizes) -> usize;

    /// The bytes that its solver and its vectors take, beside the weighted rows.
    fn bytes_needed(&self, sizes: Sizes, place: Place) -> u64;

    /// The numbers of dimensions that the user chose, which a refit may have to lower.
    fn chosen_dimensions(&mut self) -> &mut [usize];

    fn default_weighting(&self) -> Weighting {
        Weighting::default()
    }

    fn is_supervised(&self) -> bool {
        false
    }

    /// Whether it can start from the term vectors of an earlier model.
    fn takes_warm_start(&self) -> bool {
        false
    }
}

/// What a fitted method knows, beside its vectors.
pub(crate) trait Findings {
    fn dimensions(&self) -> usize;

    fn converged(&self) -> bool;

    /// Whether its parts agree in size. Those from a forged file may not.
    fn is_consistent(&self) -> bool;

    fn geometry(&self) -> Geometry;

    /// The vectors of weighted rows, which have a column for each of `terms`.
    fn fold_in(&self, terms: TermVectors, rows: CsrView<f32>) -> Result<Folded>;

    /// Turns the stored vectors of terms into ones that cosines can compare.
    fn make_terms_comparable(&self, terms: &mut Panel<f32>);

    /// Each dimension's share of the collection, if the fit measures that.
    fn shares(&self) -> Option<&[f64]>;

    /// Above 0 if directions near the origin are noise, which clustering should discount.
    fn cluster_softness(&self) -> f32 {
        0.0
    }

    /// What labels its vectors, if it was fitted to labels.
    fn labeller(&self) -> Option<&Labeller> {
        None
    }

    /// What it says of its topics, if it has topics.
    fn themes(&self) -> Option<&ThemeNotes> {
        None
    }

    /// `tokens` is the size of the collection.
    fn summary(&self, tokens: f64) -> Summary;
}

/// What a supervised method learns from, or one with a codebook. For any other it is empty.
#[derive(Default)]
pub(crate) struct Labels {
    /// The documents' labels, and the codebook's names.
    pub classes: Classes,
    pub keywords: Keywords,
    /// Whether the rows without a label are to guide the fit.
    pub is_guided: bool,
    /// Whether the rows' weights hold [`lsa_weight::class_factors`].
    pub has_class_factors: bool,
}

/// What a fit works on.
pub(crate) struct Job<'a> {
    /// The weighted rows.
    pub rows: &'a Blocks<f32>,
    /// Takes the vector of each row, from the top.
    pub vectors: &'a mut DocumentVectors,
    pub labels: &'a Labels,
    /// The rows of each document, if the rows are in memory.
    pub spans: &'a [Range<usize>],
    pub start: Option<&'a Panel<f32>>,
    /// The names of the start's topics, or else of the codebook's.
    pub names: &'a [Option<String>],
    /// For each column a number that comes from its term, if the method makes themes.
    pub term_keys: &'a [u32],
    /// The columns of each negation and of its word.
    pub negations: &'a [[usize; 2]],
    pub seed: u64,
    pub budget: &'a Budget,
    /// The bytes of the budget that are taken before the method starts.
    pub taken: u64,
    pub progress: &'a dyn Progress,
}

impl Job<'_> {
    /// Gives each block of rows its vectors.
    pub fn fold_in(&mut self, mut fold: impl FnMut(CsrView<f32>) -> Result<Folded>) -> Result<()> {
        self.rows.for_each("folding in", self.progress, |rows| self.vectors.push(fold(rows)?))
    }

    /// The error for a solver that finds it needs so many bytes.
    pub fn over_budget(&self, needed: u64) -> ModelError {
        ModelError::OverBudget { needed: self.taken + needed, allowed: self.budget.memory }
    }
}
