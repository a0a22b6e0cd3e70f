//! One row's share of an EM step, across topics in SIMD registers.
//!
//! The step is the same for a document's mix and for a term's row of `θ`: with `x` the row and
//! `y_i` the rows of the other factor that it has counts with, the expected counts are
//! `x ∘ Σ_i y_i·c_i/(x·y_i)`. No posterior is ever stored.

use bytemuck::{cast_slice, cast_slice_mut};
use lsa_linalg::Real;
use lsa_sparse::prefetch;
use pulp::Simd;

/// Rows are padded to whole cache lines. The padding gets the weight 0.
pub(crate) fn padded<T>(topics: usize) -> usize {
    topics.next_multiple_of(64 / size_of::<T>())
}

/// `value` for each topic, and `padding` after them.
pub(crate) fn per_topic<T: Real>(
    topics: usize,
    value: impl Fn(usize) -> f64,
    padding: f64,
) -> Vec<T> {
    (0..padded::<T>(topics))
        .map(|topic| T::of(if topic < topics { value(topic) } else { padding }))
        .collect()
}

/// The non-zeros of one row, and the other factor.
pub(crate) struct Entries<'a, T> {
    pub indices: &'a [u32],
    pub counts: &'a [T],
    /// For each entry, perhaps the index of a later one, whose row is fetched meanwhile.
    pub later: &'a [u32],
    pub other: &'a [T],
    /// The background's probability: a part for the whole row, and a part by index if not empty.
    pub background: (T, &'a [T]),
}

/// Operations on padded rows.
#[derive(Clone, Copy)]
pub(crate) struct Rows<S>(pub S);

impl<S: Simd> Rows<S> {
    /// Overwrites `out` with the expected counts of `row ∘ scale`, and `probabilities` with what
    /// the model gives each entry.
    #[inline(always)]
    pub fn expect<T: Real>(
        self,
        row: [&[T]; 2],
        entries: &Entries<T>,
        probabilities: &mut [T],
        out: &mut [T],
    ) {
        macro_rules! unrolled_for {
            ($($registers:literal)*) => {
                match out.len() / T::lanes::<S>() {
                    $($registers => {
                        self.expect_in_registers::<T, $registers>(row, entries, probabilities, out)
                    })*
                    registers => {
                        let mut weights = vec![T::splat(self.0, T::of(0.0)); registers];
                        let sums = cast_slice_mut(out);
                        self.expect_with(row, entries, probabilities, &mut weights, sums);
                    }
                }
            };
        }
        // Every width up to 128 topics in `f32`, with AVX-512 or AVX2.
        unrolled_for!(1 2 3 4 5 6 7 8 10 12 14 16)
    }

    #[inline(always)]
    fn expect_in_registers<T: Real, const N: usize>(
        self,
        row: [&[T]; 2],
        entries: &Entries<T>,
        probabilities: &mut [T],
        out: &mut [T],
    ) {
        let [mut weights, mut sums] = [[T::splat(self.0, T::of(0.0)); N]; 2];
        self.expect_with(row, entries, probabilities, &mut weights, &mut sums);
        out.copy_from_slice(cast_slice(&sums));
    }

    #[inline(always)]
    fn expect_with<T: Real>(
        self,
        [row, scale]: [&[T]; 2],
        entries: &Entries<T>,
        probabilities: &mut [T],
        weights: &mut [T::Vector<S>],
        sums: &mut [T::Vector<S>],
    ) {
        const BATCH: usize = 32;
        let simd = self.0;
        let n = weights.len();
        let row = Self::of(row);
        let scale = Self::of(scale);
        let other = Self::of(entries.other);
        let sums = &mut sums[..n];
        for at in 0..n {
            weights[at] = T::vmul(simd, row[at], scale[at]);
            sums[at] = T::splat(simd, T::of(0.0));
        }
        // In batches: no long chain from a load through a division to a sum, and the batch's
        // rows are still in the nearest cache when they are needed again.
        let mut later = entries.later.iter();
        let batches = entries.indices.chunks(BATCH).zip(entries.counts.chunks(BATCH));
        for ((indices, counts), probabilities) in batches.zip(probabilities.chunks_mut(BATCH)) {
            for (&index, probability) in indices.iter().zip(&mut *probabilities) {
                if let Some(&later) = later.next() {
                    let row = other.as_ptr().wrapping_add(later as usize * n);
                    for line in 0..size_of_val(weights) / 64 {
                        prefetch(row.wrapping_byte_add(64 * line));
                    }
                }
                let other = &other[index as usize * n..][..n];
                let mut dot = T::vmul(simd, weights[0], other[0]);
                for at in 1..n {
                    dot = T::vmul_add(simd, weights[at], other[at], dot);
                }
                let background =
                    *entries.background.1.get(index as usize).unwrap_or(&entries.background.0);
                *probability = T::vsum(simd, dot) + background;
            }
            for ((&index, &count), &probability) in indices.iter().zip(counts).zip(&*probabilities)
            {
                let other = &other[index as usize * n..][..n];
                let ratio = T::splat(simd, count / probability);
                for at in 0..n {
                    sums[at] = T::vmul_add(simd, ratio, other[at], sums[at]);
                }
            }
        }
        for at in 0..n {
            sums[at] = T::vmul(simd, sums[at], weights[at]);
        }
    }

