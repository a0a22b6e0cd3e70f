//! Unit vectors in four bits a number, which say quickly how high each cosine can be.
//!
//! A scan is as slow as the memory that it reads, and a sketch is an eighth of the vectors' size.
//! The error of each row is known, so the bounds always hold and a search by them stays exact.

use lsa_sparse::{prefetch, vectorized, zeroed};
use rayon::prelude::*;

/// Rows whose numbers lie side by side, one in each lane of a SIMD register.
const LANES: usize = 32;
/// The numbers in one 16-bit word.
const PER_WORD: usize = 4;
/// The code of the smallest positive level. The sixteen levels lie evenly around 0.
const MIDDLE: i16 = 8;
/// The best distance between sixteen levels for a normal distribution, in standard deviations.
const STEP: f32 = 0.335;
/// More than rounding can move a cosine.
pub const ROUNDING: f32 = 1e-4;
/// The rows of one task.
const TASK: usize = 4096;
/// A task reads from so many places at once, since one stream leaves the memory mostly idle.
const STREAMS: usize = 4;
/// Each stream is fetched so many lines ahead.
const AHEAD: usize = 24;

/// One word of each row of a block, which fills a line of the cache.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
#[repr(align(64))]
struct Words([u16; LANES]);

/// A rough copy of some unit vectors.
#[derive(Clone, Debug)]
pub struct Sketch {
    dimensions: usize,
    /// For each block of rows, a run of words.
    codes: Vec<Words>,
    /// How far each row is from its rough copy.
    errors: Vec<f32>,
    /// The greatest length of a row's codes, counted from the middle one.
    longest: f32,
}

impl Sketch {
    /// `point` overwrites its slice with a row's unit vector, or with zeros if it has none.
    pub fn new<E: Send>(
        rows: usize,
        dimensions: usize,
        point: impl Fn(usize, &mut [f32]) -> Result<(), E> + Sync,
    ) -> Result<Self, E> {
        let words = dimensions.div_ceil(PER_WORD);
        let mut codes = zeroed(rows.next_multiple_of(TASK) / LANES * words);
        let mut errors = vec![0.0; rows];
        let blocks = codes.par_chunks_mut(words).zip(errors.par_chunks_mut(LANES)).enumerate();
        let encode_block = |(block, (codes, errors)): (usize, (&mut [Words], &mut [f32]))| {
            let mut vector = vec![0.0; dimensions];
            let mut levels = vec![0; dimensions];
            let mut longest = 1.0f32;
            for (lane, error) in errors.iter_mut().enumerate() {
                point(block * LANES + lane, &mut vector)?;
                *error = vectorized(
                    #[inline(always)]
                    || encode(&mut vector, &mut levels),
                );
                let squares = levels.iter().map(|&level| i32::from(level - MIDDLE).pow(2));
                longest = longest.max((squares.sum::<i32>() as f32).sqrt());
                for (words, levels) in codes.iter_mut().zip(levels.chunks(PER_WORD)) {
                    words.0[lane] = levels.iter().rfold(0, |word, &level| word << 4 | level as u16);
                }
            }
            Ok(longest)
        };
        let longest = blocks.map(encode_block).try_reduce(|| 1.0, |a, b| Ok(a.max(b)))?;
        Ok(Self { dimensions, codes, errors, longest })
    }

