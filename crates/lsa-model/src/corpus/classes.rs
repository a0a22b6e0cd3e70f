//! Labels, numbered.

use std::borrow::Cow;
use std::collections::BTreeMap;

use icu_normalizer::ComposingNormalizerBorrowed;
use lsa_core::category_key;

use crate::error::{ModelError, Result};

/// The distinct labels of some documents. Spellings of one value, such as `1` and `1.0`, are one label.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Classes {
    /// The labels, in byte order.
    pub names: Vec<String>,
    /// The place in `names` of each document's label, if it has one.
    pub of_row: Vec<Option<usize>>,
}

impl Classes {
    /// Numbers the labels of some rows. An empty label is none.
    pub fn of<'a>(labels: impl Iterator<Item = &'a str>) -> Self {
        let labels: Vec<_> = labels.collect();
        // A label is named by its shortest spelling.
        let mut name_of = BTreeMap::<Cow<str>, &str>::new();
        for &label in labels.iter().filter(|label| !label.is_empty()) {
            let name = name_of.entry(key(label)).or_insert(label);
            *name = std::cmp::min_by_key(*name, label, |name| (name.len(), *name));
        }
        // Among other whole numbers `1.0` is a 1, but beside `1.1` it may be a version.
        if name_of.keys().all(|key| key.parse::<i64>().is_ok()) {
            name_of
                .iter_mut()
                .filter(|(_, name)| name.contains('.'))
                .for_each(|(_, name)| *name = category_key(name));
        }
        let mut names: Vec<&str> = name_of.values().copied().collect();
        names.sort_unstable();
        let place = |label: &&str| names.binary_search(name_of.get(&key(label))?).ok();
        let of_row = labels.iter().map(place).collect();
        Self { names: names.into_iter().map(String::from).collect(), of_row }
    }

    /// The spelling by which labels and the values of fields are compared.
    pub fn key(label: &str) -> Cow<'_, str> {
        key(label)
    }

    /// [`find`](Self::find), with an error that lists the labels.
    pub fn require(&self, label: &str) -> Result<usize> {
        self.find(label).ok_or_else(|| ModelError::UnknownLabel {
            label: label.into(),
            known: self.names.iter().take(30).cloned().collect(),
        })
    }

    /// The place in `names` of a label, however it is spelled.
    pub fn find(&self, label: &str) -> Option<usize> {
        self.names.iter().position(|name| key(name) == key(label))
    }
}

/// macOS writes the accents in a folder's name as characters of their own.
fn key(label: &str) -> Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(category_key(label))
}

#[test]
fn accents_are_the_same_however_they_are_composed() {
    let classes = Classes::of(["cafe\u{301}", "caf\u{e9}", "cafe"].into_iter());
    assert_eq!(classes.names, ["cafe", "caf\u{e9}"]);
    assert_eq!(classes.of_row, [Some(1), Some(1), Some(0)]);
}
