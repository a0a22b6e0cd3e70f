//! Documents, read and counted but not yet fitted.

use std::ops::Range;

use lsa_core::{Csr, CsrView};
use lsa_counts::{Analyzer, Corpus, Strings, Tally, TextOptions};
use lsa_sparse::{build_rows, check_counts};

use crate::{ModelError, Result};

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
    /// Without a label.
    pub fn new(id: impl ToString, text: impl Into<String>) -> Self {
        Self { id: id.to_string(), label: None, text: text.into() }
    }
}

impl AsRef<str> for Document {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// The counts, ids, labels and excerpts of some documents. Their full text is gone.
#[derive(Clone, Debug)]
pub struct Collection {
    pub(crate) analyzer: Analyzer,
    pub(crate) tally: Tally<f64>,
    pub(crate) catalog: Catalog,
    /// The words in their order, where a refit could not do without that.
    pub(crate) order: Option<Corpus>,
}

/// All that is known of each row, but for its words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Catalog {
    pub ids: Strings,
    /// Empty for a document without one.
    pub labels: Strings,
    pub excerpts: Option<Strings>,
    /// If rows are passages, the characters of its document that each spans. Ids then repeat.
    pub places: Vec<[u64; 2]>,
    /// More fields, by name.
    pub fields: Vec<(String, Strings)>,
    /// What reading left out, by reason.
    pub skipped: Vec<(String, u64)>,
    /// Whether the rows came as counts, so that no rules of ours were applied to them.
    pub is_from_counts: bool,
    /// The number that a file of counts gave its first term.
    pub first_term: Option<u8>,
}

/// The rows of each document. `places` is empty, or has an entry for each row.
pub(crate) fn document_spans(rows: usize, places: &[[u64; 2]]) -> Vec<Range<usize>> {
    let mut spans = Vec::<Range<usize>>::new();
    for row in 0..rows {
        match spans.last_mut() {
            Some(span) if !starts_document(places, row) => span.end += 1,
            _ => spans.push(row..row + 1),
        }
    }
    spans
}

fn starts_document(places: &[[u64; 2]], row: usize) -> bool {
    places.get(row).is_none_or(|place| place[0] == 0)
}

/// A row for each span, with the sum of its rows.
pub(crate) fn sum_rows(counts: CsrView<f64>, spans: &[Range<usize>]) -> Csr<f64> {
    build_rows((spans.len(), counts.cols()), |at, out| {
        let rows = counts.slice_outer(spans[at].clone());
        let mut entries: Vec<_> = rows.indices().iter().zip(rows.data()).collect();
        entries.sort_by_key(|entry| entry.0);
        for run in entries.chunk_by(|a, b| a.0 == b.0) {
            out.push(*run[0].0, run.iter().map(|entry| entry.1).sum());
        }
    })
}

impl Catalog {
    /// The row at which each document starts.
    pub fn first_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.ids.len()).filter(|&row| starts_document(&self.places, row))
    }

    /// Each field has a value for each document.
    pub fn set_fields(&mut self, fields: Vec<(String, Vec<String>)>) {
        let by_row = |(name, values): (String, Vec<String>)| {
            let (mut values, mut value) = (values.iter(), "");
            let of_row = |row| {
                if starts_document(&self.places, row) {
                    value = values.next().map_or("", String::as_str);
                }
                value
            };
            (name, (0..self.ids.len()).map(of_row).collect())
        };
        self.fields = fields.into_iter().map(by_row).collect();
    }

    /// Some rows of each, one after another. The first says what is known of a row.
    fn gather<'a>(parts: impl Iterator<Item = (&'a Self, &'a [usize])> + Clone) -> Self {
        let rows =
            || parts.clone().flat_map(|(part, rows)| rows.iter().map(move |&row| (part, row)));
        let strings = |of: &dyn Fn(&'a Self) -> Option<&'a Strings>| -> Strings {
            rows().map(|(part, row)| of(part).map_or("", |all| &all[row])).collect()
        };
        let first = parts.clone().next().expect("there is a part").0;
        let places = rows().map(|(part, row)| part.places.get(row).copied().unwrap_or_default());
        let field = |(name, _): &(String, Strings)| {
            let values =
                strings(&|part| Some(&part.fields.iter().find(|field| field.0 == *name)?.1));
            (name.clone(), values)
        };
        Self {
            ids: strings(&|part| Some(&part.ids)),
            labels: strings(&|part| Some(&part.labels)),
            excerpts: first.excerpts.is_some().then(|| strings(&|part| part.excerpts.as_ref())),
            places: places.filter(|_| !first.places.is_empty()).collect(),
            skipped: first.skipped.clone(),
            is_from_counts: first.is_from_counts,
            first_term: first.first_term,
            fields: first.fields.iter().map(field).collect(),
        }
    }
}

