//! A snapshot as an index for search.

use lsa_core::{Csr, once};
use lsa_linalg::Panel;
use lsa_neighbors::ROUNDING;
use lsa_search::{Correction, Index};

use super::own_rows::Word;
use super::snapshot::Snapshot;
use crate::error::{ModelError, Result};
use crate::stored::bm25::{Reweighing, TermWeight};
use crate::stored::pending::Posting;
use crate::stored::space::Space;

/// A snapshot, with what a batch of searches shares.
pub(crate) struct Searchable<'a> {
    snapshot: Snapshot<'a>,
    graph: Option<&'a Csr<f32>>,
}

impl<'a> Searchable<'a> {
    pub fn new(snapshot: Snapshot<'a>) -> Self {
        Self { snapshot, graph: None }
    }

    /// With the neighbours that a thorough model has.
    pub fn with_graph(self) -> Result<Self> {
        let model = self.snapshot.model;
        let size = model.info.documents;
        let stored = model.graph.as_ref();
        let graph = stored.map(|graph| once(&model.neighbors, || graph.all((size, size))));
        Ok(Self { graph: graph.transpose()?, ..self })
    }

    fn space(&self, space: usize) -> Result<&Space> {
        self.snapshot.model.spaces().nth(space).ok_or(ModelError::NoSpace)
    }

    /// The rows that are no gaps.
    fn staying_rows(&self) -> usize {
        self.documents() - self.snapshot.pending.map_or(0, |pending| pending.removed.len())
    }

    fn weight_now(&self, term: u32) -> Result<TermWeight> {
        let Snapshot { model, pending } = self.snapshot;
        let tokens = pending.map_or(model.info.tokens, |pending| pending.tokens);
        Ok(TermWeight::new(self.df(term)?, self.staying_rows(), tokens))
    }
}

impl Index for Searchable<'_> {
    type Error = ModelError;

    fn documents(&self) -> usize {
        self.snapshot.rows()
    }

    fn postings(&self, term: u32) -> Result<(&[u32], &[f32])> {
        self.snapshot.stored_postings(term)
    }

    fn later_postings(&self, term: u32) -> Result<(Vec<u32>, Vec<f32>)> {
        let Some(change) = self.snapshot.change_of(term) else { return Ok(Default::default()) };
        let now = self.weight_now(term)?;
        let weighted = |it: &Posting| (it.row, now.of_count(it.count, it.length));
        Ok(change.added.iter().map(weighted).unzip())
    }

    fn correction(&self, term: u32) -> Result<Option<impl Correction>> {
        let Snapshot { model, pending: Some(_) } = self.snapshot else { return Ok(None) };
        let df = self.snapshot.stored_holders(term)?;
        Ok(Some(Reweighing {
            before: TermWeight::new(df, model.info.documents, model.info.tokens),
            now: self.weight_now(term)?,
            lengths: model.counts.lengths()?,
            are_whole: model.counts.are_whole(),
        }))
    }

    fn highest_weight(&self, term: u32) -> Result<f32> {
        Ok(self.weight_now(term)?.idf as f32)
    }

    fn df(&self, term: u32) -> Result<usize> {
        self.snapshot.holders(term)
    }

    /// TF-IDF of unit length.
    fn terms_of(&self, document: usize) -> Result<Vec<(u32, f32)>> {
        let words = self.snapshot.words_of(document)?;
        let weigh = |forms: &[Word]| {
            let term = forms[0].term;
            let count = forms.iter().map(|form| form.count).sum::<f64>();
            let idf = (self.staying_rows() as f64 / self.df(term)? as f64).ln();
            Ok((term, (count.ln_1p() * idf) as f32))
        };
        let mut terms =
            words.chunk_by(|a, b| a.term == b.term).map(weigh).collect::<Result<Vec<_>>>()?;
        let length =
            terms.iter().map(|term| term.1 * term.1).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        terms.iter_mut().for_each(|term| term.1 /= length);
        Ok(terms)
    }

    fn point(&self, space: usize, document: usize, out: &mut [f32]) -> Result<()> {
        let Some(added) = self.snapshot.added(document) else {
            return self.space(space)?.unit_point(document, out);
        };
        out.copy_from_slice(added.batch.points[space].row(added.at));
        Ok(())
    }

    fn prefetch(&self, document: usize) {
        self.snapshot.model.spaces().for_each(|space| space.prefetch(document));
    }

    fn ceilings(&self, space: usize, units: &Panel<f32>, out: &mut Panel<f32>) -> Result<()> {
        self.space(space)?.ceilings(units, out)?;
        let Snapshot { model, pending: Some(pending) } = self.snapshot else { return Ok(()) };
        let mut dots = Vec::new();
        for query in 0..units.rows() {
            let points = pending.added.iter().map(|row| row.batch.points[space].row(row.at));
            lsa_linalg::row_dots(units.row(query), points, &mut dots);
            let out = out.row_mut(query)[model.info.documents..].iter_mut();
            out.zip(dots.drain(..)).for_each(|(out, dot)| *out = dot + ROUNDING);
        }
        Ok(())
    }

    fn graph(&self) -> Option<&Csr<f32>> {
        self.graph
    }
}
