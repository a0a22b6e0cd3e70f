//! Copies and near-copies.

use lsa_core::Progress;
use lsa_model::counted;

use crate::error::Result;
use crate::model::Model;
use crate::rows::Duplicate;

impl Model {
    /// A row for each member of each group of copies and near-copies.
    pub fn duplicates(&self) -> Result<Vec<Duplicate>> {
        self.context.update("comparing", 0, None)?;
        let groups = self.ask(lsa_analysis::duplicates(self.parts()?))?;
        let documents = self.parts()?.documents();
        let spans = self.ask(documents.spans())?;
        let row = |(member, group): (&lsa_analysis::Duplicate, usize)| {
            let row = spans[member.document].start;
            let excerpt = documents.excerpt(row)?.map(String::from);
            Ok(Duplicate { id: documents.id(row)?.into(), group, score: member.score, excerpt })
        };
        let members = groups
            .iter()
            .zip(1..)
            .flat_map(|(members, group)| members.iter().map(move |member| (member, group)));
        let rows = self.ask(members.map(row).collect::<Result<Vec<_>>>())?;
        self.context.note(format!(
            "Found {}, with {} beside the first of each.",
            counted(groups.len(), "group"),
            counted(rows.len() - groups.len(), "document")
        ));
        Ok(rows)
    }
}
