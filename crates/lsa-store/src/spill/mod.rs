//! Data that spills into temporary files when memory is short.

mod array;
mod blocks;
mod file;

pub use array::SpillingArray;
pub use blocks::{BlockBuffer, SpilledBlocks};
pub use file::{Spill, Spilled};
