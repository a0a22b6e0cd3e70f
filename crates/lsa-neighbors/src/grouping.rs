//! Clusters of documents, from their vectors and their terms together.
//!
//! k-means makes clusters of like sizes, and subjects are not so. So it makes twice as many as are
//! wanted, which are then merged. Before and after, each document moves to the cluster that is
//! nearest without it: a short text would otherwise be held in place by its own words.

use lsa_core::{Csr, CsrView};
use lsa_linalg::{Panel, multiply};
use lsa_sparse::{build_rows, select_rows};
use rayon::prelude::*;

use crate::dense::invert;
use crate::kmeans::{ALTERNATIVES, SAMPLE, numbers_by_size, one_run};
use crate::merging::merge;
use crate::{Clustering, KMeansOptions, Points, TooManyClusters};

/// The share of a document's squared length that its vector has, beside its terms.
const VECTOR_SHARE: f32 = 0.15;
const ROUNDS_BEFORE: usize = 2;
const ROUNDS_AFTER: usize = 4;

/// Clusters of documents, with the centres that place new ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Groups {
    /// The cluster of each document.
    pub clustering: Clustering,
    /// A row of unit length for each cluster, to compare with [`joined_points`].
    pub centres: Panel<f64>,
}

/// Each document's weighted terms and then its vector, as one row of unit length. A document
/// without either is zero. If the vectors are sparse, they are taken for the terms themselves.
pub fn joined_points(terms: CsrView<f32>, vectors: &Points) -> Csr<f32> {
    let vectors = match vectors {
        Points::Dense(vectors) => vectors,
        Points::Sparse(terms) => return terms.clone(),
    };
    let length = |values: &[f32]| values.iter().map(|value| value * value).sum::<f32>().sqrt();
    build_rows((terms.rows(), terms.cols() + vectors.cols()), |row, out| {
        let own = terms.outer_view(row).expect("the row exists");
        let of_terms = (1.0 - VECTOR_SHARE).sqrt() * invert(length(own.data()));
        let of_vector = VECTOR_SHARE.sqrt() * invert(length(vectors.row(row)));
        if of_terms > 0.0 && of_vector > 0.0 {
            own.iter().for_each(|(term, weight)| out.push(term as u32, weight * of_terms));
            let columns = vectors.row(row).iter().zip(terms.cols() as u32..);
            columns.for_each(|(value, column)| out.push(column, value * of_vector));
        }
    })
}

impl KMeansOptions {
    /// Clusters documents, given their weighted `terms` and the directions of their `vectors`.
    pub fn group(&self, terms: CsrView<f32>, vectors: &Points) -> Result<Groups, TooManyClusters> {
        let (rows, k) = self.rows_and_clusters(vectors)?;
        let all = joined_points(terms, vectors);
        let runs = |rows: &[usize]| {
            let sample = Sample {
                joined: select_rows(all.view(), rows),
                vectors: vectors.select(rows),
                terms: terms.cols(),
            };
            let run =
                |restart: usize| sample.run(k, self.seed.wrapping_add((restart as u64) << 32));
            (0..self.restarts.max(1)).into_par_iter().map(run).collect::<Result<Vec<_>, _>>()
        };
        // A sample may lack the few documents that differ from all the others.
        let sample = &rows[..SAMPLE.max(40 * k).min(rows.len())];
        let mut runs = match runs(sample) {
            Err(_) if sample.len() < rows.len() => runs(&rows)?,
            result => result?,
        };
        runs.sort_by(|a, b| b.tightness().total_cmp(&a.tightness()));

        let place = |sums: &Sums| -> Vec<_> {
            let mut dots = sums.dots(all.view());
            let scales = sums.scales();
            let nearest = |(row, dots): (usize, &mut [f32])| {
                (!all.indptr().outer_inds_sz(row).is_empty()).then(|| highest(dots, &scales))
            };
            dots.par_rows_mut().enumerate().map(nearest).collect()
        };
        let best = place(&runs[0]);
        let numbers = numbers_by_size(best.iter().flatten().map(|nearest| nearest.0), k);
        let numbered = |found: &[Option<(usize, f32)>]| -> Vec<_> {
            found.iter().map(|&nearest| Some(numbers[nearest?.0])).collect()
        };
        let others = runs[1..].iter().step_by((runs.len() - 1).div_ceil(ALTERNATIVES).max(1));
        let distance = |nearest: &Option<(usize, f32)>| nearest.map_or(0.0, |to| 2.0 - 2.0 * to.1);
        let assignments = numbered(&best);
        let clustering = Clustering {
            // A centre may end as nobody's nearest, and is then the last.
            clusters: assignments.iter().flatten().max().map_or(0, |last| last + 1),
            assignments,
            distances: best.iter().map(distance).collect(),
            alternatives: others.map(|run| numbered(&place(run))).collect(),
        };
        let scales = runs[0].scales();
        let mut centres = Panel::zeros(clustering.clusters, all.cols());
        for (cluster, &number) in
            numbers.iter().enumerate().filter(|entry| *entry.1 < clustering.clusters)
        {
            let scale = scales[cluster];
            let sums = runs[0].sums.view().col(cluster).iter();
            centres
                .row_mut(number)
                .iter_mut()
                .zip(sums)
                .for_each(|(out, sum)| *out = f64::from(sum * scale));
        }
        Ok(Groups { clustering, centres })
    }
}

