//! Products of tall blocks that are [`BLOCK`] wide, a shape too thin for general matmul.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use lsa_linalg::Real;
use lsa_sparse::read_ahead;
use pulp::{Arch, Simd, WithSimd};

use super::BLOCK;

/// The most rows that [`add_product`] handles at once; blocks are padded to a multiple.
pub(super) const ROW_GROUP: usize = 8;

pub(super) type Row<T> = [T; BLOCK];
pub(super) type Square<T> = [Row<T>; BLOCK];

/// `vᵀ·w`.
pub(super) fn inner_products<T: Real>(v: &[Row<T>], w: &[Row<T>]) -> Square<T> {
    Arch::new().dispatch(InnerProducts { v, w })
}

/// `w += v·factor`.
pub(super) fn add_product<T: Real>(w: &mut [Row<T>], v: &[Row<T>], factor: &Square<T>) {
    Arch::new().dispatch(AddProduct { w, v, factor })
}

#[inline(always)]
fn load<T: Real, S: Simd>(row: &Row<T>, column: usize) -> T::Vector<S> {
    pod_read_unaligned(cast_slice(&row[column..][..T::lanes::<S>()]))
}

#[inline(always)]
fn store<T: Real, S: Simd>(row: &mut Row<T>, column: usize, value: T::Vector<S>) {
    cast_slice_mut(&mut row[column..][..T::lanes::<S>()]).copy_from_slice(bytes_of(&value));
}

struct InnerProducts<'a, T> {
    v: &'a [Row<T>],
    w: &'a [Row<T>],
}

impl<T: Real> InnerProducts<'_, T> {
    /// Fills `WIDE` registers of `ROWS` rows of the result in each pass over the blocks.
    #[inline(always)]
    fn in_tiles<S: Simd, const ROWS: usize, const WIDE: usize>(self, simd: S) -> Square<T> {
        let mut out = Square::<T>::default();
        let lanes = T::lanes::<S>();
        for tile in 0..BLOCK / (WIDE * lanes) {
            let column = |register: usize| (tile * WIDE + register) * lanes;
            for pass in 0..BLOCK / ROWS {
                let mut sums = [[T::splat(simd, T::of(0.0)); WIDE]; ROWS];
                for (v, w) in self.v.iter().zip(self.w) {
                    read_ahead(v);
                    for (sums, &v) in sums.iter_mut().zip(&v[pass * ROWS..][..ROWS]) {
                        for (register, sum) in sums.iter_mut().enumerate() {
                            let w = load::<T, S>(w, column(register));
                            *sum = T::vmul_add(simd, T::splat(simd, v), w, *sum);
                        }
                    }
                }
                for (row, sums) in out[pass * ROWS..].iter_mut().zip(sums) {
                    for (register, sum) in sums.into_iter().enumerate() {
                        store::<T, S>(row, column(register), sum);
                    }
                }
            }
        }
        out
    }
}

impl<T: Real> WithSimd for InnerProducts<'_, T> {
    type Output = Square<T>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Square<T> {
        if S::REGISTER_COUNT >= 32 {
            self.in_tiles::<S, 16, 1>(simd)
        } else {
            self.in_tiles::<S, 4, 2>(simd)
        }
    }
}

struct AddProduct<'a, T> {
    w: &'a mut [Row<T>],
    v: &'a [Row<T>],
    factor: &'a Square<T>,
}

impl<T: Real> AddProduct<'_, T> {
    /// Holds `WIDE` registers of `ROWS` rows of `w` at a time.
    #[inline(always)]
    fn in_tiles<S: Simd, const ROWS: usize, const WIDE: usize>(self, simd: S) {
        let lanes = T::lanes::<S>();
        let groups = self.w.as_chunks_mut::<ROWS>().0.iter_mut();
        for (w, v) in groups.zip(self.v.as_chunks::<ROWS>().0) {
            for tile in 0..BLOCK / (WIDE * lanes) {
                let column = |register: usize| (tile * WIDE + register) * lanes;
                let mut sums = [[T::splat(simd, T::of(0.0)); WIDE]; ROWS];
                for row in 0..ROWS {
                    read_ahead(&v[row]);
                    for (register, sum) in sums[row].iter_mut().enumerate() {
                        *sum = load::<T, S>(&w[row], column(register));
                    }
                }
                for (depth, factor) in self.factor.iter().enumerate() {
                    for row in 0..ROWS {
                        for (register, sum) in sums[row].iter_mut().enumerate() {
                            let factor = load::<T, S>(factor, column(register));
                            *sum = T::vmul_add(simd, T::splat(simd, v[row][depth]), factor, *sum);
                        }
                    }
                }
                for row in 0..ROWS {
                    for (register, &sum) in sums[row].iter().enumerate() {
                        store::<T, S>(&mut w[row], column(register), sum);
                    }
                }
            }
        }
    }
}

impl<T: Real> WithSimd for AddProduct<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        if S::REGISTER_COUNT >= 32 {
            self.in_tiles::<S, ROW_GROUP, 1>(simd)
        } else {
            self.in_tiles::<S, 4, 2>(simd)
        }
    }
}
