use serde::Serialize;

/// What a sync did, in documents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Synced {
    /// Those with a new id and new contents.
    pub added: usize,
    /// Those with a known id, and another text, label or field.
    pub changed: usize,
    /// Those with a new id, and the contents of one that is gone.
    pub renamed: usize,
    /// Those that are gone.
    pub removed: usize,
    /// Those that are as they were.
    pub unchanged: usize,
    /// Whether the model was fitted again.
    pub refitted: bool,
}
