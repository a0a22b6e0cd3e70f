//! How much memory a fit may take, and how much it will.

use std::path::PathBuf;

use lsa_counts::Bounds;
use lsa_svd::SvdOptions;
use lsa_weight::Norm;

use crate::{Dimensions, FitOptions, Method, ModelError, Result, TopicCount};

/// The program itself, and the batches of text that are being read.
const BASE: usize = 32 << 20;
/// A distinct word's spelling, term, statistics and weights.
const WORD: usize = 150;
/// A document's id and label, and the check that ids are unique.
const DOCUMENT: usize = 80;

/// The memory that a fit may take. What does not fit goes through temporary files.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    /// In bytes.
    pub memory: u64,
    /// The folder of the files. They have no names, so they go however the process ends.
    pub temp_dir: PathBuf,
}

/// What the memory of a fit depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    pub documents: usize,
    /// Distinct words before pruning.
    pub words: usize,
    pub terms: usize,
    pub entries: usize,
}

impl Budget {
    /// With the system's temporary folder.
    pub fn new(memory: u64) -> Self {
        Self { memory, temp_dir: std::env::temp_dir() }
    }

    /// For `k` dimensions.
    pub(crate) fn bounds(&self, k: usize) -> Bounds {
        Bounds { memory: self.memory, document_weight: 4 + k / 4, folder: self.temp_dir.clone() }
    }
}

pub(crate) fn require_memory(needed: u64, allowed: Option<u64>) -> Result<()> {
    match allowed {
        Some(allowed) if needed > allowed => Err(ModelError::OverBudget { needed, allowed }),
        _ => Ok(()),
    }
}

impl Sizes {
    /// Bytes for a fit in memory whose solver holds so many `f32`.
    pub fn held(self, numbers: usize) -> u64 {
        // First all counts are weighted and transposed for search; then fewer copies stay.
        let matrices = (48 * self.entries).max(32 * self.entries + 4 * numbers);
        (matrices + 256 * self.documents + WORD * self.words) as u64
    }

    /// Bytes for a fit from disk.
    pub fn shelved(self, numbers: usize, bounds: &Bounds) -> u64 {
        // The solver works on less of a block than counting does.
        let work = (64 * bounds.block()).max(32 * bounds.block() + 4 * numbers);
        (BASE + work + DOCUMENT * self.documents + WORD * self.words) as u64
    }
}

impl FitOptions {
    /// Whether the method can run with only arrays by term in memory.
    pub(crate) fn suits_shards(&self) -> bool {
        !self.thorough
            && match &self.method {
                Method::None | Method::Lsa(_) | Method::Pca(_) => true,
                Method::Plsi(settings) => {
                    settings.options.suits_shards() && settings.topics != TopicCount::HeldOut
                }
                Method::Lpi(_) | Method::Words(_) => false,
            }
    }

    /// About how many dimensions so many documents get.
    pub(crate) fn expected_k(&self, documents: usize) -> usize {
        match &self.method {
            Method::None | Method::Words(_) => 0,
            Method::Lsa(settings) | Method::Pca(settings) => match settings.dimensions {
                Dimensions::Exactly(k) => k,
                Dimensions::BySize | Dimensions::Energy(_) => Dimensions::by_size(documents),
            },
            Method::Plsi(settings) => settings.topics.sizes(documents).iter().sum(),
            Method::Lpi(settings) => settings.sizes(documents, 20).0,
        }
    }

    /// The `f32` that the solver holds, with the documents in memory or on disk.
    pub(crate) fn solver_numbers(
        &self,
        Sizes { documents, terms, entries, .. }: Sizes,
        is_held: bool,
    ) -> usize {
        let k = self.expected_k(documents).min(documents).min(terms);
        let rows = if is_held { documents } else { 0 };
        match &self.method {
            Method::None | Method::Words(_) => 0,
            Method::Lsa(_) | Method::Pca(_) => {
                // Without a norm the spectrum is often too wide for `f32`.
                let precision = if self.weighting().documents.norm == Norm::None { 2 } else { 1 };
                let shape = (if is_held { documents } else { documents.min(terms) }, terms);
                (precision * SvdOptions::numbers_held(shape, k)).max((rows + terms) * k)
            }
            // Each factor twice, and the sums of the shards.
            Method::Plsi(_) => (2 * rows + 4 * terms) * k.next_multiple_of(16),
            Method::Lpi(settings) => {
                let (k, neighbors) = settings.sizes(documents, k);
                let graph = if settings.supervised {
                    0
                } else {
                    SvdOptions::numbers_held((documents, documents), k)
                        .saturating_sub(12 * 300 * 300)
                };
                graph
                    + 4 * (documents + terms) * k.min(documents)
                    + 12 * documents * neighbors
                    + 4 * entries
            }
        }
    }
}
