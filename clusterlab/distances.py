"""How unlike two rows are, for numbers, yes/no answers, categories and tables that mix them.

`between` measures one pair and `pairwise` every pair. Both take a `metric`:

    "euclidean", "manhattan", "chebyshev"   Minkowski distances with p = 2, 1 and infinity
    "minkowski"   (Σ |a - b|^p)^(1/p) for the given `p`
    "matching"    the share of yes/no columns that differ (one minus the simple matching coefficient)
    "jaccard"     the same, leaving out the columns where both rows say no
    "mismatch"    the share of columns that differ, whatever they hold
    "mixed"       the mean over columns of |a - b| / range for numbers and ordered categories, and of
                  0 or 1 for other categories (Gower, Biometrics 1971)
    a function    of two rows of numbers, giving a number from 0 up
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform
lazy import pandas as pd  # Slow to import, and tables of numbers do without it.

from .arrays import Floats
from .validation import FUNCTION, Allowed, TextError, check_points, check_size, one_of
from .validation import between as in_range

__all__ = ["Distance", "between", "pairwise"]

type Metric = str | Callable[[Floats, Floats], float]

MAX_MATRIX_ROWS = 10_000  # A square matrix of this side takes 800 MB.

_EXPONENTS = {"manhattan": 1, "euclidean": 2, "chebyshev": np.inf}
_FOR_BINARY, _FOR_CATEGORIES = ("matching", "jaccard"), ("mismatch", "mixed")
METRIC = one_of(*_EXPONENTS, "minkowski", *_FOR_BINARY, *_FOR_CATEGORIES) | FUNCTION
# Higher powers leave the range of floating-point numbers.
EXPONENT = in_range(0.1, 32) | Allowed(lambda p: isinstance(p, float) and p == np.inf, "np.inf")


def between(a: Any, b: Any, metric: Metric = "euclidean", *, p: float = 2) -> float:
    """The distance between two rows.

    >>> between([0, 0], [3, -4], "manhattan"), between(["red", "S"], ["red", "L"], "mismatch")
    (7.0, 0.5)
    """
    if metric == "mixed":
        raise ValueError('"mixed" divides by the range of each column, so give pairwise the whole table.')
    if np.ndim(a) != 1 or np.shape(a) != np.shape(b):
        raise ValueError(f"Give two flat rows of one length, not shapes {np.shape(a)} and {np.shape(b)}.")
    return float(pairwise([list(a), list(b)], metric, p=p)[0, 1])


def pairwise(table: Any, metric: Metric = "euclidean", *, p: float = 2) -> Floats:
    """The square matrix of distances between the rows of an array, a list of rows or a DataFrame."""
    distance = Distance(table, metric, p)
    rows = distance.encode(table)
    check_size("A distance matrix", len(rows), MAX_MATRIX_ROWS, "cl.graphs.nearest_neighbors")
    return distance.square(rows)


class Distance:
    """A metric, with what it needs to know about a table: the categories and range of each column.

    `encode` turns rows, of that table or later ones, into numbers. The other methods measure those.
    """

    def __init__(self, table: Any, metric: Metric = "euclidean", p: float = 2) -> None:
        METRIC.check("metric", metric)
        EXPONENT.check("p", p)
        self.metric = metric
        self.p = p if metric == "minkowski" else _EXPONENTS.get(metric) if isinstance(metric, str) else None
        self.categories: dict[int, Any] = {}  # By column number, as are the ranges.
        self.ranges: dict[int, float] = {}
        if metric in _FOR_CATEGORIES:
            self._study(_columns(table))

    def _study(self, columns: list[Any]) -> None:
        for place, column in enumerate(columns):
            if self.metric == "mixed" and getattr(column.dtype, "ordered", False):
                self.categories[place] = column.cat.categories
                self.ranges[place] = max(len(column.cat.categories) - 1, 1)
            elif self.metric == "mixed" and column.dtype.kind in "iuf":
                self.ranges[place] = float(np.ptp(check_points(column.to_frame()))) or 1.0
            else:
                self.categories[place] = column.factorize()[1]

    def encode(self, table: Any) -> Floats:
        """The rows as numbers. A category that the first table lacked differs from all that it had."""
        if self.metric not in _FOR_CATEGORIES:
            return self._numbers(table)
        columns = _columns(table)
        if len(columns) != (expected := len(self.categories | self.ranges)):
            raise ValueError(f"These rows have {len(columns)} columns, but the first table had {expected}.")
        for place, known in self.categories.items():
            codes = known.get_indexer(columns[place])
            if place in self.ranges and codes.min() < 0:
                raise ValueError(f"Column {columns[place].name!r} is ordered: keep to {list(known)}.")
            columns[place] = codes
        return check_points(np.column_stack(columns))

    def _numbers(self, table: Any) -> Floats:
        try:
            rows = check_points(table)
        except TextError as error:
            cure = 'For categories use metric="mismatch" or "mixed".'
            raise ValueError(f"This metric needs numbers ({error.__cause__}). {cure}") from None
        if self.metric in _FOR_BINARY and not np.isin(rows, (0, 1)).all():
            raise ValueError(f'"{self.metric}" needs 0 and 1, or False and True. Otherwise use "mismatch".')
        return rows

    def within(self, rows: Floats) -> Floats:
        """Every pair of encoded rows once, in SciPy's condensed order."""
        return self._measure(pdist, rows)

    def across(self, rows: Floats, others: Floats) -> Floats:
        """From each of the encoded `rows` to each of `others`."""
        return self._measure(cdist, rows, others)

    def square(self, rows: Floats) -> Floats:
        """From each of the encoded `rows` to each."""
        if callable(self.metric):  # One call for each pair, so the matrix is surely symmetric.
            return squareform(self.within(rows), checks=False)
        return self._measure(_mirrored, rows)

    def _measure(self, measure: Callable[..., Floats], *tables: Floats) -> Floats:
        if callable(self.metric):
            distances = measure(*(rows.copy() for rows in tables), self.metric)
            if not np.all(np.isfinite(distances) & (distances >= 0)):
                raise ValueError("The metric function must give a finite number from 0 up for every pair.")
            return distances
        if self.metric == "mixed":
            return self._gower(measure, *tables)
        if self.p is None:
            return measure(*tables, "jaccard" if self.metric == "jaccard" else "hamming")
        if self.p in _EXPONENTS.values():
            return measure(*tables, "minkowski", p=self.p)
        # Measure in units of the widest gap, so that no power overflows.
        unit = np.ptp(np.concatenate(tables), axis=0).max() or 1.0
        distances = measure(*((rows - tables[0][0]) / unit for rows in tables), "minkowski", p=self.p)
        return np.multiply(distances, unit, out=distances)

    def _gower(self, measure: Callable[..., Floats], *tables: Floats) -> Floats:
        n_columns = tables[0].shape[1]
        ordered, nominal = list(self.ranges), [c for c in range(n_columns) if c not in self.ranges]
        weights = 1 / np.array(list(self.ranges.values()), dtype=float)
        total = measure(*(rows[:, ordered] for rows in tables), "cityblock", w=weights)
        if nominal:
            shares = measure(*(rows[:, nominal] for rows in tables), "hamming")
            total += np.multiply(shares, len(nominal), out=shares)
        return np.divide(total, n_columns, out=total)


def _mirrored(rows: Floats, metric: str, **settings: Any) -> Floats:
    """`cdist(rows, rows)` for half the work: each strip above the diagonal is copied below it."""
    matrix = np.empty((len(rows), len(rows)))
    for top in range(0, len(rows), 64):
        strip = cdist(rows[top : top + 64], rows[top:], metric, **settings)
        matrix[top : top + 64, top:], matrix[top:, top : top + 64] = strip, strip.T
    return matrix


def _columns(table: Any) -> list[Any]:
    """The columns as pandas Series, each of its own type."""
    if not isinstance(table, pd.DataFrame):
        table = check_points(table) if sparse.issparse(table) else np.asarray(table, dtype=object)
    if table.ndim != 2 or 0 in table.shape:
        raise ValueError(f"Give a table with at least one row and one column, not shape {table.shape}.")
    frame = pd.DataFrame(table).infer_objects()
    if (blanks := np.argwhere(frame.isna().to_numpy())).size:
        row, column = blanks[0]
        raise ValueError(
            f"Row {row} has no value (NaN) in column {frame.columns[column]!r}. Fill the blanks, or drop "
            "those rows with table.dropna()."
        )
    return [column for _, column in frame.items()]
