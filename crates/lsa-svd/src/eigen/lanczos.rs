//! Block Lanczos with reorthogonalisation, thick restarts and locking.
//!
//! Passes over the basis cost more than the products. Rounding along old blocks is only amplified
//! if it is in two successive new ones, so clearing every other block of it keeps it small.

use faer::Mat;
use lsa_core::Progress;
use lsa_linalg::Real;

use super::basis::Basis;
use super::orthogonalize::orthogonalize;
use super::ritz::{Ritz, WINDOW};
use super::{BLOCK, EigenOptions, Eigenpairs, Floor, SymmetricProduct, capacity};
use crate::SvdError;

/// The first blocks, which hold the top eigenvectors: rounding grows fastest along those.
const LEADING: usize = 4;

/// The smallest basis in which `count` pairs can be seen to have converged.
pub(super) fn blocks_to_judge(count: usize) -> usize {
    (count + WINDOW).div_ceil(BLOCK).max(2)
}

/// Holds `G·V = V·projected + (next block)·tail·Eᵀ`, where `E` picks the last block of `V`.
pub(super) struct Lanczos<'a, T> {
    options: &'a EigenOptions,
    floor: Option<Floor>,
    apply: &'a mut SymmetricProduct<'a, T>,
    progress: &'a dyn Progress,
    random: fastrand::Rng,
    basis: Basis<T>,
    /// `Vᵀ·G·V`, lower triangle.
    projected: Mat<f64>,
    tail: Mat<f64>,
    /// Blocks of `V`; the next block is stored after them.
    blocks: usize,
    /// Blocks that the last restart left, all of which the first new block is coupled to.
    kept: usize,
    /// Whether every other step may skip most of the basis.
    is_calm: bool,
    products: usize,
    expected_products: usize,
    restarts: usize,
}

impl<'a, T: Real> Lanczos<'a, T> {
    pub fn new(
        options: &'a EigenOptions,
        floor: Option<Floor>,
        size: usize,
        apply: &'a mut SymmetricProduct<'a, T>,
        progress: &'a dyn Progress,
    ) -> Self {
        let capacity = capacity(options.count);
        Self {
            options,
            floor,
            apply,
            progress,
            random: fastrand::Rng::with_seed(options.seed),
            basis: Basis::new(size, capacity + 1),
            projected: Mat::zeros(capacity * BLOCK, capacity * BLOCK),
            tail: Mat::zeros(BLOCK, BLOCK),
            blocks: 0,
            kept: 0,
            is_calm: true,
            products: 0,
            expected_products: capacity,
            restarts: 0,
        }
    }

    pub fn solve(mut self) -> Result<Eigenpairs<T>, SvdError> {
        let EigenOptions { count, tolerance, .. } = *self.options;
        self.start_afresh()?;
        let (mut ritz, mut converged) = self.converge(count)?;
        if converged && ritz.may_lack_copies(count, tolerance) {
            // Lock what is known and search again from a new block, until that finds nothing.
            let locked = count.div_ceil(BLOCK);
            (ritz, converged) = self.converge(locked * BLOCK)?;
            while converged {
                let known = ritz.values[..count].to_vec();
                self.keep(&ritz, locked);
                self.start_afresh()?;
                (ritz, converged) = self.converge(locked * BLOCK + 1)?;
                if !ritz.exceeds(&known, tolerance) {
                    break;
                }
            }
        }
        Ok(self.into_pairs(&ritz, converged))
    }

    /// Takes the fewest steps that can show the pairs, and gives up unless nothing else is left.
    pub fn solve_low_rank(mut self) -> Result<Option<Eigenpairs<T>>, SvdError> {
        let EigenOptions { count, tolerance, .. } = *self.options;
        self.start_afresh()?;
        (0..blocks_to_judge(count)).try_for_each(|_| self.step())?;
        if !self.is_exhausted(count) {
            return Ok(None);
        }
        let ritz = self.ritz()?;
        let is_whole =
            ritz.converged(count, tolerance) == count && !ritz.may_lack_copies(count, tolerance);
        Ok(is_whole.then(|| self.into_pairs(&ritz, true)))
    }

