//! The sparse × dense product.
//!
//! Each output row is a weighted sum of rows of the dense block, kept in registers. At 16
//! `f32` columns such a row is one cache line, so the cost is one line for each non-zero.
#![allow(unsafe_code)]

use faer::{MatMut, MatRef};
use pulp::{Arch, Simd, WithSimd};

use crate::Real;
use lsa_core::CsrView;
use lsa_sparse::{prefetch, read_ahead};

/// Non-zeros × columns that are worth a task of their own.
const GRAIN: usize = 1 << 19;
/// Longer rows are summed in runs of this length, so that rounding does not grow with them.
const RUN: usize = 4096;

/// Overwrites `out` with `a·x`, on the rayon pool.
///
/// # Panics
/// If the shapes do not fit, or a matrix is not stored by rows.
pub fn multiply<S: Real, T: Real>(a: CsrView<S>, x: MatRef<T>, out: MatMut<T>) {
    assert!(a.is_csr(), "the sparse matrix must be stored by rows");
    assert_eq!((a.shape(), x.ncols()), ((out.nrows(), x.nrows()), out.ncols()), "shapes differ");
    let row_major = x.ncols() <= 1 || (x.col_stride() == 1 && out.col_stride() == 1);
    assert!(row_major, "dense blocks must be stored by rows");
    let offsets = a.proper_indptr();
    Product { offsets: &offsets, indices: a.indices(), values: a.data(), x, out }.run();
}

struct Product<'a, S, T> {
    /// One more than `out` has rows; they point into `indices` and `values`.
    offsets: &'a [u64],
    indices: &'a [u32],
    values: &'a [S],
    x: MatRef<'a, T>,
    out: MatMut<'a, T>,
}

impl<S: Real, T: Real> Product<'_, S, T> {
    fn run(self) {
        let Self { offsets, out, .. } = self;
        let rows = out.nrows();
        let first = offsets[0];
        let last = offsets[rows];
        if rows < 2 || ((last - first) as usize + rows) * out.ncols().max(16) <= GRAIN {
            return Arch::new().dispatch(Self { out, ..self });
        }
        let middle = offsets.partition_point(|&at| at < first.midpoint(last)).clamp(1, rows - 1);
        // Leaning toward the middle row keeps the recursion shallow when most rows are empty.
        let middle = middle.midpoint(rows / 2);
        let (top, bottom) = out.split_at_row_mut(middle);
        let top = Self { offsets: &offsets[..=middle], out: top, ..self };
        let bottom = Self { offsets: &offsets[middle..], out: bottom, ..self };
        rayon::join(|| top.run(), || bottom.run());
    }

    /// Fills `N` registers' worth of one output row from `column` on, summing in `WAYS`
    /// independent chains. If `PARTIAL`, there is one register and the row ends inside it.
    ///
    /// # Safety
    /// `row` is a row of `out`, and unless `PARTIAL` it has `N` registers from `column` on.
    #[inline(always)]
    unsafe fn tile<V: Simd, const N: usize, const WAYS: usize, const PARTIAL: bool>(
        &self,
        simd: V,
        row: usize,
        column: usize,
    ) {
        let zero = T::splat(simd, T::of(0.0));
        let rest = self.x.ncols() - column;
        let x = self.x.as_ptr().wrapping_add(column);
        let stride = self.x.row_stride();
        let mut start = self.offsets[row] as usize;
        let end = self.offsets[row + 1] as usize;
        let mut total = [zero; N];
        while start < end {
            let stop = end.min(start + RUN);
            let mut sums = [[zero; N]; WAYS];
            // A macro, since a closure would not inherit the SIMD target features.
            macro_rules! add_entry {
                ($at:expr, $sum:expr) => {
                    // SAFETY: sprs keeps offsets within the entries and indices below its
                    // column count, which `multiply` checked to be the row count of `x`.
                    unsafe {
                        let weight = T::splat(simd, T::of(self.values.get_unchecked($at).widen()));
                        let from = x.offset(*self.indices.get_unchecked($at) as isize * stride);
                        for (register, sum) in $sum.iter_mut().enumerate() {
                            let term = match PARTIAL {
                                true => {
                                    T::load_partial(simd, std::slice::from_raw_parts(from, rest))
                                }
                                false => from.cast::<T::Vector<V>>().add(register).read_unaligned(),
                            };
                            *sum = T::vmul_add(simd, weight, term, *sum);
                        }
                    }
                };
            }
            while start + WAYS <= stop {
                read_ahead(self.indices.as_ptr().wrapping_add(start));
                read_ahead(self.values.as_ptr().wrapping_add(start));
                for (way, sum) in sums.iter_mut().enumerate() {
                    // Rows of several registers fill the processor's window before it gets to the next.
                    if N > 1
                        && let Some(&later) = self.indices.get(start + way + 16 * WAYS)
                    {
                        let row = x.wrapping_offset(later as isize * stride);
                        for line in 0..size_of_val(&total) / 64 {
                            prefetch(row.wrapping_byte_add(64 * line));
                        }
                    }
                    add_entry!(start + way, sum);
                }
                start += WAYS;
            }
            while start < stop {
                add_entry!(start, sums[0]);
                start += 1;
            }
            for sum in sums {
                for register in 0..N {
                    total[register] = T::vadd(simd, total[register], sum[register]);
                }
            }
        }
        // SAFETY: the caller vouches for the range, and this task alone holds `out`.
        unsafe {
            let to = self.out.as_ptr_mut().offset(row as isize * self.out.row_stride()).add(column);
            match PARTIAL {
                true => T::store_partial(simd, std::slice::from_raw_parts_mut(to, rest), total[0]),
                false => to.cast::<[T::Vector<V>; N]>().write_unaligned(total),
            }
        }
    }
}

