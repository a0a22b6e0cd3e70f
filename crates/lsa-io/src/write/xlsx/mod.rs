//! Excel workbooks: a new one, or the table's own with more columns.
//!
//! A workbook's XML passes through untouched but for the few elements that must change, so that
//! formats, formulas and other sheets survive.

mod area;
mod cells;
mod excel_table;
mod extend;
mod fresh;
mod package;
mod ranges;
mod styles;
mod xml;

use std::io::{self, Write};

use package::Package;

use super::grid::Grid;
use crate::read::Origin;

pub(super) fn write(out: &mut impl Write, grid: &Grid, allows_macros: bool) -> io::Result<()> {
    let fresh;
    let mut package;
    if let Origin::Workbook(book) = &grid.table.origin {
        package = Package::open(&book.bytes)?;
        if !grid.added.is_empty() {
            extend::add_columns(&mut package, book, grid)?;
        }
    } else {
        fresh = fresh::workbook(grid)?;
        package = Package::open(&fresh)?;
    }
    package.set_kind(allows_macros)?;
    package.write(out)
}

pub(super) fn has_macros(workbook: &[u8]) -> bool {
    Package::open(workbook)
        .is_ok_and(|mut package| package.macros().is_ok_and(|part| part.is_some()))
}
