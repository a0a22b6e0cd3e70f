//! One field of a collection, with its rows in order, so that a condition finds its rows quickly.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::OnceLock;

use chrono::Datelike;
use lsa_core::once;
use lsa_model::{Classes, RowSet, Snapshot};

use crate::bins::{GroupOptions, number};
use crate::dates::{DateOrder, Period, parse, parse_serial};
use crate::error::{AnalysisError, Result};

/// What is known of a field in the rows of a model. Each part is made when it is first needed.
#[derive(Default)]
pub(super) struct Orders {
    has_dates: OnceLock<bool>,
    by_text: OnceLock<Vec<u32>>,
    by_number: OnceLock<Vec<u32>>,
    /// For no given order of dates, and for each.
    by_date: [OnceLock<(Scale, Vec<u32>)>; 3],
}

/// How a field's values are read.
#[derive(Clone, Copy)]
enum Scale {
    Text,
    Numbers,
    Years,
    Dates(DateOrder),
}

/// A value as it is compared. Only those of one scale meet.
#[derive(PartialEq, PartialOrd)]
enum Key<'a> {
    Text(Cow<'a, str>),
    Number(f64),
    /// The year, the month and the day, as far as they are known.
    Date(Vec<i32>),
}

impl Scale {
    /// `None` for a value that has no place on this scale.
    fn key(self, value: &str) -> Option<Key<'_>> {
        let year = || date_parts(value).filter(|parts| parts.len() == 1);
        match self {
            Self::Text => Some(Key::Text(Classes::key(value))),
            Self::Numbers => number(value).map(Key::Number),
            Self::Years => year().map(Key::Date),
            Self::Dates(order) => {
                let new_year = year().map(|year| vec![year[0], 1, 1]);
                let date = || parse(value, order).or_else(|| parse_serial(value));
                let parts = || date().map(|it| vec![it.year(), it.month() as i32, it.day() as i32]);
                new_year.or_else(parts).map(Key::Date)
            }
        }
    }

    fn compare(self, value: &str, bound: &Key) -> Option<Ordering> {
        match (self.key(value)?, bound) {
            // A year or a month stands for all of its days.
            (Key::Date(own), Key::Date(bound)) => {
                let len = own.len().min(bound.len());
                Some(own[..len].cmp(&bound[..len]))
            }
            (own, bound) => own.partial_cmp(bound),
        }
    }
}

/// The numbers of `2026`, `2026-03` or `2026-03-01`.
fn date_parts(text: &str) -> Option<Vec<i32>> {
    let part = |(at, part): (usize, &str)| {
        let has_form = [4, 2, 2].get(at) == Some(&part.len());
        part.parse().ok().filter(|_| has_form && part.bytes().all(|byte| byte.is_ascii_digit()))
    };
    text.split('-').enumerate().map(part).collect()
}

const DATE_ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

fn is_date(text: &str) -> bool {
    DATE_ORDERS.iter().any(|&order| parse(text, order).is_some())
}

/// A field of a snapshot. The model's rows are found through its orders, and added rows one by one.
pub(super) struct Column<'a> {
    pub snapshot: Snapshot<'a>,
    pub name: &'a str,
    pub orders: &'a Orders,
}

