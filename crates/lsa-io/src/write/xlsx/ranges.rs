//! What a workbook says about columns, apart from their cells: widths, extent and named ranges.

use super::area::{Area, column_name, widened};
use super::xml::{Element, Node};

/// Readers that stream, such as openpyxl's, stop at the extent that the sheet declares.
pub(super) fn set_extent(sheet: &mut Element, (bottom, right): (usize, usize)) {
    sheet.retain(|child| child.name() != "dimension");
    let area = format!("A1:{}{bottom}", column_name(right));
    let dimension = sheet.sibling("dimension").with("ref", area);
    let at = sheet.position("sheetPr").map_or(0, |before| before + 1);
    sheet.children.insert(at, Node::Element(dimension));
}

/// Makes the columns from `first` on visible, and gives them these widths in characters.
pub(super) fn show_columns(sheet: &mut Element, first: usize, widths: &[usize]) {
    // This list alone counts columns from 1.
    let start = first + 1;
    let end = first + widths.len();
    let old = sheet.all("cols").flat_map(|list| list.all("col"));
    let old: Vec<_> =
        old.filter_map(|run| Some((run.number("min")?, run.number("max")?, run))).collect();
    let mut runs = Vec::new();
    for &(min, max, run) in &old {
        for (min, max) in [(min, max.min(start - 1)), (min.max(end + 1), max)] {
            runs.extend((min <= max).then(|| run.clone().with("min", min).with("max", max)));
        }
    }
    for (column, width) in (start..).zip(widths) {
        let mut run = sheet.sibling("col").with("min", column).with("max", column);
        let own = old.iter().find(|run| (run.0..=run.1).contains(&column));
        if let Some(style) = own.and_then(|run| run.2.number("style")) {
            run.set("style", style);
        }
        runs.push(run.with("width", width).with("customWidth", 1));
    }
    runs.sort_by_key(|run| run.number("min"));
    let mut list = sheet.sibling("cols");
    list.children = runs.into_iter().map(Node::Element).collect();
    sheet.retain(|child| child.name() != "cols");
    let at = sheet.position("sheetData").unwrap_or(0);
    sheet.children.insert(at, Node::Element(list));
}

/// Widens the named ranges of a sheet, such as its print area, that `holds_table` accepts.
pub(super) fn widen_names(
    workbook: &mut Element,
    sheet: &str,
    right: usize,
    holds_table: impl Fn(Area) -> bool,
) {
    let quoted = format!("'{}'", sheet.replace('\'', "''"));
    for name in workbook.all_mut("definedNames").flat_map(|names| names.all_mut("definedName")) {
        let formula = name.text();
        let Some((place, cells)) = formula.rsplit_once('!') else { continue };
        let Some(area) = Area::parse(cells) else { continue };
        // A name of the user's for one column means that column, and not the table.
        let is_built_in = name.get("name").is_some_and(|name| name.starts_with("_xlnm."));
        let may_be_table = is_built_in || area.left < area.right;
        if (place == sheet || place == quoted) && may_be_table && holds_table(area) {
            name.set_text(&format!("{place}!{}", widened(cells, right)));
        }
    }
}
