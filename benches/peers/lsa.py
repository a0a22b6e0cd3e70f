"""scikit-learn and scipy, at counting, weighting and truncated SVD."""

import pickle
from typing import Any

import numpy as np
from common import main, read_matrix, read_texts, timed
from scipy.sparse.linalg import svds
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer


def counts(texts_path: str, our_matrix: str, our_terms: str) -> dict[str, Any]:
    """Also compares the matrix and the terms with ours."""
    texts, vectorizer = read_texts(texts_path), CountVectorizer(min_df=2)
    seconds, matrix = timed(lambda: vectorizer.fit_transform(texts))
    with open(our_terms, encoding="utf-8") as file:
        same_terms = file.read().split("\n") == vectorizer.get_feature_names_out().tolist()
    return {"seconds": seconds, "same": same_terms and (matrix != read_matrix(our_matrix)).nnz == 0}


def weight(counts_path: str, our_matrix: str) -> dict[str, Any]:
    """Also gives the largest difference from our weights."""
    matrix = read_matrix(counts_path)
    seconds, weights = timed(lambda: TfidfTransformer(sublinear_tf=True).fit_transform(matrix))
    return {"seconds": seconds, "difference": float(abs(weights - read_matrix(our_matrix)).max())}


def randomized(path: str, k: str) -> dict[str, Any]:
    """`TruncatedSVD` with its defaults."""
    matrix = read_matrix(path)
    seconds, svd = timed(lambda: TruncatedSVD(int(k), random_state=0).fit(matrix))
    return {"seconds": seconds, "singular_values": svd.singular_values_.tolist()}


def lanczos(path: str, k: str, solver: str, dtype: str, tolerance: str) -> dict[str, Any]:
    """ARPACK or PROPACK."""
    matrix = read_matrix(path).astype(dtype)
    options = {"solver": solver, "tol": float(tolerance), "return_singular_vectors": "vh", "rng": 0}
    seconds, (_, values, _) = timed(lambda: svds(matrix, int(k), **options))
    return {"seconds": seconds, "singular_values": sorted(values.tolist(), reverse=True)}


def pipeline(texts_path: str, k: str, model_path: str) -> dict[str, Any]:
    """From the file to a saved vectorizer, decomposition and document vectors."""

    def fit_and_save() -> TruncatedSVD:
        vectorizer = TfidfVectorizer(min_df=2, sublinear_tf=True, dtype=np.float32)
        svd = TruncatedSVD(int(k), random_state=0)
        vectors = svd.fit_transform(vectorizer.fit_transform(read_texts(texts_path)))
        with open(model_path, "wb") as file:
            pickle.dump((vectorizer, svd, vectors), file, pickle.HIGHEST_PROTOCOL)
        return svd

    seconds, svd = timed(fit_and_save)
    return {"seconds": seconds, "singular_values": svd.singular_values_.tolist()}


if __name__ == "__main__":
    main(counts, weight, randomized, lanczos, pipeline)
