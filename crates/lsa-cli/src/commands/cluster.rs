use clap::Args;
use lsa_io::Cell;
use lsa_rs::request::{ClusterRequest, GroupRequest, Purpose};
use lsa_rs::{Result, counted, rows};

use super::topics::typical_document;
use crate::by_group;
use crate::model_source::ModelSource;
use crate::output::{Format, FormatArg};
use crate::session::Session;

/// Group a model's documents, and name each group by its words; documents get LPI
#[derive(Args)]
#[command(after_help = "Example:\n  lsa cluster news.lsa --clusters 20")]
pub struct Cluster {
    /// Give a row for each cluster, as a table does, and not one for each document
    #[arg(long, conflicts_with = "by")]
    summary: bool,
    #[command(flatten)]
    request: ClusterRequest,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    groups: GroupRequest,
    #[command(flatten)]
    model: ModelSource,
}

impl Cluster {
    pub fn run(mut self, session: &Session) -> Result<()> {
        self.request.validate()?;
        self.groups.validate()?;
        self.model.keep_field_of(&self.groups);
        let model = self.model.load(Purpose::Clusters(self.request.clusters), &session.context)?;
        let format = self.format.resolved();
        if let Some(field) = &self.groups.by {
            let rows = model.cluster_by(&self.request, &self.groups)?;
            return by_group::print(&rows, ["cluster", field], format, session);
        }
        let found = model.cluster(&self.request)?;
        match format {
            Format::Table => {
                let columns = ["cluster", "size", "stability", "words, then typical documents"];
                let rows: Vec<_> = found.clusters.iter().flat_map(for_people).collect();
                session.print_cells(format, &columns, &rows)
            }
            _ if self.summary => session.print(format, &found.clusters),
            _ => session.print(format, &found.members),
        }
    }
}

/// A row of its words, and then its typical documents.
fn for_people(cluster: &rows::Cluster) -> impl Iterator<Item = Vec<Cell<'_>>> {
    let size = match cluster.passages {
        Some(passages) => format!("{} ({})", cluster.size, counted(passages, "passage")).into(),
        None => cluster.size.into(),
    };
    let words = cluster.terms.iter().map(String::as_str).collect();
    let heading = vec![cluster.cluster.number().into(), size, cluster.stability.into(), words];
    [heading].into_iter().chain(cluster.documents.iter().map(typical_document))
}
