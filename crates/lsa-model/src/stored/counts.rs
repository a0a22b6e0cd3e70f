//! The counts of a model's rows, by spelling and before pruning.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use lsa_core::{Csr, once};
use lsa_store::{Array, Container, SpillingArray, StoreError};
use rayon::prelude::*;

use super::consistency::require;
use crate::error::Result;

pub(crate) struct StoredCounts {
    cols: usize,
    offsets: Array<u64>,
    indices: Array<u32>,
    values: Values,
    lengths: OnceLock<Vec<f64>>,
}

/// Counts take the smaller type if that loses nothing.
enum Values {
    Small(Array<u16>),
    Any(Array<f64>),
}

impl StoredCounts {
    pub fn open(container: &Container, (rows, cols): (usize, usize)) -> Result<Self> {
        let values = match container.contains("counts.u16") {
            true => Values::Small(container.array("counts.u16")?),
            false => Values::Any(container.array("counts.f64")?),
        };
        let offsets = container.array("counts.offsets")?;
        require(offsets.len().checked_sub(1) == Some(rows), "counts")?;
        let indices = container.array("counts.indices")?;
        Ok(Self { cols, offsets, indices, values, lengths: OnceLock::new() })
    }

    /// Whether all counts are whole numbers.
    pub fn are_whole(&self) -> bool {
        matches!(self.values, Values::Small(_))
    }

    /// The sum of each row. They are added up when they are first needed.
    pub fn lengths(&self) -> Result<&[f64]> {
        let length = |ends: &[u64]| {
            let entries = ends[0] as usize..ends[1] as usize;
            Ok(match &self.values {
                Values::Small(values) => {
                    values.get(entries)?.iter().copied().map(u64::from).sum::<u64>() as f64
                }
                Values::Any(values) => values.get(entries)?.iter().sum(),
            })
        };
        let all = || self.offsets()?.windows(2).map(length).collect::<Result<Vec<_>>>();
        Ok(once(&self.lengths, all)?)
    }

    /// Where each row starts among the entries, and where the last one ends.
    pub fn offsets(&self) -> Result<&[u64]> {
        Ok(self.offsets.all()?)
    }

    /// Reads only these rows.
    pub fn rows(&self, rows: Range<usize>) -> Result<Csr<f64>, StoreError> {
        let offsets = self.offsets.get(rows.start..rows.end + 1)?;
        let entries = offsets[0] as usize..offsets[rows.len()] as usize;
        let indices = self.indices.get(entries.clone())?.to_vec();
        let values = match &self.values {
            Values::Small(values) => {
                values.get(entries)?.iter().map(|&value| value.into()).collect()
            }
            Values::Any(values) => values.get(entries)?.to_vec(),
        };
        let offsets = offsets.iter().map(|offset| offset.wrapping_sub(offsets[0])).collect();
        Csr::try_new((rows.len(), self.cols), offsets, indices, values)
            .map_err(|_| self.indices.damaged())
    }
}

/// Whether `u16` holds each of these counts exactly.
pub(crate) fn are_small(counts: &[f64]) -> bool {
    let is_small = |all: bool, &count: &f64| all & (f64::from(count as u16) == count);
    counts.par_chunks(1 << 16).all(|counts| counts.iter().fold(true, is_small))
}

/// Writes [`StoredCounts`] block by block.
pub(crate) struct CountsWriter {
    offsets: SpillingArray<u64>,
    indices: SpillingArray<u32>,
    values: ValuesWriter,
}

enum ValuesWriter {
    Small(SpillingArray<u16>),
    Any(SpillingArray<f64>),
}

impl CountsWriter {
    /// Each of its arrays spills beyond `room` bytes.
    pub fn new(are_small: bool, folder: &Path, room: u64) -> Result<Self> {
        let mut offsets = SpillingArray::new(folder, room);
        offsets.push([0])?;
        let values = match are_small {
            true => ValuesWriter::Small(SpillingArray::new(folder, room)),
            false => ValuesWriter::Any(SpillingArray::new(folder, room)),
        };
        Ok(Self { offsets, indices: SpillingArray::new(folder, room), values })
    }

    pub fn push(&mut self, rows: Csr<f64>) -> Result<()> {
        let (offsets, indices, values) = rows.into_raw_storage();
        let start = self.indices.written();
        self.offsets.push(offsets[1..].iter().map(|end| start + end).collect::<Vec<_>>())?;
        self.indices.push(indices)?;
        match &mut self.values {
            ValuesWriter::Small(small) => {
                small.push(values.iter().map(|&count| count as u16).collect::<Vec<_>>())?
            }
            ValuesWriter::Any(any) => any.push(values)?,
        }
        Ok(())
    }

    pub fn put(self, container: &mut Container) {
        self.offsets.put(container, "counts.offsets");
        self.indices.put(container, "counts.indices");
        match self.values {
            ValuesWriter::Small(small) => small.put(container, "counts.u16"),
            ValuesWriter::Any(any) => any.put(container, "counts.f64"),
        }
    }
}
