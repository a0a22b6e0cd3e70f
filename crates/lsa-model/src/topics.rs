//! What each dimension stands for.

use lsa_core::faer::MatRef;
use lsa_neighbors::{Hit, TopN};
use rayon::prelude::*;

use crate::{Fitted, Model, Result};

/// A pole is hidden if its best weight is below this share of the other's.
const FAINT_POLE: f32 = 0.1;

/// One dimension of a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    /// Its share of the energy.
    pub share: f64,
    /// The end with the largest weight.
    pub positive: Pole,
    /// The other end; empty if it has no real weight.
    pub negative: Pole,
}

/// One end of a dimension. Scores keep their sign, and the strongest come first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pole {
    /// Columns, for [`Model::term`].
    pub terms: Vec<Hit>,
    /// Rows, for [`Model::documents`].
    pub documents: Vec<Hit>,
}

impl Model {
    /// Each dimension, with up to this many terms and documents at each pole.
    pub fn topics(&self, terms: usize, documents: usize) -> Result<Vec<Topic>> {
        let space = self.space()?;
        let shares = match &self.info.fitted {
            Fitted::None => &[][..],
            Fitted::Svd(fit) => &fit.energy,
        };
        let (terms, documents) =
            (extremes(space.terms()?, terms), extremes(space.documents()?, documents));
        let topic = |((terms, documents), &share): ((Poles, Poles), &f64)| {
            let strength = |hits: &[Hit]| hits.first().map_or(0.0, |hit| hit.score.abs());
            let is_faint = strength(&terms[1]) < FAINT_POLE * strength(&terms[0]);
            let ([high_terms, low_terms], [high_documents, low_documents]) = (terms, documents);
            let positive = Pole { terms: high_terms, documents: high_documents };
            let negative = if is_faint {
                Pole::default()
            } else {
                Pole { terms: low_terms, documents: low_documents }
            };
            Topic { share, positive, negative }
        };
        Ok(terms.into_iter().zip(documents).zip(shares).map(topic).collect())
    }
}

type Poles = [Vec<Hit>; 2];

/// For each column, its `n` highest positive and `n` lowest negative entries, rounding aside.
fn extremes(vectors: MatRef<f32>, n: usize) -> Vec<Poles> {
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
