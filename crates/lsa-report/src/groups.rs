//! The themes by each kept field, and the words that set its groups apart.

use lsa_analysis::{AnalysisError, GroupOptions, group_words, themes_by};
use lsa_model::Model;
use serde_json::{Value, json};

use crate::themes::Found;

/// A field with more groups than this is most likely one of names or of free text.
const MOST_GROUPS: usize = 200;
const WORDS: usize = 8;

/// A field that cannot be shown has a `problem` in place of its groups.
pub(crate) fn of(model: &Model, found: &Found) -> Vec<Value> {
    let has_labels = model.documents().classes().is_ok_and(|labels| labels.names.len() > 1);
    let fields = model.documents().field_names().chain(has_labels.then_some("label"));
    let describe = |field: &str| match of_field(model, found, field) {
        Ok(Some(groups)) => json!({ "name": field, "groups": groups }),
        Ok(None) => json!({ "name": field, "problem": "it has too many different values" }),
        Err(error) => json!({ "name": field, "problem": error.to_string() }),
    };
    fields.map(describe).collect()
}

fn of_field(
    model: &Model,
    found: &Found,
    field: &str,
) -> Result<Option<Vec<Value>>, AnalysisError> {
    let options = GroupOptions { field: field.into(), ..Default::default() };
    if options.count(model)? > MOST_GROUPS {
        return Ok(None);
    }
    let shares = themes_by(model, &found.themes, &options)?;
    let describe = |group: lsa_analysis::GroupWords| {
        let own = shares.iter().filter(|share| share.group == group.group);
        let counts: Vec<_> = own.map(|share| share.count).collect();
        let words: Vec<_> = group.words.into_iter().map(|word| word.word).collect();
        // A group in which no document has a theme has no shares.
        (!counts.is_empty())
            .then(|| json!({ "name": group.group, "counts": counts, "words": words }))
    };
    Ok(Some(group_words(model, &options, WORDS)?.into_iter().filter_map(describe).collect()))
}
