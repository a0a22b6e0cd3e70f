//! The whole text of a model's rows, compressed a few at a time so that one can be read without the rest.

use std::cell::RefCell;
use std::ops::Range;
use std::path::Path;

use lsa_counts::Strings;
use lsa_store::{Array, Container, SpillingArray};
use rayon::prelude::*;
use zstd::bulk::{Compressor, Decompressor};

use super::consistency::require;
use crate::error::Result;

/// A block ends with the row that takes it past this many bytes.
const BLOCK_BYTES: usize = 8 << 10;
/// It ends each text, and is no part of UTF-8.
const END: u8 = 0xff;
/// More than any record may have. It bounds what a forged block expands to.
const MOST_BYTES: u64 = 2 << 30;
/// About how many times as long text is as its compressed form.
const EXPANSION: usize = 4;

// Setting one of these up takes longer than a block does.
thread_local! {
    static PACKER: RefCell<Compressor<'static>> =
        Compressor::new(1).expect("1 is a level of compression").into();
    static UNPACKER: RefCell<Decompressor<'static>> = RefCell::default();
}

/// Its blocks are the same, in whatever batches the rows come.
pub(crate) struct TextWriter {
    bytes: SpillingArray<u8>,
    /// For each block, the row and the byte after its last.
    ends: Vec<[u64; 2]>,
    /// The rows that do not fill a block yet.
    waiting: Strings,
}

impl TextWriter {
    pub fn new(folder: &Path, room: u64) -> Self {
        Self {
            bytes: SpillingArray::new(folder, room),
            ends: Vec::new(),
            waiting: Strings::default(),
        }
    }

    pub fn push(&mut self, texts: &Strings) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let texts: Vec<_> = waiting.iter().chain(texts.iter()).collect();
        let mut blocks = Vec::new();
        let [mut first, mut bytes] = [0; 2];
        for (row, text) in texts.iter().enumerate() {
            bytes += text.len() + 1;
            if bytes >= BLOCK_BYTES {
                blocks.push(&texts[first..=row]);
                [first, bytes] = [row + 1, 0];
            }
        }
        self.waiting = texts[first..].iter().collect();
        self.write(&blocks)
    }

    fn write(&mut self, blocks: &[&[&str]]) -> Result<()> {
        let packed: Vec<_> = blocks.par_iter().map(|texts| pack(texts)).collect();
        for (texts, bytes) in blocks.iter().zip(packed) {
            let [row, byte] = self.ends.last().copied().unwrap_or_default();
            self.ends.push([row + texts.len() as u64, byte + bytes.len() as u64]);
            self.bytes.push(bytes)?;
        }
        Ok(())
    }

    pub fn resident(&self) -> u64 {
        self.bytes.bytes_in_memory() + size_of_val(&self.ends[..]) as u64
    }

    pub fn put(mut self, container: &mut Container) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        if !waiting.is_empty() {
            self.write(&[&waiting.iter().collect::<Vec<_>>()])?;
        }
        self.bytes.put(container, "text");
        container.put_array("text.ends", self.ends);
        Ok(())
    }
}

fn pack(texts: &[&str]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(texts.iter().map(|text| text.len() + 1).sum());
    for text in texts {
        plain.extend_from_slice(text.as_bytes());
        plain.push(END);
    }
    let packed = PACKER.with_borrow_mut(|packer| packer.compress(&plain));
    let mut bytes = packed.expect("compressing in memory cannot fail");
    bytes.shrink_to_fit();
    bytes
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

    /// About how long the text is.
    pub fn bytes(&self) -> usize {
        EXPANSION * self.bytes.len()
    }

    /// What `convert` makes of the text of each of these rows, which are in order.
    pub fn map<T: Send>(
        &self,
        rows: &[usize],
        convert: impl Fn(String) -> T + Sync,
    ) -> Result<Vec<T>> {
        let parts = self.by_block(rows, |block, wanted| {
            let texts = block.texts(wanted).ok_or_else(|| self.bytes.damaged())?;
            Ok(texts.into_iter().map(&convert).collect::<Vec<_>>())
        })?;
        Ok(parts.into_iter().flatten().collect())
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

impl Block<'_> {
    /// Those of some of its rows; `None` unless they are whole, and it has as many as it should.
    fn texts(&self, wanted: &[usize]) -> Option<Vec<String>> {
        let size = zstd::zstd_safe::get_frame_content_size(self.bytes).ok()??;
        let most = size.min(MOST_BYTES) as usize;
        let plain = UNPACKER.with_borrow_mut(|it| it.decompress(self.bytes, most)).ok()?;
        let ends: Vec<_> =
            memchr::memchr_iter(END, &plain).take(self.rows.len().saturating_add(1)).collect();
        let text = |row: &usize| {
            let at = row - self.rows.start;
            let start = at.checked_sub(1).map_or(0, |before| ends[before] + 1);
            String::from_utf8(plain[start..ends[at]].into()).ok()
        };
        (ends.len() == self.rows.len()).then(|| wanted.iter().map(text).collect())?
    }
}
