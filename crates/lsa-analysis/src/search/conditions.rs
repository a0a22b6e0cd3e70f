//! Conditions on the ids, labels and kept fields of documents.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::str::FromStr;

use lsa_core::category_key;
use lsa_model::Model;

use crate::bins::{GroupOptions, number};
use crate::dates::{DateOrder, Period, parse};
use crate::error::AnalysisError;

/// How a field stands to a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `=`
    Is,
    /// `!=`
    IsNot,
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `>`
    Above,
    /// `>=`
    AtLeast,
}

/// A condition such as `year>=2020`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// A kept field, `label` or `id`.
    pub field: String,
    /// How it stands to the values.
    pub relation: Relation,
    /// The field must be one of them, so that none allows nothing. Other relations must hold for each.
    pub values: Vec<String>,
}

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        use Relation::{Above, AtLeast, AtMost, Below, Is, IsNot};
        let signs =
            [("!=", IsNot), ("<=", AtMost), (">=", AtLeast), ("=", Is), ("<", Below), (">", Above)];
        let found = signs
            .into_iter()
            .filter_map(|(sign, relation)| Some((text.split_once(sign)?, relation)));
        let ((field, value), relation) = found
            .min_by_key(|((field, _), _)| field.len())
            .ok_or("expected FIELD=VALUE, or one of != < <= > >= in place of =")?;
        Ok(Self { field: field.into(), relation, values: vec![value.into()] })
    }
}

/// For each row, whether it meets the conditions. Several that one field be a value are alternatives.
/// `order` is needed only for dates that do not show it.
pub fn rows_where(
    model: &Model,
    conditions: &[Condition],
    order: Option<DateOrder>,
) -> Result<Vec<bool>, AnalysisError> {
    let documents = model.documents();
    let mut is_allowed = vec![true; model.info().documents];
    for (at, Condition { field, relation, values }) in conditions.iter().enumerate() {
        let is_alternative =
            |other: &&Condition| other.relation == *relation && other.field == *field;
        if *relation == Relation::Is && conditions[..at].iter().any(|other| is_alternative(&other))
        {
            continue;
        }
        let field = field.trim();
        let own = if field.eq_ignore_ascii_case("id") {
            documents.ids()?
        } else {
            documents.field(field)?
        };
        if matches!(relation, Relation::Is | Relation::IsNot) {
            let values = conditions.iter().filter(is_alternative).flat_map(|other| &other.values);
            let values: HashSet<_> = values.map(|value| category_key(value.trim())).collect();
            for (is_allowed, own) in is_allowed.iter_mut().zip(own) {
                *is_allowed &= values.contains(category_key(own)) == (*relation == Relation::Is);
            }
            continue;
        }
        for value in values {
            let options = GroupOptions { field: field.into(), period: Some(Period::Day), order };
            for (is_allowed, found) in
                is_allowed.iter_mut().zip(compare(&own, value.trim(), &options)?)
            {
                *is_allowed &= found.is_some_and(match relation {
                    Relation::Below => Ordering::is_lt,
                    Relation::AtMost => Ordering::is_le,
                    Relation::Above => Ordering::is_gt,
                    _ => Ordering::is_ge,
                });
            }
        }
    }
    Ok(is_allowed)
}

/// How each of a field's values compares with a bound: as a date, a number or text. An empty one does not.
fn compare(
    own: &[&str],
    bound: &str,
    as_dates: &GroupOptions,
) -> Result<Vec<Option<Ordering>>, AnalysisError> {
    let has_form = |text: &str, form: &str| {
        text.len() == form.len()
            && text
                .bytes()
                .zip(form.bytes())
                .all(|(own, sign)| if sign == b'0' { own.is_ascii_digit() } else { own == sign })
    };
    let is_date = |text: &str| {
        [DateOrder::DayFirst, DateOrder::MonthFirst]
            .iter()
            .any(|&order| parse(text, order).is_some())
    };
    let is_year = has_form(bound, "0000") && own.iter().any(|value| is_date(value));
    if is_year || has_form(bound, "0000-00") || has_form(bound, "0000-00-00") {
        // A year or a month stands for all of its days.
        let compare = |day: &String| {
            let len = bound.len().min(day.len());
            (has_form(day, "0000-00-00") || has_form(day, "0000"))
                .then(|| day[..len].cmp(&bound[..len]))
        };
        return Ok(as_dates.groups(own)?.iter().map(compare).collect());
    }
    if is_date(bound) {
        return Err(AnalysisError::DateForm(bound.into()));
    }
    let bound_number = number(bound);
    let compare = |own: &&str| match bound_number {
        Some(bound) => number(own)?.partial_cmp(&bound),
        None => (!own.is_empty()).then(|| (*own).cmp(bound)),
    };
    Ok(own.iter().map(compare).collect())
}
