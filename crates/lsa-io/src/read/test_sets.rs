//! What results are scored against: pairs of words or texts, analogies and relevance judgements.

use std::path::Path;

use super::fields::Selector;
use super::lines::Lines;
use super::source::{Contents, Source, extension};
use super::{Encoding, Entry, Place, Problem, ReadError, ReadOptions, read_lines};

/// Lines of two words and a number, apart by tabs, commas or spaces. A header and `#` lines are skipped.
pub fn read_word_pairs(path: &Path) -> Result<Vec<(String, String, f64)>, ReadError> {
    let mut is_first = true;
    records(path, "two words and a score", |line| {
        let separator =
            ['\t', ',', ';'].into_iter().find(|&separator| line.contains(separator)).unwrap_or(' ');
        let fields: Vec<_> = line
            .split(separator)
            .map(|field| field.trim().trim_matches('"'))
            .filter(|field| !field.is_empty())
            .collect();
        let [first, second, score, ..] = fields[..] else { return None };
        let may_be_header = std::mem::take(&mut is_first);
        match score.replace(',', ".").parse::<f64>() {
            Ok(score) if score.is_finite() => Some(Some((first.into(), second.into(), score))),
            _ => may_be_header.then_some(None),
        }
    })
}

/// Lines `a b c d`, for "a is to b as c is to d". Section lines, which start with `:`, are skipped.
pub fn read_analogies(path: &Path) -> Result<Vec<[String; 4]>, ReadError> {
    records(path, "four words", |line| match line.starts_with(':') {
        true => Some(None),
        false => {
            line.split_whitespace().map(String::from).collect::<Vec<_>>().try_into().ok().map(Some)
        }
    })
}

/// TREC's lines `query 0 document grade`, or the same without the 0. A header is skipped.
pub fn read_qrels(path: &Path) -> Result<Vec<(String, String, i32)>, ReadError> {
    let mut is_first = true;
    records(path, "a query, 0, a document and a whole grade", |line| {
        let fields: Vec<_> = line.split_whitespace().collect();
        let ([query, _, document, grade] | [query, document, grade]) = fields[..] else {
            return None;
        };
        let judgement = grade.parse().ok().map(|grade| (query.into(), document.into(), grade));
        (std::mem::take(&mut is_first) || judgement.is_some()).then_some(judgement)
    })
}

/// The columns `a` and `b` of a table. In a file without them: lines of two texts with a tab between.
pub fn read_text_pairs(
    path: &Path,
    encoding: Option<Encoding>,
) -> Result<Vec<[String; 2]>, ReadError> {
    let options = ReadOptions {
        encoding,
        text_fields: vec!["a".into()],
        kept_fields: vec!["b".into()],
        ..Default::default()
    };
    let mut selector = Selector::new(&options);
    let source = Source::named(path);
    let mut lines = match source.open(&options, &mut selector) {
        Ok(Contents::Rows(rows)) => {
            let pair = |mut entry: Entry| [entry.text, entry.kept.remove(0)];
            return selector
                .entries(rows.rows, source.place)
                .map(|entry| entry.map(pair))
                .collect();
        }
        Ok(Contents::Text(lines) | Contents::Paragraphs(lines, _)) => lines,
        Err(ReadError { problem: Problem::NoField { .. }, .. }) if extension(path) == "tsv" => {
            Lines::open(&source.place, encoding)?
        }
        Err(ReadError { place, problem: Problem::NoField { .. } }) => {
            return Err(place.error(Problem::Pairs));
        }
        Err(error) => return Err(error),
    };
    let mut pairs = Vec::new();
    while let Some(line) = lines.next_line()? {
        match line.trim_end().split('\t').collect::<Vec<_>>()[..] {
            [""] => {}
            ["a" | "A", "b" | "B"] if pairs.is_empty() => {}
            [a, b] => pairs.push([a.into(), b.into()]),
            _ => return Err(lines.error(Problem::Pairs)),
        }
    }
    Ok(pairs)
}

/// `parse` gives `None` for a bad line, and `Some(None)` for one to skip.
fn records<T>(
    path: &Path,
    expected: &'static str,
    mut parse: impl FnMut(&str) -> Option<Option<T>>,
) -> Result<Vec<T>, ReadError> {
    let (lines, _) = read_lines(path, None)?;
    let data = lines.iter().zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    let parsed = data.map(|(line, number)| {
        parse(line).ok_or_else(|| Place::of(path).at(number).error(Problem::Line(expected)))
    });
    parsed.filter_map(Result::transpose).collect()
}
