"""Spectral regression from the best parts that scipy users have."""

import os
from typing import Any

import numpy as np
from common import main, read_matrix, timed
from scipy.sparse import diags
from scipy.sparse.linalg import eigsh
from sklearn.linear_model import Ridge
from sparse_dot_topn import sp_matmul_topn


def lpi(path: str, k: str, neighbors: str) -> dict[str, Any]:
    """sparse_dot_topn's exact graph, ARPACK, and scikit-learn's ridge."""
    rows, threads = read_matrix(path), int(os.environ["OMP_NUM_THREADS"])

    def fit() -> Ridge:
        graph = sp_matmul_topn(rows, rows.T.tocsr(), top_n=int(neighbors) + 1, n_threads=threads)
        graph = graph - diags(graph.diagonal())
        graph = graph.maximum(graph.T)
        scale = diags(np.maximum(np.asarray(graph.sum(axis=1)).ravel(), 1e-9) ** -0.5)
        _, vectors = eigsh(scale @ graph @ scale, int(k) + 1, which="LA", tol=1e-3)
        return Ridge(alpha=1.0, tol=1e-3).fit(rows, scale @ vectors[:, :-1])

    return {"seconds": timed(fit)[0]}


if __name__ == "__main__":
    main(lpi)
