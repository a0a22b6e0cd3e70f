"""gensim, at word vectors and phrases. Tokenising is not timed."""

import gzip
import os
import re
import tempfile
from typing import Any

from common import main, timed
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.phrases import Phrases

SETS = ["wordsim353", "simlex999", "men3000", "rw2034", "mturk771"]


def read_tokens(path: str) -> list[list[str]]:
    """Lower-case words, for each line."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [re.findall(r"\w+(?:['.]\w+)*", line.lower()) for line in lines]


def scores(vectors: KeyedVectors, tests: str) -> dict[str, Any]:
    """Spearman's correlation on covered pairs, and 3CosAdd among the 30,000 most frequent words."""
    pairs = [vectors.evaluate_word_pairs(f"{tests}/{name}.tsv")[1][0] for name in SETS]
    accuracy, _ = vectors.evaluate_word_analogies(f"{tests}/analogies.txt.gz", restrict_vocab=30000)
    return {"pairs": [float(value) for value in pairs], "analogies": accuracy}


def word2vec(path: str, tests: str, kind: str) -> dict[str, Any]:
    """Five epochs at 300 dimensions, from a file, which is gensim's fastest way."""
    options = {"sg": 1, "sample": 1e-4} if kind == "skip-gram" else {"sg": 0}
    with tempfile.TemporaryDirectory() as folder:
        with open(f"{folder}/tokens", "w", encoding="utf-8") as file:
            file.writelines(" ".join(tokens) + "\n" for tokens in read_tokens(path))

        def fit_and_save() -> KeyedVectors:
            workers = int(os.environ["OMP_NUM_THREADS"])
            model = Word2Vec(corpus_file=file.name, vector_size=300, workers=workers, **options)
            model.wv.save(f"{folder}/vectors")
            return model.wv

        seconds, vectors = timed(fit_and_save)
    return {"seconds": seconds, **scores(vectors, tests)}


def exported(path: str, tests: str) -> dict[str, Any]:
    """Loads and scores a file that `lsa export` wrote."""
    return scores(KeyedVectors.load_word2vec_format(path), tests)


def phrases(path: str) -> dict[str, Any]:
    """Two rounds, which it takes to reach four words; also the time of the first alone."""
    texts = read_tokens(path)
    first, pairs = timed(lambda: Phrases(texts, scoring="npmi", threshold=0.5).freeze())
    second, _ = timed(lambda: Phrases(pairs[texts], scoring="npmi", threshold=0.5).export_phrases())
    return {"seconds": first + second, "first": first}


if __name__ == "__main__":
    main(word2vec, exported, phrases)
