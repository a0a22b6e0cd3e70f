//! Rectangles of cells, written as `A1:C9`. Rows count from 1 and columns from 0.

use std::ops::RangeInclusive;

use rust_xlsxwriter::utility::column_number_to_name;

use super::xml::Element;

pub(super) const COLUMNS: usize = 1 << 14;
const ROWS: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Area {
    pub top: usize,
    pub bottom: usize,
    pub left: usize,
    pub right: usize,
}

impl Area {
    /// Also of one cell, of whole columns, and with `$` signs.
    pub fn parse(text: &str) -> Option<Self> {
        let (start, end) = text.split_once(':').unwrap_or((text, text));
        let (left, top) = corner(start)?;
        let (right, bottom) = corner(end)?;
        Some(Self { top: top.unwrap_or(1), bottom: bottom.unwrap_or(ROWS), left, right })
    }

    /// The one that an element refers to.
    pub fn of(element: &Element) -> Option<Self> {
        Self::parse(&element.get("ref")?)
    }

    pub fn columns(self) -> RangeInclusive<usize> {
        self.left..=self.right
    }

    pub fn meets(self, rows: &RangeInclusive<usize>) -> bool {
        self.top <= *rows.end() && *rows.start() <= self.bottom
    }
}

/// The column of a cell's name, and its row if it has one.
pub(super) fn corner(name: &str) -> Option<(usize, Option<usize>)> {
    let name = name.trim_start_matches('$');
    let (letters, row) = name.split_at(name.bytes().take_while(u8::is_ascii_alphabetic).count());
    if !(1..=3).contains(&letters.len()) {
        return None;
    }
    let digit = |letter: u8| usize::from(letter.to_ascii_uppercase() - b'A') + 1;
    let column = letters.bytes().fold(0, |sum, letter| 26 * sum + digit(letter)) - 1;
    let row = match row.trim_start_matches('$') {
        "" => None,
        digits => Some(digits.parse().ok().filter(|&row| row <= ROWS)?),
    };
    (column < COLUMNS).then_some((column, row))
}

pub(super) fn column_name(column: usize) -> String {
    column_number_to_name(column as u16)
}

/// The area as it is written, with `right` as its last column.
pub(super) fn widened(text: &str, right: usize) -> String {
    let (start, end) = text.split_once(':').unwrap_or((text, text));
    let dollar = if end.starts_with('$') { "$" } else { "" };
    let row = end.trim_start_matches('$').trim_start_matches(char::is_alphabetic);
    format!("{start}:{dollar}{}{row}", column_name(right))
}

/// Widens the area of a table or filter, and those of the filter and the sort inside it.
pub(super) fn widen(element: &mut Element, right: usize) {
    if let Some(area) = element.get("ref").map(|area| widened(&area, right)) {
        element.set("ref", area);
    }
    for inner in ["autoFilter", "sortState"] {
        element.all_mut(inner).for_each(|inner| widen(inner, right));
    }
}
