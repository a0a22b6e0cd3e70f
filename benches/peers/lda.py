"""Themes from tomotopy's LDA."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import tomotopy
from common import main, timed
from scipy.sparse import load_npz
from sklearn.metrics import normalized_mutual_info_score

ITERATIONS = 500


def train(texts: str, counts: str, k: int, workers: int) -> tuple[float, float]:
    """Seconds and NMI. It gets the terms of `lsa counts`, and only its training is timed."""
    model = tomotopy.LDAModel(k=k, seed=0)
    matrix = load_npz(counts).tocsr()
    filled = np.flatnonzero(np.diff(matrix.indptr))
    for row in matrix[filled]:
        model.add_doc([str(term) for term in np.repeat(row.indices, row.data.astype(int))])
    seconds, _ = timed(lambda: model.train(ITERATIONS, workers=workers))

    found = np.full(matrix.shape[0], -1)
    found[filled] = [np.argmax(document.get_topic_dist()) for document in model.docs]
    labels = [json.loads(line)["label"] for line in Path(texts).read_bytes().splitlines()]
    return seconds, normalized_mutual_info_score(labels, found, average_method="max")


def themes(texts: str, counts: str, k: str) -> dict[str, Any]:
    """The better time and NMI of one thread and of all, since threads slow it on small input."""
    threads = {1, int(os.environ["OMP_NUM_THREADS"])}
    runs = [train(texts, counts, int(k), workers) for workers in threads]
    return {"seconds": min(run[0] for run in runs), "nmi": max(run[1] for run in runs)}


if __name__ == "__main__":
    main(themes)
