//! Groups of documents by the values of a field. Dates, years and numbers go into bins.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use lsa_model::{Classes, Model};

use crate::dates::{DateOrder, MOST_GROUPS, Period, is_name_of_dates, parse, parse_serial};
use crate::error::{AnalysisError, Result};

/// A field is one of dates, or of numbers, if at least this share of its values are.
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

pub(crate) struct Grouping {
    /// Numbers by their size, then other text, and the empty value last.
    pub names: Vec<String>,
    /// The place in `names` of each document's group.
    pub of_documents: Vec<usize>,
}

impl GroupOptions {
    /// How many groups a model's documents fall into.
    pub fn count(&self, model: &Model) -> Result<usize, AnalysisError> {
        Ok(self.grouping(model)?.names.len())
    }

    pub(crate) fn grouping(&self, model: &Model) -> Result<Grouping, AnalysisError> {
        let values = Classes::of(model.documents().field(&self.field)?.into_iter());
        let spans = model.documents().spans()?.into_iter();
        let value = |row: usize| values.of_row[row].map_or("", |at| &values.names[at]);
        let groups = self.groups(&spans.map(|span| value(span.start)).collect::<Vec<_>>())?;
        let mut names = Vec::from_iter(groups.iter().collect::<BTreeSet<_>>());
        names.sort_by(|a, b| a.is_empty().cmp(&b.is_empty()).then(size(a).total_cmp(&size(b))));
        let places: std::collections::HashMap<_, _> = names.iter().copied().zip(0..).collect();
        let of_documents = groups.iter().map(|group| places[group]).collect();
        Ok(Grouping { names: names.into_iter().cloned().collect(), of_documents })
    }

    /// The values, with periods in place of dates. Stray text among dates stays as it is.
    pub(crate) fn groups(&self, values: &[&str]) -> Result<Vec<String>, AnalysisError> {
        if self.period == Some(Period::Value) {
            return Ok(values.iter().map(|&value| value.into()).collect());
        }
        let filled = values.iter().filter(|value| !value.is_empty()).count();
        let year = |value: &str| {
            NaiveDate::from_yo_opt(
                value.parse().ok().filter(|year| (1500..=2100).contains(year))?,
                1,
            )
        };
        let years: Vec<_> = values.iter().map(|value| year(value)).collect();
        if years.iter().flatten().count() as f64 >= (MOSTLY * filled as f64).max(1.0) {
            let period =
                self.period.unwrap_or_else(|| Period::for_dates(years.iter().flatten().copied()));
            let period = if period == Period::Decade { period } else { Period::Year };
            return Ok(period.names(&years, values));
        }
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
        if (found(dates) as f64) < (MOSTLY * filled as f64).max(1.0) {
            return match self.period {
                // Labels are classes, even if they are numbered.
                None if self.field.eq_ignore_ascii_case("label") => {
                    Ok(values.iter().map(|&value| value.into()).collect())
                }
                None => Ok(ranges(values)),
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
        Ok(period.names(dates, values))
    }
}

/// The number that a group's name starts with, or else infinity.
fn size(name: &str) -> f64 {
    name.split(" to ").next().and_then(number).unwrap_or(f64::INFINITY)
}

pub(crate) fn number(value: &str) -> Option<f64> {
    value.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The values, with ranges of one round width in place of numbers if those are many.
fn ranges(values: &[&str]) -> Vec<String> {
    let mut numbers: Vec<f64> = values.iter().copied().filter_map(number).collect();
    let filled = values.iter().filter(|value| !value.is_empty()).count();
    let are_numbers = numbers.len() as f64 >= MOSTLY * filled as f64;
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    let span = numbers.last().zip(numbers.first()).map_or(0.0, |(last, first)| last - first);
    if !are_numbers || numbers.len() <= MOST_GROUPS || !span.is_finite() {
        return values.iter().map(|&value| value.into()).collect();
    }
    let least = span / (MOST_GROUPS - 1) as f64;
    let power = least.log10().floor();
    let widths = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * 10f64.powf(power));
    let width = widths.into_iter().find(|&width| width >= least).unwrap_or(widths[3]);
    let decimals = (-width.log10().floor()).max(0.0) as usize;
    let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
    let range = |number: f64| {
        // The small constant keeps 0.3 out of the range that ends at it.
        let low = (number / width + 1e-9).floor() * width;
        match are_whole {
            true => format!("{low:.0} to {:.0}", low + width - 1.0),
            false => format!("{low:.decimals$} to under {:.decimals$}", low + width),
        }
    };
    values.iter().map(|&value| number(value).map_or(value.into(), range)).collect()
}
