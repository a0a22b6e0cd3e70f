//! The change of variables that makes both solvers plain: `B = D^½·(X − 1·μᵀ)` and
//! `S = D^−½·W·D^−½`, so that the problem is `Bᵀ·S·B·a = (1 − λ)·Bᵀ·B·a`.
//! `D` is scaled to a mean of 1, so that a ridge means the same for any graph.

use lsa_core::Error;
use lsa_linalg::faer::reborrow::{Reborrow, ReborrowMut};
use lsa_linalg::faer::{MatMut, MatRef};
use lsa_linalg::{Magnitude, Operator, Panel, Real, subtract_outer, weighted_row_sum};
use rayon::prelude::*;

use crate::Affinity;

/// Below the whole spectrum of `S`.
pub(crate) const BELOW: f64 = -2.0;

/// `D^½`, which is also the eigenvector of `S` that stands for a constant.
pub(crate) fn root_degrees(graph: &Affinity) -> Vec<f64> {
    let mean = graph.degrees.iter().sum::<f64>() / graph.linked() as f64;
    graph.degrees.iter().map(|degree| (degree / mean).sqrt()).collect()
}

/// `D^½·X`. Taking out its part along `D^½` gives `B`.
pub(crate) struct ScaledRows<'a, A> {
    rows: &'a A,
    roots: &'a [f64],
    energy: f64,
}

impl<'a, A> ScaledRows<'a, A> {
    pub fn new(rows: &'a A, squares: &[f64], roots: &'a [f64]) -> Self {
        Self {
            rows,
            roots,
            energy: squares.iter().zip(roots).map(|(square, root)| square * root * root).sum(),
        }
    }

    fn scale<T: Real>(&self, block: MatMut<T>) {
        block.par_row_iter_mut().zip(self.roots).with_min_len(1024).for_each(|(row, &root)| {
            let row = row.try_as_row_major_mut().expect("blocks are row-major").as_slice_mut();
            row.iter_mut().for_each(|value| *value *= T::of(root));
        });
    }
}

impl<A: Operator> Operator for ScaledRows<'_, A> {
    fn shape(&self) -> (usize, usize) {
        self.rows.shape()
    }

    fn magnitude(&self) -> Magnitude {
        Magnitude { energy: self.energy, ..self.rows.magnitude() }
    }

    fn mul<T: Real>(&self, x: MatRef<T>, mut out: MatMut<T>) -> Result<(), Error> {
        self.rows.mul(x, out.rb_mut()).map(|()| self.scale(out))
    }

    fn tmul<T: Real>(&self, y: MatRef<T>, out: MatMut<T>) -> Result<(), Error> {
        let mut scaled = Panel::<T>::copy_of(y);
        self.scale(scaled.view_mut());
        self.rows.tmul(scaled.view(), out)
    }
}

/// `S`, with the eigenvalue of the constant and of the documents without an edge moved to `floor`.
pub(crate) struct Normalized<'a, T> {
    graph: &'a Affinity,
    /// `D^−½`, and 0 without an edge.
    scales: Vec<T>,
    /// The constant eigenvector, of unit length.
    constant: Vec<f64>,
    floor: f64,
    scratch: Panel<T>,
}

impl<'a, T: Real> Normalized<'a, T> {
    pub fn new(graph: &'a Affinity, floor: f64) -> Self {
        let degrees = graph.degrees.iter();
        let volume = graph.degrees.iter().sum::<f64>();
        Self {
            graph,
            scales: degrees
                .clone()
                .map(|&degree| T::of(if degree > 0.0 { degree.sqrt().recip() } else { 0.0 }))
                .collect(),
            constant: degrees.map(|degree| (degree / volume).sqrt()).collect(),
            floor,
            scratch: Panel::default(),
        }
    }

    pub fn mul(&mut self, x: MatRef<T>, mut out: MatMut<T>) {
        self.scratch.reshape(x.nrows(), x.ncols());
        self.scratch.par_rows_mut().enumerate().for_each(|(row, scaled)| {
            scaled
                .iter_mut()
                .zip(x.row(row).iter())
                .for_each(|(scaled, &value)| *scaled = value * self.scales[row]);
        });
        self.graph.mul(self.scratch.view(), out.rb_mut());
        let zero = T::of(0.0);
        out.rb_mut().par_row_iter_mut().zip(&self.scales).enumerate().with_min_len(1024).for_each(
            |(row, (out, &scale))| {
                let own = if scale == zero { T::of(self.floor) } else { zero };
                out.iter_mut()
                    .zip(x.row(row).iter())
                    .for_each(|(out, &x)| *out = *out * scale + own * x);
            },
        );
        subtract_outer(
            out,
            |row| (1.0 - self.floor) * self.constant[row],
            &weighted_row_sum(x.rb(), |row| self.constant[row]),
        );
    }
}

/// The dot product of each column of `a` with the same of `b`.
pub(crate) fn column_dots<T: Real>(a: &Panel<T>, b: &Panel<T>) -> Vec<f64> {
    let width = a.cols();
    let part = |(a, b): (&[T], &[T])| {
        let mut sums = vec![0.0; width];
        for (a, b) in a.chunks(width).zip(b.chunks(width)) {
            sums.iter_mut().zip(a).zip(b).for_each(|((sum, a), b)| *sum += a.widen() * b.widen());
        }
        sums
    };
    // Fixed chunks, so that the sums do not depend on the thread count.
    let parts: Vec<_> = a
        .as_slice()
        .par_chunks(1024 * width)
        .zip(b.as_slice().par_chunks(1024 * width))
        .map(part)
        .collect();
    (0..width).map(|column| parts.iter().map(|part| part[column]).sum()).collect()
}
