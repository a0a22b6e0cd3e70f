//! Scoring models: against labels, relevance judgements and tests of words, and against each other.

pub mod compare;
pub mod labels;
pub mod retrieval;
pub mod words;