impl<S: Real, T: Real> WithSimd for Product<'_, S, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<V: Simd>(self, simd: V) {
        let lanes = T::lanes::<V>();
        let (rows, width) = self.out.shape();
        let mut column = 0;
        macro_rules! tiles {
            ($registers:literal, $ways:literal) => {
                while width - column >= $registers * lanes {
                    for row in 0..rows {
                        // SAFETY: the loop conditions are the tile's requirements.
                        unsafe { self.tile::<V, $registers, $ways, false>(simd, row, column) };
                    }
                    column += $registers * lanes;
                }
            };
        }
        tiles!(8, 1);
        tiles!(4, 1);
        tiles!(2, 2);
        tiles!(1, 4);
        if column < width && width > lanes {
            for row in 0..rows {
                // SAFETY: one register fits. Doing some columns again beats masked loads.
                unsafe { self.tile::<V, 1, 4, false>(simd, row, width - lanes) };
            }
        } else if column < width {
            for row in 0..rows {
                // SAFETY: fewer columns are left than a register holds.
                unsafe { self.tile::<V, 1, 4, true>(simd, row, column) };
            }
        }
    }
}

/// Appends to `out` the dot product of `x` with each of `rows`, which are as long as it.
pub fn row_dots<'a, T: Real>(x: &[T], rows: impl Iterator<Item = &'a [T]>, out: &mut Vec<T>) {
    struct Dots<'a, T, I>(&'a [T], I, &'a mut Vec<T>);

    impl<'a, T: Real, I: Iterator<Item = &'a [T]>> WithSimd for Dots<'_, T, I> {
        type Output = ();

        #[inline(always)]
        fn with_simd<V: Simd>(self, simd: V) {
            let Self(x, rows, out) = self;
            let (x, x_rest) = x.split_at(x.len() - x.len() % T::lanes::<V>());
            let x_rest = T::load_partial(simd, x_rest);
            for row in rows {
                let (row, rest) = row.split_at(x.len());
                let mut sum = T::vmul(simd, x_rest, T::load_partial(simd, rest));
                for (&x, &y) in bytemuck::cast_slice(x).iter().zip(bytemuck::cast_slice(row)) {
                    sum = T::vmul_add(simd, x, y, sum);
                }
                out.push(T::vsum(simd, sum));
            }
        }
    }
    Arch::new().dispatch(Dots(x, rows, out))
}
