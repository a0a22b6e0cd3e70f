//! A workbook as it was, with more cells at the ends of one sheet's rows.
//!
//! Its XML passes through untouched, so that formats, formulas and other sheets survive.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Write};

use quick_xml::events::{BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer, XmlVersion};
use rust_xlsxwriter::utility::{column_name_to_number, row_col_to_cell};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::plain_text;
use super::sheet::Grid;
use crate::Value;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn write(
    out: &mut impl Write,
    workbook: &[u8],
    sheet: &str,
    header_row: u64,
    grid: &Grid,
) -> io::Result<()> {
    let first = grid.table.columns.len();
    if first + grid.added.len() > 1 << 14 {
        return Err(io::Error::other("the sheet has no room for more columns"));
    }
    let names = grid.added.iter().map(|column| Value::Text(column.0.clone())).collect();
    let of_row = |row: usize| grid.row(row).skip(first).cloned().collect();
    let mut added: BTreeMap<u64, Vec<Value>> =
        grid.table.rows.iter().enumerate().map(|(at, row)| (row.line, of_row(at))).collect();
    added.insert(header_row, names);

    let mut old = ZipArchive::new(Cursor::new(workbook))?;
    let id = lookup(&mut old, "xl/workbook.xml", ["name", sheet], "id")?;
    let target = lookup(&mut old, "xl/_rels/workbook.xml.rels", ["Id", &id], "Target")?;
    let path = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), String::from);
    let sheet = old
        .index_for_name(&path)
        .ok_or_else(|| io::Error::other("the sheet is not where the workbook says"))?;
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        if index == sheet {
            new.start_file(&path, SimpleFileOptions::default().compression_level(Some(2)))?;
            let mut out = Writer::new(BufWriter::with_capacity(1 << 16, &mut new));
            extend_rows(BufReader::new(old.by_index(index)?), &mut out, first as u16, &added)?;
            out.into_inner().flush()?;
        } else {
            new.raw_copy_file(old.by_index_raw(index)?)?;
        }
    }
    out.write_all(new.finish()?.get_ref())
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|found| found.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// The attribute `wanted` of the element whose attribute `key` is `value`.
fn lookup(
    archive: &mut Archive,
    part: &str,
    [key, value]: [&str; 2],
    wanted: &str,
) -> io::Result<String> {
    let (mut xml, mut buffer) =
        (Reader::from_reader(BufReader::new(archive.by_name(part)?)), Vec::new());
    loop {
        match xml.read_event_into(&mut buffer).map_err(io::Error::other)? {
            Event::Start(tag) | Event::Empty(tag)
                if attribute(&tag, key).as_deref() == Some(value) =>
            {
                if let Some(found) = attribute(&tag, wanted) {
                    return Ok(found);
                }
            }
            Event::Eof => return Err(io::Error::other(format!("{part} does not list the sheet"))),
            _ => {}
        }
    }
}

/// `added` holds, by row from 1, the cells from the column `first` on.
fn extend_rows(
    xml: impl BufRead,
    out: &mut Writer<impl Write>,
    first: u16,
    added: &BTreeMap<u64, Vec<Value>>,
) -> io::Result<()> {
    let (mut xml, mut buffer, mut row) = (Reader::from_reader(xml), Vec::new(), 0);
    // Formatted but empty cells may stand where the new ones go, or to their right.
    let is_in_the_way = |cell: &BytesStart, row| {
        let letters = attribute(cell, "r").unwrap_or_default().replace(char::is_numeric, "");
        let is_column = (1..=3).contains(&letters.len())
            && letters.bytes().all(|letter| letter.is_ascii_uppercase());
        is_column && column_name_to_number(&letters) >= first && added.contains_key(&row)
    };
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(io::Error::other)? {
            Event::Eof => return Ok(()),
            Event::Empty(tag) if tag.local_name().as_ref() == "dimension" => {}
            Event::Empty(tag) if tag.local_name().as_ref() == "c" && is_in_the_way(&tag, row) => {}
            Event::Start(tag) if tag.local_name().as_ref() == "c" && is_in_the_way(&tag, row) => {
                xml.read_to_end_into(tag.name(), &mut Vec::new()).map_err(io::Error::other)?;
            }
            Event::Empty(tag) if tag.local_name().as_ref() == "row" => {
                row = attribute(&tag, "r").and_then(|row| row.parse().ok()).unwrap_or(row + 1);
                out.write_event(Event::Empty(tag))?;
            }
            Event::Start(tag) if tag.local_name().as_ref() == "row" => {
                row = attribute(&tag, "r").and_then(|row| row.parse().ok()).unwrap_or(row + 1);
                let kept = tag.attributes().flatten().filter(|kept| kept.key.as_ref() != "spans");
                out.write_event(Event::Start(BytesStart::new(tag.name().0).with_attributes(kept)))?;
            }
            Event::End(tag) if tag.local_name().as_ref() == "row" => {
                let prefix = tag.name().0.trim_end_matches("row");
                for (value, column) in added.get(&row).into_iter().flatten().zip(first..) {
                    write_cell(out, prefix, &row_col_to_cell(row as u32 - 1, column), value)?;
                }
                out.write_event(Event::End(tag))?;
            }
            event => out.write_event(event)?,
        }
    }
}

fn write_cell(
    out: &mut Writer<impl Write>,
    prefix: &str,
    place: &str,
    value: &Value,
) -> io::Result<()> {
    if value.is_blank() {
        return Ok(());
    }
    let (name, text) = (|name| format!("{prefix}{name}"), value.plain());
    let contents = |out: &mut Writer<_>, inner| {
        let text = plain_text(&text);
        out.create_element(name(inner)).write_text_content(BytesText::new(&text)).map(drop)
    };
    let cell = out.create_element(name("c")).with_attribute(("r", place));
    match value.number() {
        Some(_) => cell.write_inner_content(|out| contents(out, "v")),
        None => cell.with_attribute(("t", "inlineStr")).write_inner_content(|out| {
            out.create_element(name("is")).write_inner_content(|out| contents(out, "t")).map(drop)
        }),
    }
    .map(drop)
}
