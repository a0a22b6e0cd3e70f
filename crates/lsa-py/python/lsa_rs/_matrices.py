"""Matrices in the form that the Rust side borrows, and what the estimators share."""

import numbers
import warnings
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

Array: TypeAlias = NDArray[Any]
#: A scipy sparse matrix or array, a numpy array, a data frame or nested lists.
Matrix: TypeAlias = Any
#: A scipy CSR matrix, or a CSR array if scikit-learn is set to give those.
Csr: TypeAlias = Any
Seed: TypeAlias = int | np.random.RandomState | None
Parts: TypeAlias = tuple[tuple[Array, Array, Array], tuple[int, int]]

FLOATS = (np.float64, np.float32)


class Rows(NamedTuple):
    """A CSR matrix whose rows are sorted and hold no column twice."""

    shape: tuple[int, int]
    offsets: Array
    indices: Array
    values: Array

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.values.dtype


def as_rows(matrix: Matrix) -> Rows:
    """Shares the entries of a canonical CSR matrix of floats, and never changes its argument."""
    if not (sparse.issparse(matrix) and matrix.format == "csr"):
        matrix = sparse.csr_matrix(matrix)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    if matrix.shape[1] >= 2**31:
        raise ValueError(f"the matrix has {matrix.shape[1]} columns, beyond the limit of 2**31")
    dtype = np.dtype(matrix.dtype if matrix.dtype in FLOATS else np.float64)
    return Rows(
        matrix.shape,
        matrix.indptr.astype(np.uint64),
        np.ascontiguousarray(matrix.indices[: matrix.nnz], np.int32),
        np.require(matrix.data[: matrix.nnz], dtype, ["C", "A"]),
    )


def as_csr(parts: Parts) -> Csr:
    is_array = get_config().get("sparse_interface") == "sparray"
    matrix = (sparse.csr_array if is_array else sparse.csr_matrix)(*parts)
    matrix.has_canonical_format = True
    return matrix


def checked(estimator: BaseEstimator, matrix: Matrix, *, reset: bool, least: int = 1) -> Matrix:
    """scikit-learn's checks, but for finite entries, which Rust checks and can place."""
    is_ready = (
        not reset
        and isinstance(matrix, sparse.csr_matrix | sparse.csr_array)
        and matrix.dtype.kind in "fiub"
        and matrix.shape[0] > 0
        and matrix.shape[1:] == (estimator.n_features_in_,)
        and not hasattr(estimator, "feature_names_in_")
    )
    if is_ready:
        return matrix
    return validate_data(
        estimator,
        matrix,
        reset=reset,
        accept_sparse="csr",
        dtype=FLOATS,
        ensure_all_finite=False,
        ensure_min_samples=least,
    )


def borrowed(matrix: Matrix) -> Rows | Array:
    """Dense stays dense."""
    if sparse.issparse(matrix):
        return as_rows(matrix)
    array: Array = matrix
    return np.require(array, None, ["F", "A"] if array.flags.f_contiguous else ["C", "A"])


def by_term(components: Array, rows: Rows | Array) -> Array:
    """Components × terms as terms × components; no copy, if the precision is that of the fit."""
    return np.require(components.T, rows.dtype, ["C", "A"])


def seed(random_state: Seed) -> int:
    """None is the fixed default, since results are repeatable unless asked otherwise."""
    if random_state is None or isinstance(random_state, numbers.Integral):
        return int(random_state or 0) % 2**64
    return int(check_random_state(random_state).randint(2**31 - 1))


def require(is_valid: bool, name: str, allowed: str, value: object) -> None:
    if not is_valid:
        raise ValueError(f"{name} must be {allowed}, not {value!r}")


def count(name: str, value: object) -> int | None:
    """A parameter that is None, or a whole number from 1 up."""
    if value is None:
        return None
    if isinstance(value, numbers.Integral) and 0 < int(value) < 2**32:
        return int(value)
    raise ValueError(f"{name} must be a whole number from 1 up, not {value!r}")


def warn_unless(converged: bool, remedy: str) -> None:
    if not converged:
        warnings.warn(f"the solver did not converge; {remedy}", ConvergenceWarning, stacklevel=4)
