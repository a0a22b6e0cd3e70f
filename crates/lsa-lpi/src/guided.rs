//! A map from a few labels, guided by the map of all documents' neighbours.
//!
//! Each labelled document is its terms, and beside them its vector in the guide. A few examples
//! then speak for the words that their neighbours use too.

use lsa_core::{Error, Progress};
use lsa_linalg::faer::linalg::matmul::matmul;
use lsa_linalg::faer::reborrow::ReborrowMut;
use lsa_linalg::faer::{Accum, MatMut, MatRef, Par};
use lsa_linalg::{Magnitude, Operator, Panel, Real};

use crate::error::require;
use crate::{Affinity, Lpi, LpiError, LpiOptions, LpiReport};

/// The typical length of a document's vector in the guide, over that of its terms.
const GUIDE_WEIGHT: f64 = 0.75;

impl LpiOptions {
    /// [`fit_operator`](Self::fit_operator) to a graph of classes, where `guide` is an unsupervised
    /// map of the same terms. The result is still a map of the terms alone.
    pub fn fit_guided<T: Real>(
        &self,
        rows: &impl Operator,
        squares: &[f64],
        graph: &Affinity,
        guide: &Lpi<T>,
        progress: &dyn Progress,
    ) -> Result<(Lpi<T>, LpiReport), LpiError> {
        let (documents, terms) = rows.shape();
        require(guide.components.rows() == terms, "the guide", "a map of the same terms")?;
        require(squares.len() == documents, "the squared lengths", "one for each document")?;
        let width = guide.offset.len();
        let mut images = Panel::<T>::zeros(documents, width);
        rows.mul(guide.components.view(), images.view_mut())?;
        let centred = |row: usize, at: usize| images.row(row)[at].widen() - guide.offset[at];
        let mut vectors = Panel::from_fn(documents, width, centred);
        let energy: f64 = squares.iter().sum();
        let scale = GUIDE_WEIGHT * energy.sqrt() / vectors.view().norm_l2().max(1e-30);
        vectors.as_mut_slice().iter_mut().for_each(|value| *value *= scale);

        let both = |(row, square)| square + vectors.view().row(row).squared_norm_l2();
        let squares: Vec<f64> = squares.iter().enumerate().map(both).collect();
        let joined = Joined { rows, vectors, energy: squares.iter().sum() };
        let (map, report) = self.fit_operator::<T>(&joined, &squares, graph, progress)?;

        let (of_terms, of_guide) = map.components.view().split_at_row(terms);
        let mut components = Panel::copy_of(of_terms);
        let through = guide.components.view();
        matmul(components.view_mut(), Accum::Add, through, of_guide, T::of(scale), Par::Seq);
        let offset = |(at, own): (usize, &f64)| {
            let parts = guide.offset.iter().zip(of_guide.col(at).iter());
            own + scale * parts.map(|(offset, weight)| offset * weight.widen()).sum::<f64>()
        };
        Ok((
            Lpi { components, offset: map.offset.iter().enumerate().map(offset).collect() },
            report,
        ))
    }
}

/// The rows, with dense vectors as further columns.
struct Joined<'a, A> {
    rows: &'a A,
    vectors: Panel<f64>,
    energy: f64,
}

impl<A: Operator> Operator for Joined<'_, A> {
    fn shape(&self) -> (usize, usize) {
        (self.vectors.rows(), self.rows.shape().1 + self.vectors.cols())
    }

    fn magnitude(&self) -> Magnitude {
        Magnitude { energy: self.energy, ..self.rows.magnitude() }
    }

    fn mul<T: Real>(&self, x: MatRef<T>, mut out: MatMut<T>) -> Result<(), Error> {
        let (of_terms, of_vectors) = x.split_at_row(self.rows.shape().1);
        self.rows.mul(of_terms, out.rb_mut())?;
        let vectors = Panel::<T>::copy_of(self.vectors.view());
        matmul(out, Accum::Add, vectors.view(), of_vectors, T::of(1.0), Par::Seq);
        Ok(())
    }

    fn tmul<T: Real>(&self, y: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        let (of_terms, of_vectors) = out.split_at_row_mut(self.rows.shape().1);
        let vectors = Panel::<T>::copy_of(self.vectors.view());
        matmul(of_vectors, Accum::Replace, vectors.view().transpose(), y, T::of(1.0), Par::Seq);
        self.rows.tmul(y, of_terms)
    }
}
