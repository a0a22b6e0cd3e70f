//! What results are scored against: rated word pairs, analogies and relevance judgements.

use std::path::Path;

use super::{Place, Problem, ReadError, read_lines};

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
