"""The estimators beside scikit-learn's, on inputs that nothing was tuned to."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

import lsa_rs
import numpy as np
from common import main, read_texts, timed
from scipy import sparse
from sklearn import decomposition
from sklearn.feature_extraction import text

Race: TypeAlias = tuple[str, Callable[[], object], Callable[[], object]]
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")


def on_texts(texts: list[str]) -> Iterator[Race]:
    words = " ".join(texts[:4000]).split()
    inputs = {
        "10 texts": texts[:10],
        "texts of 5 words": [" ".join(words[at : at + 5]) for at in range(0, len(words), 5)],
        "8 long texts": [" ".join(words[at::8]) for at in range(8)],
        "Cyrillic": [each.lower().translate(CYRILLIC) for each in texts[:4000]],
    }
    for name, some in inputs.items():
        ours, theirs = lsa_rs.TfidfVectorizer(), text.TfidfVectorizer()
        yield race(f"TfidfVectorizer, {name}", ours.fit_transform, theirs.fit_transform, some)
    options: list[dict[str, Any]] = [
        {"ngram_range": (1, 2)},
        {"analyzer": "char_wb", "ngram_range": (3, 4)},
        {"tokenizer": str.split, "token_pattern": None},
    ]
    for name, given in zip(["pairs", "characters", "a callable"], options, strict=True):
        counters = lsa_rs.CountVectorizer(**given), text.CountVectorizer(**given)
        yield from fit_and_transform(f"CountVectorizer, {name}", counters, texts[:2000])


def on_matrices(texts: list[str]) -> Iterator[Race]:
    counts = lsa_rs.CountVectorizer(min_df=2, dtype=np.float32).fit_transform(texts)
    weightings = lsa_rs.TfidfTransformer(), text.TfidfTransformer()
    yield from fit_and_transform("TfidfTransformer", weightings, counts)
    weights = lsa_rs.TfidfTransformer().fit_transform(counts)
    common = np.sort(np.argsort(-counts.getnnz(axis=0))[:500])
    dense = weights[:5000][:, common].toarray()
    inputs = {
        "50 × 500": (weights[:50][:, common], 5),
        "k = 2": (weights, 2),
        "k = 1000": (weights, 1000),
        "float64": (weights.astype(np.float64), 100),
        "wide": (weights[:500], 100),
        "tall": (sparse.vstack([weights[:, common]] * 10).tocsr(), 20),
        "dense": (dense, 20),
    }
    for name, (rows, k) in inputs.items():
        svds = lsa_rs.TruncatedSVD(k), decomposition.TruncatedSVD(k, random_state=0)
        yield from fit_and_transform(f"TruncatedSVD, {name}", svds, rows)
    tall = np.tile(dense[:, :100].astype(np.float64), (20, 1))
    others = {"sparse": weights, "dense": dense, "dense and tall": tall, "150 × 4": tall[:150, :4]}
    for name, rows in others.items():
        k = min(20, rows.shape[1] // 2)
        pcas = lsa_rs.PCA(k), decomposition.PCA(k, random_state=0)
        yield from fit_and_transform(f"PCA, {name}", pcas, rows)
    for name, rows, k in [("50 × 500", counts[:50][:, common], 3), ("k = 2", counts[:5000], 2)]:
        nmf = decomposition.NMF(k, beta_loss="kullback-leibler", solver="mu", random_state=0)
        yield from fit_and_transform(f"PLSI and KL NMF, {name}", (lsa_rs.PLSI(k), nmf), rows)


def race(name: str, ours: Callable[..., object], theirs: Callable[..., object], x: object) -> Race:
    return name, partial(ours, x), partial(theirs, x)


def fit_and_transform(name: str, pair: tuple[Any, Any], x: object) -> Iterator[Race]:
    yield race(name, pair[0].fit_transform, pair[1].fit_transform, x)
    yield race(f"{name}: transform", pair[0].transform, pair[1].transform, x)


def fastest(work: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < 0.5 and len(times) < 20:
        times.append(timed(work)[0])
    return min(times)


def races(path: str) -> dict[str, Any]:
    """For each: its name, our seconds and theirs."""
    warnings.simplefilter("ignore")
    texts = read_texts(path)
    found = [
        (name, fastest(ours), fastest(theirs))
        for group in (on_texts, on_matrices)
        for name, ours, theirs in group(texts)
    ]
    return {"races": found}


if __name__ == "__main__":
    main(races)
