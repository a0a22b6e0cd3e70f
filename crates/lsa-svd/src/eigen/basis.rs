//! The Krylov basis: tall blocks, and the passes over them.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use lsa_linalg::{Panel, Real};
use rayon::prelude::*;

use super::BLOCK;
use super::kernels::{ROW_GROUP, Row, Square, add_product, inner_products};

/// Rows of one task. Fixed, so that sums do not depend on the thread count.
const CHUNK: usize = 1024;
/// Rows that are rotated at a time, so that they stay in cache.
const ROTATION_CHUNK: usize = 192;

/// Blocks of [`BLOCK`] vectors, one after another, each stored by rows.
pub(super) struct Basis<T> {
    storage: Panel<T>,
    len: usize,
    /// Rows of a block; those beyond `len` stay zero.
    padded_len: usize,
}

/// The change `W ← W·scale − Σ V_b·overlap_b` to a block `W`.
pub(super) struct Update<'a> {
    pub blocks: &'a [usize],
    /// A square for each of `blocks`, stacked.
    pub overlap: MatRef<'a, f64>,
    pub scale: Option<MatRef<'a, f64>>,
}

impl<T: Real> Basis<T> {
    pub fn new(len: usize, blocks: usize) -> Self {
        let padded_len = len.next_multiple_of(ROW_GROUP);
        Self { storage: Panel::zeros(padded_len * blocks, BLOCK), len, padded_len }
    }

    fn rows_mut(&mut self) -> &mut [Row<T>] {
        self.storage.as_mut_slice().as_chunks_mut().0
    }

    /// A block and the one after it, as the input and output of a product.
    pub fn block_and_next(&mut self, block: usize) -> (MatRef<'_, T>, MatMut<'_, T>) {
        let (before, after) =
            self.storage.view_mut().split_at_row_mut((block + 1) * self.padded_len);
        let before = faer::reborrow::IntoConst::into_const(before);
        (before.subrows(block * self.padded_len, self.len), after.subrows_mut(0, self.len))
    }

    pub fn copy_block(&mut self, from: usize, to: usize) {
        let len = self.padded_len;
        self.rows_mut().copy_within(from * len..(from + 1) * len, to * len);
    }

    /// Fills some columns of a block with random numbers, to a length of about 1.
    pub fn randomize(&mut self, block: usize, columns: &[usize], random: &mut fastrand::Rng) {
        let start = block * self.padded_len;
        let len = self.len;
        let width = (12.0 / len as f64).sqrt();
        for row in &mut self.rows_mut()[start..][..len] {
            for &column in columns {
                row[column] = T::of((random.f64() - 0.5) * width);
            }
        }
    }

    /// One pass over block `target`: applies `update`, then returns its stacked inner products
    /// with each of the blocks `measure`, of which it may itself be one.
    pub fn pass(&mut self, target: usize, update: Option<Update>, measure: &[usize]) -> Mat<f64> {
        let square = |matrix: MatRef<f64>, top: usize, sign: f64| -> Square<T> {
            std::array::from_fn(|row| {
                std::array::from_fn(|col| T::of(sign * matrix[(top + row, col)]))
            })
        };
        let scale = update.as_ref().and_then(|update| update.scale).map(|m| square(m, 0, 1.0));
        let subtract: Vec<_> = update
            .iter()
            .flat_map(|update| update.blocks.iter().enumerate().map(move |entry| (update, entry)))
            .map(|(update, (at, &block))| (block, square(update.overlap, at * BLOCK, -1.0)))
            .collect();

        let len = self.padded_len;
        let (earlier, rest) = self.rows_mut().split_at_mut(target * len);
        let task = |(chunk, w): (usize, &mut [Row<T>])| -> Vec<Square<T>> {
            let rows = w.len();
            let part_of = |block: usize| &earlier[block * len + chunk * CHUNK..][..rows];
            if let Some(scale) = &scale {
                scale_in_place(w, scale);
            }
            for (block, factor) in &subtract {
                add_product(w, part_of(*block), factor);
            }
            let with = |&block: &usize| {
                inner_products(if block == target { w } else { part_of(block) }, w)
            };
            measure.iter().map(with).collect()
        };
        let parts: Vec<_> = rest[..len].par_chunks_mut(CHUNK).enumerate().map(task).collect();

        let mut sums = vec![0.0; measure.len() * BLOCK * BLOCK];
        for part in &parts {
            for (sum, value) in sums.iter_mut().zip(part.as_flattened().as_flattened()) {
                *sum += value.widen();
            }
        }
        MatRef::from_row_major_slice(&sums, measure.len() * BLOCK, BLOCK).to_owned()
    }

