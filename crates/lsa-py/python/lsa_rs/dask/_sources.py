"""Blocks of rows as the Rust solvers ask for them: by products, or by PLSI's tasks."""

import itertools
from functools import cached_property, partial
from operator import itemgetter
from typing import Any

import numpy as np
from scipy import sparse

from .. import _native
from .._matrices import Array, Matrix, Rows, as_rows
from ._blocks import Blocks


def borrowed_rows(blocks: Blocks) -> Blocks:
    """In one precision, and in the form that the kernels take."""
    rows = blocks.then(_as_rows)
    return rows.then(_in_precision, rows.dtype)


class _Source:
    def __init__(self, rows: Blocks) -> None:
        self.rows, self.shape, self.dtype = rows, rows.shape, rows.dtype
        self.transposes = rows.map(_transpose)


class RemoteMatrix(_Source):
    def magnitude(self) -> list[float]:
        parts = self.rows.map(_native.magnitude, self.rows.first_rows)
        return list(self.rows.total(parts))

    def mul(self, x: Array) -> Array:
        return np.concatenate(self.rows.gather(self.rows.map(_native.product, self.rows.share(x))))

    def tmul(self, y: Array) -> Array:
        """A `y` of one row stands for that row repeated."""
        rows = self.rows
        pieces = [y] * len(rows.parts) if len(y) == 1 else np.split(y, rows.first_rows[1:])
        pairs = zip(self.transposes, map(rows.share, pieces), strict=True)
        return np.asarray(rows.total([rows.submit(_by_rows, *pair) for pair in pairs]))

    def gram(self, x: Array) -> Array:
        parts = self.rows.map(_gram, self.transposes, self.rows.share(x))
        return np.asarray(self.rows.total(parts))

    @property
    def squares(self) -> Array:
        return self._summaries[0]

    def neighbors(self, count: int) -> list[bytes]:
        """Each block's lists of neighbours. Every pair of blocks meets once."""
        rows = self.rows
        is_copy = np.ones(self.shape[0], bool)
        is_copy[np.unique(self._summaries[1], return_index=True)[1]] = False
        skipped = [rows.share(part) for part in np.split(is_copy, rows.first_rows[1:])]
        blocks = rows.map(_together, rows.first_rows, skipped)
        found: list[list[Any]] = [[] for _ in blocks]
        for pair in itertools.combinations_with_replacement(range(len(blocks)), 2):
            members = sorted(set(pair))
            lists = rows.submit(_native.neighbors, [blocks[at] for at in members], count)
            for place, at in enumerate(members):
                found[at].append(rows.submit(itemgetter(place), lists))
        merge = partial(_native.merge_neighbors, count=count)
        best = [rows.tree(parts, merge) for parts in found]
        del found, lists
        return rows.gather(best)

    @cached_property
    def _summaries(self) -> list[Array]:
        parts = self.rows.gather(self.rows.map(_native.row_summaries))
        return [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]


class RemoteShards(_Source):
    """Each block's mixes are a future of its last ones, so those of a lost worker are replayed."""

    def __init__(self, rows: Blocks) -> None:
        super().__init__(rows)
        self.states: Any = (None, None)

    def run(self, task: bytes, changes_state: bool) -> bytes:
        rows = self.rows
        shared = rows.share(task)
        steps = rows.map(_native.plsi_step, self.transposes, rows.first_rows, shared, self.states)
        if changes_state:
            self.states = [rows.submit(itemgetter(1), step) for step in steps]
        sums = [rows.submit(itemgetter(0), step) for step in steps]
        del steps
        return bytes(rows.total(sums, partial(_native.add_plsi_sums, np.empty(0, self.dtype))))


def _as_rows(block: Matrix) -> Rows:
    if isinstance(block, list) and isinstance(block[0], str):
        raise ValueError("this estimator takes a matrix, not texts; put a vectorizer before it")
    return as_rows(block)


def _in_precision(rows: Rows, dtype: np.dtype[Any]) -> Rows:
    return rows._replace(values=rows.values.astype(dtype, copy=False))


def _transpose(rows: Rows) -> Rows:
    parts = (rows.values, rows.indices, rows.offsets.astype(np.int64))
    return as_rows(sparse.csr_matrix(parts, rows.shape).T)


def _by_rows(transposed: Rows, y: Array) -> Array:
    return _native.product(transposed, np.broadcast_to(y, (transposed.shape[1], y.shape[1])).copy())


def _gram(rows: Rows, transposed: Rows, x: Array) -> Array:
    return _native.product(transposed, _native.product(rows, x))


def _together(*parts: object) -> tuple[object, ...]:
    return parts
