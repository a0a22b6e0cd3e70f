"""Clusters from all-MiniLM-L6-v2, the sentence encoder that BERTopic uses by default."""

import gzip
import json
import os
from typing import Any

import numpy as np
import onnxruntime
from common import Factor, main, timed
from huggingface_hub import hf_hub_download
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH = 64
MOST_TOKENS = 256


def encode(texts: list[str], tokenizer: Tokenizer, session: onnxruntime.InferenceSession) -> Factor:
    """The mean of each text's token vectors. A batch has texts of one length, so none is padded."""
    tokens = [
        list(encoding.ids)[:MOST_TOKENS] for encoding in tokenizer.compile().encode_batch(texts)
    ]
    lengths = np.array([len(ids) for ids in tokens])
    vectors = np.zeros((len(texts), 384), np.float32)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for batch in np.array_split(rows, -(-len(rows) // BATCH)):
            ids = np.array([tokens[row] for row in batch], np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    return vectors


def cluster(path: str, clusters: str) -> dict[str, Any]:
    """Encoding and four runs of k-means. Loading the model and the texts is not timed."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    with open(hf_hub_download(MODEL, "tokenizer.json"), encoding="utf-8") as file:
        rules = json.load(file) | {"padding": None, "truncation": None}
    tokenizer = Tokenizer.from_str(json.dumps(rules))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ["OMP_NUM_THREADS"])
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    def work() -> object:
        vectors = normalize(encode([row["text"] for row in rows], tokenizer, session))
        return KMeans(int(clusters), n_init=4, random_state=0).fit_predict(vectors)

    seconds, found = timed(work)
    labels = [row["label"] for row in rows]
    nmi = normalized_mutual_info_score(labels, found, average_method="max")
    return {"seconds": seconds, "nmi": nmi}


if __name__ == "__main__":
    main(cluster)
