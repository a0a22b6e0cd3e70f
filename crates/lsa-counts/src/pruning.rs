use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{CountError, TermStatistics};

/// A limit on the documents that hold a term. Parses from `2`, `0.5` or `50%`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Frequency {
    /// A number of documents.
    Documents(u64),
    /// A share of all documents, from 0 to 1.
    Share(f64),
}

impl Frequency {
    /// The limit in documents; a share is rounded by `round`.
    fn of(self, documents: usize, round: fn(f64) -> f64) -> u64 {
        match self {
            Self::Documents(count) => count,
            // 0.07 of 100 is 7, although the product is not.
            Self::Share(share) => round((share * documents as f64 * 1e6).round() / 1e6) as u64,
        }
    }
}

impl FromStr for Frequency {
    type Err = CountError;

    fn from_str(text: &str) -> Result<Self, CountError> {
        if let Ok(count) = text.parse() {
            return Ok(Self::Documents(count));
        }
        let (number, whole) =
            text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
        match number.parse::<f64>() {
            Ok(part) if (0.0..=whole).contains(&part) => Ok(Self::Share(part / whole)),
            _ => Err(CountError::InvalidFrequency { text: text.into() }),
        }
    }
}

/// Which terms to keep. The default keeps all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pruning {
    /// Terms in fewer documents go.
    pub min_df: Frequency,
    /// Terms in more documents go.
    pub max_df: Frequency,
    /// Only this many of the remaining terms stay: the most frequent, and then by spelling.
    pub max_terms: Option<usize>,
}

impl Default for Pruning {
    fn default() -> Self {
        Self { min_df: Frequency::Documents(0), max_df: Frequency::Share(1.0), max_terms: None }
    }
}

impl Pruning {
    /// The numbers of documents that a term may be in.
    pub(crate) fn limits(&self, documents: usize) -> std::ops::RangeInclusive<u64> {
        self.min_df.of(documents, f64::ceil)..=self.max_df.of(documents, f64::floor)
    }

    /// The terms that stay, in order.
    pub(crate) fn select<'a>(
        &self,
        documents: usize,
        statistics: &TermStatistics,
        spelling: impl Fn(usize) -> &'a str,
        is_allowed: impl Fn(usize) -> bool,
    ) -> Result<Vec<usize>, CountError> {
        let TermStatistics { df, totals, .. } = statistics;
        if df.is_empty() {
            return Err(CountError::NoWords);
        }
        let (min_df, max_df) = self.limits(documents).into_inner();
        let mut kept: Vec<usize> = (0..df.len())
            .filter(|&term| (min_df..=max_df).contains(&df[term]) && is_allowed(term))
            .collect();
        if let Some(most) = self.max_terms.filter(|&most| most < kept.len()) {
            kept.select_nth_unstable_by(most, |&a, &b| {
                totals[b].total_cmp(&totals[a]).then_with(|| spelling(a).cmp(spelling(b)))
            });
            kept.truncate(most);
            kept.sort_unstable();
        }
        match kept.is_empty() {
            true if !(0..df.len()).any(is_allowed) => Err(CountError::VocabularyUnused),
            true => Err(CountError::AllPruned { terms: df.len(), min_df, max_df }),
            false => Ok(kept),
        }
    }
}