/// The place and the value of the highest product. Ties go to the first.
fn highest(values: &[f32], scales: &[f32]) -> (usize, f32) {
    let products = values.iter().zip(scales).map(|(value, scale)| value * scale).enumerate();
    products.fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
}

/// The documents that the runs see.
struct Sample {
    joined: Csr<f32>,
    vectors: Points,
    terms: usize,
}

impl Sample {
    fn run(&self, k: usize, seed: u64) -> Result<Sums, TooManyClusters> {
        let wanted = if k == 1 { 1 } else { (2 * k).min(self.joined.rows() / 4).max(k) };
        let (mut owners, parts) = match one_run(&self.vectors, wanted, seed) {
            Ok(owners) => (owners, wanted),
            Err(TooManyClusters { max, .. }) if max >= k => {
                (one_run(&self.vectors, max, seed)?, max)
            }
            Err(error) => return Err(TooManyClusters { asked: k, ..error }),
        };
        let sums = self.settle(&mut owners, parts, ROUNDS_BEFORE);
        let merged = merge(sums.sums.view(), &sums.sizes, self.terms, k);
        owners.iter_mut().for_each(|owner| *owner = merged[*owner]);
        Ok(self.settle(&mut owners, k, ROUNDS_AFTER))
    }

    /// Moves each document to the cluster whose other members point most its way.
    fn settle(&self, owners: &mut [usize], k: usize, rounds: usize) -> Sums {
        for _ in 0..rounds {
            let mut sums = Sums::of(self.joined.view(), owners, k);
            let scales = sums.scales();
            let choose = |(dots, &own): (&mut [f32], &usize)| {
                let others = (sums.squares[own] - 2.0 * dots[own] + 1.0).max(1e-2);
                dots[own] = (dots[own] - 1.0) * (sums.squares[own] / others).sqrt();
                highest(dots, &scales).0
            };
            let mut dots = sums.dots(self.joined.view());
            let chosen: Vec<usize> = dots.par_rows_mut().zip(&*owners).map(choose).collect();
            for (owner, to) in owners.iter_mut().zip(chosen) {
                // The last member stays, so that no cluster is lost.
                if sums.sizes[*owner] > 1 {
                    sums.sizes[*owner] -= 1;
                    sums.sizes[to] += 1;
                    *owner = to;
                }
            }
        }
        Sums::of(self.joined.view(), owners, k)
    }
}

/// The sum of each cluster's documents.
struct Sums {
    /// A column for each cluster.
    sums: Panel<f32>,
    /// The squared length of each sum.
    squares: Vec<f32>,
    sizes: Vec<usize>,
}

impl Sums {
    fn of(rows: CsrView<f32>, owners: &[usize], k: usize) -> Self {
        let mut sums = Panel::zeros(rows.cols(), k);
        let mut sizes = vec![0; k];
        let entries = sums.as_mut_slice();
        for (row, &owner) in rows.outer_iterator().zip(owners) {
            row.iter().for_each(|(column, value)| entries[column * k + owner] += value);
            sizes[owner] += 1;
        }
        let mut squares = vec![0.0; k];
        for row in entries.chunks(k) {
            squares
                .iter_mut()
                .zip(row)
                .for_each(|(square, sum): (&mut f32, &f32)| *square += sum * sum);
        }
        Self { sums, squares, sizes }
    }

    /// What makes each sum of unit length.
    fn scales(&self) -> Vec<f32> {
        self.squares.iter().map(|square| invert(square.sqrt())).collect()
    }

    /// Rows × clusters.
    fn dots(&self, rows: CsrView<f32>) -> Panel<f32> {
        let mut dots = Panel::zeros(rows.rows(), self.sums.cols());
        multiply(rows, self.sums.view(), dots.view_mut());
        dots
    }

    /// The sum of the documents' cosines with their centres.
    fn tightness(&self) -> f32 {
        self.squares.iter().map(|square| square.sqrt()).sum()
    }
}
