//! More columns in an existing workbook: where they go, and what must grow to include them.

use std::io;
use std::ops::Range;

use super::area::{Area, COLUMNS, column_name, widen};
use super::cells::{NewCells, Survey, with_new_cells};
use super::excel_table::ExcelTable;
use super::package::Package;
use super::ranges;
use super::styles::Styles;
use super::xml::{Element, Node};
use crate::Value;
use crate::read::Workbook;
use crate::write::grid::Grid;

/// The widths of a new column, in characters.
const WIDTHS: Range<usize> = 10..60;

pub(super) fn add_columns(package: &mut Package, book: &Workbook, grid: &Grid) -> io::Result<()> {
    let part = package.sheet(&book.sheet)?;
    let xml = package.read(&part)?;
    let mut sheet = Element::root(&xml)?;
    let tables = ExcelTable::all_in(package, &part)?;
    let layout = Layout::of(&sheet, &tables, book, grid)?;
    let right = layout.first + grid.added.len() - 1;

    let mut cells = layout.new_cells(grid);
    if let Some(table) = layout.table {
        let mut names = layout.names_between(table, book, grid)?;
        let unnamed = (table.area.right + 1..).zip(&names);
        let unnamed = unnamed.filter(|&(column, _)| header_of(column, book, grid).is_empty());
        let headers = unnamed.map(|(column, name)| (column, Value::Text(name.clone())));
        cells.entry(layout.header).or_default().extend(headers);
        cells.retain(|row, _| !table.totals.contains(row));
        names.extend(grid.added.iter().map(|column| column.0.clone()));
        table.add_columns(package, &names)?;
    }
    write_cells(package, &mut sheet, cells, &layout)?;

    let reaches_table = |area: Area| layout.holds_text(area) && area.right < right;
    for name in ["autoFilter", "sortState"] {
        let own = sheet.all_mut(name).filter(|it| Area::of(it).is_some_and(reaches_table));
        own.for_each(|it| widen(it, right));
    }
    let (bottom, old_right) = layout.survey.extent;
    ranges::set_extent(&mut sheet, (bottom, old_right.max(right)));
    ranges::show_columns(&mut sheet, layout.first, &widths(grid));
    package.replace(&part, &sheet);

    let workbook = package.workbook()?;
    let holds_table = |area: Area| reaches_table(area) && area.right >= layout.edge;
    package.edit(&workbook, |root| ranges::widen_names(root, &book.sheet, right, holds_table))
}

/// Where the table lies in its sheet, and where the new columns go.
struct Layout<'a> {
    header: usize,
    text_column: usize,
    /// The Excel table that the rows belong to, if there is one.
    table: Option<&'a ExcelTable>,
    /// The last column of that table, or of the rows' filter, or else before the new columns.
    edge: usize,
    /// The first new column.
    first: usize,
    /// What no Excel table can take in: merged cells, and other tables.
    obstacles: Vec<Area>,
    survey: Survey,
}

impl<'a> Layout<'a> {
    fn of(
        sheet: &Element,
        tables: &'a [ExcelTable],
        book: &Workbook,
        grid: &Grid,
    ) -> io::Result<Self> {
        let header = book.header_row as usize;
        let holds_text = |area: Area| holds(area, header, book.text_column);
        let table = tables.iter().find(|table| holds_text(table.area));
        let filter = sheet.all("autoFilter").filter_map(Area::of).find(|&area| holds_text(area));
        let region = table.map(|table| table.area).or(filter);

        let has_text =
            |row: &&crate::TableRow| row.text.as_ref().is_some_and(|text| !text.is_empty());
        let last = grid.table.rows.iter().rfind(has_text).map_or(header, |row| row.line as usize);
        let rows = header..=last.max(table.map_or(0, |table| table.area.bottom));
        let sheet_data = sheet.all("sheetData").next().map_or("", Element::raw);
        let mut survey = Survey::of(sheet_data, &rows)?;
        let merges = sheet.all("mergeCells").flat_map(|list| list.all("mergeCell"));
        let obstacles = merges.filter_map(Area::of).chain(tables.iter().map(|table| table.area));
        let obstacles: Vec<Area> = obstacles.filter(|area| area.meets(&rows)).collect();
        obstacles.iter().for_each(|&area| survey.take(area));

        let start = region.map_or(book.text_column, |area| area.right) + 1;
        let has_room =
            |&first: &usize| !survey.is_taken[first..][..grid.added.len()].contains(&true);
        let first =
            (start..=COLUMNS.saturating_sub(grid.added.len())).find(has_room).ok_or_else(|| {
                io::Error::other("the sheet has no room for more columns; write .csv or .jsonl")
            })?;
        let edge = region.map_or(first - 1, |area| area.right);
        Ok(Self { header, text_column: book.text_column, table, edge, first, obstacles, survey })
    }

