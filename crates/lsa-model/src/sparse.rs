//! A matrix of counts in the model's file.

use std::io;
use std::ops::Range;
use std::path::Path;

use lsa_core::{Csr, CsrView};
use lsa_store::{Array, Container, GrowingArray, StoreError};

use crate::Result;
use crate::metadata::require;

pub(crate) struct StoredCounts {
    cols: usize,
    offsets: Array<u64>,
    indices: Array<u32>,
    values: Values,
}

/// Counts take the smaller type if that loses nothing.
enum Values {
    Small(Array<u16>),
    Any(Array<f64>),
}

impl StoredCounts {
    pub fn put(container: &mut Container, name: &str, counts: Csr<f64>) {
        let (offsets, indices, values) = counts.into_raw_storage();
        container.put_array(&format!("{name}.offsets"), offsets);
        container.put_array(&format!("{name}.indices"), indices);
        let small: Vec<u16> = values.iter().map(|&value| value as u16).collect();
        match small.iter().zip(&values).all(|(&small, &value)| f64::from(small) == value) {
            true => container.put_array(&format!("{name}.u16"), small),
            false => container.put_array(&format!("{name}.f64"), values),
        }
    }

    pub fn open(container: &Container, name: &str, (rows, cols): (usize, usize)) -> Result<Self> {
        let values = match container.contains(&format!("{name}.u16")) {
            true => Values::Small(container.array(&format!("{name}.u16"))?),
            false => Values::Any(container.array(&format!("{name}.f64"))?),
        };
        let offsets = container.array(&format!("{name}.offsets"))?;
        require(offsets.len().checked_sub(1) == Some(rows), name)?;
        Ok(Self { cols, offsets, indices: container.array(&format!("{name}.indices"))?, values })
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

/// [`StoredCounts`] that are written block by block.
pub(crate) struct GrowingCounts {
    offsets: GrowingArray<u64>,
    indices: GrowingArray<u32>,
    /// `u16` or `f64`, as bytes.
    values: GrowingArray<u8>,
    are_small: bool,
}

impl GrowingCounts {
    pub fn new(folder: &Path, largest: u32) -> io::Result<Self> {
        let mut offsets = GrowingArray::new(folder)?;
        offsets.extend(&[0])?;
        let (indices, values) = (GrowingArray::new(folder)?, GrowingArray::new(folder)?);
        Ok(Self { offsets, indices, values, are_small: largest <= u16::MAX.into() })
    }

    pub fn extend(&mut self, rows: CsrView<u32>) -> io::Result<()> {
        self.offsets.extend(
            &rows.proper_indptr()[1..]
                .iter()
                .map(|end| self.indices.written() + end)
                .collect::<Vec<_>>(),
        )?;
        self.indices.extend(rows.indices())?;
        let counts = rows.data().iter();
        match self.are_small {
            true => self.values.extend(
                counts
                    .map(|&count| (count as u16).to_le_bytes())
                    .collect::<Vec<_>>()
                    .as_flattened(),
            ),
            false => self.values.extend(
                counts
                    .map(|&count| f64::from(count).to_le_bytes())
                    .collect::<Vec<_>>()
                    .as_flattened(),
            ),
        }
    }

    pub fn put(self, container: &mut Container, name: &str) -> io::Result<()> {
        container.put_grown(&format!("{name}.offsets"), self.offsets)?;
        container.put_grown(&format!("{name}.indices"), self.indices)?;
        container.put_grown(
            &format!("{name}.{}", if self.are_small { "u16" } else { "f64" }),
            self.values,
        )
    }
}
