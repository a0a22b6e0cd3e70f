//! The rows of a sheet: what they hold, and writing more cells into them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::io;
use std::ops::RangeInclusive;

use super::area::{Area, COLUMNS, column_name, corner};
use super::styles::Styles;
use super::xml::{Element, Node, Nodes};
use crate::Value;

/// New cells by row, each with its column, from left to right.
pub(super) type NewCells = BTreeMap<usize, Vec<(usize, Value)>>;

/// What the cells of a sheet take up.
pub(super) struct Survey {
    /// For each column, whether one of the table's rows has a value or formula in it.
    pub is_taken: Vec<bool>,
    /// The columns whose header is a number or a formula.
    pub odd_headers: BTreeSet<usize>,
    /// The style of each header cell that has one.
    pub header_styles: BTreeMap<usize, usize>,
    /// The last row and the last column that have a cell.
    pub extent: (usize, usize),
}

impl Survey {
    /// `rows` are those of the table, from its header on.
    pub fn of(sheet_data: &str, rows: &RangeInclusive<usize>) -> io::Result<Self> {
        let mut survey = Self {
            is_taken: vec![false; COLUMNS],
            odd_headers: BTreeSet::new(),
            header_styles: BTreeMap::new(),
            extent: (1, 0),
        };
        for_each_row(sheet_data, |number, row| {
            let mut next = 0;
            for cell in row.all("c") {
                survey.note(cell, (number, column_of(cell, &mut next)), rows)?;
            }
            Ok(())
        })?;
        Ok(survey)
    }

    pub fn take(&mut self, area: Area) {
        area.columns().for_each(|column| self.is_taken[column] = true);
    }

    fn note(
        &mut self,
        cell: &Element,
        (row, column): (usize, usize),
        rows: &RangeInclusive<usize>,
    ) -> io::Result<()> {
        self.extent = (self.extent.0.max(row), self.extent.1.max(column));
        let is_header = row == *rows.start();
        if is_header {
            self.header_styles.extend(cell.number("s").map(|style| (column, style)));
        }
        let Some(first) = Nodes::of(cell.raw()).next_element()? else { return Ok(()) };
        self.is_taken[column] |= rows.contains(&row);
        let is_formula = first.name() == "f";
        // An array formula fills cells that may not be written down.
        if is_formula && let Some(area) = Area::of(&first).filter(|area| area.meets(rows)) {
            self.take(area);
        }
        if is_header && (is_formula || !matches!(cell.get("t").as_deref(), Some("s" | "inlineStr")))
        {
            self.odd_headers.insert(column);
        }
        Ok(())
    }
}

/// Rows and cells may leave out their place, and then follow the one before.
fn for_each_row<'a>(
    sheet_data: &'a str,
    mut visit: impl FnMut(usize, Element<'a>) -> io::Result<()>,
) -> io::Result<()> {
    let mut rows = Nodes::of(sheet_data);
    let mut number = 0;
    while let Some(row) = rows.next_element()? {
        number = row.number("r").unwrap_or(number + 1);
        visit(number, row)?;
    }
    Ok(())
}

fn column_of(cell: &Element, next: &mut usize) -> usize {
    let column = cell.get("r").and_then(|name| corner(&name)).map_or(*next, |place| place.0);
    *next = (column + 1).min(COLUMNS - 1);
    column
}

/// The rows with the new cells in them. `header` is a row, and the style for its new cells.
pub(super) fn with_new_cells(
    sheet_data: &str,
    mut new: NewCells,
    header: (usize, Option<usize>),
    styles: &mut Styles,
) -> io::Result<String> {
    let mut out = String::with_capacity(sheet_data.len() + 200 * new.len());
    for_each_row(sheet_data, |number, mut row| {
        if let Some(cells) = new.remove(&number) {
            let usual = if number == header.0 { header.1 } else { row.number("s") };
            insert(&mut row, number, cells, |own, value| {
                let style = own.or(usual)?;
                Some(if value.number().is_some() { styles.for_numbers(style) } else { style })
            });
        }
        write!(out, "{row}").map_err(io::Error::other)
    })?;
    Ok(out)
}

/// A new cell takes the place of an empty one, whose style `style_of` is given.
fn insert(
    row: &mut Element,
    number: usize,
    new: Vec<(usize, Value)>,
    mut style_of: impl FnMut(Option<usize>, &Value) -> Option<usize>,
) {
    // This hint at the columns in use would now be wrong.
    row.remove("spans");
    let name = |column| format!("{}{number}", column_name(column));
    let mut cells = BTreeMap::new();
    let mut others = Vec::new();
    let mut next = 0;
    for node in std::mem::take(&mut row.children) {
        match node {
            Node::Element(mut cell) if cell.name() == "c" => {
                let column = column_of(&cell, &mut next);
                if cell.get("r").is_none() {
                    cell.set("r", name(column));
                }
                cells.insert(column, cell);
            }
            other => others.push(other),
        }
    }
    for (column, value) in new.into_iter().filter(|cell| !cell.1.is_blank()) {
        let mut cell = row.sibling("c").with("r", name(column));
        if let Some(style) = style_of(cells.get(&column).and_then(|old| old.number("s")), &value) {
            cell.set("s", style);
        }
        let mut contents = row.sibling(if value.number().is_some() { "v" } else { "t" });
        contents.set_text(&value.plain());
        if value.number().is_none() {
            cell.set("t", "inlineStr");
            let text = std::mem::replace(&mut contents, row.sibling("is"));
            contents.push(text.with("xml:space", "preserve"));
        }
        cell.push(contents);
        cells.insert(column, cell);
    }
    row.children = cells.into_values().map(Node::Element).chain(others).collect();
}
