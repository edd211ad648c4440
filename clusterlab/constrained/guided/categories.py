"""Category columns, which arrive as one 0/1 column for each value.

Rows of two categories are a whole step apart, so a row's neighbours all share its category. The neighbour
graph then falls into one island for each, and any category looks like a perfect clustering. So a category
is hushed unless another bears it out, and it gets a view of its own in which the pairs can vouch for it.
"""

from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse
from scipy.stats.contingency import crosstab, expected_freq

from ...arrays import Bools, Floats, Ints

SAMPLE_SIZE = 3000
FEW_VALUES = 8  # A column of numbers with no more than these, such as a year, makes islands too.
ASSOCIATED = 0.25  # Cramér's V, which is 0 for independent columns and 1 if either tells the other.


class Categories:
    """`runs` holds the columns of each category in X. `hushed` marks those that must pick no neighbours."""

    def __init__(self, X: Any) -> None:
        self.runs: list[Ints] = []
        self.hushed: Bools = np.zeros(X.shape[1], bool)
        if not sparse.issparse(X):
            sample = X[:: len(X) // SAMPLE_SIZE + 1]
            self.runs = _one_hot_runs(sample)
            if self.runs:
                self._hush(sample)

    def _hush(self, sample: Floats) -> None:
        others = np.setdiff1d(np.arange(sample.shape[1]), np.concatenate(self.runs))
        coarse = [column for column in others if len(np.unique(sample[:, column])) <= FEW_VALUES]
        if len(coarse) == len(others):  # There is no measurement to go by.
            return
        groups, values = [*self.runs, *coarse], [*self.values(sample), *sample[:, coarse].T]
        alone = set(range(len(groups)))
        for a, b in combinations(range(len(groups)), 2):
            if alone & {a, b} and _are_associated(values[a], values[b]):
                alone -= {a, b}
        for group in alone:
            self.hushed[groups[group]] = True

    def values(self, X: Floats) -> list[Ints]:
        """For each category, which value each row has."""
        return [X[:, run].argmax(axis=1) for run in self.runs]

    def flags(self, X: Any) -> Floats:
        """The 0/1 columns of all categories."""
        columns = X[:, [column for run in self.runs for column in run]]
        return (columns.toarray() if sparse.issparse(columns) else columns).clip(0, 1).astype(np.float32)


def _one_hot_runs(X: Floats) -> list[Ints]:
    """The runs of columns that add up to 1 in every row, and hold only 0, 1 and one filler for gaps."""
    fillers = np.where(X == 1, 0, X).max(axis=0)
    is_flag = ((X == 0) | (X == 1) | (fillers == X)).all(axis=0) & (X.min(axis=0) == 0)
    runs: list[Ints] = []
    run, total = [], np.zeros(len(X))
    for column in np.flatnonzero(is_flag & X.any(axis=0)):
        run.append(column)
        total += X[:, column]
        while total.max() > 1 + 1e-6:
            total -= X[:, run.pop(0)]
        if total.min() > 1 - 1e-6:
            runs.append(np.array(run))
            run, total = [], np.zeros(len(X))
    return runs


def _are_associated(first: Ints, second: Ints) -> bool:
    """Whether chi-squared is large, once all that chance could give is taken off."""
    counts = crosstab(first, second).count
    expected = expected_freq(counts)
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    excess = np.sum((counts - expected) ** 2 / expected) - freedom - 3 * np.sqrt(2 * freedom)
    return excess > max(ASSOCIATED**2 * len(first) * (min(counts.shape) - 1), 1e-9)
