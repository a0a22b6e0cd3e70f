//! The fast first cut: text to spans, 64 bytes at a time.
//!
//! An ASCII span is exactly one word of the tokenizer. Every other byte counts as a letter here,
//! so a span with such bytes may hold any number of words, which `segment` finds later.

use lsa_sparse::vectorized;
use std::ops::Range;

use crate::Tokenizer;

const LANES: usize = 64;
/// A stretch of text, with the byte before and the byte after it.
type Window = [u8; LANES + 2];

/// Finds spans, and keeps its buffer from one text to the next.
#[derive(Default)]
pub(crate) struct Scanner {
    /// Starts and ends, in turn.
    edges: Vec<u32>,
}

impl Scanner {
    /// Calls `visit` with the byte range of each span of `text`, which is under 4 GiB.
    #[inline(always)]
    pub fn for_each_span(
        &mut self,
        tokenizer: Tokenizer,
        text: &[u8],
        mut visit: impl FnMut(Range<usize>),
    ) {
        const STRETCH: usize = 64 * LANES;
        self.edges.resize(STRETCH + LANES, 0);
        let mut found = 0;
        let mut inside = 0;
        // Going one byte past the end closes the last span.
        for first in (0..=text.len()).step_by(STRETCH) {
            vectorized(
                #[inline(always)]
                || {
                    for start in (first..(text.len() + 1).min(first + STRETCH)).step_by(LANES) {
                        let mask = with_window(text, start, tokenizer);
                        found += write_bits(
                            mask ^ (mask << 1 | inside),
                            start,
                            &mut self.edges[found..],
                        );
                        inside = mask >> 63;
                    }
                },
            );
            let (spans, open) = self.edges[..found].as_chunks();
            spans.iter().for_each(|&[start, end]| visit(start as usize..end as usize));
            found = open.len();
            self.edges[0] = open.first().copied().unwrap_or(0);
        }
    }
}

/// Writes `base` plus the place of each set bit, and says how many there were.
#[inline(always)]
fn write_bits(mut bits: u64, base: usize, out: &mut [u32]) -> usize {
    let count = bits.count_ones() as usize;
    // Whole groups, spare entries included, so that the branch is taken rarely and predictably.
    for group in out[..count.next_multiple_of(16)].as_chunks_mut::<16>().0 {
        for slot in group {
            *slot = (base as u32).wrapping_add(bits.trailing_zeros());
            bits &= bits.wrapping_sub(1);
        }
    }
    count
}

#[inline(always)]
fn with_window(text: &[u8], start: usize, tokenizer: Tokenizer) -> u64 {
    let mut padded: Window;
    let window = match text.get(start.wrapping_sub(1)..).and_then(<[u8]>::first_chunk) {
        Some(window) => window,
        None => {
            padded = [b' '; LANES + 2];
            let bytes = &text[start.saturating_sub(1)..text.len().min(start + LANES + 1)];
            padded[usize::from(start == 0)..][..bytes.len()].copy_from_slice(bytes);
            &padded
        }
    };
    match tokenizer {
        Tokenizer::Unicode | Tokenizer::Prose => {
            mask(window, |before, byte, after| is_word(byte) | joins(before, byte, after))
        }
        Tokenizer::Sklearn | Tokenizer::Whitespace => mask(window, |_, byte, _| is_word(byte)),
    }
}

/// A bit for each byte that is inside a span. The test is free of branches, so it is vectorised.
#[inline(always)]
fn mask(window: &Window, inside: impl Fn(u8, u8, u8) -> bool) -> u64 {
    let mut flags = [0u8; LANES];
    for at in 0..LANES {
        flags[at] = u8::from(inside(window[at], window[at + 1], window[at + 2]));
    }
    let mut mask = 0;
    for (at, &eight) in flags.as_chunks().0.iter().enumerate() {
        // The product gathers the low bit of each byte in the top byte.
        mask |= (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * at);
    }
    mask
}

#[inline(always)]
fn is_letter(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte >= 0x80)
}

#[inline(always)]
fn is_digit(byte: u8) -> bool {
    (byte.wrapping_sub(b'0') < 10) | (byte >= 0x80)
}

#[inline(always)]
fn is_word(byte: u8) -> bool {
    is_letter(byte) | is_digit(byte) | (byte == b'_')
}

/// Punctuation inside a word or number: rules WB6 to WB12 of Unicode's annex 29.
#[inline(always)]
fn joins(before: u8, byte: u8, after: u8) -> bool {
    let either = (byte == b'.') | (byte == b'\'');
    let letters = (either | (byte == b':')) & is_letter(before) & is_letter(after);
    let digits = (either | (byte == b',') | (byte == b';')) & is_digit(before) & is_digit(after);
    let hebrew = (before >= 0x80) & ((byte == b'\'') | ((byte == b'"') & (after >= 0x80)));
    letters | digits | hebrew
}