    /// Overwrites `out` with a number for each row that its cosine with a unit vector cannot pass.
    ///
    /// # Panics
    /// If the vector or `out` has the wrong length.
    pub fn ceilings(&self, unit: &[f32], out: &mut [f32]) {
        assert!(unit.len() == self.dimensions && out.len() == self.errors.len(), "sizes differ");
        let mut query = unit.to_vec();
        spread(&mut query);
        // So long that a whole dot product just fits in 16 bits, even after the query is rounded.
        let room = f32::from(i16::MAX - 1) / self.longest;
        let scale = (room - (query.len() as f32).sqrt() / 2.0).max(room / 2.0);
        let mut whole: Vec<i16> = query.iter().map(|x| (x * scale).round() as i16).collect();
        let squares = query.iter().zip(&whole).map(|(x, &y)| (x - f32::from(y) / scale).powi(2));
        let own_error = squares.sum::<f32>().sqrt();
        let sum: i32 = whole.iter().copied().map(i32::from).sum();
        whole.resize(whole.len().next_multiple_of(PER_WORD), 0);
        let whole = whole.as_chunks::<PER_WORD>().0;
        let start = (-sum * i32::from(MIDDLE)) as i16;
        let factor = step(self.dimensions) / scale;
        let offset = 0.5 * sum as f32 * factor + own_error + ROUNDING;

        let parts = out.par_chunks_mut(TASK).zip(self.errors.par_chunks(TASK));
        let codes = self.codes.par_chunks(TASK / LANES * whole.len());
        parts.zip(codes).for_each(|((out, errors), codes)| {
            vectorized(
                #[inline(always)]
                || {
                    let dots = dots(codes, whole, start);
                    let dots = dots.as_flattened().as_flattened();
                    for ((out, error), &dot) in out.iter_mut().zip(errors).zip(dots) {
                        *out = f32::from(dot) * factor + offset + error * (1.0 + own_error);
                    }
                },
            )
        });
    }
}

fn step(dimensions: usize) -> f32 {
    STEP / (dimensions as f32).sqrt()
}

/// The dot products of a task's rows, by stream, block and lane.
#[inline(always)]
fn dots(
    codes: &[Words],
    query: &[[i16; PER_WORD]],
    start: i16,
) -> [[[i16; LANES]; TASK / LANES / STREAMS]; STREAMS] {
    const BLOCKS: usize = TASK / LANES / STREAMS;
    let mut dots = [[[0; LANES]; BLOCKS]; STREAMS];
    for block in 0..BLOCKS {
        let words: [&[Words]; STREAMS] = std::array::from_fn(|stream| {
            &codes[(stream * BLOCKS + block) * query.len()..][..query.len()]
        });
        let mut sums = [[start; LANES]; STREAMS];
        for (at, factors) in query.iter().enumerate() {
            for (sums, words) in sums.iter_mut().zip(words) {
                prefetch(words.as_ptr().wrapping_add(at + AHEAD));
                add_products(sums, &words[at], factors);
            }
        }
        dots.iter_mut().zip(sums).for_each(|(dots, sums)| dots[block] = sums);
    }
    dots
}

/// The sums may wrap around on the way, since their final values fit.
#[inline(always)]
fn add_products(sums: &mut [i16; LANES], words: &Words, factors: &[i16; PER_WORD]) {
    for (sum, word) in sums.iter_mut().zip(&words.0) {
        for (at, &factor) in factors.iter().enumerate() {
            let level = (word >> (4 * at) & 15) as i16;
            *sum = sum.wrapping_add(level.wrapping_mul(factor));
        }
    }
}

/// Gives each number the nearest level, and returns the length of what that loses.
#[inline(always)]
fn encode(vector: &mut [f32], levels: &mut [i16]) -> f32 {
    spread(vector);
    let step = step(vector.len());
    let middle = f32::from(MIDDLE);
    for (value, code) in vector.iter_mut().zip(levels) {
        let level = (*value / step).floor().clamp(-middle, middle - 1.0);
        *code = level as i16 + MIDDLE;
        *value -= (level + 0.5) * step;
    }
    vector.iter().map(|lost| lost * lost).sum::<f32>().sqrt()
}

/// A fixed rotation that spreads a vector's length evenly over its numbers, so that one set of
/// levels suits all. It flips some signs and applies Hadamard's transform, to the front and the back.
#[inline(always)]
fn spread(vector: &mut [f32]) {
    let len = 1 << vector.len().ilog2();
    let scale = (len as f32).sqrt().recip();
    for (start, seed) in [(0, 0x9e37_79b9_u32), (vector.len() - len, 0x85eb_ca6b)] {
        let part = &mut vector[start..start + len];
        for (value, at) in part.iter_mut().zip(1u32..) {
            let is_flipped = at.wrapping_mul(at).wrapping_mul(seed) >> 31 == 1;
            *value *= if is_flipped { -scale } else { scale };
        }
        for half in (0..len.ilog2()).map(|power| 1 << power) {
            for pair in part.chunks_exact_mut(2 * half) {
                let (front, back) = pair.split_at_mut(half);
                front.iter_mut().zip(back).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
    }
}
