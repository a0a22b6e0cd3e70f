"""Text to counts and to TF-IDF, by scikit-learn's rules."""

from __future__ import annotations

import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction import text as sklearn_text
from sklearn.utils import Tags

from . import _native
from ._matrices import FLOATS, Array, Csr, Matrix, as_csr, as_rows, count, require
from ._texts import as_texts
from ._weights import TfidfTransformer

Cutter: TypeAlias = Callable[[Any], Iterable[str]]
Documents: TypeAlias = Iterable[Any]

DEFAULT_PATTERN = r"(?u)\b\w\w+\b"
# Rust's own \w also takes combining marks.
_WORD = r"[\p{L}\p{N}_]"
_RUN_OF_WORD = re.compile(r"(?:\(\?u\))?(\\b)?((?:\\w)+)(?:\+|\{(\d),\})(?(1)\\b)")
_SEPARATOR = "\0"


class CountVectorizer(BaseEstimator):
    """scikit-learn's `CountVectorizer`, for strings.

    A callable, or a pattern other than a run of `\\w`, cuts the text in Python, which is slower.
    Terms that tie at `max_features` go by their spelling.
    """

    _columns: dict[str, int] | None

    def __init__(
        self,
        *,
        strip_accents: str | None = None,
        lowercase: bool = True,
        preprocessor: Callable[[Any], str] | None = None,
        tokenizer: Cutter | None = None,
        stop_words: str | Iterable[str] | None = None,
        token_pattern: str | None = DEFAULT_PATTERN,
        ngram_range: tuple[int, int] = (1, 1),
        analyzer: str | Cutter = "word",
        max_df: float = 1.0,
        min_df: float = 1,
        max_features: int | None = None,
        vocabulary: Mapping[str, int] | Iterable[str] | None = None,
        binary: bool = False,
        dtype: DTypeLike = np.int64,
    ) -> None:
        self.strip_accents = strip_accents
        self.lowercase = lowercase
        self.preprocessor = preprocessor
        self.tokenizer = tokenizer
        self.stop_words = stop_words
        self.token_pattern = token_pattern
        self.ngram_range = ngram_range
        self.analyzer = analyzer
        self.max_df = max_df
        self.min_df = min_df
        self.max_features = max_features
        self.vocabulary = vocabulary
        self.binary = binary
        self.dtype = dtype

    def fit(self, raw_documents: Documents, y: object = None) -> CountVectorizer:
        self.fit_transform(raw_documents)
        return self

    def fit_transform(self, raw_documents: Documents, y: object = None) -> Csr:
        """Learns the vocabulary, and gives documents × terms."""
        if self.vocabulary is not None:
            self._set_terms(self._fixed_terms())
            return self._count(raw_documents)
        rules = self._rules()
        texts, name = self._texts(raw_documents), np.dtype(self._dtype()).name
        counter, counts = _native.Vectorizer.fit(rules, texts, self._limits(), name)
        self._set_counter(counter)
        return as_csr(counts).astype(self._dtype(), copy=False)

    def transform(self, raw_documents: Documents) -> Csr:
        return self._count(raw_documents)

    def inverse_transform(self, X: Matrix) -> list[Array]:
        """The terms that each row holds."""
        terms, rows = self.get_feature_names_out(), as_rows(X)
        spans = map(slice, rows.offsets[:-1].tolist(), rows.offsets[1:].tolist())
        return [terms[rows.indices[span][rows.values[span] != 0]] for span in spans]

    def get_feature_names_out(self, input_features: object = None) -> Array:
        return np.array(self._fitted().terms(), dtype=object)

    def get_stop_words(self) -> frozenset[str] | None:
        words = sklearn_text.CountVectorizer(stop_words=self.stop_words).get_stop_words()
        return None if words is None else frozenset(words)

    def build_analyzer(self) -> Cutter:
        """scikit-learn's function from a text to the terms that this counts."""
        analyzer: Cutter = self._in_python().build_analyzer()
        return analyzer

    @property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each term."""
        counter = self._fitted()
        if self._columns is None:
            self._columns = {term: column for column, term in enumerate(counter.terms())}
        return self._columns

    def _set_counter(self, counter: _native.Vectorizer) -> None:
        self._counter = counter
        self._columns = None
        self.fixed_vocabulary_ = self.vocabulary is not None

    def _set_terms(self, terms: list[str]) -> None:
        self._set_counter(_native.Vectorizer(self._rules(), terms))

    def _fitted(self) -> _native.Vectorizer:
        if "_counter" not in vars(self):
            if self.vocabulary is None:
                raise NotFittedError(f"this {type(self).__name__} is not fitted; call `fit` first")
            self._set_terms(self._fixed_terms())
        return self._counter

    def _count(self, documents: Documents) -> Csr:
        dtype = np.dtype(self._dtype())
        counts = as_csr(self._fitted().count(self._texts(documents), dtype.name))
        return counts if counts.dtype == dtype else counts.astype(dtype)

    def _dtype(self) -> DTypeLike:
        return self.dtype

    def _fixed_terms(self) -> list[str]:
        given = self.vocabulary if self.vocabulary is not None else ()
        if isinstance(given, Mapping):
            is_whole = sorted(given.values()) == list(range(len(given)))
            require(is_whole, "vocabulary's columns", "0, 1, 2 and so on", "those given")
            given = sorted(given, key=given.__getitem__)
        terms = as_texts(sorted(given) if isinstance(given, set | frozenset) else given)
        require(0 < len(terms) == len(set(terms)), "vocabulary", "distinct terms", terms[:5])
        return terms

    def _limits(self) -> tuple[float, float, int | None]:
        def limit(name: str, value: float) -> float:
            is_count = isinstance(value, numbers.Integral)
            is_valid = isinstance(value, numbers.Real) and value >= 0 and (is_count or value <= 1)
            require(is_valid, name, "a number of documents, or a share from 0.0 to 1.0", value)
            return int(value) if is_count else float(value)

        most = count("max_features", self.max_features)
        return limit("min_df", self.min_df), limit("max_df", self.max_df), most

    def _native_pattern(self) -> tuple[bool, str | None]:
        """Whether Rust can cut the text, and by what pattern if not by its fastest way."""
        if self.preprocessor is not None or callable(self.analyzer):
            return False, None
        if self.analyzer != "word" or (self.token_pattern, self.tokenizer) == (
            DEFAULT_PATTERN,
            None,
        ):
            return True, None
        run = _RUN_OF_WORD.fullmatch(self.token_pattern or "") if self.tokenizer is None else None
        least = len(run[2]) // 2 - 1 + int(run[3] or 1) if run else 0
        return least > 0, None if least == 2 else f"{_WORD}{{{least},}}"

    def _rules(self) -> dict[str, object]:
        names, accents = ("word", "char", "char_wb"), ("ascii", "unicode", None)
        require(
            callable(self.analyzer) or self.analyzer in names,
            "analyzer",
            f"one of {names}",
            self.analyzer,
        )
        require(
            self.strip_accents in accents, "strip_accents", f"one of {accents}", self.strip_accents
        )
        require(
            len(self.ngram_range) == 2 and min(self.ngram_range) > 0,
            "ngram_range",
            "two numbers from 1 up",
            self.ngram_range,
        )
        is_native, pattern = self._native_pattern()
        has_words = self.analyzer == "word"
        return {
            "analyzer": self.analyzer if is_native else "word",
            "pattern": pattern if is_native else f"[^{_SEPARATOR}]+",
            "ngram_range": tuple(self.ngram_range) if is_native or has_words else (1, 1),
            "lowercase": bool(self.lowercase) and is_native,
            "strip_accents": self.strip_accents if is_native else None,
            "stop_words": list(self.get_stop_words() or ()) if has_words else [],
            "binary": bool(self.binary),
        }

    def _in_python(self) -> sklearn_text.CountVectorizer:
        shared = CountVectorizer._get_param_names()
        return sklearn_text.CountVectorizer(**{name: getattr(self, name) for name in shared})

    def _texts(self, documents: Documents) -> list[str]:
        if self._native_pattern()[0]:
            return as_texts(documents)
        require(not isinstance(documents, str), "the documents", "an iterable of strings", "one")
        twin = self._in_python()
        if self.analyzer == "word":
            # Stop words and n-grams are left to Rust.
            twin.set_params(stop_words=None, ngram_range=(1, 1))
        cut = twin.build_analyzer()
        return [_SEPARATOR.join(cut(document)) for document in documents]

    def __getstate__(self) -> dict[str, object]:
        state = {**super().__getstate__(), "_columns": None}
        if "_counter" in state:
            state["_counter"] = self._counter.terms()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_counter" in state:
            self._set_terms(state["_counter"])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class TfidfVectorizer(CountVectorizer):
    """scikit-learn's `TfidfVectorizer`: `CountVectorizer` and then `TfidfTransformer`."""

    def __init__(
        self,
        *,
        strip_accents: str | None = None,
        lowercase: bool = True,
        preprocessor: Callable[[Any], str] | None = None,
        tokenizer: Cutter | None = None,
        stop_words: str | Iterable[str] | None = None,
        token_pattern: str | None = DEFAULT_PATTERN,
        ngram_range: tuple[int, int] = (1, 1),
        analyzer: str | Cutter = "word",
        max_df: float = 1.0,
        min_df: float = 1,
        max_features: int | None = None,
        vocabulary: Mapping[str, int] | Iterable[str] | None = None,
        binary: bool = False,
        dtype: DTypeLike = np.float64,
        norm: str | None = "l2",
        use_idf: bool = True,
        smooth_idf: bool = True,
        sublinear_tf: bool = False,
    ) -> None:
        # scikit-learn reads the parameters off the signature, so each must be spelled out there.
        given = locals()
        super().__init__(**{name: given[name] for name in CountVectorizer._get_param_names()})
        self.norm = norm
        self.use_idf = use_idf
        self.smooth_idf = smooth_idf
        self.sublinear_tf = sublinear_tf

    def fit_transform(self, raw_documents: Documents, y: object = None) -> Csr:
        """Learns the vocabulary and `idf_`, and gives the weighted documents × terms."""
        counts = as_rows(super().fit_transform(raw_documents))
        self._tfidf = self._weighting()._fit(counts)
        return self._tfidf._weigh(counts)

    def transform(self, raw_documents: Documents) -> Csr:
        return self._fitted_weighting()._weigh(as_rows(self._count(raw_documents)))

    @property
    def idf_(self) -> Array:
        """The inverse document frequency of each term."""
        return self._fitted_weighting().idf_

    @idf_.setter
    def idf_(self, idf: Array) -> None:
        require(len(idf) == len(self.vocabulary_), "idf_", "as long as the vocabulary", len(idf))
        self._tfidf = self._weighting()._set_idf(np.asarray(idf))

    def _weighting(self) -> TfidfTransformer:
        names = TfidfTransformer._get_param_names()
        return TfidfTransformer(**{name: getattr(self, name) for name in names})

    def _fitted_weighting(self) -> TfidfTransformer:
        if "_tfidf" not in vars(self):
            raise NotFittedError("this TfidfVectorizer is not fitted; call `fit` first")
        return self._tfidf

    def _dtype(self) -> DTypeLike:
        return self.dtype if np.dtype(self.dtype) in FLOATS else np.float64
