//! EM on rows in either place.

use lsa_linalg::Panel;
use lsa_plsi::{PlsiOptions, ShardedFit};

use super::spilled_mixes::SpilledMixes;
use crate::blocks::Blocks;
use crate::error::Result;
use crate::method::contract::Job;

/// Fits a member of each of `sizes` topics. Nothing may be held out.
pub(super) fn solve(
    options: &PlsiOptions,
    rows: &Blocks<f32>,
    sizes: &[usize],
    start: Option<&Panel<f32>>,
    job: &Job,
) -> Result<ShardedFit<f32>> {
    Ok(match rows {
        Blocks::Memory(counts) => options.fit_topics(counts.view(), sizes, start, job.progress)?,
        Blocks::Spilled(counts) => {
            let blocks = SpilledMixes::new(counts, &job.budget.temp_dir)?;
            options.fit_shards(&blocks, sizes, start, job.progress)?
        }
    })
}
