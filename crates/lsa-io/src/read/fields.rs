//! From a row of named fields to a record, for every format that has fields.

use std::collections::BTreeSet;
use std::sync::Arc;

use lsa_core::category_key;

use super::prose::is_prose;
use super::{Entry, Items, Place, Problem, ReadOptions, Row, json};
use crate::Value;

#[derive(Clone)]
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

    /// In any letter case, and with any spaces around it.
    fn answers_to(&self, name: &str) -> bool {
        let lower = |name| str::trim(name).chars().flat_map(char::to_lowercase);
        name == self.name || lower(name).eq(lower(&self.name))
    }

    /// The exact name goes before the others.
    fn index(&self, names: &[String]) -> Result<Option<usize>, Problem> {
        let mut exact = (0..names.len()).filter(|&index| names[index] == self.name);
        match (exact.next(), exact.next()) {
            (Some(index), None) => return Ok(Some(index)),
            (Some(_), Some(_)) => return Err(Problem::RepeatedField(self.name.clone())),
            (None, _) => {}
        }
        let like: Vec<_> = (0..names.len()).filter(|&at| self.answers_to(&names[at])).collect();
        match like[..] {
            [] => Ok(None),
            [index] => Ok(Some(index)),
            _ => {
                let found = like.iter().map(|&index| names[index].clone()).collect();
                Err(Problem::AmbiguousField { found, flag: self.flag })
            }
        }
    }

    fn read(&mut self, row: &Row) -> Result<Option<String>, Problem> {
        let Some(index) = self.index(&row.names)? else { return Ok(None) };
        self.must_appear = false;
        let text = match row.values.get(index).unwrap_or(&Value::Empty) {
            Value::Json(json) => json::as_text(json),
            value => Some(value.plain().into_owned()),
        };
        text.map(Some).ok_or_else(|| Problem::NotText { name: self.name.clone(), flag: self.flag })
    }

    /// Trimmed, and absent if that leaves nothing.
    fn read_short(&mut self, row: &Row) -> Result<Option<String>, Problem> {
        Ok(self.read(row)?.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty()))
    }

    fn missing(&self, found: &[String]) -> Problem {
        Problem::NoField { name: self.name.clone(), found: found.to_vec(), flag: self.flag }
    }
}

