//! Files of queries and of relevance judgements.

use lsa_analysis::TestQuery;
use lsa_model::counted;

use super::source::Input;
use crate::context::Context;
use crate::error::{Error, Result, about};
use crate::request::Judgements;

/// The queries that have judgements; none if no files are given.
pub(crate) fn judged(files: &Judgements, context: &Context) -> Result<Vec<TestQuery>> {
    let Some([queries, qrels]) = files.files()? else { return Ok(Vec::new()) };
    let asked = Input::files([queries]).into_documents(context)?;
    let grades = lsa_io::read_qrels(qrels)?;
    let [queries, qrels] = [queries, qrels].map(|path| path.display());
    let both = format!("{queries} and {qrels}");
    let missing = about(Some(both), TestQuery::check_ids(&asked, &grades))?;
    if missing > 0 {
        context
            .warn(format!("{queries} lacks {missing} of the judged queries, which are left out"));
    }
    let judged = TestQuery::join(asked, grades);
    if judged.is_empty() {
        return Err(Error::input(format!(
            "{qrels} judges no query of {queries}; their ids must match"
        )));
    }
    Ok(judged)
}

/// Makes sure that the judgements are about the documents with these ids.
pub(crate) fn check_documents<'a>(
    queries: &[TestQuery],
    ids: impl Iterator<Item = &'a str>,
    context: &Context,
) -> Result<()> {
    let missing = TestQuery::check_documents(queries, ids)?;
    if missing > 0 {
        let missing = counted(missing, "relevant document");
        context.warn(format!("the collection lacks {missing}, which lowers every method's score"));
    }
    Ok(())
}
