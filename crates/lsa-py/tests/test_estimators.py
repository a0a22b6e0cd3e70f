"""The estimators on matrices."""

import _thread
import multiprocessing
import signal
import threading
import time

import numpy as np
import pytest
from lsa_rs import (
    LPI,
    PCA,
    PLSI,
    CountVectorizer,
    PPMITransformer,
    TfidfTransformer,
    TfidfVectorizer,
    TruncatedSVD,
)
from scipy import sparse
from sklearn import decomposition
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

ESTIMATORS = [
    TfidfTransformer(),
    PPMITransformer(),
    TruncatedSVD(),
    PCA(),
    LPI(),
    LPI(supervised=True),
    PLSI(),
]


@pytest.fixture(scope="module")
def counts(themed):
    return CountVectorizer().fit_transform(themed[0])


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def assert_same_fit(ours, peer, matrix):
    np.testing.assert_allclose(ours.fit_transform(matrix), peer.fit_transform(matrix), atol=1e-5)
    for name in (name for name in vars(peer) if name.endswith("_") and name[0] != "_"):
        np.testing.assert_allclose(
            getattr(ours, name), getattr(peer, name), atol=1e-6, err_msg=name
        )
    vectors = peer.transform(matrix[:5])
    np.testing.assert_allclose(
        ours.inverse_transform(vectors), peer.inverse_transform(vectors), atol=1e-5
    )
    assert list(ours.get_feature_names_out()) == list(peer.get_feature_names_out())


def test_svd_and_pca_equal_arpack(counts):
    weights = TfidfTransformer().fit_transform(counts)
    assert_same_fit(TruncatedSVD(20), decomposition.TruncatedSVD(20, algorithm="arpack"), weights)
    assert_same_fit(
        PCA(20, whiten=True), decomposition.PCA(20, whiten=True, svd_solver="arpack"), weights
    )


@pytest.mark.parametrize("size", [None, 3, 0.8])
def test_dense_pca_equals_the_full_solver(size):
    matrix = np.random.default_rng(0).normal(5, 1, (40, 9)) * np.arange(1, 10)
    assert_same_fit(PCA(size), decomposition.PCA(size, svd_solver="full"), matrix)


def test_ppmi_has_the_textbook_values():
    table = [
        [2, 8, 9, 442, 25],
        [0, 0, 1, 60, 19],
        [1670, 1683, 85, 5, 4],
        [3325, 3982, 378, 5, 13],
    ]
    fitted = PPMITransformer().fit(table)
    np.testing.assert_allclose(
        fitted.transform(table[:1]).toarray(), [[0, 0, 0, 4.3793, 3.3045]], atol=1e-4
    )


def test_plsi_reports_the_perplexity_of_its_factors(counts):
    plsi = PLSI(4)
    mixes, dense = plsi.fit_transform(counts), counts.toarray()
    np.testing.assert_allclose(mixes, plsi.transform(counts), atol=1e-12)
    np.testing.assert_allclose([*mixes.sum(axis=1), *plsi.components_.sum(axis=1)], 1)
    expected = np.exp(-(dense * np.log(mixes @ plsi.components_)).sum() / dense.sum())
    assert plsi.perplexity_ == pytest.approx(expected, rel=1e-4)
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        PLSI(4, max_iter=2).fit(counts)


@pytest.mark.parametrize(
    "estimator", [TfidfTransformer(), PPMITransformer(), TruncatedSVD(3), PCA(3), LPI(3), PLSI(3)]
)
def test_every_layout_gives_the_same_and_is_left_alone(estimator, counts):
    def vectors(matrix):
        result = estimator.fit_transform(matrix)
        return result.toarray() if sparse.issparse(result) else result

    plain = counts[:80].astype(np.float64)
    wide, shuffled = plain.copy(), plain[:, ::-1][:, ::-1]
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    before, expected = shuffled.indices.copy(), vectors(plain)
    dense = plain.toarray()
    for matrix in (
        wide,
        shuffled,
        plain.tocsc(),
        sparse.coo_array(plain),
        plain.tolil(),
        counts[:80],
        dense,
        np.asfortranarray(dense),
        np.repeat(dense, 2, axis=1)[:, ::2],
    ):
        np.testing.assert_allclose(vectors(matrix), expected, atol=1e-8)
    assert (shuffled.indices == before).all()
    assert vectors(plain.astype(np.float32)).dtype == np.float32
    plain[3, 7] = np.nan
    with pytest.raises(ValueError, match="row 3, column 7 is NaN"):
        estimator.fit(plain)


