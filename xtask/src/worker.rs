//! The product's side of each benchmark. Inputs are loaded before the clock starts.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use clap::Subcommand;
use lsa_core::SparseOperator;
use lsa_counts::{Counts, Frequency, LanguageChoice, Pruning, TextOptions, Tokenizer};
use lsa_io::{ReadOptions, Reader};
use lsa_svd::{Rank, SvdOptions};
use lsa_weight::Weighting;
use serde_json::{Value, json};

use crate::{corpora, matrix_file};

#[derive(Subcommand)]
pub enum Job {
    Zipf {
        out: PathBuf,
    },
    Gcide {
        folder: PathBuf,
        out: PathBuf,
    },
    /// As `CountVectorizer(min_df=2)`.
    Counts {
        texts: PathBuf,
        out: PathBuf,
        terms: PathBuf,
    },
    /// With Unicode words, stop words and stems.
    DefaultCounts {
        texts: PathBuf,
    },
    /// As `TfidfTransformer(sublinear_tf=True)`.
    Weight {
        counts: PathBuf,
        out: PathBuf,
    },
    Svd {
        matrix: PathBuf,
        k: usize,
        tolerance: Option<f64>,
    },
}

impl Job {
    pub fn run(self) -> Result<Value> {
        Ok(match self {
            Self::Zipf { out } => corpora::write_zipf(&out)?.into(),
            Self::Gcide { folder, out } => corpora::write_gcide(&folder, &out)?.into(),
            Self::Counts { texts, out, terms } => {
                let options = TextOptions {
                    tokenizer: Tokenizer::Sklearn,
                    language: LanguageChoice::None,
                    ..Default::default()
                };
                let (seconds, counts) = count(&texts, &options)?;
                matrix_file::write(&out, &counts.matrix.map(|&count| count as f32))?;
                std::fs::write(terms, Vec::from(counts.terms).join("\n"))?;
                let (rows, cols) = counts.matrix.shape();
                json!({ "seconds": seconds, "size": format!("{rows} × {cols}, {} non-zeros", counts.matrix.nnz()) })
            }
            Self::DefaultCounts { texts } => {
                json!({ "seconds": count(&texts, &TextOptions::default())?.0 })
            }
            Self::Weight { counts, out } => {
                let (counts, scheme) = (
                    matrix_file::read(&counts)?,
                    "sklearn-sublinear".parse::<Weighting>()?.documents,
                );
                let (seconds, weights) =
                    timed(|| Ok(scheme.fit(counts.view())?.transform(counts.view())?))?;
                matrix_file::write(&out, &weights)?;
                json!({ "seconds": seconds })
            }
            Self::Svd { matrix, k, tolerance } => {
                let (matrix, tolerance) =
                    (matrix_file::read(&matrix)?, tolerance.unwrap_or(SvdOptions::TOLERANCE));
                let options = SvdOptions { tolerance, ..SvdOptions::new(Rank::Exactly(k)) };
                let (seconds, (svd, _)) =
                    timed(|| Ok(options.fit::<f32>(&SparseOperator::new(matrix.view())?)?))?;
                json!({ "seconds": seconds, "singular_values": svd.singular_values() })
            }
        })
    }
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    work().map(|result| (start.elapsed().as_secs_f64(), result))
}

fn count(path: &Path, options: &TextOptions) -> Result<(f64, Counts)> {
    let texts = Reader::open(&[path], &ReadOptions::default())?
        .map(|record| record.map(|record| record.text));
    let texts = texts.collect::<Result<Vec<_>, _>>()?;
    let pruning = Pruning { min_df: Frequency::Documents(2), ..Default::default() };
    timed(|| Ok(options.read(&texts)?.tally().prune(&pruning)?))
}
