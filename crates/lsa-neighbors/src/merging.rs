//! Merges small clusters into fewer.

use lsa_linalg::faer::linalg::matmul::matmul;
use lsa_linalg::faer::{Accum, Mat, MatRef, Par};

/// Two clusters are parts of one subject if the words that set them apart have this cosine.
const SAME_SUBJECT: f64 = 0.4;

/// The new number of each cluster, from 0 to `k − 1`. `sums` has a column for each, whose first
/// rows are `terms`.
///
/// Parts of one subject go first, however large they are. Then go the pairs whose union costs the
/// documents the least of their cosines with the centres, as in Ward's method.
pub(crate) fn merge(sums: MatRef<f32>, sizes: &[usize], terms: usize, k: usize) -> Vec<usize> {
    let n = sizes.len();
    let [of_terms, of_vectors] = [sums.get(..terms, ..), sums.get(terms.., ..)].map(|part| {
        let mut gram = Mat::<f32>::zeros(n, n);
        matmul(&mut gram, Accum::Replace, part.transpose(), part, 1.0, Par::Seq);
        Mat::from_fn(n, n, |a, b| f64::from(gram[(a, b)]))
    });
    let documents = sizes.iter().sum::<usize>() as f64;
    let share = |cluster: usize| sizes[cluster] as f64 / documents;
    let with_all: Vec<f64> = of_terms.col_iter().map(|dots| dots.sum()).collect();
    let all: f64 = with_all.iter().sum();
    let centred = Mat::from_fn(n, n, |a, b| {
        of_terms[(a, b)] - share(a) * with_all[b] - share(b) * with_all[a]
            + share(a) * share(b) * all
    });

    let mut merger = Merger { grams: [centred, of_terms + of_vectors], roots: (0..n).collect() };
    merger.merge_down_to(k, 0, -SAME_SUBJECT, |a, b, dot| -dot / (a * b).sqrt().max(1e-12));
    merger.merge_down_to(k, 1, f64::INFINITY, |a, b, dot| {
        a.sqrt() + b.sqrt() - (a + b + 2.0 * dot).max(0.0).sqrt()
    });
    let left = merger.left();
    merger.roots.iter().map(|root| left.partition_point(|other| other < root)).collect()
}

struct Merger {
    /// The dot products of the clusters' sums, in two spaces.
    grams: [Mat<f64>; 2],
    /// The cluster that each has become a part of.
    roots: Vec<usize>,
}

impl Merger {
    fn left(&self) -> Vec<usize> {
        (0..self.roots.len()).filter(|&cluster| self.roots[cluster] == cluster).collect()
    }

    /// `cost` takes two squared lengths and a dot product in the `space`. No merge costs more than `most`.
    fn merge_down_to(
        &mut self,
        k: usize,
        space: usize,
        most: f64,
        cost: impl Fn(f64, f64, f64) -> f64,
    ) {
        let mut left = self.left();
        let pair = |gram: &Mat<f64>, a: usize, b: usize| {
            (cost(gram[(a, a)], gram[(b, b)], gram[(b, a)]), b)
        };
        let cheapest = |gram: &Mat<f64>, left: &[usize], a: usize| {
            let others = left.iter().filter(|&&b| b != a).map(|&b| pair(gram, a, b));
            others.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::INFINITY, a))
        };
        let mut partners: Vec<_> =
            (0..self.roots.len()).map(|a| cheapest(&self.grams[space], &left, a)).collect();
        while left.len() > k {
            let kept = *left
                .iter()
                .min_by(|&&a, &&b| partners[a].0.total_cmp(&partners[b].0))
                .expect("some are left");
            let (price, gone) = partners[kept];
            if price > most {
                return;
            }
            self.join(kept, gone);
            left.retain(|&cluster| cluster != gone);
            // A pair with the new cluster is found from its side.
            for &cluster in &left {
                if [kept, gone].contains(&partners[cluster].1) {
                    partners[cluster] = cheapest(&self.grams[space], &left, cluster);
                }
            }
        }
    }

    fn join(&mut self, kept: usize, gone: usize) {
        for gram in &mut self.grams {
            (0..gram.nrows()).for_each(|other| gram[(kept, other)] += gram[(gone, other)]);
            (0..gram.nrows()).for_each(|other| gram[(other, kept)] += gram[(other, gone)]);
        }
        self.roots.iter_mut().filter(|root| **root == gone).for_each(|root| *root = kept);
    }
}
