//! One HTML page that shows a model: its sizes, its dimensions, and a map of its documents and words.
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
mod layout;
mod maps;
mod overview;
mod page;

pub use comparison::{Comparison, Thumbnail};
pub use page::is_page;

use lsa_core::Progress;
use lsa_model::{Model, ModelError};
use serde_json::json;

type Result<T> = std::result::Result<T, ModelError>;

/// What to draw.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReportOptions {
    /// The page's heading.
    pub title: String,
    /// The most documents on the map. By default 8,000, and fewer beyond 200 dimensions.
    pub sample: Option<u16>,
    /// The number of clusters that can colour the map. By default it is chosen, up to 20.
    pub clusters: Option<usize>,
    /// Seeds the sample, the clusters and the layout.
    pub seed: u64,
}

impl ReportOptions {
    /// The whole page. It loads nothing from elsewhere.
    pub fn page(&self, model: &Model, progress: &dyn Progress) -> Result<String> {
        progress.update("describing", 0, None)?;
        let dimensions = dimensions::of(model)?;
        let mut maps = Vec::new();
        if model.info().documents > 0 {
            progress.update("mapping", 0, None)?;
            maps.push(maps::of_documents(model, self)?);
        }
        if model.info().fitted.dimensions().is_some() {
            progress.update("mapping", 1, None)?;
            maps.push(maps::of_words(model, self)?);
        }
        let data =
            json!({ "overview": overview::of(model)?, "dimensions": dimensions, "maps": maps });
        Ok(page::render(&self.title, data))
    }
}
