"""How each estimator is fitted from blocks. The driver sees sums, and no documents."""

import math
from functools import singledispatch

from sklearn.base import BaseEstimator, clone

from .. import _native
from .._decomposition import _Decomposition
from .._lpi import LPI
from .._matrices import Csr, Rows
from .._plsi import PLSI
from .._vectorizers import CountVectorizer, TfidfVectorizer
from .._weights import PPMITransformer, TfidfTransformer
from ._blocks import Blocks
from ._sources import RemoteMatrix, RemoteShards, borrowed_rows


@singledispatch
def fit_step(estimator: object, blocks: Blocks, y: object) -> None:
    name = f"{type(estimator).__module__}.{type(estimator).__name__}"
    raise ValueError(f"{name} cannot be fitted on a cluster; use the estimators of lsa_rs")


@fit_step.register
def _vocabulary(vectorizer: CountVectorizer, texts: Blocks, y: object) -> None:
    if vectorizer.vocabulary is not None:
        vectorizer._set_terms(vectorizer._fixed_terms())
        return
    rules, limits = vectorizer._rules(), vectorizer._limits()
    census = texts.total(texts.read(_census, texts.share(clone(vectorizer))), _native.add_censuses)
    vectorizer._set_counter(_native.Vectorizer.of_census(rules, census, limits))


@fit_step.register
def _tfidf_of_texts(vectorizer: TfidfVectorizer, texts: Blocks, y: object) -> None:
    _vocabulary(vectorizer, texts, y)
    weighting = vectorizer._weighting()
    _tfidf(weighting, texts.then(_count, texts.share(vectorizer)), y)
    vectorizer._tfidf = weighting


@fit_step.register
def _tfidf(weighting: TfidfTransformer, counts: Blocks, y: object) -> None:
    rows = _rows_for(weighting, counts)
    frequencies = rows.total(rows.read(_native.document_frequencies))
    weighting._set_frequencies(frequencies, rows.shape[0], rows.dtype)


@fit_step.register
def _ppmi(weighting: PPMITransformer, counts: Blocks, y: object) -> None:
    rows = _rows_for(weighting, counts)
    weighting.column_totals_ = rows.total(rows.read(_native.column_totals))


@fit_step.register
def _svd(svd: _Decomposition, blocks: Blocks, y: object) -> None:
    rows = RemoteMatrix(_rows_for(svd, blocks))
    svd._set_fitted(_native.drive_svd(rows, svd._request(rows.shape)), rows.shape)


@fit_step.register
def _lpi(lpi: LPI, blocks: Blocks, y: object) -> None:
    request = lpi._request(y)
    lpi._set_fitted(_native.drive_lpi(RemoteMatrix(_rows_for(lpi, blocks)), request))


@fit_step.register
def _plsi(plsi: PLSI, counts: Blocks, y: object) -> None:
    request, rows = plsi._request(), _rows_for(plsi, counts)
    fitted = _native.drive_plsi(RemoteShards(rows), request)
    plsi._set_fitted(fitted)
    log_likelihood = rows.total(rows.map(_log_likelihood, rows.share(plsi)))
    plsi.perplexity_ = math.exp(-log_likelihood / fitted["tokens"])


def _rows_for(estimator: BaseEstimator, blocks: Blocks) -> Blocks:
    rows = borrowed_rows(blocks)
    estimator.n_features_in_ = rows.shape[1]
    vars(estimator).pop("feature_names_in_", None)
    return rows


def _census(texts: list[str], vectorizer: CountVectorizer) -> bytes:
    return _native.Vectorizer.census(vectorizer._rules(), vectorizer._texts(texts))


def _count(texts: list[str], vectorizer: CountVectorizer) -> Csr:
    return vectorizer._count(texts)


def _log_likelihood(counts: Rows, plsi: PLSI) -> float:
    return _native.log_likelihood(counts, plsi._topics(counts))
