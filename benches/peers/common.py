"""What the peers' scripts share. Each prints one JSON object, for `cargo xtask bench`."""

import gzip
import json
import sys
import time
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

T = TypeVar("T")
Factor: TypeAlias = NDArray[np.float32]


def read_texts(path: str) -> list[str]:
    """The `text` field of a JSON Lines file."""
    opener = gzip.open if path.endswith(".gz") else open
    with opener(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def read_matrix(path: str) -> csr_matrix:
    """A matrix as xtask writes it: three sizes, then offsets, indices and `f32` values."""
    with open(path, "rb") as file:
        rows, cols, nnz = np.fromfile(file, "<u8", 3).tolist()
        offsets = np.fromfile(file, "<u8", rows + 1).astype(np.int32)
        indices = np.fromfile(file, "<u4", nnz).astype(np.int32)
        return csr_matrix((np.fromfile(file, "<f4", nnz), indices, offsets), (rows, cols))


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The seconds that `work` takes, and its result."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def perplexity(counts: csr_matrix, mixes: Factor, topics: Factor) -> float:
    """Of `counts` under documents × topics and topics × terms factors of any scale."""
    mixes = mixes * topics.sum(axis=1)
    mixes /= np.maximum(mixes.sum(axis=1, keepdims=True), 1e-30)
    by_term = np.ascontiguousarray(
        (topics / np.maximum(topics.sum(axis=1, keepdims=True), 1e-30)).T
    )
    total = 0.0
    for mix, start, end in zip(mixes, counts.indptr, counts.indptr[1:], strict=False):
        probabilities = np.maximum(by_term[counts.indices[start:end]] @ mix, 1e-12)
        total += float(counts.data[start:end] @ np.log(probabilities))
    return float(np.exp(-total / counts.data.sum(dtype=np.float64)))


def main(*jobs: Callable[..., dict[str, Any]]) -> None:
    """Runs the job that the first argument names, on the other arguments."""
    job = next(job for job in jobs if job.__name__ == sys.argv[1])
    print(json.dumps(job(*sys.argv[2:])))
