use lsa_neighbors::Hit;

/// A term or a row, with its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scored<Id> {
    /// Which one it is.
    pub id: Id,
    /// Its weight or its cosine.
    pub score: f32,
}

pub(crate) fn scored<Id: From<usize>>(hits: Vec<Hit>) -> Vec<Scored<Id>> {
    hits.into_iter().map(|hit| Scored { id: hit.row.into(), score: hit.score }).collect()
}
