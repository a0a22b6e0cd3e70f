//! The points of a map: where they lie, what they are called, and how they can be coloured.

use lsa_analysis::{Clusters, KMeansOptions, Sign, cluster, topic_themes};
use lsa_core::{TermId, ThemeId};
use lsa_linalg::Panel;
use lsa_linalg::faer::MatRef;
use lsa_model::{Model, ModelError};
use lsa_neighbors::Points;
use serde_json::{Value, json};

use crate::layout::{NEIGHBORS, layout};
use crate::page::{packed, short};
use crate::{ReportOptions, Result};

/// The most points, and the most coordinates of them all, which bound the page's size.
const DOCUMENTS: (usize, usize) = (8000, 1_600_000);
const WORDS: (usize, usize) = (3000, 600_000);
const WORD_CLUSTERS: usize = 16;
const SHOWN_NEIGHBORS: usize = 8;
const NO_GROUP: u16 = u16::MAX;

fn room((points, numbers): (usize, usize), model: &Model) -> usize {
    points.min(numbers / model.info().fitted.dimensions().unwrap_or(1)).max(1)
}

pub(crate) fn of_documents(model: &Model, options: &ReportOptions) -> Result<Value> {
    let clustering = KMeansOptions { clusters: options.clusters, restarts: 3, seed: options.seed };
    let clusters = match cluster(model, &clustering) {
        Err(ModelError::Clusters(_)) if options.clusters.is_none() => None,
        result => Some(result?),
    };
    let size = options.sample.map_or(room(DOCUMENTS, model), usize::from);
    let (rows, mut map) = sample(model, clusters.as_ref(), size, options.seed)?;
    if model.space().is_ok() {
        let vectors = model.document_vectors()?;
        map["coordinates"] = coordinates(vectors, &rows);
        let themes = topic_themes(model)?;
        let name = |(theme, name): (usize, &String)| match themes.source(ThemeId(theme)) {
            (topic, None) => format!("{} {name}", topic.number()),
            (topic, Some(Sign::Positive)) => format!("{}+ {name}", topic.number()),
            (topic, Some(Sign::Negative)) => format!("{}− {name}", topic.number()),
        };
        let names = themes.names.iter().enumerate().map(name).collect();
        let topics = coloring(
            "topic",
            names,
            rows.iter().map(|&row| themes.assignments[row].map(|theme| theme.0)),
        );
        map["colorings"].as_array_mut().expect("it is a list").push(topics);
    }
    Ok(map)
}

/// Up to `size` documents that are not empty, and their map without coordinates.
pub(crate) fn sample(
    model: &Model,
    clusters: Option<&Clusters>,
    size: usize,
    seed: u64,
) -> Result<(Vec<usize>, Value)> {
    let documents = model.documents();
    let points = model.document_points()?;
    let mut rows: Vec<usize> =
        (0..model.info().documents).filter(|&row| !points.is_zero(row)).collect();
    let total = rows.len();
    fastrand::Rng::with_seed(seed).shuffle(&mut rows);
    rows.truncate(size);

    let classes = documents.classes()?;
    let mut colorings = Vec::new();
    if !classes.names.is_empty() {
        colorings.push(coloring(
            "label",
            classes.names,
            rows.iter().map(|&row| classes.of_row[row]),
        ));
    }
    if let Some(found) = clusters {
        let names: Vec<_> = found.clusters.iter().map(|cluster| cluster.name.clone()).collect();
        colorings.push(coloring(
            "cluster",
            numbered(&names),
            rows.iter().map(|&row| found.assignments[row].map(|cluster| cluster.0)),
        ));
    }
    let kind = if documents.has_passages() { "passages" } else { "documents" };
    let mut map = arranged(kind, total, &points.select(&rows), seed);
    map["names"] = rows.iter().map(|&row| documents.name(row)).collect::<Result<Vec<_>>>()?.into();
    map["texts"] =
        rows.iter().map(|&row| documents.excerpt(row)).collect::<Result<Vec<_>>>()?.into();
    map["colorings"] = colorings.into();
    Ok((rows, map))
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
        json!({ "low": short(low), "high": short(high), "places": packed(values().map(place)) })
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
