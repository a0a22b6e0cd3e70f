//! Products of tall blocks that are [`BLOCK`] wide, a shape too thin for general matmul.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use lsa_core::{Real, read_ahead};
use pulp::{Arch, Simd, WithSimd};

use super::BLOCK;

/// Rows that [`add_product`] handles at once; blocks are padded to a multiple.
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
    /// Fills `SUMS` rows of the result in each pass over the blocks.
    #[inline(always)]
    fn in_passes<S: Simd, const SUMS: usize>(self, simd: S) -> Square<T> {
        let mut out = Square::<T>::default();
        for register in 0..BLOCK / T::lanes::<S>() {
            let column = register * T::lanes::<S>();
            for pass in 0..BLOCK / SUMS {
                let mut sums = [T::splat(simd, T::of(0.0)); SUMS];
                for (v, w) in self.v.iter().zip(self.w) {
                    read_ahead(v);
                    let w = load::<T, S>(w, column);
                    for (sum, &v) in sums.iter_mut().zip(&v[pass * SUMS..][..SUMS]) {
                        *sum = T::vmul_add(simd, T::splat(simd, v), w, *sum);
                    }
                }
                for (row, sum) in out[pass * SUMS..].iter_mut().zip(sums) {
                    store::<T, S>(row, column, sum);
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
            self.in_passes::<S, 16>(simd)
        } else {
            self.in_passes::<S, 8>(simd)
        }
    }
}

struct AddProduct<'a, T> {
    w: &'a mut [Row<T>],
    v: &'a [Row<T>],
    factor: &'a Square<T>,
}

impl<T: Real> WithSimd for AddProduct<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let groups = self.w.as_chunks_mut::<ROW_GROUP>().0.iter_mut();
        for (w, v) in groups.zip(self.v.as_chunks::<ROW_GROUP>().0) {
            for register in 0..BLOCK / T::lanes::<S>() {
                let column = register * T::lanes::<S>();
                let mut sums = [T::splat(simd, T::of(0.0)); ROW_GROUP];
                for row in 0..ROW_GROUP {
                    read_ahead(&v[row]);
                    sums[row] = load::<T, S>(&w[row], column);
                }
                for (depth, factor) in self.factor.iter().enumerate() {
                    let factor = load::<T, S>(factor, column);
                    for row in 0..ROW_GROUP {
                        sums[row] =
                            T::vmul_add(simd, T::splat(simd, v[row][depth]), factor, sums[row]);
                    }
                }
                for row in 0..ROW_GROUP {
                    store::<T, S>(&mut w[row], column, sums[row]);
                }
            }
        }
    }
}
