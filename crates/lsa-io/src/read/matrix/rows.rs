//! LDA-C and SVMlight: a document a line, as a number and then `term:count` pairs.

use std::path::Path;

use super::entries::{Entries, MAX_SIDE};
use super::{CountMatrix, Lines, Place, ReadError, invalid, parse_count};

pub(super) fn starts_as_lda_c(path: &Path) -> bool {
    let line = Lines::open(&Place::of(path), None).and_then(|mut lines| lines.next_line());
    line.ok().flatten().is_some_and(|line| {
        let mut words = line.split_ascii_whitespace();
        let declared = words.next().and_then(|word| word.parse::<usize>().ok());
        let pairs = words.map(pair).collect::<Option<Vec<_>>>();
        pairs.is_some_and(|pairs| !pairs.is_empty() && Some(pairs.len()) == declared)
    })
}

fn pair(word: &str) -> Option<(u64, f64)> {
    let (term, count) = word.split_once(':')?;
    Some((term.parse::<u32>().ok()?.into(), parse_count(count)?))
}

pub(super) fn read(mut lines: Lines, is_labelled: bool) -> Result<CountMatrix, ReadError> {
    let mut entries = Entries::within(lines.memory);
    let mut labels = Vec::new();
    let mut line = String::new();
    let mut rows = 0;
    let mut cols = 1;
    let mut has_zero = !is_labelled;
    while lines.read_line(&mut line)? {
        let data = line.split('#').next().unwrap_or_default();
        let mut words = data.split_ascii_whitespace().peekable();
        if words.peek().is_none() {
            continue;
        }
        rows += 1;
        // With several labels a document, one that has none starts with its first pair.
        let first = words.next_if(|word| !word.contains(':')).unwrap_or_default();
        let mut pairs = 0;
        for word in words.filter(|word| !word.starts_with("qid:")) {
            let what = || format!("`{word:.40}` is not `term:count`; mend it");
            let (term, count) = pair(word).ok_or_else(|| invalid(&lines, what()))?;
            (pairs, cols, has_zero) = (pairs + 1, cols.max(term + 1), has_zero || term == 0);
            entries.push((MAX_SIDE, MAX_SIDE), rows, term + 1, count).map_err(|_| {
                invalid(
                    &lines,
                    format!("`{word:.40}` is no count: it must be finite and not negative"),
                )
            })?;
        }
        if is_labelled {
            labels.push(first.to_owned());
        } else if first.parse() != Ok(pairs) {
            let what = format!("it starts with `{first:.20}`, but has {pairs} terms");
            return Err(invalid(&lines, what + "; mend it, or choose another --input-format"));
        }
    }
    if rows == 0 {
        return Err(invalid(&lines, "it holds no documents; give a file with one a line"));
    }
    let counts = entries.assemble((rows, cols), u32::from(!has_zero));
    Ok(CountMatrix {
        counts: counts.map_err(|what| invalid(&lines, what))?,
        labels: labels.iter().any(|label| *label != labels[0]).then_some(labels),
        open_from: Some(usize::from(!has_zero)),
    })
}
