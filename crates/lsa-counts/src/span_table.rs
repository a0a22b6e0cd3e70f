//! Numbers each distinct span. This is the inner loop of counting.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};

/// Spans up to this length are held in the table itself, padded with zeros.
const INLINE: usize = 16;
type Key = [u32; 4];

#[derive(Default)]
pub(crate) struct SpanTable {
    short: HashTable<(Key, u32)>,
    long: HashMap<String, u32>,
    hasher: RandomState,
    pub spans: crate::Strings,
}

impl SpanTable {
    /// The number of the span at `range` in `text`. Spans hold no zero byte.
    #[inline(always)]
    pub fn number(&mut self, text: &str, range: Range<usize>) -> u32 {
        if range.len() > INLINE {
            return self.number_long(&text[range]);
        }
        let bytes = match text.as_bytes()[range.start..].first_chunk() {
            Some(bytes) => *bytes,
            None => padded(&text.as_bytes()[range.clone()]),
        };
        let packed = u128::from_le_bytes(bytes) & MASKS[range.len()];
        let (key, hash): (Key, _) = (bytemuck::cast(packed), self.hasher.hash_one(packed));
        match self.short.find(hash, |entry| entry.0 == key) {
            Some(entry) => entry.1,
            None => self.insert_short(key, hash, &text[range]),
        }
    }

    /// The number of a whole string, which may hold any byte.
    pub fn number_any(&mut self, span: &str) -> u32 {
        if span.ends_with('\0') { self.number_long(span) } else { self.number(span, 0..span.len()) }
    }

    #[inline(never)]
    fn insert_short(&mut self, key: Key, hash: u64, span: &str) -> u32 {
        let number = self.spans.len() as u32;
        self.spans.push(span);
        let rehash = |entry: &(Key, u32)| self.hasher.hash_one(bytemuck::cast::<_, u128>(entry.0));
        self.short.insert_unique(hash, (key, number), rehash);
        number
    }

    #[inline(never)]
    fn number_long(&mut self, span: &str) -> u32 {
        *self.long.entry_ref(span).or_insert_with(|| {
            self.spans.push(span);
            self.spans.len() as u32 - 1
        })
    }
}

const MASKS: [u128; INLINE + 1] = {
    let mut masks = [0; INLINE + 1];
    let mut len = 1;
    while len <= INLINE {
        masks[len] = u128::MAX >> (8 * (INLINE - len));
        len += 1;
    }
    masks
};

#[cold]
fn padded(span: &[u8]) -> [u8; INLINE] {
    let mut bytes = [0; INLINE];
    bytes[..span.len()].copy_from_slice(span);
    bytes
}
