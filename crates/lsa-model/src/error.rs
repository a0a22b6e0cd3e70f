/// Why a model could not be fitted, opened or asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The source of the documents failed.
    #[error(transparent)]
    Input(Box<dyn std::error::Error + Send + Sync>),
    /// Counting failed.
    #[error(transparent)]
    Count(#[from] lsa_counts::CountError),
    /// Weighting failed.
    #[error(transparent)]
    Weight(#[from] lsa_weight::WeightError),
    /// The decomposition failed.
    #[error(transparent)]
    Svd(#[from] lsa_svd::SvdError),
    /// Fitting topics failed.
    #[error(transparent)]
    Plsi(#[from] lsa_plsi::PlsiError),
    /// Fitting LPI failed.
    #[error(transparent)]
    Lpi(#[from] lsa_lpi::LpiError),
    /// Clustering failed.
    #[error(transparent)]
    Clusters(#[from] lsa_neighbors::TooManyClusters),
    /// The question is about documents, and the model is of words.
    #[error(
        "this model holds word vectors and no documents; ask it about words, or fit a document model"
    )]
    NoDocuments,
    /// Word vectors were asked of counts, which have lost the order of the words.
    #[error("word vectors need running text; use `Model::fit_words`")]
    NeedsRunningText,
    /// No document has this label.
    #[error("no document has the label `{label}`; the labels are: {}", known.join(", "))]
    UnknownLabel {
        /// The label asked for.
        label: String,
        /// Some of the labels that there are.
        known: Vec<String>,
    },
    /// The model kept no field of this name.
    #[error("the model has no field `{name}`, only {}; keep it when fitting", known.join(", "))]
    UnknownField {
        /// The name asked for.
        name: String,
        /// The fields that there are.
        known: Vec<String>,
    },
    /// A change would leave none of the model's terms.
    #[error("no word that the model uses would be left; fit a new model, or delete the file")]
    NothingLeft,
    /// The job needs labels.
    #[error(
        "this needs labelled documents, and there are none; give them a label field, or put them in subfolders"
    )]
    NoLabels,
    /// A codebook alone teaches nothing about these documents.
    #[error(
        "the documents hold the keywords of fewer than two of the codebook's names; give words that they use"
    )]
    NoKeywords,
    /// A codebook has more names than there are to be themes.
    #[error(
        "{asked} themes were asked for, but the codebook has {names} names; ask for at least {names}"
    )]
    TooFewThemes {
        /// Themes asked for.
        asked: usize,
        /// The codebook's different names.
        names: usize,
    },
    /// The options turn off what a codebook needs.
    #[error(
        "a codebook needs PLSI's own way to fit; give one number of themes, and leave out the options that hold text out, or that change its steps, starts or background"
    )]
    CodebookWithoutThemes,
    /// Only the topics of PLSI can have names.
    #[error(
        "this model has no themes to name; fit one with the method plsi, and one number of topics"
    )]
    NoThemes,
    /// A codebook speaks of a theme that the model lacks.
    #[error(
        "there is no theme {number}, only 1 to {of}; use the codebook that was written from this model"
    )]
    UnknownTheme {
        /// From 1.
        number: usize,
        /// How many there are.
        of: usize,
    },
    /// The names given for a matrix do not suit it.
    #[error(
        "each of the matrix's {0} needs one name of its own; `{1}` is empty, repeated or left over"
    )]
    Names(&'static str, String),
    /// A product failed, or the work was cancelled.
    #[error(transparent)]
    Matrix(#[from] lsa_core::Error),
    /// The model's file could not be read or written.
    #[error(transparent)]
    Store(#[from] lsa_store::StoreError),
    /// A temporary file could not be written or read.
    #[error("cannot use a temporary file; check the temporary folder and its free space")]
    Temporary(#[from] std::io::Error),
    /// A file that was read again has the id of a document in another file.
    #[error("two files have a document with the id `{id}`; ids must be unique")]
    IdInTwoFiles {
        /// The id.
        id: String,
    },
    /// Two documents have one id.
    #[error("documents {first} and {second} (from 0) both have the id `{id}`; make ids unique")]
    DuplicateId {
        /// The id.
        id: String,
        /// The earlier document.
        first: usize,
        /// The later one.
        second: usize,
    },
    /// No document has this id.
    #[error("no document has the id `{id}`; ids look like `{example}`")]
    UnknownDocument {
        /// The id asked for.
        id: String,
        /// The first document's id.
        example: String,
    },
    /// New documents were not counted as the model's own were.
    #[error(
        "these documents were counted by other rules than the model's; count them with its `read` or `read_additions`"
    )]
    OtherRules,
    /// The question needs dimensions, and the model's method is `none`.
    #[error("this model has no latent dimensions; fit one with a method other than `none`")]
    NoSpace,
    /// The model to start from does not suit the fit.
    #[error("a warm start needs a PLSI model, and a PLSI fit with as many topics as it has")]
    UnsuitableStart,
    /// The job would not stay within the memory allowed.
    #[error(
        "this needs at least {} MB, and {} MB are allowed; allow more, or lower the dimensions or the number of terms",
        needed.div_ceil(1 << 20), allowed >> 20
    )]
    OverBudget {
        /// An estimate, in bytes.
        needed: u64,
        /// The limit, in bytes.
        allowed: u64,
    },
}

impl ModelError {
    /// Whether the documents, or the memory allowed, do not suffice for a fit.
    pub fn is_fit_failure(&self) -> bool {
        use ModelError::*;
        matches!(
            self,
            Count(_) | Weight(_) | Svd(_) | Plsi(_) | Lpi(_) | NoLabels | OverBudget { .. }
        )
    }

    /// If more dimensions were asked for than the data gives, how many it does.
    pub fn most_dimensions(&self) -> Option<usize> {
        match *self {
            Self::Svd(lsa_svd::SvdError::RankTooLarge { max, .. })
            | Self::Plsi(lsa_plsi::PlsiError::TooManyTopics { max, .. })
            | Self::Lpi(lsa_lpi::LpiError::TooManyDimensions { max, .. }) => Some(max),
            _ => None,
        }
    }
}

pub(crate) type Result<T, E = ModelError> = std::result::Result<T, E>;
