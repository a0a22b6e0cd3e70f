"""Probabilistic latent semantic indexing."""

import math
from typing import Any

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._matrices import (
    Array,
    Matrix,
    Rows,
    Seed,
    as_rows,
    by_term,
    checked,
    count,
    seed,
    warn_unless,
)
from ._reducer import Reducer


class PLSI(Reducer):
    """Topics as distributions of words, fitted to counts by EM. A row's vector is its mix of them.

    `n_components` is 10 by default, or fewer for tiny data. EM stops once an iteration changes the
    perplexity by less than the share `tol`. `beta` below 1 tempers it, and `background` is the
    share of each document that common words explain; 0.75 and 0.6 give topics that read well.

    Fitted: `components_` (rows sum to 1), `topic_shares_`, `perplexity_`, `log_likelihood_`
    (at each iteration) and `n_iter_`.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        max_iter: int = 1000,
        tol: float = 2e-4,
        beta: float = 1.0,
        background: float = 0.0,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.tol = tol
        self.beta = beta
        self.background = background
        self.random_state = random_state

    def fit_transform(self, X: Matrix, y: object = None) -> Array:
        return np.asarray(self._fit(X, y))

    def perplexity(self, X: Matrix) -> float:
        """Of new documents: half of each one's tokens give its mix, and the others are scored."""
        check_is_fitted(self)
        counts = as_rows(checked(self, X, reset=False))
        return _native.held_out_perplexity(counts, self._topics(counts))

    def score(self, X: Matrix, y: object = None) -> float:
        """The held-out log-likelihood of a token, which `GridSearchCV` maximises."""
        return -math.log(self.perplexity(X))

    def _request(self) -> dict[str, object]:
        return {
            "topics": count("n_components", self.n_components),
            "max_iterations": count("max_iter", self.max_iter or 0),
            "tolerance": self.tol,
            "beta": self.beta,
            "background": self.background,
            "seed": seed(self.random_state),
        }

    def _fit(self, X: Matrix, y: object) -> Matrix:
        """Gives the mixes, which the fit ends with anyway."""
        fitted = _native.fit_plsi(as_rows(checked(self, X, reset=True)), self._request())
        self._set_fitted(fitted)
        self.perplexity_: float = fitted["perplexity"]
        return fitted["mixes"]

    def _set_fitted(self, fitted: dict[str, Any]) -> None:
        warn_unless(fitted["converged"], "raise max_iter or tol")
        self.components_ = fitted["components"].T
        self.n_components_ = len(self.components_)
        self.topic_shares_ = np.array(fitted["shares"])
        self.log_likelihood_ = np.array(fitted["log_likelihood"])
        self.n_iter_ = len(self.log_likelihood_)
        self._frequencies = np.array(fitted["frequencies"])

    def _topics(self, counts: Rows) -> dict[str, object]:
        return {
            "components": by_term(self.components_, counts),
            "frequencies": self._frequencies,
            "shares": self.topic_shares_.tolist(),
            "beta": self.beta,
            "background": self.background,
        }

    def _transform(self, X: Matrix) -> Array:
        counts = as_rows(X)
        return _native.fold_in_plsi(counts, self._topics(counts))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags
