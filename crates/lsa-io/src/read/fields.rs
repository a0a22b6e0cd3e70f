//! From a row of named fields to a record, for every format that has fields.

use std::collections::BTreeSet;

use super::{Entry, Problem, ReadOptions};

/// One record of a file with fields.
pub(super) trait Row {
    fn names(&self) -> impl Iterator<Item = &str>;

    /// The text of the field at `index`, empty for null. `Ok(None)` if it is no kind of text.
    fn text(&self, index: usize) -> Result<Option<String>, Problem>;
}

struct Field {
    name: String,
    flag: &'static str,
    /// A field that the user named must be in some record.
    must_appear: bool,
}

impl Field {
    fn new(named: Option<&String>, default: &str, flag: &'static str) -> Self {
        Self {
            name: named.map_or(default, String::as_str).into(),
            flag,
            must_appear: named.is_some(),
        }
    }

    /// By its exact name, or else in any letter case and with any spaces around it.
    fn index(&self, row: &impl Row) -> Result<Option<usize>, Problem> {
        if let Some(exact) = row.names().position(|name| name == self.name) {
            return Ok(Some(exact));
        }
        let lower = |name| str::trim(name).chars().flat_map(char::to_lowercase);
        let matches: Vec<_> =
            row.names().enumerate().filter(|(_, name)| lower(name).eq(lower(&self.name))).collect();
        match matches[..] {
            [] => Ok(None),
            [(index, _)] => Ok(Some(index)),
            _ => {
                let found = matches.iter().map(|entry| entry.1.into()).collect();
                Err(Problem::AmbiguousField { found, flag: self.flag })
            }
        }
    }

    fn read(&mut self, row: &impl Row) -> Result<Option<String>, Problem> {
        let Some(index) = self.index(row)? else { return Ok(None) };
        self.must_appear = false;
        row.text(index)?
            .map(Some)
            .ok_or_else(|| Problem::NotText { name: self.name.clone(), flag: self.flag })
    }

    /// Trimmed, and absent if that leaves nothing.
    fn read_short(&mut self, row: &impl Row) -> Result<Option<String>, Problem> {
        Ok(self.read(row)?.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty()))
    }

    fn missing<'a>(&self, found: impl Iterator<Item = &'a str>) -> Problem {
        Problem::NoField {
            name: self.name.clone(),
            found: found.map(String::from).collect(),
            flag: self.flag,
        }
    }
}

/// Picks the text, id and label from each row of one file.
pub(super) struct Selector {
    text: Vec<Field>,
    id: Field,
    label: Field,
    filters: Vec<(Field, Vec<String>)>,
    /// Of the first row, for messages.
    names: BTreeSet<String>,
}

impl Selector {
    pub fn new(options: &ReadOptions) -> Self {
        let text_field = |name| Field::new(name, "text", "--text-field");
        let mut text: Vec<_> = options.text_fields.iter().map(Some).map(text_field).collect();
        text.extend(text.is_empty().then(|| text_field(None)));
        let filtered: BTreeSet<_> = options.filters.iter().map(|filter| &filter.0).collect();
        let filter = |name| {
            let values = options
                .filters
                .iter()
                .filter(|filter| &filter.0 == name)
                .map(|filter| filter.1.clone());
            (Field::new(Some(name), "", "--where"), values.collect())
        };
        Self {
            text,
            id: Field::new(options.id_field.as_ref(), "id", "--id-field"),
            label: Field::new(options.label_field.as_ref(), "label", "--label-field"),
            filters: filtered.into_iter().map(filter).collect(),
            names: BTreeSet::new(),
        }
    }

    /// Whether a row has a field that could be the text.
    pub fn finds_text(&self, row: &impl Row) -> bool {
        self.text.iter().any(|field| !matches!(field.index(row), Ok(None)))
    }

    pub fn no_text<'a>(&self, found: impl Iterator<Item = &'a str>) -> Problem {
        self.text[0].missing(found)
    }

    /// `None` if a filter leaves the row out.
    pub fn select(
        &mut self,
        row: &impl Row,
        line: u64,
        number: u64,
    ) -> Result<Option<Entry>, Problem> {
        if self.names.is_empty() {
            self.names = row.names().map(String::from).collect();
        }
        let (id, label) = (self.id.read_short(row)?, self.label.read_short(row)?);
        let mut passes = true;
        for (field, values) in &mut self.filters {
            passes &= values.contains(&field.read_short(row)?.unwrap_or_default());
        }
        let mut text: Option<String> = None;
        for field in &mut self.text {
            match (field.read(row)?, &mut text) {
                (None, _) => {}
                (Some(part), Some(text)) => text.extend(["\n\n", &part]),
                (part, None) => text = part,
            }
        }
        match text {
            _ if !passes => Ok(None),
            Some(text) => Ok(Some(Entry { line, number, id, label, text })),
            None => Err(self.no_text(row.names())),
        }
    }

    /// At the end of the file: a field that the user named and no row had.
    pub fn never_seen(&self) -> Option<Problem> {
        let filters = self.filters.iter().map(|filter| &filter.0);
        let mut fields = self.text.iter().chain([&self.id, &self.label]).chain(filters);
        let field = fields.find(|field| field.must_appear && !self.names.is_empty())?;
        Some(field.missing(self.names.iter().map(String::as_str)))
    }
}
