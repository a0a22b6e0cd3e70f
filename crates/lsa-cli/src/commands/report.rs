use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use lsa_report::ReportOptions;

use crate::args::{Common, positive};
use crate::console::Console;
use crate::files::Product;
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output;

/// Draw a model as one HTML page that works offline
#[derive(Args)]
#[command(after_help = "Example:\n  lsa report news.lsa -o news.html")]
pub struct Report {
    /// The HTML file to write; - prints it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The page's heading [default: the file's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The most documents on the map [default: 8000, and fewer beyond 200 dimensions]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=50_000))]
    sample: Option<u16>,
    /// Number of clusters to colour the map by [default: chosen, up to 20]
    #[arg(long, value_name = "N", value_parser = positive())]
    clusters: Option<usize>,
    #[command(flatten)]
    model: ModelSource,
}

impl Report {
    pub fn run(self, common: &Common, console: &Console) -> Result<()> {
        console.files.claim(&self.output, Product::Report)?;
        let model = self.model.load(MethodName::Lsa, common, console)?;
        let options = ReportOptions {
            title: self.title.clone().unwrap_or_else(|| output::title(&self.model.path)),
            sample: self.sample,
            clusters: self.clusters,
            seed: common.seed(),
        };
        let page = self.model.ask(options.page(&model, console))?;
        output::write(&self.output, console, |out| out.write_all(page.as_bytes()))?;
        let holds = if model.documents().has_excerpts() {
            "It holds excerpts of the documents"
        } else {
            "It holds no running text"
        };
        console.note(&format!("Wrote {}. {holds}; open it in a browser.", self.output.display()));
        Ok(())
    }
}
