//! Labels, numbered.

use std::collections::BTreeMap;

use lsa_core::category_key;

/// The distinct labels of some documents. Spellings of one value, such as `1` and `1.0`, are one label.
#[derive(Clone, Debug, PartialEq)]
pub struct Classes {
    /// In byte order.
    pub names: Vec<String>,
    /// The place in `names` of each document's label, if it has one.
    pub of_row: Vec<Option<usize>>,
}

impl Classes {
    pub(crate) fn of<'a>(labels: impl Iterator<Item = &'a str>) -> Self {
        let labels: Vec<_> = labels.collect();
        // A label is named by its shortest spelling.
        let mut name_of = BTreeMap::<&str, &str>::new();
        for &label in labels.iter().filter(|label| !label.is_empty()) {
            let name = name_of.entry(category_key(label)).or_insert(label);
            *name = std::cmp::min_by_key(*name, label, |name| (name.len(), *name));
        }
        // Among other whole numbers `1.0` is a 1, but beside `1.1` it may be a version.
        if name_of.keys().all(|key| key.parse::<i64>().is_ok()) {
            name_of
                .iter_mut()
                .filter(|(_, name)| name.contains('.'))
                .for_each(|(key, name)| *name = key);
        }
        let mut names: Vec<&str> = name_of.values().copied().collect();
        names.sort_unstable();
        let place = |label: &&str| names.binary_search(name_of.get(category_key(label))?).ok();
        let of_row = labels.iter().map(place).collect();
        Self { names: names.into_iter().map(String::from).collect(), of_row }
    }

    /// The place in `names` of a label, however it is spelled.
    pub fn find(&self, label: &str) -> Option<usize> {
        self.names.iter().position(|name| category_key(name) == category_key(label))
    }
}
