//! Names for schemes.

use std::f64::consts::E;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Global, Local, Norm, Scheme, WeightError};

/// A scheme for documents and one for queries.
///
/// Parses from one of the [`PRESETS`](Self::PRESETS), or from SMART letters with their textbook
/// meanings and base 10: `ltc` for both, or `lnc.ltc` for documents and queries.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weighting {
    /// The scheme for the rows of the collection, and for new ones.
    pub documents: Scheme,
    /// The scheme for queries.
    pub queries: Scheme,
}

impl Weighting {
    /// The names that parse, beside SMART letters. The first is the default.
    pub const PRESETS: [&str; 11] = [
        "tfidf",
        "tfidf-log10",
        "tfidf-log10-plain",
        "raw",
        "binary",
        "log",
        "sklearn",
        "sklearn-sublinear",
        "gensim",
        "log-entropy",
        "bm25",
    ];
}

impl Scheme {
    /// `(1 + ln c)·ln(1 + N/df)`, with rows of unit length.
    pub const TFIDF: Self = scheme(Local::Log, Global::SmoothIdf, Norm::L2, E);
    /// The counts themselves.
    pub const RAW: Self = scheme(Local::Raw, Global::None, Norm::None, E);
    /// Lucene's BM25, with its default parameters.
    pub const BM25: Self = scheme(Local::Bm25 { k1: 1.2, b: 0.75 }, Global::Bm25, Norm::None, E);
}

impl From<Scheme> for Weighting {
    fn from(scheme: Scheme) -> Self {
        Self { documents: scheme, queries: scheme }
    }
}

impl Default for Weighting {
    fn default() -> Self {
        Scheme::TFIDF.into()
    }
}

impl FromStr for Weighting {
    type Err = WeightError;

    fn from_str(name: &str) -> Result<Self, WeightError> {
        let (documents, queries) = name.split_once('.').unwrap_or((name, name));
        let letters = || Some(Self { documents: smart(documents)?, queries: smart(queries)? });
        let weighting = preset(name).map(Self::from).or_else(letters);
        weighting.ok_or_else(|| WeightError::UnknownWeighting { name: name.into() })
    }
}

/// The name that parses to this weighting; or its parts, if it has none.
impl fmt::Display for Weighting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let letters = |scheme: Scheme| {
            let local = LOCAL_LETTERS.iter().find(|entry| entry.1 == scheme.local)?.0;
            let global = GLOBAL_LETTERS.iter().find(|entry| entry.1 == scheme.global)?.0;
            let norm = NORM_LETTERS.iter().find(|entry| entry.1 == scheme.norm)?.0;
            (scheme.log_base == 10.0).then(|| format!("{local}{global}{norm}"))
        };
        let parts = |Scheme { local, global, norm, log_base }| {
            format!("({local:?}, {global:?}, {norm:?}, base {log_base:.3})")
        };
        let name = |scheme| letters(scheme).unwrap_or_else(|| parts(scheme));
        match Self::PRESETS.iter().find(|name| preset(name).map(Self::from) == Some(*self)) {
            Some(preset) => formatter.write_str(preset),
            None if self.documents == self.queries => formatter.write_str(&name(self.documents)),
            None => write!(formatter, "{}.{}", name(self.documents), name(self.queries)),
        }
    }
}

const fn scheme(local: Local, global: Global, norm: Norm, log_base: f64) -> Scheme {
    Scheme { local, global, norm, log_base }
}

fn preset(name: &str) -> Option<Scheme> {
    Some(match name {
        "tfidf" => Scheme::TFIDF,
        "tfidf-log10" => scheme(Local::Log, Global::SmoothIdf, Norm::L2, 10.0),
        "tfidf-log10-plain" => scheme(Local::Log, Global::Idf, Norm::L2, 10.0),
        "raw" => Scheme::RAW,
        "binary" => scheme(Local::Binary, Global::None, Norm::None, E),
        "log" => scheme(Local::Log, Global::None, Norm::None, E),
        "sklearn" => scheme(Local::Raw, Global::SklearnIdf, Norm::L2, E),
        "sklearn-sublinear" => scheme(Local::Log, Global::SklearnIdf, Norm::L2, E),
        "gensim" => scheme(Local::Raw, Global::Idf, Norm::L2, 2.0),
        "log-entropy" => scheme(Local::LogOnePlus, Global::Entropy, Norm::L2, E),
        "bm25" => Scheme::BM25,
        _ => return None,
    })
}

const LOCAL_LETTERS: [(char, Local); 6] = [
    ('n', Local::Raw),
    ('l', Local::Log),
    ('a', Local::Augmented),
    ('b', Local::Binary),
    ('L', Local::LogAverage),
    ('d', Local::DoubleLog),
];
/// gensim calls the textbook's `t` an `f`.
const GLOBAL_LETTERS: [(char, Global); 4] =
    [('n', Global::None), ('t', Global::Idf), ('f', Global::Idf), ('p', Global::Probabilistic)];
const NORM_LETTERS: [(char, Norm); 3] =
    [('n', Norm::None), ('c', Norm::L2), ('u', Norm::PivotedUnique { slope: 0.25 })];

fn smart(letters: &str) -> Option<Scheme> {
    fn meaning<T: Copy>(letters: &[(char, T)], letter: u8) -> Option<T> {
        letters.iter().find(|entry| entry.0 == char::from(letter)).map(|entry| entry.1)
    }
    let &[local, global, norm] = letters.as_bytes() else { return None };
    let local = meaning(&LOCAL_LETTERS, local)?;
    let global = meaning(&GLOBAL_LETTERS, global)?;
    Some(scheme(local, global, meaning(&NORM_LETTERS, norm)?, 10.0))
}
