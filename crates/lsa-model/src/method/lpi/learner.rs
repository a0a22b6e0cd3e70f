//! Learns labels from examples, and tries what it learnt on examples that it was not shown.

use std::ops::Range;

use lsa_core::{Csr, CsrView, Progress, Reducer};
use lsa_linalg::{Panel, SparseOperator};
use lsa_lpi::{Lpi, LpiOptions, LpiReport, squared_lengths};
use lsa_neighbors::{LinearClassifier, Points, top};
use lsa_sparse::{build_rows, drop_unused_columns, select_rows};
use lsa_weight::class_factors;

use super::settings::{fit_classes, without_structure};
use crate::error::{ModelError, Result};

/// The blends that are tried. Another must get two more examples right to beat the first.
const BLENDS: [f64; 3] = [0.5, 0.0, 1.0];
const FOLDS: usize = 5;
/// So many trials settle the accuracy to about 0.02, and further folds are not run.
const ENOUGH_TRIALS: usize = 1000;
/// A fold of a large collection holds out no more, so that little is missing from its fit.
const MOST_TRIALS: usize = 4000;

/// A row with its class.
#[derive(Clone, Copy)]
pub(super) struct Example {
    pub row: usize,
    pub class: usize,
}

impl Example {
    pub fn all(classes: &[Option<usize>]) -> Vec<Self> {
        classes
            .iter()
            .enumerate()
            .filter_map(|(row, &class)| Some(Self { row, class: class? }))
            .collect()
    }

    /// At random, with no more of each class than it has `room` for.
    pub fn sample(mut examples: Vec<Self>, mut room: Vec<usize>, seed: u64) -> Vec<Self> {
        fastrand::Rng::with_seed(seed).shuffle(&mut examples);
        examples.retain(|example| {
            let room = &mut room[example.class];
            room.checked_sub(1).map(|less| *room = less).is_some()
        });
        examples
    }
}

/// What fits that had not seen them made of some examples, with one blend of the two classifiers.
#[derive(Default)]
pub(super) struct Trials {
    /// The share of the scores that comes from the classes' centres.
    pub blend: f64,
    /// For each example: how far its best label led, and whether that was its own.
    pub outcomes: Vec<(f64, bool)>,
}

impl Trials {
    pub fn right(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.1).count()
    }
}

pub(super) struct Learnt {
    pub map: Lpi<f32>,
    pub report: LpiReport,
    /// It favours the labels that have many examples.
    least_squares: LinearClassifier,
    /// It is better where labels are many and alike.
    centres: LinearClassifier,
}

impl Learnt {
    pub fn classifier(&self, blend: f64) -> LinearClassifier {
        self.least_squares.blend(&self.centres, blend)
    }
}

/// The best class, the next, and how far the best leads.
pub(super) fn leaders(scores: &[f32]) -> (usize, Option<usize>, f64) {
    match top(scores, 2)[..] {
        [first, second] => (first.row, Some(second.row), f64::from(first.score - second.score)),
        [only] => (only.row, None, 0.0),
        _ => (0, None, 0.0),
    }
}

#[derive(Clone)]
pub(super) struct Learner<'a> {
    pub options: LpiOptions,
    pub rows: CsrView<'a, f32>,
    pub guide: Option<&'a Lpi<f32>>,
    /// Whether the rows' weights hold [`class_factors`], and so know the labels.
    pub has_class_factors: bool,
    pub progress: &'a dyn Progress,
}

