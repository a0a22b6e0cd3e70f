"""gensim's streamed LSI, which holds no documents in memory."""

import json
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np
from common import main, timed
from gensim.corpora import Dictionary, MmCorpus
from gensim.models import LsiModel, TfidfModel


def lsi(path: str, k: str, terms: str) -> dict[str, Any]:
    """From the text to a vector for each document, with the weights in a Matrix Market file."""

    def tokens() -> Iterator[list[str]]:
        with open(path, encoding="utf-8") as lines:
            yield from (json.loads(line)["text"].split() for line in lines)

    def fit(weights: str) -> tuple[float, LsiModel]:
        words = Dictionary(tokens(), prune_at=None)
        words.filter_extremes(no_below=2, no_above=1.0, keep_n=int(terms))
        tfidf = TfidfModel(dictionary=words)
        MmCorpus.serialize(weights, (tfidf[words.doc2bow(text)] for text in tokens()))
        corpus = MmCorpus(weights)
        seconds, model = timed(lambda: LsiModel(corpus, int(k), words, dtype=np.float32))
        for _ in model[corpus]:
            pass
        return seconds, model

    with tempfile.TemporaryDirectory() as folder:
        seconds, (alone, model) = timed(lambda: fit(f"{folder}/weights.mm"))
    return {"seconds": seconds, "lsi": alone, "singular_values": model.projection.s.tolist()}


if __name__ == "__main__":
    main(lsi)
