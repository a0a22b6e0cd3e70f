//! From an operator to a fitted SVD: centring, the choice of side and rank, and the final check.

use lsa_core::{Progress, Silent};
use lsa_linalg::{Centered, Operator, Panel, Real, Transposed};

use crate::eigen::{BLOCK, capacity, is_small};
use crate::spectrum::{Pairs, leading};
use crate::triplets::Triplets;
use crate::{EigenOptions, Rank, Svd, SvdError, SvdOptions, SvdReport};

impl SvdOptions {
    /// Decomposes `matrix`, and gives the components in the precision `T`.
    ///
    /// A solver that runs out of restarts still gives a model, and the report says so.
    pub fn fit<T: Real>(&self, matrix: &impl Operator) -> Result<(Svd<T>, SvdReport), SvdError> {
        self.fit_with_progress(matrix, &Silent)
    }

    /// [`fit`](Self::fit), calling `progress` before each product.
    pub fn fit_with_progress<T: Real>(
        &self,
        matrix: &impl Operator,
        progress: &dyn Progress,
    ) -> Result<(Svd<T>, SvdReport), SvdError> {
        self.validate()?;
        let energy = matrix.magnitude().energy;
        if energy == 0.0 {
            return Err(SvdError::ZeroMatrix);
        }
        if !(1e-120..=1e120).contains(&energy) {
            return Err(SvdError::OutOfRange { norm: energy.sqrt() });
        }
        rayon::scope(|_| {
            let centered = self.center.then(|| Centered::new(matrix)).transpose()?;
            let (triplets, total_energy) = match &centered {
                Some(centered) => {
                    (self.decompose(centered, progress)?, centered.magnitude().energy)
                }
                None => (self.decompose::<T>(matrix, progress)?, energy),
            };
            let Triplets { components, values, residuals, converged, products, double_precision } =
                triplets;
            let (mean, projected_mean) = match &centered {
                Some(centered) => {
                    (centered.mean().to_vec(), centered.mean_times(components.view()))
                }
                None => (Vec::new(), vec![0.0; values.len()]),
            };
            // Rounding in the total must not push a share above 1.
            let total_energy = total_energy.max(values.iter().map(|sigma| sigma * sigma).sum());
            let energy = values.iter().map(|sigma| sigma * sigma / total_energy).collect();
            let report = SvdReport {
                converged,
                residuals,
                energy,
                total_energy,
                mean,
                products,
                double_precision,
            };
            Ok((Svd::from_parts(components, values, projected_mean, self.power), report))
        })
    }

    /// About how many bytes a fit of `k` dimensions in the precision `T` holds, beside the matrix.
    pub fn bytes_needed<T: Real>((rows, cols): (usize, usize), k: usize) -> u64 {
        let short = rows.min(cols);
        let k = k.min(short);
        let basis = ((capacity(k) + 1) * BLOCK).min(short);
        let vectors = short * basis + cols * k + rows.max(cols) * BLOCK;
        // A small problem is solved in `f64`. So is the projected one, in several copies.
        let width = if is_small(short, k) { size_of::<f64>() } else { size_of::<T>() };
        (width * vectors + 48 * basis * basis) as u64
    }

    fn require_memory<T: Real>(&self, shape: (usize, usize), k: usize) -> Result<(), SvdError> {
        let needed = Self::bytes_needed::<T>(shape, k);
        match self.memory {
            Some(memory) if needed > memory => Err(SvdError::OverBudget { needed }),
            _ => Ok(()),
        }
    }

    fn decompose<T: Real>(
        &self,
        a: &impl Operator,
        progress: &dyn Progress,
    ) -> Result<Triplets<T>, SvdError> {
        let (rows, cols) = a.shape();
        let max_rank = cols.min(rows - usize::from(self.center));
        match rows < cols {
            true => self.on_short_side(&Transposed(a), true, max_rank, progress),
            false => self.on_short_side(a, false, max_rank, progress),
        }
    }

