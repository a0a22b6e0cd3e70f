//! How each sentence or paragraph of a text follows from the last.

use lsa_counts::{paragraphs, sentences};
use lsa_model::Model;
use lsa_neighbors::Points;
use rayon::prelude::*;

use crate::error::Result;

/// What a text is cut into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextUnit {
    /// By Unicode's rules.
    #[default]
    Sentence,
    /// What stands between blank lines; or, in a text without any, a line.
    Paragraph,
}

/// How one text hangs together. Units without a word that the model uses are passed over.
#[derive(Clone, Debug, PartialEq)]
pub struct Cohesion<'a> {
    /// Each unit, and its cosine with the next.
    pub steps: Vec<(&'a str, Option<f32>)>,
    /// The mean of those cosines; `None` without two units.
    pub mean: Option<f64>,
    /// What that mean is on average over all orders of the units.
    pub shuffled: Option<f64>,
}

/// The cohesion of each text.
pub fn cohesion<'a>(
    model: &Model,
    texts: &'a [impl AsRef<str> + Sync],
    unit: TextUnit,
) -> Result<Vec<Cohesion<'a>>> {
    let cut = if unit == TextUnit::Sentence { sentences } else { paragraphs };
    let units: Vec<Vec<&str>> = texts.par_iter().map(|text| cut(text.as_ref())).collect();
    let points = model.directions(model.count(&units.concat())?)?;
    let firsts =
        units.iter().scan(0, |next, units| Some(std::mem::replace(next, *next + units.len())));
    let firsts: Vec<usize> = firsts.collect();
    Ok(units.par_iter().zip(firsts).map(|(units, first)| measure(units, &points, first)).collect())
}

/// The units' points start at the row `first`.
fn measure<'a>(units: &[&'a str], points: &Points, first: usize) -> Cohesion<'a> {
    let rows: Vec<usize> =
        (first..first + units.len()).filter(|&row| !points.is_zero(row)).collect();
    let mut steps: Vec<_> = units.iter().map(|&unit| (unit, None)).collect();
    rows.windows(2)
        .for_each(|pair| steps[pair[0] - first].1 = points.cosine(pair[0], points, pair[1]));
    let n = rows.len() as f64;
    let sum = steps.iter().filter_map(|step| step.1).map(f64::from).sum::<f64>();
    // After a shuffle any two are neighbours equally often, and the mean of all their cosines
    // follows from the length of their centre.
    let shuffled = |rows| (n * points.centres(&[rows]).view().squared_norm_l2() - 1.0) / (n - 1.0);
    Cohesion {
        steps,
        mean: (n > 1.0).then(|| sum / (n - 1.0)),
        shuffled: (n > 1.0).then(|| shuffled(rows)),
    }
}