    /// The combinations `V·mix` of the leading vectors. They are formed in place, and the rest of
    /// the basis is freed before they get a matrix of their own.
    pub fn into_combinations(mut self, mix: MatRef<f64>) -> Panel<T> {
        self.rotate(mix);
        let (mut entries, range) = self.storage.into_buffer();
        entries.truncate(range.start + mix.ncols().next_multiple_of(BLOCK) * self.padded_len);
        entries.shrink_to_fit();
        let rows = entries[range.start..].as_chunks::<BLOCK>().0;
        let mut out = Panel::zeros(self.len, mix.ncols());
        out.par_rows_mut().enumerate().with_min_len(CHUNK).for_each(|(row, out)| {
            let (whole, rest) = out.as_chunks_mut::<BLOCK>();
            let part = |block: usize| &rows[block * self.padded_len + row];
            whole.iter_mut().enumerate().for_each(|(block, out)| *out = *part(block));
            if !rest.is_empty() {
                rest.copy_from_slice(&part(whole.len())[..rest.len()]);
            }
        });
        out
    }

    /// Replaces the leading blocks by `V·mix`, filled up with zeros to a whole block.
    pub fn rotate(&mut self, mix: MatRef<f64>) {
        let entry =
            |row, column| T::of(if column < mix.ncols() { mix[(row, column)] } else { 0.0 });
        let mix = Panel::from_fn(mix.nrows(), mix.ncols().next_multiple_of(BLOCK), entry);
        let len = self.padded_len;
        let mut chunks: Vec<Vec<&mut [Row<T>]>> = Vec::new();
        chunks.resize_with(len.div_ceil(ROTATION_CHUNK), Vec::new);
        for block in self.rows_mut().chunks_mut(len) {
            for (chunk, part) in chunks.iter_mut().zip(block.chunks_mut(ROTATION_CHUNK)) {
                chunk.push(part);
            }
        }
        chunks.into_par_iter().for_each_init(
            <[Panel<T>; 2]>::default,
            |[scratch, out], mut parts| {
                out.reshape(parts[0].len(), mix.cols());
                combine_rows(parts.iter().map(|part| &**part), &mix, scratch, out.view_mut());
                for row in 0..out.rows() {
                    for (part, values) in parts.iter_mut().zip(out.row(row).as_chunks().0) {
                        part[row] = *values;
                    }
                }
            },
        );
    }
}

fn scale_in_place<T: Real>(w: &mut [Row<T>], scale: &Square<T>) {
    let mut before = [Row::<T>::default(); 64];
    for rows in w.chunks_mut(before.len()) {
        before[..rows.len()].copy_from_slice(rows);
        rows.fill(Row::<T>::default());
        add_product(rows, &before, scale);
    }
}

/// Lays the same rows of each block side by side in `scratch`, and multiplies them by `mix`.
fn combine_rows<'a, T: Real>(
    parts: impl Iterator<Item = &'a [Row<T>]>,
    mix: &Panel<T>,
    scratch: &mut Panel<T>,
    out: MatMut<T>,
) {
    let blocks = mix.rows() / BLOCK;
    scratch.reshape(out.nrows(), mix.rows());
    let cells = scratch.as_mut_slice().as_chunks_mut::<BLOCK>().0;
    for (block, part) in parts.take(blocks).enumerate() {
        for (row, values) in part.iter().enumerate() {
            cells[row * blocks + block] = *values;
        }
    }
    matmul(out, Accum::Replace, scratch.view(), mix.view(), T::of(1.0), Par::Seq);
}
