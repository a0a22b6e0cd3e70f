//! What a fit found, in a form that can be shown without knowing its method.

use serde::Serialize;

/// The figures and remarks of one fit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// Every figure, by the name that programs know it under.
    pub figures: Vec<(&'static str, Figure)>,
    /// Lines to show once the fit is done.
    pub notes: Vec<String>,
    /// The few figures that a reader may want, by their titles.
    pub highlights: Vec<(&'static str, f64)>,
    /// The rows that did not shape the dimensions: why, and how many.
    pub left_out: Vec<(&'static str, usize)>,
    /// Series to draw, by name.
    pub curves: Vec<(&'static str, Vec<f64>)>,
    /// The share of the tokens that a background of common words explains, and no dimension.
    pub background: f64,
    /// Whether more iterations would help a fit that did not converge.
    pub needs_iterations: bool,
}

/// One value of a [`Summary`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Figure {
    Flag(bool),
    Word(&'static str),
    Count(Option<usize>),
    Number(Option<f64>),
    Counts(Vec<usize>),
    Numbers(Vec<f64>),
}

impl From<usize> for Figure {
    fn from(count: usize) -> Self {
        Self::Count(Some(count))
    }
}

impl From<f64> for Figure {
    fn from(number: f64) -> Self {
        Self::Number(Some(number))
    }
}

/// A count with its noun, such as "1 term" or "12,000 terms".
pub fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

#[test]
fn thousands_are_set_apart() {
    let all = [1, 999, 1000, 1_234_567].map(|count| counted(count, "term"));
    assert_eq!(all, ["1 term", "999 terms", "1,000 terms", "1,234,567 terms"]);
}
