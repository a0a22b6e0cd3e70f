use lsa_model::ModelError;

/// Why a question could not be answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// The model failed.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The model has no vector for a word.
    #[error("the model has no word `{word}`; {}", if near.is_empty() { "it may be too rare, or a stop word".into() } else { format!("did you mean {}?", near.join(", ")) })]
    UnknownWord {
        /// The word asked for.
        word: String,
        /// Words of the model that are spelled much like it.
        near: Vec<String>,
    },
    /// Dates do not show whether the day or the month comes first.
    #[error(
        "the field `{field}` has dates such as `{example}`, and none shows whether the day comes first; say which"
    )]
    AmbiguousDates {
        /// The field's name.
        field: String,
        /// One of its values.
        example: String,
    },
    /// A field was to be binned by date, and holds something else.
    #[error(
        "the field `{field}` has `{example}`, which is not a date; leave out the period, or compare it with something else"
    )]
    NotDates {
        /// The field's name.
        field: String,
        /// One of its values.
        example: String,
    },
    /// A condition has a date in another form than ISO's.
    #[error("write the date `{0}` with the year first, as in 2026-03-01")]
    DateForm(String),
    /// The ids of the queries are not those of the judgements.
    #[error(
        "the query `{unjudged}` has no judgements, and the judged query `{missing}` is not among the queries; make their ids match"
    )]
    UnmatchedQueries {
        /// A query without judgements.
        unjudged: String,
        /// The id of judgements without a query.
        missing: String,
    },
    /// The ids of the model's documents are not those of the judgements.
    #[error(
        "the judgements name documents that the model lacks, such as `{missing}`, where its ids look like `{example}`; fit it with the field that holds those ids"
    )]
    UnmatchedDocuments {
        /// A relevant document that the model lacks.
        missing: String,
        /// The first document's id.
        example: String,
    },
}

/// Most questions can fail only where the model does.
pub(crate) type Result<T, E = ModelError> = std::result::Result<T, E>;
