//! Scoring a model against labels, and all methods side by side.

use std::collections::BTreeMap;
use std::time::Instant;

use lsa_core::Progress;
use lsa_eval::{
    ClassScores, Contingency, Judgements, RetrievalScores, score_classes, score_retrieval,
};
use lsa_neighbors::KMeansOptions;

use crate::documents::Classes;
use crate::{Clusters, Collection, Dimensions, FitOptions, LpiSettings, Method, Model, ModelError};
use crate::{Document, Mode, PlsiSettings, Result, SearchOptions, SvdSettings, TopicCount};

/// One in this many labelled documents of each class is held out by [`compare`].
const HELD_OUT: usize = 5;
/// Clusters, where there are no labels to count.
const CLUSTERS: usize = 12;

/// How well clusters match the labels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClusterScores {
    /// Mutual information over the larger entropy.
    pub nmi: f64,
    /// The adjusted Rand index.
    pub ari: f64,
    /// Accuracy under the best one-to-one matching of clusters to labels.
    pub matched_accuracy: f64,
}

/// A query, and the grades of the documents that were judged for it.
#[derive(Clone, Debug, PartialEq)]
pub struct TestQuery {
    /// The query.
    pub text: String,
    /// By id. Above 0 is relevant.
    pub judgements: Judgements,
}

impl TestQuery {
    /// The queries that have judgements, from lines of a query's id, a document's id and a grade.
    pub fn join(queries: Vec<Document>, qrels: Vec<(String, String, i32)>) -> Vec<Self> {
        let mut judged = BTreeMap::<String, Judgements>::new();
        for (query, document, grade) in qrels {
            judged.entry(query).or_default().insert(document, grade);
        }
        queries
            .into_iter()
            .filter_map(|query| {
                Some(Self { judgements: judged.remove(&query.id)?, text: query.text })
            })
            .collect()
    }
}

impl Model {
    /// Searches for each query, and scores the results. A query without any scores 0.
    pub fn score_retrieval(
        &self,
        queries: &[TestQuery],
        options: &SearchOptions,
    ) -> Result<RetrievalScores> {
        let answers =
            self.search(&queries.iter().map(|query| &query.text).collect::<Vec<_>>(), options)?;
        let mut rankings = Vec::new();
        for (answer, query) in answers.iter().zip(queries) {
            let scored = answer.hits.iter().map(|hit| Ok((self.documents.id(hit.row)?, hit.score)));
            rankings.push((scored.collect::<Result<_>>()?, &query.judgements));
        }
        Ok(score_retrieval(rankings))
    }

    /// Classifies the labelled documents of `test`, which comes from [`Model::read`].
    pub fn score_classes(&self, test: &Collection) -> Result<ClassScores> {
        let predictions = self.classify(test)?;
        let predicted =
            predictions.iter().map(|prediction| prediction.as_ref().map_or("", |p| &p.label));
        let classes = Classes::of(test.catalog.labels.iter().chain(predicted)).of_row;
        let (truth, predicted) = classes.split_at(predictions.len());
        if truth.iter().all(Option::is_none) {
            return Err(ModelError::NoLabels);
        }
        Ok(score_classes(
            truth
                .iter()
                .zip(predicted)
                .filter_map(|(truth, &predicted)| Some(((*truth)?, predicted))),
        ))
    }

    /// Scores clusters of the model's documents against their labels. Empty documents are a cluster.
    pub fn score_clusters(&self, clusters: &Clusters) -> Result<ClusterScores> {
        let classes = self.documents.classes()?;
        if classes.names.is_empty() {
            return Err(ModelError::NoLabels);
        }
        let pairs = classes.of_row.iter().zip(&clusters.assignments);
        let table: Contingency = pairs
            .filter_map(|(class, cluster)| Some(((*class)?, cluster.unwrap_or(usize::MAX))))
            .collect();
        Ok(ClusterScores {
            nmi: table.nmi(),
            ari: table.ari(),
            matched_accuracy: table.matched_accuracy(),
        })
    }
}

/// How one method did in [`compare`].
#[derive(Clone, Debug)]
pub struct Trial {
    /// Its dimensions.
    pub k: usize,
    /// From the counts to the model.
    pub seconds: f64,
    /// On the held-out documents, if there are labels.
    pub classes: Option<ClassScores>,
    /// Against the labels, if there are some and the method did not see them.
    pub clusters: Option<ClusterScores>,
    /// The mean coherence of the clusters' words.
    pub npmi: f64,
    /// The clusters' mean stability.
    pub stability: f64,
    /// Of latent and of blended search to a depth of 1,000, if there are queries.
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
) -> Vec<(&'static str, Result<Trial>)> {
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
) -> Vec<(&'static str, Result<Trial>)> {
    let classes = Classes::of(collection.catalog.labels.iter());
    let is_labelled = classes.names.len() > 1;
    let mut rows: Vec<usize> = (0..collection.catalog.ids.len()).collect();
    fastrand::Rng::with_seed(base.seed).shuffle(&mut rows);
    let mut seen = vec![0usize; classes.names.len()];
    let (mut test, mut training): (Vec<_>, Vec<_>) = rows.into_iter().partition(|&row| {
        let class = classes.of_row[row].filter(|_| is_labelled && queries.is_empty());
        class.inspect(|&class| seen[class] += 1).is_some_and(|class| seen[class] % HELD_OUT == 2)
    });
    test.sort_unstable();
    training.sort_unstable();
    let [test, training] = [test, training].map(|rows| Collection::gather(&[(collection, &rows)]));

    let clusters = if is_labelled {
        classes.names.len()
    } else {
        CLUSTERS.min(training.ids().len() / 8).max(2)
    };
    let mut trial = |method: Method| {
        let is_supervised = method.is_supervised();
        let (options, training, start) =
            (FitOptions { method, ..base.clone() }, training.clone(), Instant::now());
        let model = Model::fit(training, &options, progress)?;
        let seconds = start.elapsed().as_secs_f64();
        progress.update("scoring", 0, None)?;
        let found = model.cluster(&KMeansOptions {
            clusters: Some(clusters),
            seed: base.seed,
            ..Default::default()
        })?;
        let mean = |value: fn(&crate::Cluster) -> f64| {
            found.clusters.iter().map(value).sum::<f64>() / clusters as f64
        };
        let search = |mode| {
            model.score_retrieval(queries, &SearchOptions { mode, ..SearchOptions::top(1000) })
        };
        let retrieval = if queries.is_empty() {
            None
        } else {
            Some([search(Mode::Latent)?, search(Mode::Blend)?])
        };
        let trial = Trial {
            retrieval,
            k: model.info.dimensions(),
            seconds,
            classes: (!test.catalog.ids.is_empty())
                .then(|| model.score_classes(&test))
                .transpose()?,
            clusters: (is_labelled && !is_supervised)
                .then(|| model.score_clusters(&found))
                .transpose()?,
            npmi: mean(|cluster| cluster.npmi),
            stability: mean(|cluster| cluster.stability.unwrap_or(1.0)),
        };
        inspect(&model, &found).map(|()| trial)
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
