"""Fits on a cluster of worker processes, against the same fits on one machine."""

import os
import pickle
import signal

import dask
import dask.array
import dask.bag
import dask.dataframe
import lsa_rs
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from lsa_rs import dask as on_dask
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer


@pytest.fixture(scope="module", autouse=True)
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "silence_logs": 50}
    with LocalCluster(dashboard_address=None, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def documents(themed):
    """With an empty text, and a copy in another block."""
    return [*themed[0][:-2], "", themed[0][0]]


@pytest.fixture(scope="module")
def counts(documents):
    return lsa_rs.CountVectorizer(min_df=8, dtype=np.float32).fit_transform(documents)


def cut(matrix):
    """Uneven blocks, one of them empty."""
    return [matrix[start:end] for start, end in [(0, 300), (300, 300), (300, 301), (301, None)]]


def stacked(blocks):
    return sparse.vstack([block.result() for block in blocks])


@pytest.mark.parametrize(
    "vectorizer",
    [
        lsa_rs.CountVectorizer(min_df=3, max_df=0.5),
        lsa_rs.CountVectorizer(binary=True, max_features=200, ngram_range=(1, 2)),
        lsa_rs.TfidfVectorizer(sublinear_tf=True, tokenizer=str.split, token_pattern=None),
        lsa_rs.TfidfVectorizer(vocabulary=["w4", "w1", "never"]),
    ],
)
def test_vectorizers_give_the_same_terms_and_matrix(vectorizer, documents):
    expected = vectorizer.fit_transform(documents)
    remote, bag = clone(vectorizer), dask.bag.from_sequence(documents, npartitions=6)
    found = stacked(on_dask.fit_transform(remote, bag))
    assert remote.vocabulary_ == vectorizer.vocabulary_
    assert abs(found - expected).max() < 1e-12


@pytest.mark.parametrize("weighting", [lsa_rs.TfidfTransformer(), lsa_rs.PPMITransformer()])
def test_weightings_give_the_same_matrix(weighting, counts):
    found = stacked(on_dask.fit_transform(clone(weighting), cut(counts)))
    assert abs(found - weighting.fit_transform(counts)).max() < 1e-6


@pytest.mark.parametrize("estimator", [lsa_rs.TruncatedSVD(4), lsa_rs.PCA(4)])
@pytest.mark.parametrize("is_wide", [False, True])
def test_decompositions_equal_a_dense_solver(estimator, is_wide, counts):
    counts = counts.T.tocsr() if is_wide else counts
    vectors = on_dask.fit_transform(estimator, cut(counts))
    dense = counts.toarray().astype(float)
    dense -= dense.mean(axis=0) * isinstance(estimator, lsa_rs.PCA)
    assert_allclose(estimator.singular_values_, np.linalg.svd(dense, compute_uv=False)[:4], 1e-4)
    local = clone(estimator).fit(counts)
    assert_allclose(estimator.explained_variance_ratio_, local.explained_variance_ratio_, 1e-3)
    assert vectors.dtype == np.float32
    assert_allclose(vectors.compute(), pickle.loads(pickle.dumps(estimator)).transform(counts))


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-3), (np.float64, 1e-8)])
def test_plsi_equals_one_machine(dtype, tolerance, counts):
    counts = counts.astype(dtype)
    local = lsa_rs.PLSI(4, beta=0.9, background=0.3).fit(counts)
    remote = on_dask.fit(clone(local), cut(counts))
    assert_allclose(remote.perplexity_, local.perplexity_, tolerance / 10)
    assert_allclose(remote.components_, local.components_, atol=tolerance)


@pytest.mark.parametrize("supervised", [False, True])
def test_lpi_equals_one_machine(supervised, counts, themed):
    weights = lsa_rs.TfidfTransformer().fit_transform(counts)
    labels = np.where(np.arange(1200) % 5, themed[1], -1)
    local = lsa_rs.LPI(3, n_neighbors=8, supervised=supervised).fit(weights, labels)
    remote = on_dask.fit(clone(local), cut(weights), dask.array.from_array(labels))
    assert_allclose(remote.eigenvalues_, local.eigenvalues_, atol=1e-3)
    assert_allclose(remote.transform(weights), local.transform(weights), atol=0.02)


def test_a_pipeline_takes_a_dataframe_and_is_then_an_ordinary_one(documents):
    frame = pd.DataFrame({"id": range(1200), "Text": documents})
    frame = dask.dataframe.from_pandas(frame, npartitions=3)
    local = make_pipeline(lsa_rs.TfidfVectorizer(min_df=8), lsa_rs.TruncatedSVD(4)).fit(documents)
    remote = on_dask.fit(clone(local), frame)
    assert_allclose(remote[-1].singular_values_, local[-1].singular_values_, 1e-4)
    some = frame[frame["id"] < 5]["Text"]
    assert_allclose(on_dask.transform(remote, some).compute(), remote.transform(documents[:5]))


def test_a_dense_dask_array_is_cut_into_rows(counts):
    dense = counts.toarray()
    remote = on_dask.fit(lsa_rs.PCA(3), dask.array.from_array(dense, (500, 400)))
    assert_allclose(remote.singular_values_, lsa_rs.PCA(3).fit(dense).singular_values_, 1e-4)


class DieOnce(WorkerPlugin):
    """Kills the first worker that has run so many tasks."""

    def __init__(self, marker, tasks):
        self.marker, self.left = marker, tasks

    def transition(self, key, start, finish, **details):
        self.left -= (start, finish) == ("executing", "memory")
        if self.left == 0 and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


@pytest.mark.parametrize("estimator", [lsa_rs.TruncatedSVD(6), lsa_rs.PLSI(4)])
def test_a_killed_worker_changes_nothing(estimator, counts, client, tmp_path):
    blocks = [counts[first : first + 300] for first in range(0, 1200, 300)]
    calm = on_dask.fit(clone(estimator), blocks)
    client.register_plugin(DieOnce(tmp_path / "died", 40 + 60 * hasattr(calm, "n_iter_")), "die")
    disturbed = on_dask.fit(clone(estimator), blocks)
    assert (tmp_path / "died").exists()
    assert np.array_equal(disturbed.components_, calm.components_)
    client.unregister_worker_plugin("die")
    client.wait_for_workers(2)


def test_bad_input_is_named(counts, documents):
    broken = counts.copy()
    broken.data[broken.indptr[700]] = np.nan
    frame = dask.dataframe.from_pandas(pd.DataFrame({"a": ["x"], "b": ["y"]}), npartitions=1)
    for estimator, data, message in [
        (lsa_rs.TruncatedSVD(), cut(broken), "row 700"),
        (lsa_rs.PLSI(), cut(broken), "row 700"),
        (lsa_rs.TfidfTransformer(), [counts, broken], "block 1 .* row 700"),
        (lsa_rs.CountVectorizer(), [documents, ["a", None]], "block 1 .* document 1 "),
        (lsa_rs.PCA(2), [counts, counts[:, :5]], "as many columns"),
        (lsa_rs.PCA(2), [counts[:0]], "no documents"),
        (lsa_rs.PCA(2), [documents], "vectorizer"),
        (lsa_rs.CountVectorizer(), documents, "from_sequence"),
        (lsa_rs.CountVectorizer(), [], "no documents"),
        (lsa_rs.CountVectorizer(), frame, "`text` column"),
        (Normalizer(), [counts], "cannot be fitted"),
    ]:
        with pytest.raises(ValueError, match=message):
            on_dask.fit(estimator, data)
