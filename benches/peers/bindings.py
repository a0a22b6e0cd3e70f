"""The product's own Python package, on the inputs that xtask's Rust jobs get."""

from typing import Any

import lsa_rs
from common import main, read_matrix, read_texts, timed
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline


def counts(path: str) -> dict[str, Any]:
    texts, vectorizer = read_texts(path), lsa_rs.CountVectorizer(min_df=2)
    return {"seconds": timed(lambda: vectorizer.fit_transform(texts))[0]}


def fit(path: str, name: str, k: str) -> dict[str, Any]:
    """One estimator's `fit`."""
    matrix, size = read_matrix(path), int(k)
    estimator = {
        "svd": lsa_rs.TruncatedSVD(size),
        "plsi": lsa_rs.PLSI(size),
        "lpi": lsa_rs.LPI(size, n_neighbors=15),
    }[name]
    return {"seconds": timed(lambda: estimator.fit(matrix))[0]}


def single(path: str) -> dict[str, Any]:
    """Microseconds to transform one short document: ours, and then scikit-learn's."""
    texts, short = read_texts(path)[:5000], ["The shuttle launch was delayed by the weather again."]
    pairs = {
        "CountVectorizer": (lsa_rs.CountVectorizer(), CountVectorizer()),
        "TfidfVectorizer": (lsa_rs.TfidfVectorizer(), TfidfVectorizer()),
        "TfidfVectorizer + TruncatedSVD": (
            make_pipeline(lsa_rs.TfidfVectorizer(), lsa_rs.TruncatedSVD(100)),
            make_pipeline(TfidfVectorizer(), TruncatedSVD(100)),
        ),
    }

    def microseconds(estimator: CountVectorizer) -> float:
        estimator.fit(texts)
        return 1e6 * sorted(timed(lambda: estimator.transform(short))[0] for _ in range(301))[150]

    return {name: [microseconds(each) for each in pair] for name, pair in pairs.items()}


main(counts, fit, single)
