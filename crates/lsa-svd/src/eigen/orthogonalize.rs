//! Adds a block to an orthonormal basis, whatever the block's rank.

use std::ops::Range;

use faer::{Mat, MatRef};
use lsa_linalg::Real;

use super::BLOCK;
use super::basis::{Basis, Update};
use crate::SvdError;
use crate::dense::{eigen, product};

/// One round is enough if no direction's squared length fell below this share of the longest.
const WELL_CONDITIONED: f64 = 0.01;
/// Skipping blocks is safe while the others hold no more than this many `ε` of the new one.
const CALM: f64 = 4000.0;
/// Each round resolves three digits or more, and a dead direction needs two.
const MAX_ROUNDS: usize = 24;

/// The block as it came equals `V·overlap + Q·remainder`, where `Q` is what it has become.
pub(super) struct Factors {
    pub overlap: Mat<f64>,
    pub remainder: Mat<f64>,
    /// Whether one round was enough, and found little to remove.
    pub is_calm: bool,
}

/// Makes block `target` orthonormal, and orthogonal to those before it but for `skipped`.
///
/// Its large parts, along the blocks from `near` on, are removed first, so that the pass over
/// the whole basis has only rounding left to remove. Directions that vanish become random ones.
/// If all is not calm, no block is skipped after all.
pub(super) fn orthogonalize<T: Real>(
    basis: &mut Basis<T>,
    target: usize,
    near: usize,
    skipped: Range<usize>,
    random: &mut fastrand::Rng,
) -> Result<Factors, SvdError> {
    let near_blocks: Vec<usize> = (near..target).collect();
    let near_overlap = basis.pass(target, None, &near_blocks);
    let mut factors = Factors {
        overlap: Mat::zeros(target * BLOCK, BLOCK),
        remainder: Mat::identity(BLOCK, BLOCK),
        is_calm: true,
    };
    factors.overlap.get_mut(near * BLOCK.., ..).copy_from(&near_overlap);
    let mut measured: Vec<usize> = (0..=target).filter(|block| !skipped.contains(block)).collect();
    let first = Update { blocks: &near_blocks, overlap: near_overlap.as_ref(), scale: None };
    let mut products = basis.pass(target, Some(first), &measured);
    let length =
        near_overlap.norm_max().max(products.get(products.nrows() - BLOCK.., ..).norm_max().sqrt());

    for _ in 0..MAX_ROUNDS {
        let blocks = &measured[..measured.len() - 1];
        let (overlap, gram) = products.split_at_row(blocks.len() * BLOCK);
        let removed = product(overlap, factors.remainder.as_ref());
        for (at, block) in blocks.iter().enumerate() {
            let mut total = factors.overlap.subrows_mut(block * BLOCK, BLOCK);
            total += removed.subrows(at * BLOCK, BLOCK);
        }
        let step = Normalization::new::<T>(overlap, gram, factors.remainder.as_ref(), length)?;
        factors.remainder = step.remainder;
        let overlap = product(overlap, step.scale.as_ref());
        let scale = Some(step.scale.as_ref());
        basis.pass(target, Some(Update { blocks, overlap: overlap.as_ref(), scale }), &[]);
        factors.is_calm &= step.last && overlap.norm_max() <= CALM * T::EPSILON;
        if factors.is_calm || (step.last && blocks.len() == target) {
            return Ok(factors);
        }
        basis.randomize(target, &step.dead, random);
        measured = (0..=target).collect();
        products = basis.pass(target, None, &measured);
    }
    Err(SvdError::Breakdown)
}

/// One rank-revealing round (Stathopoulos and Wu's SVQB).
struct Normalization {
    scale: Mat<f64>,
    remainder: Mat<f64>,
    /// Columns that hold nothing above rounding.
    dead: Vec<usize>,
    last: bool,
}

impl Normalization {
    fn new<T: Real>(
        overlap: MatRef<f64>,
        gram: MatRef<f64>,
        remainder: MatRef<f64>,
        original_length: f64,
    ) -> Result<Self, SvdError> {
        // Pythagoras gives the Gram matrix that the block will have once `overlap` is removed.
        let (squares, directions) = eigen((gram - product(overlap.transpose(), overlap)).as_ref())?;
        let longest = squares[0].max(gram.norm_max());
        let resolution = 16.0 * T::EPSILON * longest;
        let mut remainder = product(directions.transpose(), remainder);
        let mut scale = directions;
        let mut dead = Vec::new();
        for (column, &square) in squares.iter().enumerate() {
            let length = square.max(resolution).sqrt();
            let weight = length * remainder.row(column).norm_l2();
            let is_dead = square <= resolution && weight <= T::EPSILON * original_length;
            let (grow, shrink) = if is_dead { (0.0, 0.0) } else { (length.recip(), length) };
            scale.col_mut(column).iter_mut().for_each(|value| *value *= grow);
            remainder.row_mut(column).iter_mut().for_each(|value| *value *= shrink);
            dead.extend(is_dead.then_some(column));
        }
        Ok(Self { scale, remainder, dead, last: squares[BLOCK - 1] > WELL_CONDITIONED * longest })
    }
}
