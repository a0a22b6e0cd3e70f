//! The graph `W`, from neighbours or from classes.

use std::collections::BTreeMap;

use lsa_core::{Csr, CsrView};
use lsa_linalg::faer::reborrow::ReborrowMut;
use lsa_linalg::faer::{MatMut, MatRef};
use lsa_linalg::{Panel, Real, multiply};
use lsa_sparse::{check_counts, filter_entries, transpose};

use crate::LpiError;
use crate::error::require;

/// Which documents should stay close. One without an edge has no say, and is folded in.
#[derive(Clone, Debug)]
pub struct Affinity {
    pub(crate) edges: Csr<f32>,
    /// The documents of each class. Within one `W` is `1/size`, diagonal included.
    classes: Vec<Vec<usize>>,
    pub(crate) degrees: Vec<f64>,
}

impl Affinity {
    /// From a symmetric matrix of weights, none negative.
    pub fn of_edges(edges: CsrView<f32>) -> Result<Self, LpiError> {
        check_counts(edges, f64::from)?;
        require(transpose(edges).view() == edges, "the graph", "symmetric")?;
        Ok(Self::new(edges.to_owned(), Vec::new()))
    }

    /// Joins all documents of a class, which makes LPI linear discriminant analysis.
    /// Those without a class take part through `edges`, a symmetric neighbour graph. They
    /// weigh as much as the others, but less where they are the many, or labels would count for nothing.
    pub fn of_classes(
        classes: &[Option<usize>],
        edges: Option<CsrView<f32>>,
    ) -> Result<Self, LpiError> {
        let mut members = BTreeMap::<usize, Vec<usize>>::new();
        for (document, class) in classes.iter().enumerate() {
            class.iter().for_each(|&class| members.entry(class).or_default().push(document));
        }
        let all = edges
            .map(Self::of_edges)
            .transpose()?
            .map_or(Csr::zero((classes.len(), classes.len())), |graph| graph.edges);
        require(all.rows() == classes.len(), "the graph", "as large as the list of classes")?;
        let mut edges =
            filter_entries(all.view(), |from, to| classes[from].is_none() || classes[to].is_none());
        let labelled = classes.iter().flatten().count();
        let unlabelled = (classes.len() - labelled) as f64;
        let volume = unlabelled * (labelled as f64 / unlabelled).min(1.0).sqrt();
        let scale = (volume / edges.data().iter().copied().map(f64::from).sum::<f64>()) as f32;
        edges.map_inplace(|weight| if scale.is_finite() { weight * scale } else { 0.0 });
        Ok(Self::new(edges, members.into_values().collect()))
    }

    fn new(edges: Csr<f32>, classes: Vec<Vec<usize>>) -> Self {
        let mut degrees: Vec<f64> = edges
            .outer_iterator()
            .map(|row| row.data().iter().copied().map(f64::from).sum())
            .collect();
        classes.iter().flatten().for_each(|&document| degrees[document] += 1.0);
        Self { edges, classes, degrees }
    }

    /// The number of classes, if it was made of them.
    pub fn classes(&self) -> Option<usize> {
        Some(self.classes.len()).filter(|&classes| classes > 0)
    }

    /// If it joins only classes: all its leading eigenvectors, which need no solver. Each sets one
    /// class against those before it, as Helmert's contrasts do.
    pub(crate) fn class_contrasts<T: Real>(&self, count: usize) -> Option<Panel<T>> {
        if self.edges.nnz() > 0 || self.classes.len() != count + 1 {
            return None;
        }
        let mut rows = Panel::zeros(self.classes.len(), count);
        let mut earlier = self.classes[0].len() as f64;
        for (at, members) in self.classes[1..].iter().enumerate() {
            let own = members.len() as f64;
            let length = (earlier * own * (earlier + own)).sqrt();
            (0..=at).for_each(|class| rows.row_mut(class)[at] = T::of(-own / length));
            rows.row_mut(at + 1)[at] = T::of(earlier / length);
            earlier += own;
        }
        let mut contrasts = Panel::zeros(self.degrees.len(), count);
        for (class, members) in self.classes.iter().enumerate() {
            members.iter().for_each(|&row| contrasts.row_mut(row).copy_from_slice(rows.row(class)));
        }
        Some(contrasts)
    }

    /// Documents that have an edge.
    pub(crate) fn linked(&self) -> usize {
        self.degrees.iter().filter(|&&degree| degree > 0.0).count()
    }

    pub(crate) fn mean_neighbors(&self) -> f64 {
        self.edges.nnz() as f64 / self.linked().max(1) as f64
    }

    /// Without the edges of some documents.
    pub(crate) fn without(&self, is_dropped: &[bool]) -> Self {
        Self::new(
            filter_entries(self.edges.view(), |from, to| !is_dropped[from] && !is_dropped[to]),
            self.classes.clone(),
        )
    }

    /// The documents of each connected piece, leaving out those without an edge.
    pub(crate) fn pieces(&self) -> Vec<Vec<usize>> {
        let mut class_of = vec![None; self.degrees.len()];
        for (class, members) in self.classes.iter().enumerate() {
            members.iter().for_each(|&document| class_of[document] = Some(class));
        }
        let mut unvisited_classes: Vec<&[usize]> = self.classes.iter().map(Vec::as_slice).collect();
        let mut is_placed: Vec<bool> = self.degrees.iter().map(|&degree| degree == 0.0).collect();
        let mut pieces = Vec::new();
        for first in 0..is_placed.len() {
            let mut piece = Vec::new();
            let mut frontier = vec![first];
            while let Some(document) = frontier.pop() {
                if !std::mem::replace(&mut is_placed[document], true) {
                    piece.push(document);
                    let edges = self.edges.outer_view(document).expect("the graph is square");
                    frontier.extend(
                        edges
                            .iter()
                            .filter(|edge| *edge.1 > 0.0 && !is_placed[edge.0])
                            .map(|edge| edge.0),
                    );
                    frontier
                        .extend(class_of[document].map_or(&[][..], |class| {
                            std::mem::take(&mut unvisited_classes[class])
                        }));
                }
            }
            pieces.extend((!piece.is_empty()).then_some(piece));
        }
        pieces
    }

    /// Overwrites `out` with `W·x`.
    pub(crate) fn mul<T: Real>(&self, x: MatRef<T>, mut out: MatMut<T>) {
        multiply(self.edges.view(), x, out.rb_mut());
        for members in &self.classes {
            let mut mean = vec![0.0; x.ncols()];
            for &document in members {
                mean.iter_mut()
                    .zip(x.row(document).iter())
                    .for_each(|(mean, value)| *mean += value.widen() / members.len() as f64);
            }
            for &document in members {
                out.rb_mut()
                    .row_mut(document)
                    .iter_mut()
                    .zip(&mean)
                    .for_each(|(out, &mean)| *out += T::of(mean));
            }
        }
    }
}
