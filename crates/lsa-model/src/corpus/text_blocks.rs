//! The whole text of rows, compressed a few at a time so that one can be read without the rest.

use std::io::Read;

use rayon::prelude::*;

/// A block ends with the row that takes it past this many bytes.
const BLOCK_BYTES: usize = 64 << 10;
/// It ends each text, and is no part of UTF-8.
const END: u8 = 0xff;
/// More than any record may have. It bounds what a forged block expands to.
const MOST_BYTES: u64 = 2 << 30;

#[derive(Clone, Debug)]
pub(crate) struct TextBlock {
    pub rows: usize,
    pub bytes: Vec<u8>,
}

impl TextBlock {
    pub fn of(texts: &[impl AsRef<str>]) -> Self {
        let mut plain = Vec::with_capacity(texts.iter().map(|text| text.as_ref().len() + 1).sum());
        for text in texts {
            plain.extend_from_slice(text.as_ref().as_bytes());
            plain.push(END);
        }
        let mut bytes = zstd::bulk::compress(&plain, 1).expect("compressing in memory cannot fail");
        bytes.shrink_to_fit();
        Self { rows: texts.len(), bytes }
    }

    pub fn all(texts: &[&str]) -> Vec<Self> {
        let mut bytes = 0;
        let is_full = |text: &&str| {
            bytes += text.len() + 1;
            bytes >= BLOCK_BYTES && std::mem::take(&mut bytes) > 0
        };
        texts.split_inclusive(is_full).collect::<Vec<_>>().into_par_iter().map(Self::of).collect()
    }

    /// The texts in a block's bytes; `None` unless they are whole, and as many as its `rows`.
    pub fn unpack(bytes: &[u8], rows: usize) -> Option<Vec<String>> {
        let mut plain = Vec::new();
        zstd::Decoder::with_buffer(bytes).ok()?.take(MOST_BYTES).read_to_end(&mut plain).ok()?;
        let texts =
            plain.strip_suffix(&[END])?.split(|&byte| byte == END).take(rows.saturating_add(1));
        let texts: Option<Vec<_>> = texts.map(|text| String::from_utf8(text.into()).ok()).collect();
        texts.filter(|texts| texts.len() == rows)
    }
}
