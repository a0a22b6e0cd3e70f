//! Topics, clusters, and how they differ between groups.

use lsa_analysis::{GroupOptions, KMeansOptions, TopicOptions};

use super::checks::{at_least_one, refuse, within};
use super::choice::choice;
use crate::error::Result;

choice! {
    /// What dates are binned by.
    Period for lsa_analysis::Period {
        Day = "day",
        Week = "week",
        Month = "month",
        Quarter = "quarter",
        Year = "year",
        Decade = "decade",
        /// No bins: each value is a group
        Value = "value",
    }
}

choice! {
    /// How to read a date such as 01/02/2026.
    DateOrder for lsa_analysis::DateOrder {
        DayFirst = "dmy",
        MonthFirst = "mdy",
    }
}

/// What to show of each topic.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct TopicsRequest {
    /// Words to show at each pole
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().top))]
    pub top: usize,
    /// Documents to show at each pole
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = Self::default().documents))]
    pub documents: usize,
    /// For PLSI: 1 ranks words by probability; less, such as 0.6, favours words that set a topic
    /// apart [default: the most salient words, listed by probability]
    #[cfg_attr(feature = "clap", arg(long, value_name = "LAMBDA"))]
    pub relevance: Option<f64>,
    /// Show only the first N dimensions
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub first: Option<usize>,
}

impl Default for TopicsRequest {
    fn default() -> Self {
        let TopicOptions { terms, documents, relevance } = TopicOptions::default();
        Self { top: terms, documents, relevance, first: None }
    }
}

impl TopicsRequest {
    /// Checks its options, as the question does first.
    pub fn validate(&self) -> Result<()> {
        within("--relevance", self.relevance, 0.0..=1.0)?;
        at_least_one(&[("--top", Some(self.top)), ("--first", self.first)])
    }

    /// Refuses the options that topics by group have no use for.
    pub fn refuse_for_groups(&self) -> Result<()> {
        let options =
            [("--relevance", self.relevance.is_some()), ("--first", self.first.is_some())];
        refuse(&options, "with --by")
    }
}

/// How to cluster.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Options"))]
pub struct ClusterRequest {
    /// Number of clusters [default: chosen, up to 20; in eval, the number of labels]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub clusters: Option<usize>,
    /// Runs from different starts; the tightest is kept, and the others show how stable it is [default: 4]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub restarts: Option<usize>,
}

impl ClusterRequest {
    /// Checks its options, as the question does first.
    pub fn validate(&self) -> Result<()> {
        within("--restarts", self.restarts, 1..=1000)?;
        at_least_one(&[("--clusters", self.clusters)])
    }

    pub(crate) fn options(&self, seed: u64) -> Result<KMeansOptions> {
        self.validate()?;
        let restarts = self.restarts.unwrap_or(KMeansOptions::default().restarts);
        Ok(KMeansOptions { clusters: self.clusters, restarts, seed })
    }
}

/// The field by whose values documents are grouped.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "By group"))]
pub struct GroupRequest {
    /// Count each theme's documents by the values of this field: label, or one that `fit` kept
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIELD"))]
    pub by: Option<String>,
    /// The period that dates and years are binned by [default: the shortest that gives up to 16 groups;
    /// numbers go into up to 16 ranges]
    #[cfg_attr(feature = "clap", arg(long, value_name = "PERIOD"))]
    pub bin: Option<Period>,
    /// Whether the day or the month comes first in dates such as 01/02/2026 [default: as they show]
    #[cfg_attr(feature = "clap", arg(long, value_name = "ORDER"))]
    pub date_order: Option<DateOrder>,
}

impl GroupRequest {
    /// Checks its options, as the question does first.
    pub fn validate(&self) -> Result<()> {
        let options = [("--bin", self.bin.is_some()), ("--date-order", self.date_order.is_some())];
        if self.by.is_some() { Ok(()) } else { refuse(&options, "without --by") }
    }

    /// The field that a fit must keep for it. Labels are always kept.
    pub fn field_to_keep(&self) -> Option<&String> {
        self.by.as_ref().filter(|field| !field.eq_ignore_ascii_case("label"))
    }

    /// Without a field, documents are grouped by their label.
    pub(crate) fn options(&self) -> GroupOptions {
        GroupOptions {
            field: self.by.clone().unwrap_or("label".into()),
            period: self.bin.map(Into::into),
            order: self.date_order.map(Into::into),
        }
    }
}

/// How to label documents.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct LabelRequest {
    /// Give no label or theme where its confidence or strength is below this, such as 0.5 [default: 0]
    #[cfg_attr(feature = "clap", arg(long, value_name = "P"))]
    pub min_confidence: Option<f64>,
}

impl LabelRequest {
    /// Checks its options, as the question does first.
    pub fn validate(&self) -> Result<()> {
        within("--min-confidence", self.min_confidence, 0.0..=1.0)
    }

    pub(crate) fn accepts(&self, confidence: f32) -> bool {
        self.min_confidence.is_none_or(|least| f64::from(confidence) >= least)
    }
}

/// How to add themes to a table.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct AnnotateRequest {
    /// Put this before the names of the new columns
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)
    )]
    pub prefix: String,
    /// How to label, if the themes are labels
    #[cfg_attr(feature = "clap", command(flatten))]
    pub labels: LabelRequest,
    /// How to find the themes, unless they are PLSI's topics
    #[cfg_attr(feature = "clap", command(flatten))]
    pub clustering: ClusterRequest,
}
