//! Exports of literature searches: RIS, BibTeX and PubMed's format.

use biblib::{BibParser, Citation, CitationParser, PubMedParser, RisParser};

use crate::Value;
use crate::read::{InputFormat, Problem, Rows};

const FIELDS: [&str; 5] = ["title", "year", "journal", "doi", "text"];

pub(in crate::read) fn rows(text: &str, format: InputFormat) -> Result<Rows, Problem> {
    let (name, parser): (_, &dyn CitationParser) = match format {
        InputFormat::Ris => ("RIS", &RisParser::new()),
        InputFormat::Bibtex => ("BibTeX", &BibParser::new()),
        _ => ("PubMed", &PubMedParser::new()),
    };
    let text = if format == InputFormat::Bibtex { &with_plain_names(text) } else { text };
    let parse = || parser.parse(text).map_err(|error| Problem::damaged(name, error));
    let rows = Problem::unless_panic(name, parse)?.into_iter().map(row).collect();
    Ok(Rows::of_values(FIELDS.map(String::from).into(), rows))
}

/// Scopus writes field names such as `funding_text 1`, which BibTeX does not allow.
fn with_plain_names(bibtex: &str) -> String {
    let is_name = |name: &str| {
        name.chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_' || letter.is_whitespace())
    };
    let mend = |line: &str| match line.split_once('=') {
        Some((name, value)) if is_name(name) && value.trim_start().starts_with('{') => {
            format!("{}={value}", name.split_whitespace().collect::<Vec<_>>().join("_"))
        }
        _ => line.into(),
    };
    bibtex.split_inclusive('\n').map(mend).collect()
}

/// Its text is its title and its abstract.
fn row(paper: Citation) -> Vec<Value> {
    let text = format!("{}\n\n{}", paper.title, paper.abstract_text.unwrap_or_default());
    let optional = |value: Option<String>| value.map_or(Value::Empty, Value::Text);
    vec![
        Value::Text(paper.title),
        paper.date.map_or(Value::Empty, |date| Value::Whole(date.year.into())),
        optional(paper.journal.or(paper.journal_abbr)),
        optional(paper.doi),
        Value::Text(text.trim().into()),
    ]
}
