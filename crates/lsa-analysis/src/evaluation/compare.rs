//! All methods side by side, on the same documents.

use std::collections::HashMap;
use std::time::Instant;

use lsa_core::Progress;
use lsa_eval::{ClassScores, RetrievalScores};
use lsa_model::{
    Classes, Collection, Dimensions, FitOptions, LpiSettings, Method, Mode, Model, ModelError,
    PlsiSettings, SearchOptions, SvdSettings, TopicCount, sum_rows,
};
use lsa_neighbors::KMeansOptions;
use lsa_sparse::release_freed_memory;

use crate::clusters::{Cluster, Clusters, cluster};
use crate::error::{AnalysisError, Result};
use crate::evaluation::labels::{ClusterScores, score_classes, score_clusters};
use crate::evaluation::retrieval::{TestQuery, score_retrieval};

/// One in this many labelled documents of each class is held out by [`compare`].
const HELD_OUT: usize = 5;
/// Clusters, where there are no labels to count.
const CLUSTERS: usize = 12;

/// How one method did in [`compare`].
#[derive(Clone, Debug)]
pub struct Trial {
    /// Its number of dimensions.
    pub k: usize,
    /// The time from the counts to the model.
    pub seconds: f64,
    /// The scores of its labels on the held-out documents, if there are labels.
    pub classes: Option<ClassScores>,
    /// The scores of its clusters against the labels, if there are some and the method did not see them.
    pub clusters: Option<ClusterScores>,
    /// The mean coherence of the clusters' words.
    pub npmi: f64,
    /// The clusters' mean stability.
    pub stability: f64,
    /// The scores of latent and of blended search to a depth of 1,000, if there are queries.
    pub retrieval: Option<[RetrievalScores; 2]>,
}

impl Trial {
    /// Its time and its scores, by name. Those of search are there only if there were queries.
    pub fn scores(&self) -> Vec<(&'static str, Option<f64>)> {
        let mut scores = vec![
            ("seconds", Some(self.seconds)),
            ("accuracy", self.classes.map(|scores| scores.accuracy)),
            ("macro_f1", self.classes.map(|scores| scores.macro_f1)),
            ("nmi", self.clusters.map(|scores| scores.nmi)),
            ("ari", self.clusters.map(|scores| scores.ari)),
            ("npmi", Some(self.npmi)),
            ("stability", Some(self.stability)),
        ];
        if let Some([latent, blend]) = &self.retrieval {
            let searches =
                [("latent_map", latent.map), ("map", blend.map), ("ndcg_at_10", blend.ndcg_at_10)];
            scores.extend(searches.map(|(name, score)| (name, Some(score))));
        }
        scores
    }
}

/// Fits each method with its defaults, or with `k` dimensions, and scores it. Of `base`, the
/// method is ignored. Where there are labels and no queries, a fifth of each class is held out.
pub fn compare(
    collection: &Collection,
    base: &FitOptions,
    k: Option<usize>,
    queries: &[TestQuery],
    progress: &dyn Progress,
) -> Vec<(&'static str, Result<Trial, AnalysisError>)> {
    compare_and_inspect(collection, base, k, queries, progress, &mut |_, _| Ok(()))
}

/// [`compare`], which also shows `inspect` each model that was scored, with its clusters.
pub fn compare_and_inspect(
    collection: &Collection,
    base: &FitOptions,
    k: Option<usize>,
    queries: &[TestQuery],
    progress: &dyn Progress,
    inspect: &mut dyn FnMut(&Model, &Clusters) -> Result<()>,
) -> Vec<(&'static str, Result<Trial, AnalysisError>)> {
    let classes = collection.classes();
    let is_labelled = classes.names.len() > 1;
    let held_out = is_labelled && queries.is_empty();
    let [test, training] = split(collection, held_out.then_some(&classes), base.seed);
    // New documents are classified whole, so these are too.
    let test = test.into_whole_documents();

    let clusters = if is_labelled {
        classes.names.len()
    } else {
        CLUSTERS.min(training.ids().len() / 8).max(2)
    };
    let mut trial = |method: Method| {
        release_freed_memory();
        let is_supervised = method.is_supervised();
        let options = FitOptions { method, ..base.clone() };
        let training = training.clone();
        let start = Instant::now();
        let model = Model::fit(training, &options, progress)?;
        let seconds = start.elapsed().as_secs_f64();
        progress.update("scoring", 0, None).map_err(ModelError::from)?;
        let found = cluster(
            &model,
            &KMeansOptions { clusters: Some(clusters), seed: base.seed, ..Default::default() },
        )?;
        let mean = |value: fn(&Cluster) -> f64| {
            found.clusters.iter().map(value).sum::<f64>() / clusters as f64
        };
        let search = |mode| {
            score_retrieval(&model, queries, &SearchOptions { mode, ..SearchOptions::top(1000) })
        };
        let retrieval = if queries.is_empty() {
            None
        } else {
            Some([search(Mode::Latent)?, search(Mode::Blend)?])
        };
        let trial = Trial {
            retrieval,
            k: model.info().dimensions(),
            seconds,
            classes: (!test.ids().is_empty()).then(|| score_classes(&model, &test)).transpose()?,
            clusters: (is_labelled && !is_supervised)
                .then(|| score_clusters(&model, &found))
                .transpose()?,
            npmi: mean(|cluster| cluster.npmi),
            stability: mean(|cluster| cluster.stability.unwrap_or(1.0)),
        };
        inspect(&model, &found)?;
        Ok(trial)
    };
    let dimensions = k.map_or(Dimensions::BySize, Dimensions::Exactly);
    let topics = k.map_or(TopicCount::BySize, |k| TopicCount::Exactly(vec![k]));
    let mut methods = vec![
        ("tfidf", Method::None),
        ("lsa", Method::Lsa(SvdSettings { dimensions, ..Default::default() })),
        ("lpi", Method::Lpi(LpiSettings { dimensions: k, ..Default::default() })),
        ("plsi", Method::Plsi(PlsiSettings { topics, ..Default::default() })),
    ];
    methods.extend(is_labelled.then(|| {
        ("lpi-supervised", Method::Lpi(LpiSettings { supervised: true, ..Default::default() }))
    }));
    methods.into_iter().map(|(name, method)| (name, trial(method))).collect()
}

/// The held-out documents and the others. A method must not have seen any of a held-out
/// document's text, so its passages and its exact copies go with it.
fn split(collection: &Collection, classes: Option<&Classes>, seed: u64) -> [Collection; 2] {
    let spans = collection.spans();
    let counts = sum_rows(collection.tally().matrix.view(), &spans);
    let mut order: Vec<usize> = (0..spans.len()).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    let mut seen = vec![0usize; classes.map_or(0, |classes| classes.names.len())];
    let mut is_text_held = HashMap::new();
    let mut test = Vec::new();
    let mut training = Vec::new();
    for document in order {
        let is_held =
            classes.and_then(|all| all.of_row[spans[document].start]).is_some_and(|class| {
                let mut take_turn = || {
                    seen[class] += 1;
                    seen[class] % HELD_OUT == 2
                };
                let entries = counts.indptr().outer_inds_sz(document);
                if entries.is_empty() {
                    return take_turn();
                }
                let bits: Vec<u64> =
                    counts.data()[entries.clone()].iter().map(|n| n.to_bits()).collect();
                *is_text_held.entry((&counts.indices()[entries], bits)).or_insert_with(take_turn)
            });
        if is_held { &mut test } else { &mut training }.extend(spans[document].clone());
    }
    [test, training].map(|mut rows| {
        rows.sort_unstable();
        collection.select(&rows)
    })
}
