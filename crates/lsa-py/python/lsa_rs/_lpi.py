"""Locality preserving indexing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags

from . import _native
from ._matrices import Matrix, Seed, as_rows, checked, count, seed, warn_unless
from ._reducer import Reducer
from ._texts import is_missing


class LPI(Reducer):
    """A linear map that keeps neighbouring rows close; or, if `supervised`, rows with one label.

    `n_components` and `n_neighbors` follow from the number of rows by default; supervised, there is
    one component fewer than labels. Rows whose `y` is None or NaN, or -1 beside two labels or
    more, guide the fit through their neighbours. `ridge` is the penalty on the size of the map.

    Fitted: `components_`, `offset_` (a vector is `X @ components_.T - offset_`), `eigenvalues_`
    (0 where neighbours coincide), and `graph_recall_` (None if the graph is exact).
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        n_neighbors: int | None = None,
        supervised: bool = False,
        ridge: float = 1.0,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.supervised = supervised
        self.ridge = ridge
        self.random_state = random_state

    def cluster(self, X: Matrix, n_clusters: int | None = None) -> NDArray[np.int64]:
        """The cluster of each row, as `lsa cluster` finds them: from 0, and -1 for an empty row.

        Call it after `fit`. Without `n_clusters`, the number is chosen.
        """
        vectors = np.asarray(self.transform(X), dtype=np.float32)
        rows = as_rows(checked(self, X, reset=False).astype(np.float32))
        clusters = count("n_clusters", n_clusters)
        found = _native.group(rows, vectors, clusters, seed(self.random_state))
        return np.array([-1 if cluster is None else cluster for cluster in found], dtype=np.int64)

    def _request(self, y: object) -> dict[str, object]:
        return {
            "dimensions": count("n_components", self.n_components),
            "neighbors": count("n_neighbors", self.n_neighbors),
            "ridge": self.ridge,
            "classes": _classes(y) if self.supervised else None,
            "seed": seed(self.random_state),
        }

    def _fit(self, X: Matrix, y: object) -> Matrix:
        X = checked(self, X, reset=True, least=2)
        self._set_fitted(_native.fit_lpi(as_rows(X), self._request(y)))
        return X

    def _set_fitted(self, fitted: dict[str, Any]) -> None:
        warn_unless(fitted["converged"], "try another random_state, or a larger ridge")
        self.components_ = fitted["components"].T
        self.n_components_ = len(self.components_)
        self.offset_, self.eigenvalues_ = (
            np.array(fitted["offset"]),
            np.array(fitted["eigenvalues"]),
        )
        self.graph_recall_: float | None = fitted["recall"]

    def _shift_and_scales(self) -> tuple[list[float], list[float]]:
        return self.offset_.tolist(), [1.0] * self.n_components_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.supervised is True
        return tags


def _classes(y: object) -> list[int | None]:
    if y is None:
        raise ValueError("a supervised LPI requires y to be passed, but the target y is None")
    labels = np.asarray(y, dtype=object).ravel().tolist()
    known = dict.fromkeys(label for label in labels if not is_missing(label))
    if len(known) > 2:
        known.pop(-1, None)
    numbers = {label: number for number, label in enumerate(known)}
    return [None if is_missing(label) else numbers.get(label) for label in labels]
