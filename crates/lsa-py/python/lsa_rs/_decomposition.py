"""Truncated SVD and PCA."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_array, check_is_fitted

from . import _native
from ._matrices import Array, Matrix, Seed, borrowed, checked, count, require, seed, warn_unless
from ._reducer import Reducer


class _Decomposition(Reducer):
    random_state: Seed
    tol: float

    def _request(self, shape: tuple[int, int]) -> dict[str, object]:
        return {"tolerance": self.tol, "seed": seed(self.random_state)}

    def _set_fitted(self, fitted: dict[str, Any], shape: tuple[int, int]) -> None:
        warn_unless(fitted["converged"], "try another random_state, or a larger tol")
        self.components_ = fitted["components"].T
        self.singular_values_, self.explained_variance_, self.explained_variance_ratio_ = (
            np.array(fitted[name], self.components_.dtype)
            for name in ("singular_values", "variance", "variance_ratio")
        )


class TruncatedSVD(_Decomposition):
    """scikit-learn's `TruncatedSVD`, with the results of its exact `algorithm="arpack"`.

    `tol` is the relative error allowed in each singular value. At 0 that is 1e-4 at most, and
    near rounding for a small matrix.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        algorithm: str = "arpack",
        random_state: Seed = None,
        tol: float = 0.0,
    ) -> None:
        self.n_components = n_components
        self.algorithm = algorithm
        self.random_state = random_state
        self.tol = tol

    def inverse_transform(self, X: Matrix) -> Array:
        check_is_fitted(self)
        return np.asarray(check_array(X) @ self.components_)

    def _request(self, shape: tuple[int, int]) -> dict[str, object]:
        require(self.algorithm == "arpack", "algorithm", "'arpack', or left out", self.algorithm)
        size = count("n_components", self.n_components or 0)
        return {**super()._request(shape), "size": size, "center": False}

    def _fit(self, X: Matrix, y: object) -> Matrix:
        X = checked(self, X, reset=True)
        self._set_fitted(_native.fit_svd(borrowed(X), self._request(X.shape)), X.shape)
        return X


class PCA(_Decomposition):
    """scikit-learn's `PCA`, exact for dense and sparse input alike. A sparse matrix stays sparse.

    `n_components` is a number, a share of the variance below 1, or None for all. `tol` is as in
    `TruncatedSVD`.
    """

    def __init__(
        self,
        n_components: float | None = None,
        *,
        whiten: bool = False,
        random_state: Seed = None,
        tol: float = 0.0,
    ) -> None:
        self.n_components = n_components
        self.whiten = whiten
        self.random_state = random_state
        self.tol = tol

    def inverse_transform(self, X: Matrix) -> Array:
        check_is_fitted(self)
        vectors = check_array(X) * (np.sqrt(self.explained_variance_) if self.whiten else 1)
        return np.asarray(vectors @ self.components_ + self.mean_)

    def _request(self, shape: tuple[int, int]) -> dict[str, object]:
        size = self.n_components
        if not (isinstance(size, float | np.floating) and 0 < size < 1):
            size = count("n_components", size) or min(shape)
        return {**super()._request(shape), "size": size, "center": True}

    def _fit(self, X: Matrix, y: object) -> Matrix:
        X = checked(self, X, reset=True, least=2)
        self._set_fitted(_native.fit_svd(borrowed(X), self._request(X.shape)), X.shape)
        return X

    def _set_fitted(self, fitted: dict[str, Any], shape: tuple[int, int]) -> None:
        super()._set_fitted(fitted, shape)
        self.n_samples_, self.n_components_ = shape[0], len(self.components_)
        self.mean_ = np.array(fitted["mean"], self.components_.dtype)
        others = min(shape) - self.n_components_
        self.noise_variance_ = fitted["other_variance"] / others if others else 0.0
        self._offset: list[float] = fitted["offset"]

    def _shift_and_scales(self) -> tuple[list[float], list[float]]:
        if not self.whiten:
            return self._offset, [1.0] * self.n_components_
        variances = self.explained_variance_.tolist()
        return self._offset, [variance**-0.5 if variance else 0.0 for variance in variances]
