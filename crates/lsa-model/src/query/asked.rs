//! Queries in a model's terms and spaces.

use lsa_core::Csr;
use lsa_linalg::Panel;
use lsa_search::Query;

use super::snapshot::Snapshot;
use super::transform::Role;
use crate::error::Result;
use crate::method::vectors::Folded;

/// How documents are scored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    /// Both of the others, with feedback from the best results.
    #[default]
    Blend,
    /// The cosine in the model's space.
    Latent,
    /// BM25 over all terms.
    Lexical,
}

/// A query that one [`Snapshot`] has read.
#[derive(Clone, Debug, Default)]
pub struct Asked {
    pub(crate) query: Query,
    /// Its row of weights, which stands in for a point where a model has no space.
    pub(crate) weights: Option<Csr<f32>>,
}

impl Snapshot<'_> {
    /// Reads queries, as far as a mode needs. What serves a blend serves all modes, and what serves
    /// a latent search also serves a lexical one.
    pub fn ask(self, texts: &[impl AsRef<str> + Sync], mode: Mode) -> Result<Vec<Asked>> {
        let model = self.model;
        model.require_documents()?;
        let tally = model.tally(texts)?;
        let numbers = self.terms_of(&tally)?;
        let mut weights = None;
        let mut points = Vec::new();
        if mode != Mode::Lexical {
            let counts = self.in_columns(&tally, &numbers)?;
            let weighted = model.weigh_as(counts.clone(), Role::Query)?;
            match &model.space {
                Some(space) => points.push(space.fold_in(weighted)?.into_points()),
                None => weights = Some(weighted),
            }
            if let Some(ensemble) = model.ensemble.as_ref().filter(|_| mode == Mode::Blend) {
                points.push(ensemble.fold_in(counts.map(|&count| count as f32))?.into_points());
            }
        }
        let asked = |(row, counts): (usize, lsa_core::sprs::CsVecViewI<f64, u32>)| {
            let mut terms = Vec::<(u32, f32)>::new();
            for (spelling, &count) in counts.iter() {
                match (numbers[tally.lexicon.term_of[spelling] as usize], terms.last_mut()) {
                    (Some(term), Some(last)) if last.0 == term => last.1 += count as f32,
                    (Some(term), _) => terms.push((term, count as f32)),
                    (None, _) => {}
                }
            }
            let points = points.iter().map(|all| all.row(row).into()).collect();
            let weights = weights.as_ref().map(|all| all.slice_outer(row..row + 1).to_owned());
            Asked { query: Query { terms, points }, weights }
        };
        Ok(tally.matrix.outer_iterator().enumerate().map(asked).collect())
    }

    /// A vector of the model's space, as a query for a latent search.
    pub fn ask_by_vector(self, vector: &[f32]) -> Result<Asked> {
        self.model.require_documents()?;
        let space = self.model.space()?;
        let vectors = Panel::from_fn(1, space.dimensions(), |_, at| vector[at]);
        let point = Folded { vectors, empty: Vec::new(), geometry: space.geometry() }.into_points();
        let query = Query { terms: Vec::new(), points: vec![point.row(0).into()] };
        Ok(Asked { query, weights: None })
    }
}
