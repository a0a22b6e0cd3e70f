//! The highest and the lowest entries of each column.

use lsa_linalg::faer::MatRef;
use lsa_neighbors::{Hit, TopN};
use rayon::prelude::*;

pub(crate) type Poles = [Vec<Hit>; 2];

/// For each column, its `n` highest positive and `n` lowest negative entries, rounding aside.
pub(crate) fn extremes(vectors: MatRef<f32>, n: usize) -> Vec<Poles> {
    let of_columns = |columns: MatRef<f32>| {
        let mut best = vec![[TopN::new(n), TopN::new(n)]; columns.ncols()];
        for (row, values) in columns.row_iter().enumerate() {
            for ([high, low], &value) in best.iter_mut().zip(values.iter()) {
                high.offer(row, value);
                low.offer(row, -value);
            }
        }
        best.into_iter().map(|poles| {
            let [mut high, mut low] = poles.map(TopN::into_hits);
            let floor =
                1e-4 * high.iter().chain(&low).fold(0.0, |most: f32, hit| most.max(hit.score));
            high.retain(|hit| hit.score > floor);
            low.retain(|hit| hit.score > floor);
            low.iter_mut().for_each(|hit| hit.score = -hit.score);
            [high, low]
        })
    };
    vectors.par_col_chunks(32).flat_map_iter(of_columns).collect()
}