/// Picks the text, id and label from each row of one file.
#[derive(Clone)]
pub(super) struct Selector {
    /// The bytes that the whole job may take.
    pub memory: u64,
    text: Vec<Field>,
    id: Field,
    /// What BEIR and document databases call the id, unless the user named another field.
    other_id: Option<Field>,
    /// The title that goes with that id, unless the user named the text's fields.
    title: Option<Field>,
    label: Field,
    /// What the id and the label were called in earlier input.
    usual: [Option<Field>; 2],
    kept: Vec<Field>,
    filters: Vec<(Field, Vec<String>)>,
    /// Whether the caller wants the other fields too.
    pub wants_all: bool,
    /// Whether a table's only column of prose may stand in for a text field that it lacks.
    pub may_choose_text: bool,
    /// Whether a table's first row is a record.
    pub no_header: bool,
    /// The names of the first row, for messages.
    names: Option<Arc<[String]>>,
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
                .map(|filter| category_key(&filter.1).to_owned());
            (Field::new(Some(name), "", "--where"), values.collect())
        };
        let kept = |name| Field {
            must_appear: !options.may_lack_kept_fields,
            ..Field::new(Some(name), "", "--keep-field")
        };
        let usual = |name: &Option<String>, named: &Option<String>, flag| {
            name.as_ref().filter(|_| named.is_none()).map(|name| Field::new(None, name, flag))
        };
        Self {
            text,
            id: Field::new(options.id_field.as_ref(), "id", "--id-field"),
            other_id: options.id_field.is_none().then(|| Field::new(None, "_id", "--id-field")),
            title: options
                .text_fields
                .is_empty()
                .then(|| Field::new(None, "title", "--text-field")),
            label: Field::new(options.label_field.as_ref(), "label", "--label-field"),
            usual: [
                usual(&options.usual_id_field, &options.id_field, "--id-field"),
                usual(&options.usual_label_field, &options.label_field, "--label-field"),
            ],
            kept: options.kept_fields.iter().map(kept).collect(),
            filters: filtered.into_iter().map(filter).collect(),
            wants_all: false,
            may_choose_text: options.text_fields.is_empty(),
            no_header: options.no_header,
            memory: options.memory.unwrap_or(u64::MAX),
            names: None,
        }
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        let filters = self.filters.iter().map(|filter| &filter.0);
        let usual = self.text.iter().chain([&self.id, &self.label]);
        usual
            .chain(self.usual.iter().flatten())
            .chain(&self.other_id)
            .chain(&self.kept)
            .chain(filters)
    }

    /// For each name, whether its values will be looked at.
    pub fn wanted(&self, names: &[String]) -> Vec<bool> {
        let has_other_id =
            self.other_id.iter().any(|field| names.iter().any(|name| field.answers_to(name)));
        let fields = || self.fields().chain(self.title.iter().filter(|_| has_other_id));
        let wants = |name: &String| fields().any(|field| field.answers_to(name));
        let wants_all = self.wants_all || (self.may_choose_text && !self.finds_text(names));
        names.iter().map(|name| wants_all || wants(name)).collect()
    }

    /// Whether the name is that of the id, the label, a filter or a kept field.
    pub fn has_use_for(&self, name: &str) -> bool {
        self.fields().any(|field| field.answers_to(name))
    }

    pub fn choose_text(&mut self, name: &str) {
        self.text[0].name = name.into();
        self.title = None;
    }

    /// Whether the text fields are named by numbers.
    pub fn text_is_numbered(&self) -> bool {
        self.text.iter().all(|field| field.name.parse::<u64>().is_ok())
    }

    /// Whether one of the names could be that of the text.
    pub fn finds_text(&self, names: &[String]) -> bool {
        self.text_column(names).is_some()
    }

    /// The first such name's place.
    pub fn text_column(&self, names: &[String]) -> Option<usize> {
        self.text.iter().find_map(|field| names.iter().position(|name| field.answers_to(name)))
    }

    pub fn no_text(&self, found: &[String]) -> Problem {
        let looks_like_record = |name: &String| name.parse::<f64>().is_ok();
        let may_lack_header = self.text_is_numbered()
            || (found.iter().any(looks_like_record) && found.iter().any(|name| is_prose(name)));
        match may_lack_header && !self.no_header {
            true => Problem::NoHeader(self.text[0].name.clone()),
            false => self.text[0].missing(found),
        }
    }

    /// `None` if the row is blank, or a filter leaves it out.
    pub fn select(&mut self, row: &Row) -> Result<Option<Entry>, Problem> {
        let Some(number) = row.number else { return Ok(None) };
        self.names.get_or_insert_with(|| row.names.clone());
        let [usual_id, usual_label] = self
            .usual
            .each_mut()
            .map(|field| field.as_mut().map_or(Ok(None), |field| field.read_short(row)));
        let mut id = usual_id?.or(self.id.read_short(row)?);
        let mut title = None;
        if id.is_none() {
            // Nobody asked for these two, so a value that is no text is passed over.
            let read = |field: &mut Option<Field>| field.as_mut()?.read_short(row).ok()?;
            id = read(&mut self.other_id);
            title = id.as_ref().and_then(|_| read(&mut self.title));
        }
        let label = usual_label?.or(self.label.read_short(row)?);
        let mut passes = true;
        for (field, values) in &mut self.filters {
            let found = field.read_short(row)?.unwrap_or_default();
            passes &= values.iter().any(|value| value == category_key(&found));
        }
        let kept = self.kept.iter_mut().map(|field| Ok(field.read_short(row)?.unwrap_or_default()));
        let kept = kept.collect::<Result<_, Problem>>()?;
        let mut text: Option<String> = None;
        for field in &mut self.text {
            match (field.read(row)?, &mut text) {
                (None, _) => {}
                (Some(part), Some(text)) => text.extend(["\n\n", &part]),
                (part, None) => text = part,
            }
        }
        if let (Some(title), Some(text)) = (title, &mut text) {
            text.insert_str(0, &(title + "\n\n"));
        }
        match text {
            _ if !passes => Ok(None),
            Some(text) => {
                Ok(Some(Entry { line: row.line, number, id, label, text, kept, page: None }))
            }
            None => Err(self.no_text(&row.names)),
        }
    }

    /// At the end of the file: a field that the user named and no row had.
    pub fn never_seen(&self) -> Option<Problem> {
        Some(self.fields().find(|field| field.must_appear)?.missing(self.names.as_ref()?))
    }

    pub fn entries(mut self, rows: Items<Row>, place: Place) -> Items<Entry> {
        let rows = rows.map(Some).chain([None]);
        Box::new(rows.filter_map(move |row| match row {
            None => self.never_seen().map(|problem| Err(place.error(problem))),
            Some(Err(error)) => Some(Err(error)),
            Some(Ok(row)) => {
                self.select(&row).map_err(|problem| place.at(row.line).error(problem)).transpose()
            }
        }))
    }
}
