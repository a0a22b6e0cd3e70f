//! What the model's file holds of each document, beside its counts and vector.

use std::collections::BTreeSet;

use lsa_counts::Strings;
use lsa_store::{Container, StringArray};

use crate::metadata::require;
use crate::{ModelError, Result};

/// The ids, labels and excerpts of a model's documents, by row.
pub struct Documents {
    ids: StringArray,
    labels: StringArray,
    excerpts: Option<StringArray>,
}

impl Documents {
    pub(crate) fn put(
        container: &mut Container,
        ids: Strings,
        labels: Strings,
        excerpts: Option<Strings>,
    ) {
        container.put_strings("ids", ids.into_parts());
        container.put_strings("labels", labels.into_parts());
        if let Some(excerpts) = excerpts {
            container.put_strings("excerpts", excerpts.into_parts());
        }
    }

    pub(crate) fn open(container: &Container, rows: usize) -> Result<Self> {
        let (ids, labels) = (container.strings("ids")?, container.strings("labels")?);
        require(ids.len() == rows && labels.len() == rows, "ids")?;
        let excerpts =
            container.contains("excerpts").then(|| container.strings("excerpts")).transpose()?;
        Ok(Self { ids, labels, excerpts })
    }

    /// The id of a row.
    pub fn id(&self, row: usize) -> Result<&str> {
        Ok(self.ids.get(row)?)
    }

    /// The label of a row, if it has one.
    pub fn label(&self, row: usize) -> Result<Option<&str>> {
        Ok(Some(self.labels.get(row)?).filter(|label| !label.is_empty()))
    }

    /// The labels, numbered.
    pub fn classes(&self) -> Result<Classes> {
        Ok(Classes::of(self.labels.iter().collect::<Result<Vec<_>, _>>()?.into_iter()))
    }

    /// The start of a row's text, if the model holds excerpts.
    pub fn excerpt(&self, row: usize) -> Result<Option<&str>> {
        Ok(self.excerpts.as_ref().map(|excerpts| excerpts.get(row)).transpose()?)
    }

    /// Whether the model holds excerpts.
    pub fn has_excerpts(&self) -> bool {
        self.excerpts.is_some()
    }

    /// The row of an id.
    pub fn row(&self, id: &str) -> Result<usize> {
        for (row, candidate) in self.ids.iter().enumerate() {
            if candidate? == id {
                return Ok(row);
            }
        }
        Err(ModelError::UnknownDocument { id: id.into(), example: self.id(0)?.into() })
    }
}

/// The distinct labels of some documents.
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
        let distinct: BTreeSet<_> = labels.iter().filter(|label| !label.is_empty()).collect();
        let names: Vec<String> = distinct.into_iter().map(|&name| name.into()).collect();
        let of_row = labels
            .iter()
            .map(|label| names.binary_search_by(|name| name.as_str().cmp(label)).ok())
            .collect();
        Self { names, of_row }
    }
}
