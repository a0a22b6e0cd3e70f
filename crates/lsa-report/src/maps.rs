//! The points of a map: where they lie, what they are called, and how they can be coloured.

use lsa_analysis::{Clusters, KMeansOptions};
use lsa_core::TermId;
use lsa_linalg::Panel;
use lsa_linalg::faer::MatRef;
use lsa_model::{Classes, Model};
use lsa_neighbors::Points;
use serde_json::{Value, json};

use crate::layout::{NEIGHBORS, layout};
use crate::page::{encoded, packed, short};
use crate::themes::Found;
use crate::{ReportOptions, Result, word_index};

/// The most points, and the most coordinates of them all, which bound the page's size.
pub(crate) const DOCUMENTS: (usize, usize) = (8000, 1_600_000);
const WORDS: (usize, usize) = (3000, 600_000);
/// Later columns are seldom looked at, so they get one byte a point.
const FINE_COLUMNS: usize = 32;
const WORD_CLUSTERS: usize = 16;
const SHOWN_NEIGHBORS: usize = 8;
const NO_GROUP: u16 = u16::MAX;

pub(crate) fn room((points, numbers): (usize, usize), model: &Model) -> usize {
    points.min(numbers / model.info().fitted.dimensions().unwrap_or(1)).max(1)
}

/// The documents on a map.
pub(crate) struct Sample {
    pub rows: Vec<usize>,
    points: Points,
    /// How many they were chosen from.
    total: usize,
}

impl Sample {
    /// Up to `size` documents that are not empty.
    pub fn of(model: &Model, size: usize, seed: u64) -> Result<Self> {
        let points = model.document_points()?;
        let mut rows: Vec<usize> =
            (0..model.info().documents).filter(|&row| !points.is_zero(row)).collect();
        let total = rows.len();
        fastrand::Rng::with_seed(seed).shuffle(&mut rows);
        rows.truncate(size);
        Ok(Self { points: points.select(&rows), rows, total })
    }

    /// Their map, coloured by any labels, and without coordinates.
    pub fn arranged(&self, model: &Model, seed: u64) -> Result<Value> {
        let documents = model.documents();
        let rows = || self.rows.iter().copied();
        let kind = if documents.has_passages() { "passages" } else { "documents" };
        let mut map = arranged(kind, self.total, &self.points, seed);
        map["names"] = rows().map(|row| documents.name(row)).collect::<Result<Vec<_>>>()?.into();
        map["texts"] = rows().map(|row| documents.excerpt(row)).collect::<Result<Vec<_>>>()?.into();
        let Classes { names, of_row } = documents.classes()?;
        let labels =
            (!names.is_empty()).then(|| coloring("label", names, rows().map(|it| of_row[it])));
        map["colorings"] = Vec::from_iter(labels).into();
        Ok(map)
    }
}

/// Adds a colouring by clusters to the map of these rows.
pub(crate) fn color_by_clusters(map: &mut Value, rows: &[usize], found: &Clusters) {
    let names: Vec<_> = found.clusters.iter().map(|cluster| cluster.name.clone()).collect();
    let groups = rows.iter().map(|&row| found.assignments[row].map(|cluster| cluster.0));
    let colorings = map["colorings"].as_array_mut().expect("it is a list");
    colorings.push(coloring("cluster", numbered(&names), groups));
}

/// Completes the map of these rows, for a model's own page.
pub(crate) fn of_documents(
    model: &Model,
    rows: &[usize],
    mut map: Value,
    found: Option<&Found>,
    full_text: bool,
) -> Result<Value> {
    if model.space().is_ok() {
        map["coordinates"] = coordinates(model.document_vectors()?, rows);
    }
    if let Some(found) = found {
        let place = |&row: &usize| found.place_of(found.themes.assignments[row]?);
        let number = |place: Option<usize>| place.map_or(NO_GROUP, |place| place as u16);
        map["themes"] = packed(rows.iter().map(place).map(number)).into();
        found
            .other_clusters
            .iter()
            .for_each(|clusters| color_by_clusters(&mut map, rows, clusters));
    }
    // A model without text should not give away each document's words either.
    if model.documents().has_excerpts() {
        map["index"] = word_index::of(model, rows)?;
    }
    if full_text {
        let texts = rows.iter().map(|&row| model.documents().text(row));
        map["wholeTexts"] = texts.collect::<Result<Vec<_>>>()?.into();
    }
    Ok(map)
}

