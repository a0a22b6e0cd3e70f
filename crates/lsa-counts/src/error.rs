/// Why texts could not be counted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CountError {
    /// The language has neither a stemmer nor a stop list.
    #[error("unknown language `{name}`; use auto, none, or one of: {}", crate::Language::names())]
    UnknownLanguage {
        /// The name given.
        name: String,
    },
    /// A document frequency is neither a count nor a share.
    #[error(
        "`{text}` is neither a number of documents, such as 2, nor a share, such as 0.5 or 50%"
    )]
    InvalidFrequency {
        /// The text given.
        text: String,
    },
    /// The pattern of a word is not one.
    #[error("the token pattern is not valid: {cause}")]
    InvalidPattern {
        /// What is wrong with it.
        cause: String,
    },
    /// The lengths of n-grams are outside their range.
    #[error("n-grams are from 1 to 8 long, the shortest first, as in 2 or 2-3")]
    InvalidNgrams,
    /// The n-grams to keep would not fit in the memory allowed.
    #[error(
        "the text has more n-grams than the {room} that fit in the memory allowed; allow more, or limit the number of terms"
    )]
    TooManyNgrams {
        /// How many would fit.
        room: usize,
    },
    /// The text has no word of a fixed vocabulary.
    #[error("no word of the vocabulary is in the documents; give one word or n-gram a line")]
    VocabularyUnused,
    /// One document is so long that its counts might not fit in 32 bits.
    #[error("document {index} is {bytes} bytes long, beyond the limit of 4 GiB; split it")]
    DocumentTooLong {
        /// Counted from 0.
        index: usize,
        /// Its length.
        bytes: usize,
    },
    /// The documents hold no words that count.
    #[error("the documents hold no words, or only stop words")]
    NoWords,
    /// No word is frequent enough.
    #[error("no word occurs {min_count} times or more; lower that minimum, or give more text")]
    AllRare {
        /// The minimum.
        min_count: u64,
    },
    /// The options of a window are outside their ranges.
    #[error("the window must be from 1 to 1,000 words, and the subsampling threshold from 0 to 1")]
    InvalidWindow,
    /// Counts could not be set aside on disk.
    #[error("cannot use a temporary file; check the temporary folder and its free space")]
    Spill(#[from] std::io::Error),
    /// Pruning removed every term.
    #[error(
        "none of the {terms} terms is in at least {min_df} and at most {max_df} documents; \
         lower the minimum or raise the maximum"
    )]
    AllPruned {
        /// Terms before pruning.
        terms: usize,
        /// The lower limit, in documents.
        min_df: u64,
        /// The upper limit, in documents.
        max_df: u64,
    },
}
