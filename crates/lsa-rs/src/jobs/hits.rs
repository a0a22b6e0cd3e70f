//! What all searches share: the rows that they may give, and the row of each hit.

use lsa_core::RowId;
use lsa_model::Hit;

use crate::error::{Error, Result};
use crate::model::Model;
use crate::request::HitsRequest;
use crate::rows::Match;

impl Model {
    /// For each row, whether it meets the conditions; `None` if there are none.
    pub(super) fn allowed_rows(&self, request: &HitsRequest) -> Result<Option<Vec<bool>>> {
        if request.full_text && !self.parts.documents().has_texts() {
            let problem =
                "the model holds no whole texts for --full-text; fit it anew, without --no-text";
            return self.ask(Err(Error::input(problem)));
        }
        let HitsRequest { conditions, date_order, .. } = request;
        let rows = || lsa_analysis::rows_where(&self.parts, conditions, date_order.map(Into::into));
        self.ask((!conditions.is_empty()).then(rows).transpose())
    }

    pub(super) fn rows_of(&self, hits: &[Hit], request: &HitsRequest) -> Result<Vec<Match>> {
        let documents = self.parts.documents();
        let row = |(hit, rank): (&Hit, usize)| {
            let row = RowId(hit.row);
            let passage = documents.passage(row)?;
            Ok(Match {
                query: None,
                rank,
                id: documents.id(row)?.into(),
                score: hit.score,
                start: passage.map(|[start, _]| start),
                end: passage.map(|[_, end]| end),
                page: documents.page(row)?,
                excerpt: documents.excerpt(row)?.map(String::from),
                offsets: None,
                cosine: None,
                bm25: None,
                fields: documents
                    .fields_of(row)?
                    .into_iter()
                    .map(|(name, value)| (name.into(), value.into()))
                    .collect(),
                text: request.full_text.then(|| documents.text(row)).transpose()?,
                matched: None,
                related: None,
                document: documents.document_of(row)?,
                row,
            })
        };
        hits.iter().zip(1..).map(row).collect()
    }
}