    fn holds_text(&self, area: Area) -> bool {
        holds(area, self.header, self.text_column)
    }

    fn new_cells(&self, grid: &Grid) -> NewCells {
        let old = grid.table.columns.len();
        let names = grid.added.iter().map(|column| Value::Text(column.0.clone()));
        let mut cells = NewCells::from([(self.header, (self.first..).zip(names).collect())]);
        for (at, row) in grid.table.rows.iter().enumerate().filter(|row| row.1.text.is_some()) {
            let values = (old..old + grid.added.len()).map(|column| grid.cell(at, column).clone());
            cells.insert(row.line as usize, (self.first..).zip(values).collect());
        }
        cells
    }

    /// Names for the columns between an Excel table and the new ones, which it must take in too.
    /// Those that touch it belong to its rows. Anything further off does not.
    fn names_between(
        &self,
        table: &ExcelTable,
        book: &Workbook,
        grid: &Grid,
    ) -> io::Result<Vec<String>> {
        let mut names = Vec::<String>::new();
        for column in table.area.right + 1..self.first {
            let mut name = header_of(column, book, grid).to_owned();
            if name.is_empty() {
                name = format!("Column {}", column_name(column));
            }
            let is_repeat = |old: &String| old.to_lowercase() == name.to_lowercase();
            if !self.survey.is_taken[column]
                || self.survey.odd_headers.contains(&column)
                || self.obstacles.iter().any(|area| area.columns().contains(&column))
                || table.names.iter().chain(&names).any(is_repeat)
            {
                return Err(io::Error::other(format!(
                    "the table in sheet `{}` cannot grow, since other cells stand to its right; insert {} empty columns after column {}, or write .csv",
                    book.sheet,
                    grid.added.len(),
                    column_name(table.area.right)
                )));
            }
            names.push(name);
        }
        Ok(names)
    }
}

/// Whether the area includes the top of the text's column. It may start below the header.
fn holds(area: Area, header: usize, text_column: usize) -> bool {
    area.columns().contains(&text_column) && area.meets(&(header..=header + 1))
}

fn header_of<'a>(column: usize, book: &Workbook, grid: &'a Grid) -> &'a str {
    book.columns.binary_search(&column).map_or("", |at| &grid.table.columns[at])
}

fn write_cells(
    package: &mut Package,
    sheet: &mut Element,
    cells: NewCells,
    layout: &Layout,
) -> io::Result<()> {
    let workbook = package.workbook()?;
    let part = package.related(&workbook, "styles")?.map(|found| found.part);
    let xml = part.as_ref().and_then(|part| package.read(part).ok());
    let mut styles = Styles::new(xml.as_deref().map(Element::root).transpose()?);
    let header = (layout.header, layout.survey.header_styles.get(&layout.text_column).copied());
    if let Some(data) = sheet.all_mut("sheetData").next() {
        let rows = with_new_cells(data.raw(), cells, header, &mut styles)?;
        data.children = vec![Node::Raw(rows.into())];
    }
    if let Some((part, root)) = part.zip(styles.root).filter(|_| styles.has_changed) {
        package.replace(&part, &root);
    }
    Ok(())
}

fn widths(grid: &Grid) -> Vec<usize> {
    let width = |(name, cells): &crate::NewColumn| {
        let longest = cells.iter().map(|cell| cell.plain().chars().count()).max().unwrap_or(0);
        // A filter's button covers the end of the name.
        (longest.max(name.chars().count() + 2) + 1).clamp(WIDTHS.start, WIDTHS.end)
    };
    grid.added.iter().map(width).collect()
}
