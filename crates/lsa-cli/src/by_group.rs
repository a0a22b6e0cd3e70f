//! `--by`: themes by group, for `topics` and `cluster`.

use lsa_io::Cell;
use lsa_rs::Result;
use lsa_rs::rows::{GroupShare, Pole, Source};

use crate::output::Format;
use crate::session::Session;

const COLUMNS: [&str; 10] =
    ["name", "group", "count", "total", "share", "low", "high", "lift", "lift_low", "lift_high"];

/// `noun` is what a theme is called, and `field` what the groups are of.
pub fn print(
    rows: &[GroupShare],
    [noun, field]: [&str; 2],
    format: Format,
    session: &Session,
) -> Result<()> {
    if format != Format::Table {
        let pole = rows.first().and_then(|row| row.pole).map(|_| "pole");
        let columns: Vec<_> = [noun].into_iter().chain(COLUMNS).chain(pole).collect();
        return session.print_columns(format, &columns, rows);
    }
    let mut cells = Vec::new();
    for theme in rows.chunk_by(|a, b| (a.source, a.pole) == (b.source, b.pole)) {
        cells.extend(theme.iter().enumerate().map(|(at, row)| for_people(row, at == 0)));
    }
    let columns = [noun, "name", field, "count", "share", "95% interval", "lift", ""];
    session.print_cells(format, &columns, &cells)
}

fn for_people(row: &GroupShare, is_first: bool) -> Vec<Cell<'_>> {
    let verdict = match row.lift_low.zip(row.lift_high) {
        Some((low, _)) if low > 1.0 => "more",
        Some((_, high)) if high < 1.0 => "less",
        _ => "",
    };
    let (Source::Topic(theme) | Source::Cluster(theme)) = row.source;
    let number: Cell = match row.pole {
        None => theme.number().into(),
        Some(Pole::Positive) => format!("{} +", theme.number()).into(),
        Some(Pole::Negative) => format!("{} -", theme.number()).into(),
    };
    vec![
        is_first.then_some(number).into(),
        is_first.then_some(row.name.as_str()).into(),
        row.group.as_deref().unwrap_or("(empty)").into(),
        row.count.into(),
        format!("{:5.1}%", 100.0 * row.share).into(),
        format!("{:.1} to {:.1}", 100.0 * row.low, 100.0 * row.high).into(),
        row.lift.map(|lift| format!("{lift:.2}")).into(),
        verdict.into(),
    ]
}
