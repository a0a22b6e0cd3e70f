//! One file for each thing that can be done: it checks the request, reads the input, calls the
//! libraries, and makes the rows.

pub mod annotate;
mod codebook;
mod coding;
mod collocations;
mod compare;
mod counts;
mod duplicates;
mod eval;
mod fit;
mod hits;
mod info;
#[cfg(feature = "report")]
mod report;
mod search;
mod similar;
mod similarity;
mod sync;
mod texts;
mod themes;
mod update;
pub mod vectors;
