//! Conditions on the ids, labels and kept fields of documents.

use std::str::FromStr;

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
