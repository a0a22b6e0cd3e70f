//! The tables that Excel's "Format as Table" makes. Sorting one moves only the columns inside it.

use std::io;
use std::ops::RangeInclusive;

use super::area::{Area, widen};
use super::package::Package;
use super::xml::Element;

pub(super) struct ExcelTable {
    part: String,
    pub area: Area,
    /// Its rows of totals, at its end.
    pub totals: RangeInclusive<usize>,
    pub names: Vec<String>,
}

impl ExcelTable {
    pub fn all_in(package: &mut Package, sheet: &str) -> io::Result<Vec<Self>> {
        let mut tables = Vec::new();
        for found in package.relationships(sheet)?.into_iter().filter(|found| found.kind == "table")
        {
            let xml = package.read(&found.part)?;
            let root = Element::root(&xml)?;
            let Some(area) = Area::of(&root) else { continue };
            let last_of_data =
                area.bottom.saturating_sub(root.number("totalsRowCount").unwrap_or(0));
            let columns = root.all("tableColumns").flat_map(|list| list.all("tableColumn"));
            let names = columns.filter_map(|column| Some(column.get("name")?.into())).collect();
            let totals = last_of_data + 1..=area.bottom;
            tables.push(Self { part: found.part, area, totals, names });
        }
        Ok(tables)
    }

    /// Takes in the columns to its right. Each name must be the text of that column's header.
    pub fn add_columns(&self, package: &mut Package, names: &[String]) -> io::Result<()> {
        // A table that a query fills must also tell the query which columns are not its own.
        let query = package.related(&self.part, "queryTable")?;
        let xml = query.as_ref().map(|query| package.read(&query.part)).transpose()?;
        let mut root = xml.as_deref().map(Element::root).transpose()?;
        let mut refresh = root.as_mut().and_then(|root| root.all_mut("queryTableRefresh").next());
        package.edit(&self.part, |table| {
            widen(table, self.area.right + names.len());
            let Some(list) = table.all_mut("tableColumns").next() else { return };
            for name in names {
                let id = next_id(list, "tableColumn");
                let name = name.replace('\r', "_x000d_").replace('\n', "_x000a_");
                let mut column = list.sibling("tableColumn").with("id", id).with("name", name);
                if let Some(field) = refresh.as_mut().and_then(|it| add_unbound_field(it, id)) {
                    column = column.with("uniqueName", id).with("queryTableFieldId", field);
                }
                list.push(column);
            }
            list.set("count", list.all("tableColumn").count());
        })?;
        if let Some((query, root)) = query.zip(root) {
            package.replace(&query.part, &root);
        }
        Ok(())
    }
}

fn next_id(list: &Element, entry: &str) -> usize {
    1 + list.all(entry).filter_map(|entry| entry.number("id")).max().unwrap_or(0)
}

/// Gives the new field's id.
fn add_unbound_field(refresh: &mut Element, column_id: usize) -> Option<usize> {
    let declared = refresh.number("nextId").unwrap_or(1);
    let fields = refresh.all_mut("queryTableFields").next()?;
    let id = next_id(fields, "queryTableField").max(declared);
    let field = fields.sibling("queryTableField").with("id", id);
    fields.push(field.with("dataBound", 0).with("tableColumnId", column_id));
    fields.set("count", fields.all("queryTableField").count());
    refresh.set("nextId", id + 1);
    refresh.set("unboundColumnsRight", 1 + refresh.number("unboundColumnsRight").unwrap_or(0));
    Some(id)
}
