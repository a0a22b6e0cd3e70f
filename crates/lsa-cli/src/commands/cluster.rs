use anyhow::Result;
use clap::Args;
use lsa_core::Progress;
use lsa_io::Cell;
use lsa_model::{Clusters, KMeansOptions, Model, ModelError};

use crate::args::{Common, positive};
use crate::by_group::ByGroup;
use crate::console::{Console, counted};
use crate::method::MethodName;
use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg};

#[derive(Args)]
#[command(next_help_heading = "Options")]
pub struct ClusterArgs {
    /// Number of clusters [default: chosen, up to 20; in eval, the number of labels]
    #[arg(long, value_name = "N", value_parser = positive())]
    pub clusters: Option<usize>,
    /// Runs of k-means; the tightest is kept, and the others show how stable it is [default: 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub restarts: Option<u16>,
}

impl ClusterArgs {
    pub fn options(&self, common: &Common) -> KMeansOptions {
        let restarts = self.restarts.map_or(KMeansOptions::default().restarts, usize::from);
        KMeansOptions { clusters: self.clusters, restarts, seed: common.seed() }
    }
}

/// Group a model's documents, and name each group by its words; documents get LPI
#[derive(Args)]
#[command(after_help = "Example:\n  lsa cluster news.lsa --clusters 20")]
pub struct Cluster {
    /// Give a row for each cluster, as a table does, and not one for each document
    #[arg(long, conflicts_with = "by")]
    summary: bool,
    #[command(flatten)]
    clustering: ClusterArgs,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    groups: ByGroup,
    #[command(flatten)]
    model: ModelSource,
}

type Rows<'a> = Result<Vec<Vec<Cell<'a>>>, ModelError>;

impl Cluster {
    pub fn run(mut self, common: &Common, console: &Console) -> Result<()> {
        self.model.suggest_k(self.clustering.clusters);
        self.groups.prepare(&mut self.model);
        let model = self.model.load(MethodName::Lpi, common, console)?;
        console.update("clustering", 0, None)?;
        let found = self.model.ask(model.cluster(&self.clustering.options(common)))?;
        if self.clustering.clusters.is_none() {
            console.note(&format!(
                "Chose {}; --clusters sets the number.",
                counted(found.clusters.len(), "cluster")
            ));
        }
        if self.groups.by.is_some() {
            let themes = self.model.ask(model.cluster_themes(&found))?;
            return self.groups.print(
                (&self.model, &model),
                ("cluster", &themes),
                &self.format,
                console,
            );
        }
        let has_passages = model.documents().has_passages();
        let (columns, rows): (&[_], _) = match self.format.resolved() {
            Format::Table => (
                &["cluster", "size", "stability", "words, then typical documents"],
                for_people(&model, &found),
            ),
            _ if self.summary => (
                &["cluster", "size", "stability", "terms", "documents", "passages"]
                    [..5 + usize::from(has_passages)],
                by_cluster(&model, &found),
            ),
            _ => (&["id", "cluster", "name"], by_document(&model, &found)),
        };
        self.format.print(columns, &self.model.ask(rows)?, console)
    }
}

fn by_document<'a>(model: &'a Model, found: &Clusters) -> Rows<'a> {
    let row = |(row, cluster): (usize, &Option<usize>)| {
        Ok(vec![
            model.documents().name(row)?.into_owned().into(),
            cluster.map(|at| at + 1).into(),
            cluster.map(|at| found.clusters[at].name.clone()).into(),
        ])
    };
    found.assignments.iter().enumerate().map(row).collect()
}

fn by_cluster<'a>(model: &'a Model, found: &Clusters) -> Rows<'a> {
    let row = |(cluster, number): (&lsa_model::Cluster, usize)| {
        let mut cells = vec![
            number.into(),
            cluster.size.into(),
            cluster.stability.map(|stability| stability as f32).into(),
            cluster.terms.iter().map(|&term| model.term(term)).collect::<Result<_, _>>()?,
            cluster
                .documents
                .iter()
                .map(|&row| model.documents().id(row))
                .collect::<Result<_, _>>()?,
        ];
        cells.extend(model.documents().has_passages().then(|| cluster.rows.into()));
        Ok(cells)
    };
    found.clusters.iter().zip(1..).map(row).collect()
}

fn for_people<'a>(model: &'a Model, found: &Clusters) -> Rows<'a> {
    let mut rows = Vec::new();
    for (summary, cluster) in by_cluster(model, found)?.into_iter().zip(&found.clusters) {
        let mut heading = summary[..4].to_vec();
        if model.documents().has_passages() {
            heading[1] = format!("{} ({})", cluster.size, counted(cluster.rows, "passage")).into();
        }
        rows.push(heading);
        for &row in &cluster.documents {
            rows.push(super::topics::typical_document(model, row)?);
        }
    }
    Ok(rows)
}
