//! What all searches share: the rows that they may give, and the row of each hit.

use std::sync::Arc;

use lsa_analysis::{Condition, Relation};
use lsa_model::{Hit, RowSet};

use crate::error::{Error, Result};
use crate::model::Model;
use crate::request::HitsRequest;
use crate::rows::Match;

const NO_TEXTS: &str =
    "the model holds no whole texts for --full-text; fit it anew, without --no-text";

impl Model {
    /// The rows that meet the conditions; `None` if there are no conditions.
    pub(super) fn allowed_rows(&self, request: &HitsRequest) -> Result<Option<Arc<RowSet>>> {
        let snapshot = self.snapshot();
        self.require_texts_if(request.full_text)?;
        let HitsRequest { conditions, date_order, .. } = request;
        let rows = || self.filters.rows_where(snapshot, conditions, date_order.map(Into::into));
        self.ask((!conditions.is_empty()).then(rows).transpose())
    }

    pub(super) fn require_texts_if(&self, full_text: bool) -> Result<()> {
        if full_text && !self.snapshot().model().documents().has_texts() {
            return self.ask(Err(Error::input(NO_TEXTS)));
        }
        Ok(())
    }

    /// The rows that have one of these labels. A label that no row has is an error.
    pub(super) fn labelled_rows(&self, labels: &[String]) -> Result<RowSet> {
        let mut rows = RowSet::with_capacity(self.snapshot().rows());
        for label in labels {
            let values = vec![label.clone()];
            let has_it = [Condition { field: "label".into(), relation: Relation::Is, values }];
            let found = self.ask(self.filters.rows_where(self.snapshot(), &has_it, None))?;
            if found.is_clear() {
                self.ask(self.parts()?.documents().classes().and_then(|all| all.require(label)))?;
            }
            rows.union_with(&found);
        }
        Ok(rows)
    }

    pub(super) fn rows_of(&self, hits: &[Hit], request: &HitsRequest) -> Result<Vec<Match>> {
        let snapshot = self.snapshot();
        let row = |(hit, rank): (&Hit, usize)| {
            let (documents, row) = snapshot.locate(hit.row);
            let place = snapshot.place_of(hit.row)?;
            let text = request.full_text.then(|| documents.text(row)).transpose()?;
            let excerpt = documents.excerpt(row)?;
            // A model from 0.1.0 has the texts only of documents that were added later.
            if text.as_ref().is_some_and(String::is_empty)
                && excerpt.is_some_and(|it| !it.is_empty())
            {
                return Err(Error::input(NO_TEXTS));
            }
            let passage = documents.passage(row)?;
            Ok(Match {
                query: None,
                rank,
                id: documents.id(row)?.into(),
                score: hit.score,
                start: passage.map(|[start, _]| start),
                end: passage.map(|[_, end]| end),
                page: documents.page(row)?,
                excerpt: excerpt.map(String::from),
                offsets: None,
                cosine: None,
                bm25: None,
                fields: documents
                    .fields_of(row)?
                    .into_iter()
                    .map(|(name, value)| (name.into(), value.into()))
                    .collect(),
                text,
                matched: None,
                related: None,
                row: place.0,
                document: place.1,
            })
        };
        hits.iter().zip(1..).map(row).collect()
    }
}
