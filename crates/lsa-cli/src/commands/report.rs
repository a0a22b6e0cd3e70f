use std::path::PathBuf;

use clap::Args;
use lsa_rs::Result;
use lsa_rs::files::Product;
use lsa_rs::request::{Purpose, ReportRequest};

use crate::model_source::ModelSource;
use crate::session::Session;

/// Draw a model as one HTML page that works offline; documents get PLSI
#[derive(Args)]
#[command(after_help = "Example:\n  lsa report news.lsa -o news.html")]
pub struct Report {
    /// The HTML file to write; - prints it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    request: ReportRequest,
    #[command(flatten)]
    model: ModelSource,
}

impl Report {
    pub fn run(self, session: &mut Session) -> Result<()> {
        self.request.validate()?;
        session.context.files.claim(&self.output, Product::Report)?;
        let model = self.model.load(Purpose::Topics, &session.context)?;
        model.save_report(&self.output, &self.request).map(drop)
    }
}
