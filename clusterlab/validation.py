"""Checks on what users pass in. Each error names the cause and the cure."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import check_array

from .arrays import Floats, Ints, count_distinct
from .words import counted

MAX_DENSE_CELLS = 100_000_000


class TextError(ValueError):
    """A table holds text where numbers are needed."""


@dataclass(frozen=True)
class Allowed:
    """The values that one parameter may take. Join alternatives with `|`."""

    accepts: Callable[[Any], bool]
    in_words: str

    def __or__(self, other: Allowed) -> Allowed:
        return Allowed(lambda v: self.accepts(v) or other.accepts(v), f"{self.in_words} or {other.in_words}")

    def check(self, name: str, value: Any) -> None:
        if not self.accepts(value):
            raise ValueError(f"{name} must be {self.in_words}, not {value!r}.")


def whole(least: int) -> Allowed:
    return Allowed(lambda v: isinstance(v, Integral) and int(v) >= least, f"a whole number from {least} up")


def above(bound: float) -> Allowed:
    return Allowed(lambda v: isinstance(v, Real) and bound < float(v) < np.inf, f"a number above {bound}")


def at_least(bound: float) -> Allowed:
    return Allowed(lambda v: isinstance(v, Real) and bound <= float(v) < np.inf, f"a number from {bound} up")


def between(low: float, high: float) -> Allowed:
    return Allowed(lambda v: isinstance(v, Real) and low <= float(v) <= high, f"between {low} and {high}")


def one_of(*choices: str | bool | None) -> Allowed:
    return Allowed(
        lambda v: isinstance(v, str | bool | np.bool_ | None) and v in choices,
        " or ".join(map(repr, choices)),
    )


ARRAY = Allowed(lambda v: isinstance(v, list | tuple) or hasattr(v, "__array__"), "an array")
SEED = Allowed(
    lambda v: whole(0).accepts(v) or not isinstance(v, Real | str),
    "a whole number from 0 up, a Generator or None",
)
FUNCTION = Allowed(callable, "a function")


def check_points(X: Any, dtype: Any = np.float64, keep_sparse: bool = False) -> Floats:
    """X as a C-ordered table of finite numbers, one row a point. It may be X itself: do not write to it."""
    if sparse.issparse(X) and not keep_sparse:
        if np.prod(X.shape, dtype=float) > MAX_DENSE_CELLS:
            raise ValueError(
                f"This sparse matrix has over {MAX_DENSE_CELLS:,} cells, too many to make dense. Reduce it "
                "with sklearn.decomposition.TruncatedSVD first."
            )
        X = X.toarray()
    if isinstance(X, np.ma.MaskedArray):  # NumPy would quietly use the values behind the mask.
        X = np.ma.filled(X.astype(float), np.nan)
    if hasattr(X, "X") and not hasattr(X, "shape"):
        raise ValueError("This is a whole data set. Pass its points: data.X.")
    # check_array alone would take longer than k-means on Iris.
    if not (type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype == dtype and X.flags.c_contiguous):
        try:
            X = check_array(X, accept_sparse="csr", dtype=dtype, order="C", ensure_all_finite=False)
        except ValueError as error:
            if "string" not in str(error):
                raise
            cure = "Drop the text columns, or let cl.datasets.from_table turn them into numbers."
            raise TextError(f"X must hold numbers ({error}). {cure}") from error
    largest = max(float(X.max()), -float(X.min()))
    if not np.isfinite(largest):
        rows = np.flatnonzero(~np.isfinite(np.asarray(X.sum(axis=1)).ravel()))
        raise ValueError(
            f"X holds NaN or infinity, first in row {rows[0]}. Fill or drop those values; "
            "cl.datasets.from_table fills missing ones for you."
        )
    limit = float(np.finfo(X.dtype).max) ** 0.4
    if largest > limit or 0 < largest < 1 / limit:
        raise ValueError(f"Values of size {largest:.1e} cannot be squared safely. Rescale X to be near 1.")
    return X


def check_cluster_count(X: Floats, n_clusters: int) -> None:
    """Refuse more clusters than there are distinct points."""
    if n_clusters > X.shape[0]:
        raise ValueError(
            f"n_clusters={n_clusters} is more than n_samples={X.shape[0]}. Ask for fewer clusters."
        )
    if (distinct := count_distinct(X, n_clusters)) < n_clusters:
        raise ValueError(
            f"X has only {counted(distinct, 'distinct point')}, so n_clusters cannot be {n_clusters}."
        )


def check_size(method: str, n_points: int, limit: int, instead: str) -> None:
    """Refuse at once what would take a quadratic method too much time or memory."""
    if n_points > limit:
        raise ValueError(
            f"{method} compares every pair of points, so it takes at most {limit:,} of them, "
            f"not {n_points:,}. Use a sample, or {instead}."
        )


def check_seeds(seeds: ArrayLike | None, n_points: int) -> Ints:
    """One whole number for each point: its known class, or -1."""
    if seeds is None:
        return np.full(n_points, -1)
    given = np.asarray(seeds)
    if given.shape != (n_points,):
        raise ValueError(f"seeds needs one entry for each of the {n_points} points, not shape {given.shape}.")
    if given.dtype.kind not in "iuf" or not np.all(
        (given >= -1) & (given < 2**63) & (given == given.round())
    ):
        raise ValueError("seeds must be whole numbers: a class from 0 up, or -1 where it is unknown.")
    return given.astype(np.int64)
