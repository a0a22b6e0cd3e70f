//! One module for each command: its arguments, and what it prints.

pub mod annotate;
pub mod classify;
pub mod cluster;
pub mod codebook;
pub mod cohesion;
pub mod collocations;
pub mod compare;
pub mod counts;
pub mod duplicates;
pub mod eval;
pub mod export;
pub mod fit;
pub mod info;
pub mod keywords;
pub mod report;
pub mod search;
pub mod similar;
pub mod similarity;
pub mod topics;
pub mod transform;
pub mod update;
pub mod words;
