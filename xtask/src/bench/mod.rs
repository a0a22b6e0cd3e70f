//! `cargo xtask bench`: the product and its peers on the same input, precision and threads.

/// A command line, from strings and paths alike.
macro_rules! args {
    ($($argument:expr),* $(,)?) => { [$(std::ffi::OsString::from(&$argument)),*] };
}

mod annotate;
mod bindings;
mod case;
mod clusters;
mod limits;
mod lpi;
mod lsa;
mod plsi;
mod ranking;
pub mod read;
mod scale;
mod search;
mod table;
mod themes;
mod words;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use case::{Case, Tools};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Stage {
    /// Each file format
    Read,
    /// PDF and Word files; needs --data
    Documents,
    Counts,
    Weight,
    Svd,
    /// From the text file to a saved model
    Fit,
    /// The race to the peers' training perplexity
    Plsi,
    /// The coherence of PLSI's topics
    Topics,
    /// Themes, beside tomotopy's LDA; needs --data
    Themes,
    Lpi,
    /// Short texts, beside MiniLM, which it downloads; needs --data
    Clusters,
    Search,
    /// Search and changes from Python, one call at a time, beside tantivy and numpy
    Service,
    /// MAP, with the weights of a blend chosen without each collection; needs --data
    Ranking,
    /// Needs --data
    Words,
    /// Needs --data
    Collocations,
    /// Needs --data, and Python
    Annotate,
    /// The Python package beside the crates
    Python,
    /// The sparse product and the EM sweep, beside the machine's bandwidth and arithmetic
    Limits,
    /// Python's estimators beside scikit-learn's, on inputs of many shapes
    Shapes,
    /// Fits from disk beside those in memory; runs only if named, and needs 23 GB
    Scale,
}

/// Run the product and its peers side by side, and print time, peak memory, accuracy and ratio
#[derive(Args)]
pub struct Bench {
    /// The stages to run [default: all]
    stages: Vec<Stage>,
    /// The folder of the public data sets; without it, a Zipf corpus is generated
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// With --data, where the files of Debian's dict-gcide are
    #[arg(long, value_name = "DIR", default_value = "/usr/share/dictd")]
    gcide: PathBuf,
    /// Only the collection of this name; for the stage scale, only this method
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Numbers of dimensions [default: each stage's own]
    #[arg(short, value_delimiter = ',')]
    k: Vec<usize>,
    /// For the stage scale, the size of the larger corpus
    #[arg(long, default_value_t = 2_000_000)]
    documents: usize,
    /// Threads for every tool
    #[arg(long, default_value_t = 2)]
    threads: usize,
    /// Run the product alone, without Python
    #[arg(long)]
    no_peers: bool,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let tools = Tools { threads: self.threads, with_peers: !self.no_peers };
        let cases = if self.stages == [Stage::Scale] { Vec::new() } else { self.cases(tools)? };
        println!(
            "{} threads. Ratio: the tool's time over that of the first row above it.",
            self.threads
        );
        for stage in Stage::value_variants()
            .iter()
            .filter(|stage| self.stages.is_empty() || self.stages.contains(stage))
        {
            let ks = |default: &[usize]| {
                if self.k.is_empty() { default.to_vec() } else { self.k.clone() }
            };
            match (stage, &self.data) {
                (Stage::Documents, Some(data)) => read::documents(tools, data)?,
                (Stage::Clusters, Some(data)) => clusters::short_texts(tools, data)?,
                (Stage::Themes, Some(data)) => themes::beside_lda(tools, data)?,
                (Stage::Ranking, Some(data)) => ranking::leaving_each_out(data)?,
                (Stage::Words, Some(data)) => words::vectors(tools, data)?,
                (Stage::Collocations, Some(data)) => words::collocations(tools, data)?,
                (Stage::Annotate, Some(data)) if tools.with_peers => {
                    annotate::spreadsheet(tools, data)?
                }
                (
                    Stage::Words
                    | Stage::Collocations
                    | Stage::Annotate
                    | Stage::Clusters
                    | Stage::Themes
                    | Stage::Ranking
                    | Stage::Documents,
                    None,
                ) => {
                    eprintln!("Leaving out a stage that needs --data.")
                }
                (Stage::Scale, _) if !self.stages.is_empty() => {
                    scale::from_disk(tools, self.documents, self.only.as_deref())?
                }
                _ => {}
            }
            for case in &cases {
                match stage {
                    Stage::Plsi => {
                        ks(&[32, 128]).into_iter().try_for_each(|k| plsi::race(case, k))?
                    }
                    Stage::Topics => {
                        ks(&[32, 128]).into_iter().try_for_each(|k| plsi::coherence(case, k))?
                    }
                    Stage::Lpi => ks(&[20]).into_iter().try_for_each(|k| lpi::fit(case, k))?,
                    Stage::Words
                    | Stage::Collocations
                    | Stage::Annotate
                    | Stage::Clusters
                    | Stage::Themes
                    | Stage::Ranking
                    | Stage::Documents
                    | Stage::Scale => {}
                    Stage::Search => {
                        ks(&[300]).into_iter().try_for_each(|k| search::search(case, k))?
                    }
                    Stage::Read => read::speeds(case, self.data.as_deref())?,
                    Stage::Python if tools.with_peers => bindings::overhead(case)?,
                    Stage::Shapes if tools.with_peers => bindings::shapes(case)?,
                    Stage::Service if tools.with_peers => search::service(case)?,
                    Stage::Python | Stage::Shapes | Stage::Service => {}
                    Stage::Limits => limits::compare(case)?,
                    Stage::Counts => lsa::counts(case)?,
                    Stage::Weight => lsa::weight(case)?,
                    Stage::Svd => {
                        ks(&[100, 300]).into_iter().try_for_each(|k| lsa::svd(case, k))?
                    }
                    Stage::Fit => {
                        ks(&[100, 300]).into_iter().try_for_each(|k| lsa::fit(case, k))?
                    }
                }
            }
        }
        Ok(())
    }

    fn cases(&self, tools: Tools) -> Result<Vec<Case>> {
        let is_wanted = |name: &str| self.only.as_ref().is_none_or(|only| only == name);
        let written = |name: &str| crate::scratch(name).map(|folder| folder.join("docs.jsonl"));
        let Some(data) = &self.data else {
            crate::process::once(&mut tools.worker(args!["zipf", written("zipf")?])?)?;
            return Ok(vec![Case::new("zipf", written("zipf")?, tools)?]);
        };
        let mut cases = Vec::new();
        if is_wanted("20news") {
            cases.push(Case::new("20news", data.join("20news/docs.jsonl.gz"), tools)?);
        }
        if is_wanted("gcide") && self.gcide.join("gcide.index").exists() {
            crate::process::once(&mut tools.worker(args![
                "gcide",
                self.gcide,
                written("gcide")?
            ])?)?;
            cases.push(Case::new("gcide", written("gcide")?, tools)?);
        } else if is_wanted("gcide") {
            eprintln!("Leaving out gcide: install Debian's dict-gcide, or give --gcide.");
        }
        if let (true, Some(name)) = (cases.is_empty(), &self.only) {
            let texts = data.join(name).join("docs.jsonl.gz");
            ensure!(texts.exists(), "there is no {}", texts.display());
            cases.push(Case::new(name, texts, tools)?);
        }
        Ok(cases)
    }
}
