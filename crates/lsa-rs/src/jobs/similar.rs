//! The documents or words that are most like others.

use lsa_analysis::Scored;
use lsa_core::TermId;
use lsa_model::{Geometry, Mode};

use crate::error::{Error, Result};
use crate::model::Model;
use crate::request::{HitsRequest, SimilarRequest, refuse};
use crate::rows::{Match, SimilarWord};

impl Model {
    /// The other documents most like the one with this id.
    pub fn similar(&self, id: &str, request: &SimilarRequest) -> Result<Vec<Match>> {
        self.similar_to_all(&[id], &[], request)
    }

    /// The other documents most like those with the ids in `like`, and least like those in `unlike`.
    pub fn similar_to_all<S: AsRef<str>>(
        &self,
        like: &[S],
        unlike: &[S],
        request: &SimilarRequest,
    ) -> Result<Vec<Match>> {
        request.validate()?;
        if like.is_empty() {
            return Err(Error::usage("give at least one --doc"));
        }
        let [like, unlike] =
            [like, unlike].map(|ids| ids.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        let among = self.allowed_rows(&request.hits)?;
        let scope = request.hits.scope(request.top, among.as_deref());
        let hits = self.ask(self.snapshot().similar_to_all(&like, &unlike, scope))?;
        if hits.is_empty() {
            self.context.warn(match among {
                Some(_) => "no results: no other document with known words meets the conditions",
                None => "no results: the document has no words that the model uses for another",
            });
        }
        self.ask(self.rows_of(&hits, &request.hits))
    }

    /// The documents nearest to a vector, such as one from [`transform`](Self::transform).
    pub fn similar_to_vector(
        &self,
        vector: &[f32],
        request: &SimilarRequest,
    ) -> Result<Vec<Match>> {
        request.validate()?;
        let snapshot = self.snapshot();
        let space = self.ask(snapshot.model().space())?;
        let k = space.dimensions();
        let is_mix = space.geometry() == Geometry::Mixes;
        if vector.len() != k
            || vector.iter().any(|&value| !value.is_finite() || (is_mix && value < 0.0))
        {
            let sign = if is_mix { ", none of them negative" } else { "" };
            return Err(Error::usage(format!("the vector must have {k} finite numbers{sign}")));
        }
        let among = self.allowed_rows(&request.hits)?;
        let scope = request.hits.scope(request.top, among.as_deref());
        let asked = self.ask(snapshot.ask_by_vector(vector))?;
        let answer = self.ask(snapshot.search(&[asked], Mode::Latent, scope))?.remove(0);
        self.ask(self.rows_of(&answer.hits, &request.hits))
    }

    /// The words nearest to the sum of `plus`, less `minus`.
    pub fn similar_words(
        &self,
        plus: &[String],
        minus: &[String],
        request: &SimilarRequest,
    ) -> Result<Vec<SimilarWord>> {
        request.validate()?;
        refuse(
            &[("an option about documents", request.hits != HitsRequest::default())],
            "to --word",
        )?;
        if plus.is_empty() {
            return Err(Error::usage("give at least one --word"));
        }
        let [plus, minus] =
            [plus, minus].map(|words| words.iter().map(String::as_str).collect::<Vec<_>>());
        let found =
            self.ask(lsa_analysis::similar_words(self.parts()?, &plus, &minus, request.top))?;
        let row = |(Scored { id: term, score }, rank): (Scored<TermId>, usize)| {
            Ok(SimilarWord { rank, word: self.ask(self.parts()?.term(term))?.into(), score, term })
        };
        found.into_iter().zip(1..).map(row).collect()
    }
}