    /// `b` is the matrix, or its transpose if that has fewer columns.
    fn on_short_side<T: Real>(
        &self,
        b: &impl Operator,
        transposed: bool,
        max_rank: usize,
        progress: &dyn Progress,
    ) -> Result<Triplets<T>, SvdError> {
        if max_rank == 0 {
            return Err(SvdError::ZeroMatrix);
        }
        // An eigenvalue is σ², so its relative error is twice that of σ.
        let tolerance = 2.0 * self.tolerance;
        let (long, short) = b.shape();
        let shape = match transposed {
            true => (short, long),
            false if b.is_streamed() => (short, short),
            false => (long, short),
        };
        let solve = |count: usize| {
            let count = count.min(max_rank);
            self.require_memory::<T>(shape, count)?;
            let options =
                EigenOptions { count, tolerance, max_restarts: self.max_restarts, seed: self.seed };
            leading::<T>(b, &options, || self.require_memory::<f64>(shape, count), progress)
        };
        let fits = |count: usize| self.require_memory::<T>(shape, count).is_ok();
        let (pairs, k) = match self.rank {
            Rank::Padded(asked) if asked > b.shape().1 => {
                return Err(SvdError::RankTooLarge { asked, max: b.shape().1 });
            }
            // Finding the exact rank of a large matrix would take too long for an error message.
            Rank::Exactly(asked) if asked > max_rank && max_rank > EXACT_RANK_LIMIT => {
                return Err(SvdError::RankTooLarge { asked, max: max_rank });
            }
            Rank::Exactly(k) | Rank::AtMost(k) | Rank::Padded(k) => (solve(k)?, k),
            Rank::Energy(share) => until_energy(share * b.magnitude().energy, solve, fits)?,
        };
        let rank = pairs.values().len().min(k);
        let width = match self.rank {
            _ if rank == 0 => return Err(SvdError::ZeroMatrix),
            Rank::Exactly(asked) if asked > rank => {
                return Err(SvdError::RankTooLarge { asked, max: rank });
            }
            Rank::Padded(_) => k,
            _ => rank,
        };
        match pairs {
            Pairs::Narrow(pairs) => Triplets::new(b, transposed, pairs, rank, tolerance, progress),
            Pairs::Double(pairs) => {
                let mut triplets = Triplets::new(b, transposed, pairs, rank, tolerance, progress)?;
                triplets.complete(width, self.seed)?;
                let Triplets { components, values, residuals, converged, products, .. } = triplets;
                let components = Panel::copy_of(components.view());
                Ok(Triplets {
                    components,
                    values,
                    residuals,
                    converged,
                    products,
                    double_precision: true,
                })
            }
        }
    }
}

const EXACT_RANK_LIMIT: usize = 2500;

/// Solves for more and more pairs until they hold `energy`; also says how many it takes.
fn until_energy<T: Real>(
    energy: f64,
    solve: impl Fn(usize) -> Result<Pairs<T>, SvdError>,
    fits: impl Fn(usize) -> bool,
) -> Result<(Pairs<T>, usize), SvdError> {
    let mut count = 2 * BLOCK;
    loop {
        let pairs = solve(count)?;
        let values = pairs.values();
        let mut missing = energy;
        let last_needed = values.iter().position(|value| {
            missing -= value;
            missing <= 1e-12 * energy
        });
        if last_needed.is_some() || values.len() < count {
            return Ok((pairs, last_needed.map_or(count, |last| last + 1)));
        }
        // No later value exceeds the last, which bounds from below how many more it takes.
        let at_least = (missing / values[count - 1]) as usize;
        let least = count.saturating_add(at_least.max(BLOCK));
        count = count.saturating_add(count.max(at_least.saturating_add(at_least / 2)));
        // The margin only saves time, so it gives way where memory is short.
        while count > least && !fits(count) {
            count = least.max(count - count / 16);
        }
    }
}
