"""What the estimators that give short vectors share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._matrices import Array, Matrix, borrowed, by_term, checked

if TYPE_CHECKING:
    from typing_extensions import Self


class Reducer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    components_: Array

    def fit(self, X: Matrix, y: object = None) -> Self:
        """Fits to documents × terms."""
        self._fit(X, y)
        return self

    def fit_transform(self, X: Matrix, y: object = None) -> Array:
        return self._transform(self._fit(X, y))

    def transform(self, X: Matrix) -> Array:
        """A vector for each row, in the precision of `X`."""
        if "components_" not in vars(self):
            check_is_fitted(self, "components_")
        return self._transform(checked(self, X, reset=False))

    def _fit(self, X: Matrix, y: object) -> Matrix:
        """Gives `X` as it was checked."""
        raise NotImplementedError

    def _transform(self, X: Matrix) -> Array:
        rows = borrowed(X)
        return _native.affine_map(rows, by_term(self.components_, rows), *self._shift_and_scales())

    def _shift_and_scales(self) -> tuple[list[float], list[float]]:
        return [], []

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
