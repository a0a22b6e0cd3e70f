//! A document, and streams of them in batches.

use std::error::Error;

use crate::error::{ModelError, Result};

/// Text that is read while the batch before it is counted.
const BATCH_BYTES: usize = 2 << 20;
const BATCH_DOCUMENTS: usize = 8192;

/// A text, with its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// Unique in its collection.
    pub id: String,
    /// Its class, if it has one.
    pub label: Option<String>,
    /// What is counted.
    pub text: String,
}

impl Document {
    /// A document without a label.
    pub fn new(id: impl ToString, text: impl Into<String>) -> Self {
        Self { id: id.to_string(), label: None, text: text.into() }
    }
}

impl AsRef<str> for Document {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// A document, with the values of the fields that a model is to keep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its id, label and text.
    pub document: Document,
    /// A value for each kept field. Those that are left out are empty.
    pub fields: Vec<String>,
    /// The page or slide on which it starts, if it is a part of a file that has them.
    pub page: Option<u32>,
    /// A number for the state of the file that it was read from, or 0. A model keeps it for as long
    /// as it has all of that file's documents.
    pub stamp: u64,
}

impl From<Document> for Entry {
    fn from(document: Document) -> Self {
        Self { document, fields: Vec::new(), page: None, stamp: 0 }
    }
}

impl AsRef<str> for Entry {
    fn as_ref(&self) -> &str {
        &self.document.text
    }
}

impl Entry {
    pub(crate) fn bytes(&self) -> usize {
        let Document { id, label, text } = &self.document;
        [id, text].into_iter().chain(label).chain(&self.fields).map(String::len).sum()
    }
}

/// Hands `documents` to `consume` a few megabytes at a time, reading the next batch meanwhile.
pub fn in_batches<E: Error + Send + Sync + 'static, F: From<ModelError> + Send>(
    documents: impl Iterator<Item = Result<impl Into<Entry>, E>> + Send,
    mut consume: impl FnMut(&[Entry]) -> Result<(), F> + Send,
) -> Result<(), F> {
    let mut documents = documents.fuse();
    let mut next_batch = || {
        let mut batch = Vec::new();
        let mut bytes = 0;
        while bytes < BATCH_BYTES && batch.len() < BATCH_DOCUMENTS {
            let Some(document) = documents.next() else { break };
            let entry: Entry = document.map_err(|error| ModelError::Input(error.into()))?.into();
            bytes += entry.bytes();
            batch.push(entry);
        }
        Ok::<_, ModelError>(batch)
    };
    let mut batch = next_batch()?;
    while !batch.is_empty() {
        let (next, consumed) = rayon::join(&mut next_batch, || consume(&batch));
        consumed?;
        batch = next?;
    }
    Ok(())
}
