//! The picture of a model.

use std::path::Path;

use lsa_report::ReportOptions;

use crate::error::Result;
use crate::files::{self, Product};
use crate::model::Model;
use crate::request::ReportRequest;

impl Model {
    /// One HTML page that shows the model, and works offline.
    pub fn report(&self, request: &ReportRequest) -> Result<String> {
        request.validate()?;
        self.require_texts_if(request.full_text)?;
        let options = ReportOptions {
            title: request.title.clone().unwrap_or_else(|| files::title(self.path.as_deref())),
            sample: request.sample.map(|sample| sample as u16),
            clusters: request.clusters,
            full_text: request.full_text,
            seed: self.context.seed(),
        };
        self.ask(options.page(self.parts()?, &self.context))
    }

    /// Writes the [`report`](Self::report) to a file, and returns it too. `-` is standard output.
    pub fn save_report(&self, path: &Path, request: &ReportRequest) -> Result<String> {
        self.context.writing(self.path.as_slice(), path, &[], Product::Report)?;
        let page = self.report(request)?;
        files::write(path, |out| out.write_all(page.as_bytes()))?;
        let holds = match self.parts()?.documents().has_excerpts() {
            _ if self.parts()?.info().documents == 0 => "the commonest words",
            true if request.full_text => {
                "the id and whole text of each document on the map, quotes, and the values of kept fields"
            }
            true => {
                "the id, the start and the set of words of each document on the map, quotes, and the values of kept fields"
            }
            false => "ids, common words and the values of kept fields, but no running text",
        };
        self.context.note(format!(
            "Wrote {}; open it in a browser. Mind whom you send it to: it holds {holds}.",
            path.display()
        ));
        Ok(page)
    }
}