@pytest.mark.parametrize("reducer", [TruncatedSVD(), LPI(), LPI(supervised=True), PLSI()])
def test_a_grid_search_over_a_pipeline(reducer, themed):
    vectorizer = CountVectorizer() if isinstance(reducer, PLSI) else TfidfVectorizer()
    pipeline = make_pipeline(vectorizer, reducer, LogisticRegression(C=100))
    name = f"{type(reducer).__name__.lower()}__n_components"
    search = GridSearchCV(pipeline, {name: [1, 4]}, cv=2, n_jobs=2, error_score="raise").fit(
        *themed
    )
    assert search.best_params_[name] == 4 and search.best_score_ > 0.95
    assert len(search.best_estimator_[:-1].get_feature_names_out()) in (3, 4)


def test_ctrl_c_stops_a_fit_that_would_not_end(counts):
    # A process that was started in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can only fire if the fit has let go of the GIL.
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        PLSI(8, tol=0, max_iter=10**9).fit(counts)
        time.sleep(1)


def singular_values(matrix):
    return TruncatedSVD(3).fit(matrix).singular_values_.tolist()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_has_threads_of_its_own(counts):
    expected = singular_values(counts)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(singular_values, [counts]).get(60) == expected


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(("dtype", "smallest"), [("f4", 0.1), ("f8", 0.1), ("f8", 1e-9)])
def test_a_tall_dense_matrix_keeps_its_small_singular_values(dtype, smallest, order):
    random = np.random.default_rng(0)
    left, right = (np.linalg.qr(random.normal(size=(n, 40)))[0] for n in (9000, 40))
    rows = np.asarray(left * np.geomspace(1, smallest, 40) @ right, dtype, order=order)
    pca = PCA(40).fit(rows)
    centred = rows.astype(float) - rows.mean(axis=0, dtype=float)
    np.testing.assert_allclose(pca.singular_values_, np.linalg.svd(centred, compute_uv=False), 1e-4)
    np.testing.assert_allclose(pca.transform(rows), centred @ pca.components_.T, atol=1e-6)
    rows[8000, 3] = np.inf
    for call in (pca.transform, pca.fit):
        with pytest.raises(ValueError, match="row 8000, column 3"):
            call(rows)


@pytest.mark.parametrize("as_input", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("shape", [(500, 400), (5000, 30)])
def test_a_column_of_timestamps_leaves_the_variances_true(as_input, shape):
    matrix = np.random.default_rng(0).standard_normal(shape)
    matrix[:, 3] += 1.7e9
    got, expected = (
        PCA(0.5).fit(as_input(matrix)),
        decomposition.PCA(0.5, svd_solver="full").fit(matrix),
    )
    np.testing.assert_allclose(
        got.explained_variance_ratio_, expected.explained_variance_ratio_, 1e-4
    )
    assert got.noise_variance_ == pytest.approx(expected.noise_variance_, 1e-4)

    svd = TruncatedSVD(3).fit(as_input(matrix))
    shares = svd.transform(matrix).var(axis=0) / matrix.var(axis=0).sum()
    np.testing.assert_allclose(svd.explained_variance_ratio_, shares, 1e-4)


def test_a_share_at_an_exact_tie_takes_one_more_component():
    matrix = np.vstack([np.eye(4), -np.eye(4)])
    assert [PCA(share).fit(matrix).n_components_ for share in (0.25, 0.5, 0.51)] == [2, 3, 3]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_rank_below_k_converges(dtype):
    random = np.random.default_rng(0)
    matrix = (random.standard_normal((1000, 5)) @ random.standard_normal((5, 800))).astype(dtype)
    expected = [*np.linalg.svd(matrix.astype(float), compute_uv=False)[:5], 0, 0, 0, 0, 0]
    np.testing.assert_allclose(TruncatedSVD(10).fit(matrix).singular_values_, expected, 1e-5)


def test_lpi_clusters_short_texts_by_subject():
    random = np.random.default_rng(0)
    subjects = np.arange(300) % 3
    texts = [" ".join(f"w{s}x{n}" for n in random.integers(15, size=4)) for s in subjects]
    rows = TfidfVectorizer().fit_transform([*texts, ""])
    found = LPI(random_state=0).fit(rows).cluster(rows, 3)
    assert found[-1] == -1
    assert len(set(zip(subjects, found, strict=False))) == len(set(found[:-1])) == 3