impl Collection {
    /// From a matrix that was counted elsewhere. Without names the terms are `t000001` and so on,
    /// and the ids are the row numbers from 1. An empty label is none.
    pub fn of_counts(
        counts: CsrView<f64>,
        terms: Option<&[String]>,
        ids: Option<&[String]>,
        labels: Option<&[String]>,
    ) -> Result<Self> {
        check_counts(counts, f64::from)?;
        let named = |side,
                     names: Option<&[String]>,
                     len: usize,
                     default: &dyn Fn(usize) -> String| {
            let names: Strings = names
                .map_or_else(|| (1..=len).map(default).collect(), |names| names.iter().collect());
            let repeated = names.first_repeat().map(|(first, _)| &names[first]);
            let is_short = names.len() < len || names.iter().any(str::is_empty);
            let bad =
                repeated.or(names.iter().nth(len)).or(is_short.then_some("")).map(String::from);
            bad.map_or(Ok(names), |name| Err(ModelError::Names(side, name)))
        };
        let digits = counts.cols().to_string().len().max(6);
        let terms = named("terms", terms, counts.cols(), &|column| format!("t{column:0digits$}"))?;
        let ids = named("documents", ids, counts.rows(), &|row| row.to_string())?;
        let labels = labels.map_or_else(|| ids.iter().map(|_| "").collect(), Strings::from_iter);
        if labels.len() != ids.len() {
            return Err(ModelError::NoLabels);
        }
        let analyzer = TextOptions::default().analyzer(None);
        let catalog = Catalog { ids, labels, is_from_counts: true, ..Catalog::default() };
        Ok(Self { analyzer, tally: Tally::of_matrix(counts, &terms), catalog, order: None })
    }

    /// Some rows of collections that were read by the same rules, one after another.
    pub(crate) fn gather(parts: &[(&Self, &[usize])]) -> Self {
        let tallies: Vec<_> = parts.iter().map(|&(part, rows)| (&part.tally, rows)).collect();
        let orders = parts.iter().filter(|part| !part.1.is_empty());
        let orders: Option<Vec<_>> =
            orders.map(|&(part, rows)| Some((part.order.as_ref()?, rows))).collect();
        let has_order = parts[0].0.order.is_some();
        Self {
            order: orders
                .filter(|all| has_order && !all.is_empty())
                .map(|all| Corpus::gather(&all)),
            analyzer: parts[0].0.analyzer.clone(),
            tally: Tally::gather(&tallies),
            catalog: Catalog::gather(parts.iter().map(|&(part, rows)| (&part.catalog, rows))),
        }
    }

    /// The rows of each document.
    pub(crate) fn spans(&self) -> Vec<Range<usize>> {
        document_spans(self.catalog.ids.len(), &self.catalog.places)
    }

    /// With one row for each document, however many passages it had.
    pub(crate) fn into_whole_documents(self) -> Self {
        let spans = self.spans();
        let firsts: Vec<usize> = self.catalog.first_rows().collect();
        let catalog = Catalog::gather([(&self.catalog, &firsts[..])].into_iter());
        Self {
            tally: Tally { matrix: sum_rows(self.tally.matrix.view(), &spans), ..self.tally },
            catalog: Catalog { places: Vec::new(), ..catalog },
            order: None,
            analyzer: self.analyzer,
        }
    }

    /// Notes whether its file numbered the terms from 0 or from 1, which a later file may not show.
    pub fn with_first_term(mut self, number: u8) -> Self {
        self.catalog.first_term = Some(number);
        self
    }

    /// With the ids that follow `highest` in place of its own.
    pub fn numbered_after(mut self, highest: u64) -> Self {
        let numbers = 1..=self.ids().len() as u64;
        self.catalog.ids = numbers.map(|row| highest.saturating_add(row).to_string()).collect();
        self
    }

    /// Leaves out the excerpts and the order of the words, so that a model of it holds no running text.
    pub fn without_excerpts(mut self) -> Self {
        self.order = None;
        self.catalog.excerpts = None;
        self
    }

    /// With more fields to group documents by: each a name, and a value for each document.
    pub fn with_fields(mut self, fields: Vec<(String, Vec<String>)>) -> Self {
        self.catalog.set_fields(fields);
        self
    }

    /// The documents' ids, in order.
    pub fn ids(&self) -> &Strings {
        &self.catalog.ids
    }

    /// The rules that the text was read by.
    pub fn analyzer(&self) -> &Analyzer {
        &self.analyzer
    }
}