    fn into_pairs(self, ritz: &Ritz, converged: bool) -> Eigenpairs<T> {
        let count = self.options.count;
        let vectors = self.basis.into_combinations(ritz.vectors.get(.., ..count));
        let values = ritz.values[..count].to_vec();
        Eigenpairs { values, vectors, converged, products: self.products }
    }

    fn ritz(&self) -> Result<Ritz, SvdError> {
        let width = self.blocks * BLOCK;
        Ritz::new(self.projected.get(..width, ..width), self.tail.as_ref(), T::EPSILON, self.floor)
    }

    /// Grows and restarts the basis until the first `count` pairs converge or restarts run out.
    fn converge(&mut self, count: usize) -> Result<(Ritz, bool), SvdError> {
        let capacity = capacity(self.options.count);
        let mut steps = (2 * count / BLOCK + 6).saturating_sub(self.blocks);
        loop {
            self.expected_products = self.expected_products.max(self.products + steps);
            for _ in 0..steps.min(capacity - self.blocks) {
                self.step()?;
                if self.is_exhausted(count) {
                    break;
                }
            }
            let ritz = self.ritz()?;
            let missing = count - ritz.converged(count, self.options.tolerance);
            let is_full = self.blocks == capacity;
            if missing == 0 || (is_full && self.restarts == self.options.max_restarts) {
                return Ok((ritz, missing == 0));
            }
            if is_full {
                let next = self.blocks;
                self.keep(&ritz, (2 * count.div_ceil(BLOCK) + capacity) / 3);
                self.basis.copy_block(next, self.blocks);
                self.restarts += 1;
            }
            // A pair converges for about every 2.75 new vectors, and checking is not free.
            // Where it took a restart, convergence is far slower than that.
            steps = (11 * missing).div_ceil(4 * BLOCK).max(if self.restarts > 0 { 6 } else { 1 });
        }
    }

    /// Whether the products have stopped adding anything above the floor, as they soon do when
    /// the rank is low. The first product of a random block shows too little to judge by.
    fn is_exhausted(&self, count: usize) -> bool {
        let Some(floor) = self.floor else { return false };
        let largest = self.projected.diagonal().column_vector().norm_max();
        self.blocks >= self.kept + 2
            && self.blocks >= blocks_to_judge(count)
            && self.tail.norm_max() <= floor.level(largest)
    }

    /// Multiplies the next block, and makes the product the new next block.
    fn step(&mut self) -> Result<(), SvdError> {
        self.progress.update("solving", self.products, Some(self.expected_products))?;
        let block = self.blocks;
        let (x, out) = self.basis.block_and_next(block);
        (self.apply)(x, out)?;
        let near = if block == self.kept { 0 } else { block - 1 };
        let may_skip = self.is_calm && block % 2 == 1 && near > LEADING;
        let skipped = if may_skip { LEADING..near } else { 0..0 };
        let factors = orthogonalize(&mut self.basis, block + 1, near, skipped, &mut self.random)?;
        self.is_calm &= block <= LEADING || factors.is_calm;
        let top = block * BLOCK;
        let end = (block + 1) * BLOCK;
        self.projected.get_mut(top..end, ..end).copy_from(factors.overlap.transpose());
        self.tail = factors.remainder;
        self.blocks += 1;
        self.products += 1;
        Ok(())
    }

    /// Shrinks the basis to the leading Ritz vectors.
    fn keep(&mut self, ritz: &Ritz, blocks: usize) {
        self.basis.rotate(ritz.vectors.get(.., ..blocks * BLOCK));
        self.projected.fill(0.0);
        for (index, &value) in ritz.values[..blocks * BLOCK].iter().enumerate() {
            self.projected[(index, index)] = value;
        }
        (self.blocks, self.kept, self.is_calm) = (blocks, blocks, false);
    }

    /// Makes the next block a random one.
    fn start_afresh(&mut self) -> Result<(), SvdError> {
        let columns: Vec<usize> = (0..BLOCK).collect();
        self.basis.randomize(self.blocks, &columns, &mut self.random);
        orthogonalize(&mut self.basis, self.blocks, 0, 0..0, &mut self.random).map(drop)
    }
}
