//! One HTML page that shows a model: its themes, how they differ between groups, and a map of its
//! documents and words.
//!
//! ```
//! use lsa_core::Silent;
//! use lsa_model::{Collection, Document, Model};
//!
//! let texts = ["cats purr", "kittens purr </script>", "stock markets fell", "stock prices rose"];
//! let documents = texts.iter().enumerate().map(|(id, text)| Document::new(id, *text));
//! let collection = Collection::from_documents(documents, &Default::default())?;
//! let model = Model::fit(collection, &Default::default(), &Silent)?;
//!
//! let page = lsa_report::ReportOptions::default().page(&model, &Silent)?;
//! assert!(page.contains("kittens purr") && !page.contains("purr </script>"));
//! # Ok::<(), lsa_model::ModelError>(())
//! ```
//!
//! This crate gathers the data as JSON. The scripts in `page/` draw it, and put users' text into
//! the page only as text nodes.

mod comparison;
mod dimensions;
mod groups;
mod layout;
mod maps;
mod overview;
mod page;
mod themes;
mod word_index;

pub use comparison::{Comparison, Thumbnail};
pub use page::is_page;

use lsa_core::Progress;
use lsa_model::{Model, ModelError};
use serde_json::json;

use themes::Found;

type Result<T> = std::result::Result<T, ModelError>;

/// What to draw.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReportOptions {
    /// The page's heading.
    pub title: String,
    /// The most documents on the map. By default 8,000, and fewer beyond 200 dimensions.
    pub sample: Option<u16>,
    /// The number of clusters, which are the themes of all methods but PLSI. By default it is chosen.
    pub clusters: Option<usize>,
    /// Whether the page holds the whole text of the map's documents, and not only their starts.
    pub full_text: bool,
    /// Seeds the sample, the clusters and the layout.
    pub seed: u64,
}

impl ReportOptions {
    /// The whole page. It loads nothing from elsewhere.
    pub fn page(&self, model: &Model, progress: &dyn Progress) -> Result<String> {
        progress.update("describing", 0, None)?;
        let has_documents = model.info().documents > 0;
        let rows = has_documents.then(|| maps::Sample::of(model, self.map_size(model), self.seed));
        let sample = rows.transpose()?;
        // A layout takes one thread, so all else is done beside it.
        let (arranged, rest) = rayon::join(
            || sample.as_ref().map(|sample| sample.arranged(model, self.seed)).transpose(),
            || -> Result<_> {
                let found = has_documents.then(|| Found::of(model, self)).transpose()?.flatten();
                progress.update("mapping", 0, None)?;
                let words = model.space().is_ok().then(|| maps::of_words(model, self));
                Ok((found, words.transpose()?, dimensions::of(model)?))
            },
        );
        let (found, words, dimensions) = rest?;
        let documents = sample.zip(arranged?).map(|(sample, map)| {
            maps::of_documents(model, &sample.rows, map, found.as_ref(), self.full_text)
        });
        let data = json!({
            "overview": overview::of(model)?,
            "themes": found.as_ref().map_or(&[][..], |found| &found.described),
            "fields": found.as_ref().map_or(Vec::new(), |found| groups::of(model, found)),
            "dimensions": dimensions,
            "maps": documents.transpose()?.into_iter().chain(words).collect::<Vec<_>>(),
        });
        Ok(page::render(&self.title, data))
    }

    fn map_size(&self, model: &Model) -> usize {
        self.sample.map_or(maps::room(maps::DOCUMENTS, model), usize::from)
    }
}
