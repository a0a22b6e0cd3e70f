//! The whole text of a model's rows, in its file.

use std::ops::Range;
use std::path::Path;

use lsa_store::{Array, Container, SpillingArray};
use rayon::prelude::*;

use super::consistency::require;
use crate::corpus::text_blocks::TextBlock;
use crate::error::Result;

pub(crate) struct TextWriter {
    bytes: SpillingArray<u8>,
    /// For each block, the row and the byte after its last.
    ends: Vec<[u64; 2]>,
}

impl TextWriter {
    pub fn new(folder: &Path, room: u64) -> Self {
        Self { bytes: SpillingArray::new(folder, room), ends: Vec::new() }
    }

    /// Rows that come without blocks get empty texts.
    pub fn push(&mut self, mut blocks: Vec<TextBlock>, rows: usize) -> Result<()> {
        if blocks.is_empty() {
            blocks = TextBlock::all(&vec![""; rows]);
        }
        for TextBlock { rows, bytes } in blocks {
            let [row, byte] = self.ends.last().copied().unwrap_or_default();
            self.ends.push([row + rows as u64, byte + bytes.len() as u64]);
            self.bytes.push(bytes)?;
        }
        Ok(())
    }

    pub fn resident(&self) -> u64 {
        self.bytes.bytes_in_memory() + size_of_val(&self.ends[..]) as u64
    }

    pub fn put(self, container: &mut Container) {
        self.bytes.put(container, "text");
        container.put_array("text.ends", self.ends);
    }
}

pub(crate) struct StoredTexts {
    bytes: Array<u8>,
    ends: Array<[u64; 2]>,
}

impl StoredTexts {
    /// `None` for a model that holds no text, or only excerpts.
    pub fn open(container: &Container) -> Result<Option<Self>> {
        let open =
            || Ok(Self { bytes: container.array("text")?, ends: container.array("text.ends")? });
        container.contains("text").then(open).transpose()
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Blocks of only these rows, which are in order.
    pub fn select(&self, rows: &[usize]) -> Result<Vec<TextBlock>> {
        self.by_block(rows, |block, wanted| match wanted.len() == block.rows.len() {
            true => Ok(TextBlock { rows: wanted.len(), bytes: block.bytes.into() }),
            false => Ok(TextBlock::of(&self.unpack(block, wanted)?)),
        })
    }

    /// What `convert` makes of the text of each of these rows, which are in order.
    pub fn map<T: Send>(
        &self,
        rows: &[usize],
        convert: impl Fn(String) -> T + Sync,
    ) -> Result<Vec<T>> {
        let parts = self.by_block(rows, |block, wanted| {
            Ok(self.unpack(block, wanted)?.into_iter().map(&convert).collect::<Vec<_>>())
        })?;
        Ok(parts.into_iter().flatten().collect())
    }

    fn unpack(&self, block: &Block, wanted: &[usize]) -> Result<Vec<String>> {
        let texts = TextBlock::unpack(block.bytes, block.rows.len());
        let mut texts = texts.ok_or_else(|| self.bytes.damaged())?;
        Ok(wanted.iter().map(|row| std::mem::take(&mut texts[row - block.rows.start])).collect())
    }

    /// Visits each block that holds some of the rows, with those rows.
    fn by_block<T: Send>(
        &self,
        mut rows: &[usize],
        visit: impl Fn(&Block, &[usize]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let ends = self.ends.all()?;
        let mut parts = Vec::new();
        while let Some(&first) = rows.first() {
            let at = ends.partition_point(|end| end[0] <= first as u64);
            require(at < ends.len(), "text")?;
            let [start, end] = [at.checked_sub(1).map_or([0; 2], |before| ends[before]), ends[at]]
                .map(|place| place.map(|number| number as usize));
            require((start[0]..end[0]).contains(&first) && start[1] <= end[1], "text")?;
            let wanted;
            (wanted, rows) = rows.split_at(rows.partition_point(|&row| row < end[0]));
            parts.push((
                Block { rows: start[0]..end[0], bytes: self.bytes.get(start[1]..end[1])? },
                wanted,
            ));
        }
        parts.par_iter().map(|(block, wanted)| visit(block, wanted)).collect()
    }
}

struct Block<'a> {
    rows: Range<usize>,
    bytes: &'a [u8],
}
