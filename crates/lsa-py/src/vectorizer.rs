//! Text to counts by scikit-learn's rules.

use std::borrow::Cow;

use anyhow::Result;
use lsa_core::{Csr, Progress};
use lsa_counts::{
    Accents, Analyzer, Characters, Corpus, Counter, Frequency, Pruning, Strings, TermShape,
    TextOptions, Tokenizer, Vocabulary,
};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::arrays::{csr, texts};
use crate::census::Census;
use crate::packed::{pack, unpack};
use crate::work::{exception, run};

/// Documents between two looks at Ctrl-C.
const BATCH: usize = 1 << 16;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Rules {
    analyzer: String,
    pattern: Option<String>,
    ngram_range: (usize, usize),
    lowercase: bool,
    strip_accents: Option<String>,
    stop_words: Vec<String>,
    binary: bool,
}

#[derive(FromPyObject)]
pub enum Limit {
    Documents(u64),
    Share(f64),
}

impl From<Limit> for Frequency {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Documents(count) => Self::Documents(count),
            Limit::Share(share) => Self::Share(share),
        }
    }
}

/// `min_df`, `max_df` and `max_features`.
type Limits = (Limit, Limit, Option<usize>);

fn pruning((least, most, max_terms): Limits) -> Pruning {
    Pruning { min_df: least.into(), max_df: most.into(), max_terms }
}

#[pyclass(frozen, module = "lsa_rs._native")]
pub struct Vectorizer {
    vocabulary: Vocabulary,
    is_binary: bool,
}

#[pymethods]
impl Vectorizer {
    #[new]
    fn new(rules: Rules, terms: Vec<String>) -> PyResult<Self> {
        Self::with_terms(rules, terms.into()).map_err(exception)
    }

    /// The fitted vectorizer, and the counts.
    #[staticmethod]
    fn fit<'py>(
        py: Python<'py>,
        rules: Rules,
        documents: Vec<Bound<'py, PyString>>,
        limits: Limits,
        dtype: &str,
    ) -> PyResult<(Self, Bound<'py, PyAny>)> {
        let pruning = pruning(limits);
        let (texts, bytes) = texts(&documents);
        let (fitted, counts) = run(py, bytes, |progress| {
            let unfitted = Self::with_terms(rules, Strings::default())?;
            // With `binary`, the most frequent terms are those in the most documents.
            let early =
                Pruning { max_terms: pruning.max_terms.filter(|_| !unfitted.is_binary), ..pruning };
            let mut tally = unfitted.read(&texts, &**progress)?.tally_within(&early, None)?;
            unfitted.binarize(&mut tally.matrix);
            let analyzer = unfitted.vocabulary.analyzer().clone();
            let (vocabulary, counts) = Vocabulary::of_tally(analyzer, &tally, &pruning)?;
            Ok((Self { vocabulary, ..unfitted }, Typed::new(counts, dtype)))
        })?;
        Ok((fitted, counts.into_python(py)?))
    }

    /// How often each term occurs in these documents, in a form that adds up.
    #[staticmethod]
    fn census(py: Python, rules: Rules, documents: Vec<Bound<PyString>>) -> PyResult<Vec<u8>> {
        let (texts, bytes) = texts(&documents);
        run(py, bytes, |progress| {
            let unfitted = Self::with_terms(rules, Strings::default())?;
            let mut tally = unfitted.read(&texts, &**progress)?.tally();
            unfitted.binarize(&mut tally.matrix);
            pack(&Census::of(&tally))
        })
    }

    #[staticmethod]
    fn of_census(py: Python, rules: Rules, census: &[u8], limits: Limits) -> PyResult<Self> {
        run(py, census.len(), |_| {
            Self::with_terms(rules, unpack::<Census>(census)?.terms(&pruning(limits))?)
        })
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        documents: Vec<Bound<'py, PyString>>,
        dtype: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (texts, bytes) = texts(&documents);
        let counts = run(py, bytes, |progress| {
            let mut counts = self.vocabulary.project(&self.read(&texts, &**progress)?.tally());
            self.binarize(&mut counts);
            Ok(Typed::new(counts, dtype))
        })?;
        counts.into_python(py)
    }

    fn terms<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.vocabulary.words().iter())
    }
}

impl Vectorizer {
    fn with_terms(rules: Rules, terms: Strings) -> Result<Self> {
        let shape = TermShape {
            pattern: rules.pattern.map(|pattern| pattern.parse()).transpose()?,
            ngrams: rules.ngram_range.try_into()?,
            characters: match &*rules.analyzer {
                "char" => Some(Characters::Anywhere),
                "char_wb" => Some(Characters::InWords),
                _ => None,
            },
            accents: match rules.strip_accents.as_deref() {
                Some("ascii") => Accents::Ascii,
                Some(_) => Accents::StripAll,
                None => Accents::Keep,
            },
            keep_case: !rules.lowercase,
            vocabulary: Vec::new(),
        };
        let analyzer = TextOptions { tokenizer: Tokenizer::Sklearn, shape, ..Default::default() }
            .analyzer(None);
        // They are matched as they are written.
        let analyzer = Analyzer { stop_words: rules.stop_words.into_iter().collect(), ..analyzer };
        Ok(Self { vocabulary: Vocabulary::new(analyzer, terms), is_binary: rules.binary })
    }

    fn read(&self, texts: &[Cow<str>], progress: &dyn Progress) -> Result<Corpus> {
        let mut counter = Counter::with_analyzer(self.vocabulary.analyzer());
        for batch in texts.chunks(BATCH) {
            progress.update("reading", 0, None)?;
            counter.add(batch)?;
        }
        Ok(counter.finish())
    }

    fn binarize(&self, counts: &mut Csr<u32>) {
        if self.is_binary {
            counts.data_mut().fill(1);
        }
    }
}

/// Counts in the type that Python will want, which is cheaper to make on all threads.
enum Typed {
    Single(Csr<f32>),
    Double(Csr<f64>),
    Whole(Csr<i64>),
}

impl Typed {
    fn new(counts: Csr<u32>, dtype: &str) -> Self {
        match dtype {
            "float32" => Self::Single(lsa_sparse::map_entries(counts, |count| count as f32)),
            "float64" => Self::Double(lsa_sparse::map_entries(counts, f64::from)),
            _ => Self::Whole(lsa_sparse::map_entries(counts, i64::from)),
        }
    }

    fn into_python(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        match self {
            Self::Single(counts) => csr(py, counts),
            Self::Double(counts) => csr(py, counts),
            Self::Whole(counts) => csr(py, counts),
        }
    }
}