    /// Adds `prior` and cuts off at 0, unless that would leave nothing.
    #[inline(always)]
    pub fn add_prior<T: Real>(self, counts: &mut [T], prior: &[T]) {
        let zero = T::of(0.0);
        if prior[0] > zero
            || (prior[0] < zero && counts.iter().any(|&count| count + prior[0] > zero))
        {
            for (count, &prior) in Self::of_mut(counts).iter_mut().zip(Self::of(prior)) {
                *count = T::vmax(self.0, T::vadd(self.0, *count, prior), T::splat(self.0, zero));
            }
        }
    }

    /// Lifts each count that is growing, by `g = count/(now·total)`, to at least `lift·min(g − 1, 1)`.
    ///
    /// EM multiplies, so an entry that fell near zero would need many steps to come back.
    #[inline(always)]
    pub fn revive<T: Real>(self, counts: &mut [T], now: &[T], total: T, lift: T) {
        let simd = self.0;
        let total = T::splat(simd, total);
        let lift = T::splat(simd, -lift);
        let minus_one = T::splat(simd, T::of(-1.0));
        for (count, &now) in Self::of_mut(counts).iter_mut().zip(Self::of(now)) {
            let growth = T::vdiv(simd, *count, T::vmul(simd, now, total));
            let shortfall = T::vmul(simd, T::vadd(simd, growth, minus_one), minus_one);
            *count =
                T::vmax(simd, *count, T::vmul(simd, T::vmax(simd, shortfall, minus_one), lift));
        }
    }

    /// Multiplies by about `(now·rescale/before)^momentum`. The Padé form used for the power is
    /// cheap, and bounds the factor.
    #[inline(always)]
    pub fn push<T: Real>(self, counts: &mut [T], [now, rescale, before]: [&[T]; 3], momentum: f64) {
        let simd = self.0;
        let more = T::splat(simd, T::of(1.0 + momentum));
        let less = T::splat(simd, T::of(1.0 - momentum));
        let steps = Self::of(now).iter().zip(Self::of(rescale)).zip(Self::of(before));
        for (count, ((&now, &rescale), &before)) in Self::of_mut(counts).iter_mut().zip(steps) {
            let now = T::vmul(simd, now, rescale);
            let above = T::vmul_add(simd, more, now, T::vmul(simd, less, before));
            let below = T::vmul_add(simd, less, now, T::vmul(simd, more, before));
            *count = T::vmul(simd, *count, T::vdiv(simd, above, below));
        }
    }

    #[inline(always)]
    pub fn sum<T: Real>(self, row: &[T]) -> T {
        let mut sum = T::splat(self.0, T::of(0.0));
        for &part in Self::of(row) {
            sum = T::vadd(self.0, sum, part);
        }
        T::vsum(self.0, sum)
    }

    /// `out = max(row·factor, floor)`. The floor keeps zeros from sticking, and denormals away.
    #[inline(always)]
    pub fn scale_into<T: Real>(self, row: &[T], factor: T, floor: T, out: &mut [T]) {
        let factor = T::splat(self.0, factor);
        let floor = T::splat(self.0, floor);
        for (out, &part) in Self::of_mut(out).iter_mut().zip(Self::of(row)) {
            *out = T::vmax(self.0, T::vmul(self.0, part, factor), floor);
        }
    }

    #[inline(always)]
    pub fn add_to<T: Real>(self, row: &[T], sums: &mut [T]) {
        for (sum, &part) in Self::of_mut(sums).iter_mut().zip(Self::of(row)) {
            *sum = T::vadd(self.0, *sum, part);
        }
    }

    #[inline(always)]
    fn of<T: Real>(row: &[T]) -> &[T::Vector<S>] {
        cast_slice(row)
    }

    #[inline(always)]
    fn of_mut<T: Real>(row: &mut [T]) -> &mut [T::Vector<S>] {
        cast_slice_mut(row)
    }
}
