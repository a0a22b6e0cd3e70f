//! How themes differ between groups of documents.

use std::collections::BTreeMap;

use lsa_core::ThemeId;
use lsa_eval::{lift_interval, wilson_interval};
use lsa_model::{Classes, Model};
use rayon::prelude::*;

use crate::dates::{DateOrder, Period, is_name_of_dates, parse, parse_serial};
use crate::error::{AnalysisError, Result};
use crate::themes::Themes;

/// A field is one of dates if at least this share of its values are.
const MOSTLY: f64 = 0.9;

/// How to group documents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupOptions {
    /// A field that the model kept, or `label`.
    pub field: String,
    /// For dates. By default the shortest that gives up to 16 groups.
    pub period: Option<Period>,
    /// Needed only if no date shows it.
    pub order: Option<DateOrder>,
}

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
    let values = Classes::of(model.documents().field(&options.field)?.into_iter());
    let spans = model.documents().spans()?.into_iter();
    let value = |row: usize| values.of_row[row].map_or("", |at| &values.names[at]);
    let groups = options.groups(&spans.map(|span| value(span.start)).collect::<Vec<_>>())?;
    let mut counts = BTreeMap::<&str, Vec<usize>>::new();
    let mut overall = vec![0; themes.names.len()];
    for (group, theme) in groups.iter().zip(&themes.of_documents) {
        if let Some(theme) = *theme {
            counts.entry(group).or_insert_with(|| vec![0; overall.len()])[theme] += 1;
            overall[theme] += 1;
        }
    }
    // Numbers by their size, then other text, and the empty value last.
    let mut counts: Vec<_> =
        counts.into_iter().map(|(group, counts)| (group, counts.iter().sum(), counts)).collect();
    let size = |group: &str| group.parse::<f64>().unwrap_or(f64::INFINITY);
    counts
        .sort_by(|a, b| a.0.is_empty().cmp(&b.0.is_empty()).then(size(a.0).total_cmp(&size(b.0))));
    let all = overall.iter().sum::<usize>();
    let pairs = (0..overall.len()).flat_map(|theme| counts.iter().map(move |group| (theme, group)));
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

impl GroupOptions {
    /// The values, with periods in place of dates. Stray text among dates stays as it is.
    fn groups(&self, values: &[&str]) -> Result<Vec<String>, AnalysisError> {
        // Postcodes and prices look like a spreadsheet's days, so something else must say which it is.
        let may_be_serial = self.period.is_some() || is_name_of_dates(&self.field);
        let serial = |value| parse_serial(value).filter(|_| may_be_serial);
        let read = |order| {
            let date = |&value| parse(value, self.order.unwrap_or(order)).or_else(|| serial(value));
            values.iter().map(date).collect::<Vec<_>>()
        };
        let [day_first, month_first] = [DateOrder::DayFirst, DateOrder::MonthFirst].map(read);
        let found = |dates: &[Option<_>]| dates.iter().flatten().count();
        let dates = if found(&month_first) > found(&day_first) { &month_first } else { &day_first };
        let example = |is_it: &dyn Fn(usize) -> bool| {
            (0..values.len())
                .find(|&row| !values[row].is_empty() && is_it(row))
                .map_or("", |row| values[row])
                .into()
        };
        let field = self.field.clone();
        let filled = values.iter().filter(|value| !value.is_empty()).count();
        if (found(dates) as f64) < (MOSTLY * filled as f64).max(1.0) {
            return match self.period {
                None => Ok(values.iter().map(|&value| value.into()).collect()),
                Some(_) => Err(AnalysisError::NotDates {
                    field,
                    example: example(&|row| dates[row].is_none()),
                }),
            };
        }
        if found(&month_first) == found(&day_first) && month_first != day_first {
            let example = example(&|row| month_first[row] != day_first[row]);
            return Err(AnalysisError::AmbiguousDates { field, example });
        }
        let period =
            self.period.unwrap_or_else(|| Period::for_dates(dates.iter().flatten().copied()));
        Ok(dates
            .iter()
            .zip(values)
            .map(|(date, &value)| date.map_or(value.into(), |date| period.name(date)))
            .collect())
    }
}
