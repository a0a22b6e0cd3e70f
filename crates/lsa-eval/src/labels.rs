//! Predicted classes and clusters against the true classes. All are small whole numbers.

use std::collections::BTreeMap;

use crate::matching::best_matching;

/// How well classes were predicted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassScores {
    /// The share that is right.
    pub accuracy: f64,
    /// The mean F1 of the classes that are true or predicted for any item.
    pub macro_f1: f64,
}

/// From each item's true class and its prediction. No prediction counts as a wrong one.
pub fn score_classes(pairs: impl IntoIterator<Item = (usize, Option<usize>)>) -> ClassScores {
    // For each class: right predictions, and true and predicted items together.
    let mut classes = BTreeMap::<usize, (f64, f64)>::new();
    let mut items = 0.0;
    for (truth, predicted) in pairs {
        items += 1.0;
        classes.entry(truth).or_default().0 += f64::from(predicted == Some(truth));
        predicted
            .into_iter()
            .chain([truth])
            .for_each(|class| classes.entry(class).or_default().1 += 1.0);
    }
    ClassScores {
        accuracy: classes.values().map(|class| class.0).sum::<f64>() / f64::max(items, 1.0),
        macro_f1: classes.values().map(|(right, both)| 2.0 * right / both).sum::<f64>()
            / classes.len().max(1) as f64,
    }
}

/// How many items each pair of a class and a cluster has.
#[derive(Clone, Debug, Default)]
pub struct Contingency {
    cells: BTreeMap<(usize, usize), f64>,
    classes: BTreeMap<usize, f64>,
    clusters: BTreeMap<usize, f64>,
    items: f64,
}

impl FromIterator<(usize, usize)> for Contingency {
    /// Counts the pairs of each item's class and cluster.
    fn from_iter<I: IntoIterator<Item = (usize, usize)>>(pairs: I) -> Self {
        let mut table = Self::default();
        for (class, cluster) in pairs {
            *table.cells.entry((class, cluster)).or_default() += 1.0;
            *table.classes.entry(class).or_default() += 1.0;
            *table.clusters.entry(cluster).or_default() += 1.0;
            table.items += 1.0;
        }
        table
    }
}

impl Contingency {
    /// Mutual information over the larger of the two entropies.
    pub fn nmi(&self) -> f64 {
        let entropy = |counts: Vec<&f64>| {
            counts.iter().map(|&count| -count / self.items * (count / self.items).ln()).sum::<f64>()
        };
        let [classes, clusters] =
            [&self.classes, &self.clusters].map(|sizes| entropy(sizes.values().collect()));
        let shared = classes + clusters - entropy(self.cells.values().collect());
        if classes.max(clusters) > 0.0 { shared.max(0.0) / classes.max(clusters) } else { 1.0 }
    }

    /// The adjusted Rand index: 1 for equal partitions, and about 0 by chance.
    pub fn ari(&self) -> f64 {
        let pairs = |count: &f64| count * (count - 1.0) / 2.0;
        let [classes, clusters] =
            [&self.classes, &self.clusters].map(|sizes| sizes.values().map(pairs).sum::<f64>());
        let chance = classes * clusters / pairs(&self.items).max(1.0);
        let most = classes.midpoint(clusters);
        if most > chance {
            (self.cells.values().map(pairs).sum::<f64>() - chance) / (most - chance)
        } else {
            1.0
        }
    }

    /// The accuracy under the best one-to-one matching of clusters to classes.
    pub fn matched_accuracy(&self) -> f64 {
        let cell = |class: &usize, cluster: &usize| {
            self.cells.get(&(*class, *cluster)).copied().unwrap_or(0.0)
        };
        let classes = self.classes.keys();
        let clusters = self.clusters.keys();
        let gains: Vec<Vec<f64>> = match classes.len() <= clusters.len() {
            true => classes
                .map(|class| clusters.clone().map(|cluster| cell(class, cluster)).collect())
                .collect(),
            false => clusters
                .map(|cluster| classes.clone().map(|class| cell(class, cluster)).collect())
                .collect(),
        };
        best_matching(&gains) / self.items.max(1.0)
    }

    /// The largest Jaccard overlap of a class with any cluster.
    pub fn best_overlap(&self, class: usize) -> f64 {
        let cells = self.cells.range((class, 0)..=(class, usize::MAX));
        cells
            .map(|((_, cluster), both)| {
                both / (self.classes[&class] + self.clusters[cluster] - both)
            })
            .fold(0.0, f64::max)
    }
}
