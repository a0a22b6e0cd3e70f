//! Word sequences that occur far more often than chance, or far less.

use lsa_core::Progress;

use crate::context::Context;
use crate::error::{Result, about};
use crate::input::{Input, reading};
use crate::request::CollocationsRequest;
use crate::rows::Collocation;

impl Context {
    /// The word sequences of a text that stand out from chance.
    pub fn collocations(
        &self,
        text: impl Into<Input>,
        request: &CollocationsRequest,
    ) -> Result<Vec<Collocation>> {
        let input = text.into();
        let name = input.name();
        let options = request.options()?;
        let text = reading::running_text(input, &request.text, true, &self.budget()?, self)?;
        self.update("counting", 0, None)?;
        let found = match request.avoided {
            true => lsa_analysis::avoided_pairs(&text, options.top),
            false => lsa_analysis::collocations(&text, &options),
        };
        let found = about(name, found)?;
        if found.is_empty() {
            self.warn("nothing stands out from chance; give more text");
        }
        let row = |lsa_analysis::Collocation { words, count, word_counts, total, scores }| {
            let lsa_weight::Scores { expected, pmi, npmi, llr } = scores;
            Collocation { words, count, expected, pmi, npmi, llr, word_counts, total }
        };
        Ok(found.into_iter().map(row).collect())
    }
}
