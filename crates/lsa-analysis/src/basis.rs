//! What a text's theme is decided by, and the deciding.

use lsa_core::{Csr, CsrView, ThemeId};
use lsa_linalg::Panel;
use lsa_linalg::faer::MatRef;
use lsa_lpi::Lpi;
use lsa_model::{Folded, LpiFit, Model, Space, Verdict, sum_rows};
use lsa_neighbors::{Hit, Points, joined_points, top};

use crate::error::Result;

/// Which end of a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Sign {
    Positive,
    Negative,
}

/// What a text's theme is decided by.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Basis {
    /// The one of these topics that its words speak for.
    Topics(Vec<ThemeId>),
    /// The one of these ends of dimensions that it lies furthest toward.
    Poles(Vec<(usize, Sign)>),
    /// The nearest of these centres, perhaps by another map than the model's.
    Centres(Panel<f64>, Option<Lpi<f32>>),
}

/// What a text is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Annotation {
    /// Its place in [`Themes::names`](crate::Themes::names).
    pub theme: ThemeId,
    /// The [strength](lsa_model::Verdict::strength) of a topic, or the text's cosine with the cluster's centre.
    pub strength: f32,
    /// The runner-up, if there is more than one theme.
    pub second: Option<ThemeId>,
}

/// The theme of each of the model's own documents, by its whole text.
pub(crate) fn themes_of_whole_documents(
    model: &Model,
    basis: &Basis,
) -> Result<Vec<Option<ThemeId>>> {
    let rows = model.document_counts()?;
    let found = annotate_counts(model, basis, sum_rows(rows.view(), &model.documents().spans()?))?;
    Ok(found.into_iter().map(|found| Some(found?.theme)).collect())
}

pub(crate) fn annotate_counts(
    model: &Model,
    basis: &Basis,
    counts: Csr<f64>,
) -> Result<Vec<Option<Annotation>>> {
    let ranked: Vec<Vec<Hit>> = match basis {
        Basis::Topics(_) => {
            let annotation = |Verdict { theme, strength, second }| Annotation {
                theme: ThemeId(theme),
                strength,
                second: second.map(ThemeId),
            };
            let verdicts = model.judge(true)?.verdicts_on_counts(&counts);
            return Ok(verdicts.into_iter().map(|verdict| verdict.map(annotation)).collect());
        }
        Basis::Centres(centres, map) => {
            let weighted = model.weigh(counts)?;
            let vectors = match map {
                Some(map) => LpiFit::directions_by(map, weighted.view())?,
                None => {
                    let fold_in =
                        |space: &Space| space.fold_in(weighted.clone()).map(Folded::into_points);
                    let dense = model.space().ok().map(fold_in).transpose()?;
                    cluster_points(model, dense.as_ref().map(Panel::view), weighted.view())?
                }
            };
            Points::Sparse(joined_points(weighted.view(), &vectors)).nearest_centres(centres, 2)
        }
        Basis::Poles(poles) => {
            let Folded { vectors, empty, .. } = model.space()?.fold_in(model.weigh(counts)?)?;
            let leading = |row: usize| {
                let toward = |&(at, sign): &(usize, Sign)| match sign {
                    Sign::Positive => vectors.row(row)[at],
                    Sign::Negative => -vectors.row(row)[at],
                };
                let wanted = if empty.binary_search(&row).is_ok() { 0 } else { 2 };
                top(&poles.iter().map(toward).collect::<Vec<_>>(), wanted)
            };
            (0..vectors.rows()).map(leading).collect()
        }
    };
    let annotation = |hits: Vec<Hit>| {
        let second = hits.get(1).map(|hit| ThemeId(hit.row));
        hits.first().map(|hit| Annotation { theme: ThemeId(hit.row), strength: hit.score, second })
    };
    Ok(ranked.into_iter().map(annotation).collect())
}

/// Where k-means sees the model's own documents, or these `others`.
pub(crate) fn cluster_points(
    model: &Model,
    others: Option<MatRef<f32>>,
    weighted: CsrView<f32>,
) -> Result<Points> {
    let Ok(space) = model.space() else { return Ok(Points::unit_sparse(weighted)) };
    let softness = model.info().fitted.cluster_softness();
    let own = space.points()?;
    let chosen = others.unwrap_or(space.points()?);
    Ok(match lifted(chosen).zip(lifted(own)) {
        Some((chosen, own)) => Points::unit_dense_among(chosen.view(), own.view(), softness),
        None => Points::unit_dense_among(chosen, own, softness),
    })
}

/// The rows of each group.
pub(crate) fn members(assignments: &[Option<ThemeId>], groups: usize) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); groups];
    for (row, group) in assignments.iter().enumerate() {
        group.iter().for_each(|&group| members[group].push(row));
    }
    members
}

/// For points on a line, whose cosines are all ±1: the same at height 1, where cosines follow distance.
fn lifted(points: MatRef<f32>) -> Option<Panel<f32>> {
    let entry = |row: usize, column| {
        if column == 0 { points[(row, 0)] } else { f32::from(points[(row, 0)] != 0.0) }
    };
    (points.ncols() == 1).then(|| Panel::from_fn(points.nrows(), 2, entry))
}
