//! How themes differ between groups of documents.

use lsa_core::ThemeId;
use lsa_eval::{lift_interval, wilson_interval};
use lsa_model::Model;
use rayon::prelude::*;

use crate::bins::{GroupOptions, Grouping};
use crate::error::AnalysisError;
use crate::themes::Themes;

/// One theme in one group.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupShare {
    /// The field's value, or its period; `None` where it is empty.
    pub group: Option<String>,
    /// Its place in [`Themes::names`].
    pub theme: ThemeId,
    /// The group's documents that have this theme.
    pub count: usize,
    /// The group's documents that have any.
    pub total: usize,
    /// `count / total`.
    pub share: f64,
    /// Wilson's 95% interval of the share.
    pub interval: [f64; 2],
    /// The theme's share of all documents.
    pub overall: f64,
    lift_interval: Option<[f64; 2]>,
}

impl GroupShare {
    /// The share over the overall share, and then the ends of its 95% interval, which leaves out 1
    /// if the group differs from the rest. `None` if no document has the theme.
    pub fn lift(&self) -> Option<[f64; 3]> {
        self.lift_interval.map(|[low, high]| [self.share / self.overall, low, high])
    }
}

/// Each theme's share in each group, by theme and then by group. It counts documents, since
/// passages of one document are no separate evidence.
pub fn themes_by(
    model: &Model,
    themes: &Themes,
    options: &GroupOptions,
) -> Result<Vec<GroupShare>, AnalysisError> {
    let Grouping { names, of_documents } = options.grouping(model)?;
    let mut counts = vec![vec![0; themes.names.len()]; names.len()];
    let mut overall = vec![0; themes.names.len()];
    for (&group, theme) in of_documents.iter().zip(&themes.of_documents) {
        if let Some(theme) = *theme {
            counts[group][theme] += 1;
            overall[theme] += 1;
        }
    }
    let with_total = |(group, counts): (_, Vec<usize>)| (group, counts.iter().sum(), counts);
    let mut counts: Vec<_> = names.iter().map(String::as_str).zip(counts).map(with_total).collect();
    counts.retain(|group| group.1 > 0);
    let all = overall.iter().sum::<usize>();
    let pairs = themes
        .in_use()
        .into_iter()
        .flat_map(|theme| counts.iter().map(move |group| (theme.0, group)));
    let share = |(theme, (group, total, counts)): (usize, &(&str, usize, Vec<usize>))| GroupShare {
        group: (!group.is_empty()).then(|| (*group).into()),
        theme: ThemeId(theme),
        count: counts[theme],
        total: *total,
        share: counts[theme] as f64 / *total as f64,
        interval: wilson_interval(counts[theme], *total),
        overall: overall[theme] as f64 / all as f64,
        lift_interval: (overall[theme] > 0)
            .then(|| lift_interval((counts[theme], *total), (overall[theme], all))),
    };
    Ok(pairs.collect::<Vec<_>>().into_par_iter().map(share).collect())
}
