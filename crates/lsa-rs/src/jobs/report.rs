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
        let options = ReportOptions {
            title: request.title.clone().unwrap_or_else(|| files::title(self.path.as_deref())),
            sample: request.sample.map(|sample| sample as u16),
            clusters: request.clusters,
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
            true => "It holds excerpts of the documents",
            false => "It holds no running text",
        };
        self.context.note(format!("Wrote {}. {holds}; open it in a browser.", path.display()));
        Ok(page)
    }
}
