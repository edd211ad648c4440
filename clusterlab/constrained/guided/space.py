"""Turn a table, pictures or word counts into points between which distance means something."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ...arrays import Floats, Ints, unit_rows
from .categories import Categories
from .gradients import gradient_histograms

MAX_NARROW = 64  # Data with more columns than this is reduced to its principal components,
N_COMPONENTS = 200  # this many at most.
SAMPLE_CELLS = 10_000_000
HUSHED = 0.01  # At this scale a column only breaks ties between neighbours.


class Space:
    """A map from rows to points, learned from X without any pair."""

    def __init__(self, X: Any, image_shape: tuple[int, ...] | None, rng: np.random.Generator) -> None:
        self.categories = Categories(X if image_shape is None else X[:, :0])
        hushed = self.categories.hushed
        # Hushed columns must not make a table of a few measurements pass for pictures or texts.
        self.columns = np.flatnonzero(~hushed) if hushed.any() and len(hushed) > MAX_NARROW else slice(None)
        self.volume = np.where(hushed, HUSHED, 1)[self.columns].astype(np.float32)
        X = X[:, self.columns]
        n, d = X.shape
        self.image_shape = image_shape
        filled = X.count_nonzero() if sparse.issparse(X) else np.count_nonzero(X)
        is_sparse = d > 2 * MAX_NARROW and filled < 0.05 * n * d
        self.is_text = is_sparse and image_shape is None and not self.categories.runs
        self.is_wide = image_shape is not None or d > MAX_NARROW
        sample = X[some_rows(n, 20_000 if self.is_text else max(1000, min(8000, SAMPLE_CELLS // d)), rng)]
        if image_shape is not None:
            self.origin, self.unit = sample.min(), float(sample.max() - sample.min()) or 1.0
        elif not self.is_text:
            self.origin, self.unit, steps = np.array([_measure(column) for column in _dense(sample).T]).T
        # A value stands for anything within half a step. A mixture that ignored this variance would take
        # each category for an infinitely thin cluster.
        self.blur: Floats | float = 0.0 if self.is_wide else steps**2 / 4
        if self.is_wide:
            features = self._features(sample)
            self.mean = 0 if self.is_text else features.mean(axis=0)  # Centring would fill a sparse matrix.
            _, spreads, axes = randomized_svd(
                features - self.mean, N_COMPONENTS, n_iter=3, random_state=int(rng.integers(2**31))
            )
            self.axes = axes.T
            if image_shape is not None:
                # The leading components of pictures are mostly slant and thickness. Turn them down.
                self.axes = self.axes / np.sqrt(spreads + 1e-3 * spreads[0] + 1e-12)

    def points(self, X: Any) -> Floats:
        """One point for each row of X."""
        X = X[:, self.columns]
        if not self.is_wide:
            return self._features(X)
        size = X.shape[0] if self.is_text else max(1, 100_000 // X.shape[1])  # Small enough for the cache.
        parts = (self._features(X[start : start + size]) for start in range(0, X.shape[0], size))
        points = np.vstack([(part - self.mean) @ self.axes for part in parts]).astype(np.float64)
        return unit_rows(points) if self.is_text or self.image_shape else points

    def for_neighbors(self, points: Floats) -> Floats:
        """The coordinates in which to look for neighbours. With many columns, angles serve best."""
        return unit_rows(points[:, :MAX_NARROW]).astype(np.float32) if self.is_wide else points * self.volume

    def _features(self, X: Any) -> Any:
        if self.is_text:
            words = sparse.csr_array(X)
            return sparse.diags_array(1 / np.maximum(np.sqrt(words.power(2).sum(axis=1)), 1e-300)) @ words
        scaled = (_dense(X) - self.origin) / self.unit
        if self.image_shape is not None:
            return gradient_histograms(scaled, self.image_shape)
        return scaled.clip(-2, 2)  # One mistyped value must not outweigh all other columns.


def some_rows(n: int, most: int, rng: np.random.Generator) -> Ints:
    """All n row numbers if there are at most `most`, or else that many at random, in order."""
    return np.arange(n) if n <= most else np.sort(rng.choice(n, most, replace=False))


def _dense(X: Any) -> Floats:
    return X.toarray() if sparse.issparse(X) else X


def _measure(column: Floats) -> tuple[float, float, float]:
    """The column's middle, its unit, and the usual step between its values in that unit.

    The unit is the range, which unlike the deviation does not inflate a column that is mostly zero.
    """
    values = np.unique(column)
    if len(values) == 1:
        return values[0], np.inf, 0.0
    outliers = (len(values) + 80) // 100
    low, high = values[outliers], values[-1 - outliers]
    # A yes/no column has all its rows at the two ends, and at full range would outweigh any measurement.
    stretch = 1 + 5 / (len(values) - 1) ** 2
    return (low + high) / 2, (high - low) * stretch, 1 / (stretch * (len(values) - 1))
