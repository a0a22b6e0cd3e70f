"""enstop and scikit-learn, at topic models."""

import os
from typing import Any

from common import Factor, main, perplexity, read_matrix, timed
from sklearn.decomposition import NMF, LatentDirichletAllocation


def enstop(path: str, k: str) -> dict[str, Any]:
    """50 iterations, once numba has compiled them."""
    import numpy as np
    from enstop.plsa import plsa_fit

    counts = read_matrix(path)

    def fit(rows: int, iterations: int) -> tuple[Factor, ...]:
        weights = np.ones(rows, np.float32)
        factors = plsa_fit(
            counts[:rows], int(k), weights, n_iter=iterations, tolerance=0.0, random_state=0
        )
        return tuple(factors)

    fit(100, 2)
    seconds, (mixes, topics) = timed(lambda: fit(counts.shape[0], 50))
    return {"seconds": seconds, "perplexity": perplexity(counts, mixes, topics)}


def kl_nmf(path: str, k: str) -> dict[str, Any]:
    """NMF with the Kullback-Leibler loss maximises PLSI's likelihood."""
    counts = read_matrix(path)
    options = {"solver": "mu", "beta_loss": "kullback-leibler", "max_iter": 50, "tol": 0}
    model = NMF(int(k), random_state=0, **options)
    seconds, mixes = timed(lambda: model.fit_transform(counts))
    return {"seconds": seconds, "perplexity": perplexity(counts, mixes, model.components_)}


def leading_words(model: NMF | LatentDirichletAllocation, path: str) -> dict[str, Any]:
    """Fits `model`, and gives the ten leading columns of each topic."""
    counts = read_matrix(path)
    seconds, _ = timed(lambda: model.fit(counts))
    return {"seconds": seconds, "topics": (-model.components_).argsort()[:, :10].tolist()}


def lda(path: str, k: str) -> dict[str, Any]:
    """With its defaults."""
    threads = int(os.environ["OMP_NUM_THREADS"])
    return leading_words(LatentDirichletAllocation(int(k), n_jobs=threads, random_state=0), path)


def nmf(path: str, k: str) -> dict[str, Any]:
    """With its defaults."""
    return leading_words(NMF(int(k), random_state=0), path)


if __name__ == "__main__":
    main(enstop, kl_nmf, lda, nmf)
