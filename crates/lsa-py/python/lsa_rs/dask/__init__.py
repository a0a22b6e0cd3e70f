"""The estimators on a Dask cluster, through the current `distributed.Client`.

`data` is a bag or series of texts, a dataframe with one column or a `text` column, a Dask array,
or a list of blocks: sparse matrices or lists of texts, or their futures or delayed values.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

import dask.array
import numpy as np
from dask.base import compute
from distributed import Future
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from .._reducer import Reducer
from ._blocks import Block, Blocks
from ._fits import fit_step

__all__ = ["fit", "fit_transform", "transform"]

Estimator = TypeVar("Estimator", bound=BaseEstimator)


def fit(estimator: Estimator, data: object, y: object = None) -> Estimator:
    """Fits one of this package's estimators, or a `Pipeline` of them, and returns it.

    `y` holds the labels for a supervised `LPI`.
    """
    _fit(estimator, Blocks.of(data), y)
    return estimator


def transform(estimator: BaseEstimator, data: object) -> dask.array.Array | list[Future[Any]]:
    """Vectors as a Dask array; counts or weights as the futures of sparse blocks."""
    return _result(_steps(estimator), Blocks.of(data))


def fit_transform(
    estimator: BaseEstimator, data: object, y: object = None
) -> dask.array.Array | list[Future[Any]]:
    """`fit`, and then `transform` of the same data."""
    return _result(_steps(estimator)[-1:], _fit(estimator, Blocks.of(data), y))


def _steps(estimator: BaseEstimator) -> list[BaseEstimator]:
    if not isinstance(estimator, Pipeline):
        return [estimator]
    steps = (step for _, step in estimator.steps if step not in (None, "passthrough"))
    return [inner for step in steps for inner in _steps(step)]


def _fit(estimator: BaseEstimator, blocks: Blocks, y: object) -> Blocks:
    """Gives what the last step was fitted to."""
    *earlier, last = _steps(estimator)
    (labels,) = compute(y, traverse=False)
    for step in earlier:
        fit_step(step, blocks, labels)
        blocks = _through([step], blocks)
    fit_step(last, blocks, labels)
    return blocks


def _transform(block: Block, steps: Iterable[BaseEstimator]) -> Block:
    for step in steps:
        block = step.transform(block)
    return block


def _through(steps: list[BaseEstimator], blocks: Blocks) -> Blocks:
    return blocks.then(_transform, blocks.share(steps))


def _result(steps: list[BaseEstimator], blocks: Blocks) -> dask.array.Array | list[Future[Any]]:
    done = _through(steps, blocks)
    if not isinstance(steps[-1], Reducer):
        return done.parts
    arrays = [
        dask.array.from_delayed(part, (height, done.shape[1]), meta=np.empty((0, 0), done.dtype))
        for part, height in zip(done.parts, done.heights, strict=True)
    ]
    vectors: dask.array.Array = dask.array.concatenate(arrays)
    return vectors