impl<'a> Column<'a> {
    /// The rows that have one of these values.
    pub fn rows_with<'v>(&self, values: impl Iterator<Item = &'v str>) -> Result<RowSet> {
        let sorted = once(&self.orders.by_text, || self.sorted(Scale::Text))?;
        let mut keys: Vec<_> = values.map(Classes::key).collect();
        keys.sort_unstable();
        let mut rows = RowSet::with_capacity(self.snapshot.rows());
        for key in &keys {
            let [_, equal, _] = self.split(sorted, Scale::Text, &Key::Text(key.as_ref().into()));
            equal.iter().for_each(|&row| rows.insert(row as usize));
        }
        for row in self.added() {
            rows.set(row, keys.binary_search(&Classes::key(self.value(row)?)).is_ok());
        }
        Ok(rows)
    }

    /// The rows whose value stands to a bound as wanted: as a date, a number or text. An empty one does not.
    pub fn rows_by(
        &self,
        bound: &str,
        is_wanted: fn(Ordering) -> bool,
        order: Option<DateOrder>,
    ) -> Result<RowSet, AnalysisError> {
        let (scale, key, sorted) = match (date_parts(bound), number(bound)) {
            (Some(parts), _) if parts.len() > 1 || self.has_dates()? => {
                let (scale, sorted) = self.by_date(order)?;
                (scale, Key::Date(parts), sorted)
            }
            _ if is_date(bound) => return Err(AnalysisError::DateForm(bound.into())),
            (_, Some(number)) => {
                let sorted = once(&self.orders.by_number, || self.sorted(Scale::Numbers))?;
                (Scale::Numbers, Key::Number(number), sorted.into())
            }
            _ => {
                let sorted = once(&self.orders.by_text, || self.sorted(Scale::Text))?;
                let [.., filled] = self.split(sorted, Scale::Text, &Key::Text("".into()));
                (Scale::Text, Key::Text(Classes::key(bound)), filled.into())
            }
        };
        let mut rows = RowSet::with_capacity(self.snapshot.rows());
        let sides = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        for (side, part) in sides.into_iter().zip(self.split(&sorted, scale, &key)) {
            if is_wanted(side) {
                part.iter().for_each(|&row| rows.insert(row as usize));
            }
        }
        for row in self.added() {
            let value = self.value(row)?;
            rows.set(row, !value.is_empty() && scale.compare(value, &key).is_some_and(is_wanted));
        }
        Ok(rows)
    }

    fn stored(&self) -> Range<usize> {
        0..self.snapshot.model().info().documents
    }

    fn added(&self) -> Range<usize> {
        self.stored().end..self.snapshot.rows()
    }

    fn value(&self, row: usize) -> Result<&'a str> {
        let (documents, row) = self.snapshot.locate(row);
        match self.name.eq_ignore_ascii_case("id") {
            true => documents.id(row),
            false => documents.field_of(row, self.name),
        }
    }

    fn values(&self, rows: Range<usize>) -> Result<Vec<&'a str>> {
        rows.map(|row| self.value(row)).collect()
    }

    /// The model's rows that have a place on a scale, in its order.
    fn sorted(&self, scale: Scale) -> Result<Vec<u32>> {
        let rows = self.values(self.stored())?.into_iter().zip(0..);
        let mut keys: Vec<_> =
            rows.filter_map(|(value, row)| Some((scale.key(value)?, row))).collect();
        keys.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
        Ok(keys.into_iter().map(|key| key.1).collect())
    }

    /// The sorted rows that are below a bound, at it, and above it.
    fn split<'r>(&self, sorted: &'r [u32], scale: Scale, bound: &Key) -> [&'r [u32]; 3] {
        // Sorting has read each value, so that cannot fail here.
        let side = |&row: &u32| scale.compare(self.value(row as usize).ok()?, bound);
        let (below, rest) =
            sorted.split_at(sorted.partition_point(|row| side(row) == Some(Ordering::Less)));
        let (equal, above) =
            rest.split_at(rest.partition_point(|row| side(row) == Some(Ordering::Equal)));
        [below, equal, above]
    }

    fn has_dates(&self) -> Result<bool> {
        let any = |rows| self.values(rows).map(|values| values.into_iter().any(is_date));
        Ok(*once(&self.orders.has_dates, || any(self.stored()))? || any(self.added())?)
    }

    fn by_date(&self, order: Option<DateOrder>) -> Result<(Scale, Cow<'a, [u32]>), AnalysisError> {
        let judged_by = |rows| -> Result<_, AnalysisError> {
            let scale = self.date_scale(&self.values(rows)?, order)?;
            Ok((scale, self.sorted(scale)?))
        };
        let cell = &self.orders.by_date[order.map_or(0, |order| 1 + order as usize)];
        match once(cell, || judged_by(self.stored())) {
            Ok((scale, sorted)) => Ok((*scale, sorted.into())),
            Err(error) if self.added().is_empty() => Err(error),
            // The added rows may have the only dates, or show their order.
            Err(_) => judged_by(0..self.snapshot.rows()).map(|(scale, rows)| (scale, rows.into())),
        }
    }

    fn date_scale(
        &self,
        values: &[&str],
        order: Option<DateOrder>,
    ) -> Result<Scale, AnalysisError> {
        // This refuses what is no dates, or dates that do not show their order.
        let days = GroupOptions { field: self.name.into(), period: Some(Period::Day), order };
        if !days.groups(values)?.iter().filter_map(|day| date_parts(day)).any(|day| day.len() == 3)
        {
            return Ok(Scale::Years);
        }
        let [day_first, month_first] = DATE_ORDERS
            .map(|order| values.iter().filter(|value| parse(value, order).is_some()).count());
        Ok(Scale::Dates(order.unwrap_or(DATE_ORDERS[usize::from(month_first > day_first)])))
    }
}
