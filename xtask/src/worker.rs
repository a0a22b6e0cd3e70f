//! The product's side of each benchmark. Inputs are loaded before the clock starts.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use clap::Subcommand;
use lsa_analysis::Topic;
use lsa_core::Silent;
use lsa_counts::{Counts, Frequency, LanguageChoice, Pruning, TextOptions, Tokenizer};
use lsa_io::{ReadOptions, Reader};
use lsa_linalg::SparseOperator;
use lsa_lpi::{Affinity, LpiOptions};
use lsa_model::{Collection, Document, FitOptions, Method, Model, PlsiSettings, TopicCount};
use lsa_neighbors::GraphOptions;
use lsa_plsi::PlsiOptions;
use lsa_sparse::select_rows;
use lsa_svd::{Rank, SvdOptions};
use lsa_weight::Weighting;
use serde_json::{Value, json};

use crate::bench::read;
use crate::{corpora, matrix_file};

#[derive(Subcommand)]
pub enum Job {
    Zipf {
        out: PathBuf,
    },
    Growing {
        out: PathBuf,
        documents: usize,
    },
    Gcide {
        folder: PathBuf,
        out: PathBuf,
    },
    Formats {
        texts: PathBuf,
        folder: PathBuf,
    },
    Read {
        path: PathBuf,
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
    /// Unregularised, for so many iterations or to the default stop.
    Plsi {
        counts: PathBuf,
        k: usize,
        iterations: Option<usize>,
    },
    /// With the command's defaults; also writes the counts that they give.
    Topics {
        texts: PathBuf,
        k: usize,
        counts: PathBuf,
    },
    /// From the weighted matrix, or from every so many of its rows.
    Lpi {
        matrix: PathBuf,
        k: usize,
        neighbors: usize,
        every: Option<usize>,
    },
    /// Five words from the middle of each of so many documents.
    Queries {
        texts: PathBuf,
        out: PathBuf,
        count: usize,
    },
    /// The mean NPMI of topics given as JSON.
    Coherence {
        counts: PathBuf,
        topics: String,
    },
}

impl Job {
    pub fn run(self) -> Result<Value> {
        Ok(match self {
            Self::Zipf { out } => corpora::write_zipf(&out)?.into(),
            Self::Growing { out, documents } => corpora::write_growing(&out, documents)?.into(),
            Self::Gcide { folder, out } => corpora::write_gcide(&folder, &out)?.into(),
            Self::Formats { texts, folder } => json!(read::write_formats(&texts, &folder)?),
            Self::Read { path } => {
                let (seconds, bytes) = timed(|| read::read(&path))?;
                json!({ "seconds": seconds, "bytes": bytes })
            }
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
                let counts = matrix_file::read(&counts)?;
                let scheme = "sklearn-sublinear".parse::<Weighting>()?.documents;
                let (seconds, weights) =
                    timed(|| Ok(scheme.fit(counts.view())?.transform(counts.view())?))?;
                matrix_file::write(&out, &weights)?;
                json!({ "seconds": seconds })
            }
            Self::Plsi { counts, k, iterations } => {
                let counts = matrix_file::read(&counts)?;
                let mut options = PlsiOptions::new(k);
                options.max_iterations = iterations.unwrap_or(options.max_iterations);
                let (seconds, (_, report)) = timed(|| Ok(options.fit(counts.view())?))?;
                let tokens: f64 = counts.data().iter().copied().map(f64::from).sum();
                let trace: Vec<_> =
                    report.log_likelihood.iter().map(|value| (-value / tokens).exp()).collect();
                json!({ "seconds": seconds, "perplexity": report.perplexity, "trace": trace })
            }
            Self::Topics { texts, k, counts } => {
                let documents = read_texts(&texts)?
                    .into_iter()
                    .enumerate()
                    .map(|(id, text)| Document::new(id, text));
                let collection = Collection::from_documents(documents, &TextOptions::default())?;
                let method = Method::Plsi(PlsiSettings {
                    topics: TopicCount::Exactly(vec![k]),
                    ..Default::default()
                });
                let options = FitOptions { method, ..Default::default() };
                let (seconds, model) = timed(|| Ok(Model::fit(collection, &options, &Silent)?))?;
                matrix_file::write(&counts, &model.document_counts()?.map(|&count| count as f32))?;
                let columns = |topic: Topic| {
                    topic.positive.terms.iter().map(|term| term.id.0).collect::<Vec<_>>()
                };
                let topics: Vec<_> = lsa_analysis::topics(&model, &Default::default())?
                    .into_iter()
                    .map(columns)
                    .collect();
                json!({ "seconds": seconds, "topics": topics })
            }
            Self::Lpi { matrix, k, neighbors, every } => {
                let all = matrix_file::read(&matrix)?;
                let every = every.unwrap_or(1);
                let rows =
                    select_rows(all.view(), &(0..all.rows()).step_by(every).collect::<Vec<_>>());
                drop(all);
                let (seconds, recall) = timed(|| {
                    let graph = GraphOptions::new(neighbors).build(rows.view(), &Silent)?;
                    LpiOptions::new(k).fit(
                        rows.view(),
                        &Affinity::of_edges(graph.symmetric().view())?,
                        &Silent,
                    )?;
                    Ok(graph.recall.unwrap_or(1.0))
                })?;
                json!({ "seconds": seconds, "recall": recall, "rows": rows.rows() })
            }
            Self::Queries { texts, out, count } => {
                let texts = read_texts(&texts)?;
                let query = |at: usize| {
                    let text = &texts[(2 * at + 1) * texts.len() / (2 * count)];
                    let words: Vec<_> = text
                        .split(|letter: char| !letter.is_alphabetic())
                        .filter(|word| word.len() > 3)
                        .collect();
                    words[words.len().saturating_sub(5) / 2..]
                        .iter()
                        .take(5)
                        .copied()
                        .collect::<Vec<_>>()
                        .join(" ")
                };
                corpora::write_texts(&out, (0..count).map(query))?.into()
            }
            Self::Coherence { counts, topics } => {
                let topics: Vec<Vec<usize>> = serde_json::from_str(&topics)?;
                let scores = lsa_eval::coherence(matrix_file::read(&counts)?.view(), &topics);
                json!({ "npmi": scores.iter().map(|score| score.npmi).sum::<f64>() / scores.len() as f64 })
            }
            Self::Svd { matrix, k, tolerance } => {
                let matrix = matrix_file::read(&matrix)?;
                let tolerance = tolerance.unwrap_or(SvdOptions::TOLERANCE);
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

fn read_texts(path: &Path) -> Result<Vec<String>> {
    Reader::open(&[path], &ReadOptions::default())?.map(|record| Ok(record?.text)).collect()
}

fn count(path: &Path, options: &TextOptions) -> Result<(f64, Counts)> {
    let texts = read_texts(path)?;
    let pruning = Pruning { min_df: Frequency::Documents(2), ..Default::default() };
    timed(|| Ok(options.read(&texts)?.tally().prune(&pruning)?))
}
