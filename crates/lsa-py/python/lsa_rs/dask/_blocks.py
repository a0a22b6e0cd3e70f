"""Blocks of documents on the workers, and sums over them."""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from dask.base import is_dask_collection
from dask.delayed import Delayed, delayed
from distributed import Future, get_client

#: A list of texts, or a matrix.
Block: TypeAlias = Any
#: A Dask collection, or a list of blocks.
Data: TypeAlias = Any
#: What the blocks' results add up to.
Sum: TypeAlias = Any

#: The parts that one task of a sum adds up.
FAN_IN = 4


class Blocks:
    """Consecutive blocks of rows. All come from tasks, so Dask can make again any that is lost."""

    def __init__(self, parts: list[Any]) -> None:
        """Of delayed values, which are computed for each use and not kept, or of futures."""
        self.parts = parts
        self.client = get_client()
        self.heights: list[int] = []
        self.shape, self.dtype = (0, 0), np.dtype(np.float64)

    @classmethod
    def of(cls, data: Data) -> Blocks:
        if isinstance(data, list | tuple) and not any(isinstance(part, str) for part in data):
            blocks = cls([])
            is_remote = (Delayed, Future)
            blocks.parts = [p if isinstance(p, is_remote) else blocks.share(p) for p in data]
            return blocks
        if not (is_dask_collection(data) and hasattr(data, "to_delayed")):
            raise ValueError(
                "the data must be a Dask bag, series, dataframe or array, or a list of blocks, "
                f"not {type(data).__name__}; `dask.bag.from_sequence` makes a bag of texts"
            )
        if hasattr(data, "columns") and data.ndim == 2:
            data = data[_text_column(list(data.columns))]
        if hasattr(data, "chunks"):
            return cls(list(data.rechunk({1: -1}).to_delayed().ravel()))
        return cls([delayed(_as_list)(part) for part in data.to_delayed()])

    @property
    def first_rows(self) -> list[int]:
        return [0, *itertools.accumulate(self.heights)][:-1]

    def share(self, value: object) -> Future[Any]:
        """Sends a value once. The scheduler keeps it, unlike one that is scattered."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.submit(_Constant(value))

    def submit(self, work: Callable[..., Any], *arguments: object) -> Future[Any]:
        future: Future[Any] = self.client.submit(work, *arguments, pure=False)
        return future

    def map(self, work: Callable[..., Any], *arguments: object) -> list[Future[Any]]:
        """`work(block, *arguments)` for each block. A list of arguments has one for each."""
        tasks = [
            delayed(work, pure=False)(part, *(a[at] if type(a) is list else a for a in arguments))
            for at, part in enumerate(self.parts)
        ]
        return list(self.client.compute(tasks))

    def read(self, work: Callable[..., Any], *arguments: object) -> list[Future[Any]]:
        """`map`, for work that may refuse its input and knows only the places within it."""
        return self.map(_naming_block, list(range(len(self.parts))), work, *arguments)

    def then(self, work: Callable[..., Any], *arguments: object) -> Blocks:
        """The matrices that `work` makes of the blocks that have rows, kept on the workers."""
        parts = self.read(_unless_empty, work, *arguments)
        found = self.gather([self.submit(_describe, part) for part in parts])
        kept = [(part, *shape) for part, shape in zip(parts, found, strict=True) if shape]
        if not kept:
            raise ValueError("the data holds no documents")
        made, heights, widths, dtypes = zip(*kept, strict=True)
        if len(set(widths)) > 1:
            raise ValueError(f"all blocks must have as many columns, not {sorted(set(widths))}")
        blocks = Blocks(list(made))
        blocks.heights, blocks.dtype = list(heights), np.result_type(*set(dtypes))
        blocks.shape = (sum(heights), widths[0])
        return blocks

    def gather(self, parts: list[Future[Any]]) -> list[Any]:
        return list(self.client.gather(parts))

    def total(self, parts: list[Future[Any]], add: Callable[[list[Any]], Any] = sum) -> Sum:
        """Adds up as a tree, in an order that does not depend on the workers."""
        return self.tree(parts, add).result()

    def tree(self, parts: list[Future[Any]], add: Callable[[list[Any]], Any]) -> Future[Any]:
        if not parts:
            raise ValueError("the data holds no documents")
        while len(parts) > 1:
            groups = range(0, len(parts), FAN_IN)
            parts = [self.submit(add, parts[first : first + FAN_IN]) for first in groups]
        return parts[0]


class _Constant:
    """A task that gives a value which Dask does not look into."""

    def __init__(self, value: object) -> None:
        self.value, self.__name__ = value, "shared"

    def __call__(self) -> object:
        return self.value


def _text_column(columns: list[object]) -> object:
    named = [column for column in columns if str(column).lower() == "text"]
    if len(named or columns) != 1:
        raise ValueError(f"the dataframe has no `text` column; pass one of {columns} by itself")
    return (named or columns)[0]


def _as_list(part: Iterable[object]) -> list[object]:
    return part.tolist() if hasattr(part, "tolist") else list(part)


def _naming_block(block: Block, number: int, work: Callable[..., Any], *arguments: object) -> Sum:
    try:
        return work(block, *arguments)
    except ValueError as error:
        raise ValueError(f"within block {number} (from 0): {error}") from None


def _unless_empty(block: Block, work: Callable[..., Any], *arguments: object) -> Block:
    rows = block.shape[0] if hasattr(block, "shape") else len(block)
    return work(block, *arguments) if rows else None


def _describe(block: Block) -> tuple[int, int, np.dtype[Any]] | None:
    return None if block is None else (block.shape[0], block.shape[1], block.dtype)