/// The map of the most frequent words, numbers aside.
pub(crate) fn of_words(model: &Model, options: &ReportOptions) -> Result<Value> {
    let vectors = model.term_vectors()?;
    let mut columns = Vec::new();
    let mut names = Vec::new();
    for TermId(column) in model.vocabulary().by_frequency()? {
        let word = model.term(column)?;
        let has_vector = vectors.row(column).iter().any(|value| value.is_normal());
        if columns.len() < room(WORDS, model) && word.contains(char::is_alphabetic) && has_vector {
            columns.push(column);
            names.push(word);
        }
    }
    let chosen =
        Panel::from_fn(columns.len(), vectors.cols(), |row, at| vectors.row(columns[row])[at]);
    let points = Points::unit_dense(chosen.view(), 0.0);
    let clusters = Some(WORD_CLUSTERS.min(columns.len() / 20 + 1));
    let mut colorings = Vec::new();
    if let Ok(found) = (KMeansOptions { clusters, restarts: 3, seed: options.seed }).fit(&points) {
        let name = |cluster| {
            let mut members: Vec<_> =
                (0..names.len()).filter(|&row| found.assignments[row] == Some(cluster)).collect();
            members.sort_by(|&a, &b| found.distances[a].total_cmp(&found.distances[b]));
            members.iter().take(3).map(|&row| names[row]).collect::<Vec<_>>().join(" ")
        };
        let names: Vec<_> = (0..found.clusters).map(name).collect();
        colorings.push(coloring("cluster", numbered(&names), found.assignments.iter().copied()));
    }
    let mut map = arranged("words", model.info().terms, &points, options.seed);
    map["coordinates"] = coordinates(vectors.view(), &columns);
    (map["names"], map["colorings"]) = (names.into(), colorings.into());
    Ok(map)
}

fn arranged(kind: &str, total: usize, points: &Points, seed: u64) -> Value {
    let neighbors = points.neighbors(NEIGHBORS);
    let shown = || neighbors.iter().flat_map(|hits| hits.iter().take(SHOWN_NEIGHBORS));
    json!({
        "kind": kind,
        "total": total,
        "layout": coordinates(layout(&neighbors, seed).view(), &(0..neighbors.len()).collect::<Vec<_>>()),
        "neighbors": packed(shown().map(|hit| hit.row as u16)),
        "cosines": packed(shown().map(|hit| (hit.score.max(0.0) * 1000.0).round() as u16)),
    })
}

/// For each column: its range among `rows`, and their places in that.
fn coordinates(vectors: MatRef<f32>, rows: &[usize]) -> Value {
    let axis = |column: usize| {
        let values = || rows.iter().map(move |&row| vectors[(row, column)]);
        let [low, high] =
            [values().reduce(f32::min), values().reduce(f32::max)].map(Option::unwrap_or_default);
        let place =
            |value: f32| ((value - low) / (high - low) * f32::from(u16::MAX)).round() as u16;
        let mut axis = json!({ "low": short(low), "high": short(high) });
        if column < FINE_COLUMNS {
            axis["places"] = packed(values().map(place)).into();
        } else {
            let bytes: Vec<_> = values().map(|value| place(value).to_be_bytes()[0]).collect();
            axis["roughPlaces"] = encoded(&bytes).into();
        }
        axis
    };
    (0..vectors.ncols()).map(axis).collect()
}

fn coloring(by: &str, names: Vec<String>, groups: impl Iterator<Item = Option<usize>>) -> Value {
    // Only the groups that occur, since there may be as many labels as documents.
    let mut numbers = vec![NO_GROUP; names.len()];
    let mut used = Vec::new();
    let number = |group: Option<usize>| {
        group.map_or(NO_GROUP, |group| {
            if numbers[group] == NO_GROUP {
                numbers[group] = used.len() as u16;
                used.push(&names[group]);
            }
            numbers[group]
        })
    };
    let groups = packed(groups.map(number));
    json!({ "by": by, "names": used, "groups": groups })
}

fn numbered(names: &[String]) -> Vec<String> {
    names.iter().zip(1..).map(|(name, number)| format!("{number} {name}")).collect()
}
