"""gensim's LSI index and bm25s, at answering queries."""

import os
from typing import Any

import bm25s
import Stemmer
from common import main, read_texts, timed
from gensim.corpora import Dictionary
from gensim.models import LsiModel, TfidfModel
from gensim.similarities import MatrixSimilarity
from gensim.utils import simple_preprocess


def build_lsi(path: str, k: str, folder: str) -> dict[str, Any]:
    """Saves the four parts that a query needs. Accuracy does not matter here, so it is hasty."""
    texts = [simple_preprocess(text) for text in read_texts(path)]
    words = Dictionary(texts)
    words.filter_extremes(no_below=2, no_above=1.0, keep_n=None)
    tfidf = TfidfModel(dictionary=words)
    corpus = list(tfidf[[words.doc2bow(text) for text in texts]])
    lsi = LsiModel(corpus[:5000], int(k), words, power_iters=0, extra_samples=0, dtype="float32")
    index = MatrixSimilarity(lsi[corpus], num_best=10, num_features=int(k), corpus_len=len(corpus))
    for name, part in [("words", words), ("tfidf", tfidf), ("lsi", lsi), ("index", index)]:
        part.save(f"{folder}/gensim-{name}")
    return {}


def query_lsi(folder: str, queries_path: str) -> dict[str, Any]:
    """The time of loading with the large arrays mapped, and answering."""
    queries = read_texts(queries_path)

    def load_and_answer() -> float:
        words, tfidf, lsi, index = (
            Dictionary.load(f"{folder}/gensim-{name}", mmap="r")
            if name != "lsi"
            else LsiModel.load(f"{folder}/gensim-lsi", mmap="r")
            for name in ["words", "tfidf", "lsi", "index"]
        )
        bags = [words.doc2bow(simple_preprocess(query)) for query in queries]
        return timed(lambda: index[lsi[tfidf[bags]]])[0]

    seconds, answering = timed(load_and_answer)
    return {"seconds": seconds if len(queries) == 1 else answering}


def query_bm25(path: str, queries_path: str) -> dict[str, Any]:
    """With the numba backend, once that has compiled. Indexing is not timed."""

    def tokens(texts: list[str]) -> object:
        return bm25s.tokenize(
            texts, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False
        )

    index, queries = bm25s.BM25(backend="numba"), read_texts(queries_path)
    index.index(tokens(read_texts(path)), show_progress=False)
    threads = int(os.environ["OMP_NUM_THREADS"])
    runs = [
        timed(lambda: index.retrieve(tokens(queries), k=10, n_threads=threads, show_progress=False))
        for _ in range(3)
    ]
    return {"seconds": min(seconds for seconds, _ in runs)}


if __name__ == "__main__":
    main(build_lsi, query_lsi, query_bm25)
