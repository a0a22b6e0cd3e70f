//! Dates as people write them, and the periods that they fall in.

use chrono::{Datelike, Month, NaiveDate};

/// More groups than this make the next wider bin the default.
pub(crate) const MOST_GROUPS: usize = 16;

/// What dates are binned by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Period {
    Day,
    /// As in ISO 8601.
    Week,
    Month,
    Quarter,
    Year,
    Decade,
    /// No bins: each value is a group, whether it is a date or a number.
    Value,
}

/// How to read a date such as 01/02/2026.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// The first of February.
    DayFirst,
    /// The second of January.
    MonthFirst,
}

impl Period {
    /// The shortest that gives few enough groups.
    pub(crate) fn for_dates(dates: impl Iterator<Item = NaiveDate>) -> Self {
        let dates: std::collections::BTreeSet<_> = dates.collect();
        let is_coarse = |period: &Self| {
            let mut names: Vec<_> = dates.iter().map(|&date| period.name(date)).collect();
            names.dedup();
            names.len() <= MOST_GROUPS
        };
        // Months read better than weeks, so weeks are only for a short span.
        let is_short = dates
            .first()
            .zip(dates.last())
            .is_some_and(|(first, last)| (*last - *first).num_days() < 70);
        let all = [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year].into_iter();
        all.filter(|&period| period != Self::Week || is_short)
            .find(is_coarse)
            .unwrap_or(Self::Decade)
    }

    /// The period of each date, and the value itself where there is none.
    pub(crate) fn names(self, dates: &[Option<NaiveDate>], values: &[&str]) -> Vec<String> {
        dates
            .iter()
            .zip(values)
            .map(|(date, &value)| date.map_or(value.into(), |date| self.name(date)))
            .collect()
    }

    /// Names sort as their periods do.
    fn name(self, date: NaiveDate) -> String {
        let year = date.year();
        match self {
            Self::Day | Self::Value => date.to_string(),
            Self::Week => format!("{:04}-W{:02}", date.iso_week().year(), date.iso_week().week()),
            Self::Month => format!("{year:04}-{:02}", date.month()),
            Self::Quarter => format!("{year:04}-Q{}", date.quarter()),
            Self::Year => format!("{year:04}"),
            Self::Decade => format!("{:04}s", year / 10 * 10),
        }
    }
}

/// The date that `text` starts with. `order` matters only if neither the year comes first nor the
/// month has a name. Two digits of a year are from 1969 to 2068.
pub(crate) fn parse(text: &str, order: DateOrder) -> Option<NaiveDate> {
    let parts = text.split([' ', '-', '/', '.', ',']).filter(|part| !part.is_empty());
    let mut parts = parts.skip_while(|part| part.parse::<chrono::Weekday>().is_ok());
    let [a, b, c] = [parts.next()?, parts.next()?, parts.next()?.split('T').next()?];
    let named = |part: &str| part.parse::<Month>().ok().map(|month| month.number_from_month());
    let (year, month, day) = match (named(a), named(b)) {
        _ if a.len() == 4 && named(a).is_none() => (a, named(b).or(b.parse().ok())?, c),
        (Some(month), _) => (c, month, b),
        (_, Some(month)) => (c, month, a),
        _ if order == DateOrder::DayFirst => (c, b.parse().ok()?, a),
        _ => (c, a.parse().ok()?, b),
    };
    let year = match (year.len(), year.parse::<i32>().ok()?) {
        (4, year) => year,
        // With dots, it is as likely to be a version or a section.
        (2, year) if !text.starts_with(&format!("{a}.")) || a.len() + b.len() == 4 => {
            year + if year < 69 { 2000 } else { 1900 }
        }
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year, month, day.trim_end_matches(char::is_alphabetic).parse().ok()?)
}

/// The day that Excel and its like store as this number, if it is from 1950 to 2050.
pub(crate) fn parse_serial(text: &str) -> Option<NaiveDate> {
    const DAYS_BEFORE_1970: i32 = 25_569;
    let days = text.replace(',', ".").parse::<f64>().ok()?.floor() as i32;
    let date = NaiveDate::from_epoch_days(days.checked_sub(DAYS_BEFORE_1970)?)?;
    (1950..=2050).contains(&date.year()).then_some(date)
}

/// Whether a field's name says that it holds dates, as `StartDate` and `created_at` do.
pub(crate) fn is_name_of_dates(field: &str) -> bool {
    let words = [
        "date",
        "day",
        "time",
        "when",
        "created",
        "submitted",
        "posted",
        "published",
        "month",
        "week",
        "datum",
        "fecha",
        "日",
    ];
    let field = field.to_lowercase();
    words.iter().any(|word| field.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_one_day() {
        let expected = NaiveDate::from_ymd_opt(1987, 2, 26);
        for text in [
            "1987-02-26",
            "1987-02-26T15:01:01Z",
            "1987/2/26 15:01",
            "26-FEB-1987 15:01:01.79",
            "26.02.1987",
            "26/2/87",
            "February 26th, 1987",
            "Thu, 26 Feb 1987 15:01",
        ] {
            assert_eq!(parse(text, DateOrder::DayFirst), expected, "{text}");
        }
        assert_eq!(["31834", "31834.63"].map(parse_serial), [expected; 2]);
        assert_eq!(["1987", "99999", "NaN"].map(parse_serial), [None; 3]);
        assert_eq!(parse("2/26/1987", DateOrder::MonthFirst), expected);
        for text in ["2/26/1987", "1.2.3", "1.2.10", "1987", "north", "10-20"] {
            assert_eq!(parse(text, DateOrder::DayFirst), None, "{text}");
        }
    }
}
