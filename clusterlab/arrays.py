"""The kinds of array that the library passes around, and a few things that NumPy has no word for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]
type Seed = int | np.random.Generator | None

NOISE = -1


def ranks(values: NDArray[Any]) -> Ints:
    """The place of each value in rising order. Of equal values the earlier comes first."""
    return np.argsort(np.argsort(values, kind="stable"))


def unit_rows(table: Floats) -> Floats:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(table, axis=1, keepdims=True)
    return table / np.where(lengths > 0, lengths, 1)


def count_distinct(X: Floats, at_most: int) -> int:
    """How many different rows X has. The count stops at `at_most`, which is usually after a few rows."""
    distinct = set()
    for row in X:
        distinct.add((row + 0.0).tobytes())  # Adding zero turns -0.0 into 0.0.
        if len(distinct) >= at_most:
            break
    return len(distinct)