impl Learner<'_> {
    /// With `ridge` times the usual ridge.
    pub fn learn(&self, examples: &[Example], ridge: f64) -> Result<Learnt> {
        let rows = self.select(examples);
        let classes: Vec<_> = examples.iter().map(|example| Some(example.class)).collect();
        let options =
            LpiOptions { ridge: (ridge * self.options.ridge).min(1e6), ..self.options.clone() };
        let operator = SparseOperator::new(rows.view())?;
        let squares = squared_lengths(rows.view());
        let (map, report) =
            fit_classes(&options, &operator, &squares, &classes, self.guide, self.progress)?;
        let vectors = map.transform(rows.view())?;
        let least_squares =
            LinearClassifier::fit(vectors.view(), &classes).ok_or(ModelError::NoLabels)?;
        let classes: Vec<_> = classes.into_iter().flatten().collect();
        let centres = LinearClassifier::of_centres(vectors.view(), &classes);
        Ok(Learnt { map, report, least_squares, centres })
    }

    /// The same, for examples that may have fewer classes.
    pub fn lenient(&self) -> Self {
        Self { options: LpiOptions { allow_fewer: true, ..self.options.clone() }, ..self.clone() }
    }

    fn select(&self, examples: &[Example]) -> Csr<f32> {
        select_rows(self.rows, &examples.iter().map(|example| example.row).collect::<Vec<_>>())
    }

    /// Tries the first `coded` examples, and gives the trials of the best blend. The rows in a span are one document, and stay together.
    pub fn cross_validate(
        &self,
        examples: &[Example],
        coded: usize,
        spans: &[Range<usize>],
    ) -> Result<Trials> {
        let folds = FOLDS.max(coded / MOST_TRIALS);
        let fold_of = folds_by_class(&examples[..coded], spans, folds, self.options.seed);
        let mut trials = BLENDS.map(|blend| Trials { blend, outcomes: Vec::new() });
        for fold in 0..folds {
            let is_held = |entry: &(usize, &Example)| fold_of.get(entry.0) == Some(&fold);
            let (held, shown): (Vec<_>, Vec<_>) = examples.iter().enumerate().partition(is_held);
            let [held, shown] =
                [held, shown].map(|part| part.iter().map(|entry| *entry.1).collect::<Vec<_>>());
            if !held.is_empty() && trials[0].outcomes.len() < ENOUGH_TRIALS {
                without_structure(self.try_fold(&shown, &held, &mut trials))?;
            }
        }
        let merit =
            |trials: &Trials| 2 * trials.right() + 3 * usize::from(trials.blend == BLENDS[0]);
        let best = trials.into_iter().max_by_key(merit);
        Ok(best.filter(|best| !best.outcomes.is_empty()).unwrap_or_default())
    }

    fn try_fold(&self, shown: &[Example], held: &[Example], trials: &mut [Trials]) -> Result<()> {
        let all = [shown, held].concat();
        let mut rows = self.select(&all);
        if self.has_class_factors {
            rows = with_factors_of_first(rows.view(), &all, shown.len());
        }
        let (rows, terms) = drop_unused_columns(rows);
        let guide = self.guide.map(|Lpi { components, offset }| Lpi {
            components: Panel::from_fn(terms.len(), offset.len(), |term, at| {
                components.row(terms[term])[at]
            }),
            offset: offset.clone(),
        });
        let learner = Learner { rows: rows.view(), guide: guide.as_ref(), ..self.lenient() };
        let shown: Vec<_> =
            shown.iter().enumerate().map(|(row, &example)| Example { row, ..example }).collect();
        let learnt = learner.learn(&shown, 1.0)?;
        let vectors = learnt.map.transform(rows.slice_outer(shown.len()..))?;
        for Trials { blend, outcomes } in trials {
            let scores = learnt.classifier(*blend).scores(vectors.view());
            for (at, example) in held.iter().enumerate() {
                let (class, _, lead) = leaders(scores.row(at));
                outcomes.push((lead, class == example.class));
            }
        }
        Ok(())
    }
}

/// The fold of each example. Each fold gets a like share of each class.
fn folds_by_class(
    examples: &[Example],
    spans: &[Range<usize>],
    folds: usize,
    seed: u64,
) -> Vec<usize> {
    let document = |example: &Example| spans.partition_point(|span| span.end <= example.row);
    let mut random = fastrand::Rng::with_seed(seed);
    let draws: Vec<u32> = (0..=spans.len()).map(|_| random.u32(..)).collect();
    let key = |example: &Example| (example.class, draws[document(example)], document(example));
    let mut order: Vec<_> = examples.iter().map(key).collect();
    order.sort_unstable();
    order.dedup();
    examples
        .iter()
        .map(|example| order.partition_point(|other| *other < key(example)) % folds)
        .collect()
}

/// The rows as they would be weighted had the collection held only the first few.
fn with_factors_of_first(rows: CsrView<f32>, examples: &[Example], first: usize) -> Csr<f32> {
    let classes: Vec<_> = examples.iter().map(|example| Some(example.class)).collect();
    let wide = rows.map(|&weight| f64::from(weight));
    let old = class_factors(wide.view(), &classes);
    let new = class_factors(wide.slice_outer(..first), &classes[..first]);
    let mut ratios = vec![0.0; rows.cols()];
    for &term in rows.slice_outer(..first).indices() {
        ratios[term as usize] = (new[term as usize] / old[term as usize]) as f32;
    }
    let scaled = build_rows(rows.shape(), |row, out| {
        let own = rows.outer_view(row).expect("the row exists");
        own.iter().for_each(|(term, weight)| out.push(term as u32, weight * ratios[term]));
    });
    let Points::Sparse(unit) = Points::unit_sparse(scaled.view()) else {
        unreachable!("they are sparse")
    };
    unit
}
