"""Weightings of count matrices."""

from __future__ import annotations

import numpy as np
from numpy.typing import DTypeLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._matrices import Array, Csr, Matrix, Rows, as_csr, as_rows, checked, require


class _Weighting(OneToOneFeatureMixin, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class TfidfTransformer(_Weighting, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """scikit-learn's `TfidfTransformer`, with the same parameters and `idf_`."""

    def __init__(
        self,
        *,
        norm: str | None = "l2",
        use_idf: bool = True,
        smooth_idf: bool = True,
        sublinear_tf: bool = False,
    ) -> None:
        self.norm = norm
        self.use_idf = use_idf
        self.smooth_idf = smooth_idf
        self.sublinear_tf = sublinear_tf

    def fit(self, X: Matrix, y: object = None) -> TfidfTransformer:
        """Learns the inverse document frequencies of documents × terms."""
        return self._fit(as_rows(checked(self, X, reset=True)))

    def transform(self, X: Matrix) -> Csr:
        """Weights the counts. `X` is left as it is."""
        check_is_fitted(self)
        return self._weigh(as_rows(checked(self, X, reset=False)))

    def fit_transform(self, X: Matrix, y: object = None) -> Csr:
        counts = as_rows(checked(self, X, reset=True))
        return self._fit(counts)._weigh(counts)

    def _fit(self, counts: Rows) -> TfidfTransformer:
        frequencies = _native.document_frequencies(counts)
        return self._set_frequencies(frequencies, counts.shape[0], counts.dtype)

    def _set_frequencies(self, df: Array, documents: int, dtype: DTypeLike) -> TfidfTransformer:
        idf = _native.inverse_frequencies(df, documents, bool(self.smooth_idf))
        return self._set_idf(idf.astype(dtype))

    def _set_idf(self, idf: Array) -> TfidfTransformer:
        require(self.norm in ("l1", "l2", None), "norm", "'l1', 'l2' or None", self.norm)
        self.n_features_in_ = len(idf)
        self.idf_ = idf
        if not self.use_idf:
            del self.idf_
        return self

    def _weigh(self, counts: Rows) -> Csr:
        idf = self.idf_ if hasattr(self, "idf_") else np.ones(counts.shape[1])
        idf = np.ascontiguousarray(idf, np.float64)
        return as_csr(_native.tfidf(counts, idf, bool(self.sublinear_tf), self.norm))


class PPMITransformer(_Weighting, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Positive pointwise mutual information: `max(0, log2(P(context|row) / P(context) / shift))`.

    `P(context)` is learned, from column totals raised to the power `smoothing`.
    """

    def __init__(self, *, shift: float = 1.0, smoothing: float = 1.0) -> None:
        self.shift = shift
        self.smoothing = smoothing

    def fit(self, X: Matrix, y: object = None) -> PPMITransformer:
        """Learns `column_totals_` of words × contexts."""
        self.column_totals_ = _native.column_totals(as_rows(checked(self, X, reset=True)))
        return self

    def transform(self, X: Matrix) -> Csr:
        check_is_fitted(self)
        counts = as_rows(checked(self, X, reset=False))
        return as_csr(_native.ppmi(counts, self.column_totals_, self.shift, self.smoothing))
