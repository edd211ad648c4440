"""Draw pairs without repeats and without listing all of them."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import NOISE, Bools, Ints
from ..validation import between, whole


def sample_pairs(
    y: ArrayLike, count: int, balanced: bool, wrong: float, rng: np.random.Generator
) -> tuple[Ints, Bools]:
    """The pairs and their must-link flags; see `Constraints.sample`."""
    whole(0).check("count", count)
    between(0, 1).check("wrong", wrong)
    y = np.asarray(y)
    if y.ndim != 1 or (y.dtype.kind == "f" and np.isnan(y).any()):
        raise ValueError("y must hold one true label for each point. Write -1 where it is unknown.")

    # With the rows sorted by class, a row's later classmates form one run, and all outsiders the next.
    rows = np.flatnonzero(y != NOISE)
    rows = rows[np.argsort(y[rows], kind="stable")]
    classes = y[rows]
    next_row = np.arange(1, len(rows) + 1)
    next_class = np.searchsorted(classes, classes, side="right")
    end = np.full(len(rows), len(rows))

    if balanced:
        places: Ints = np.empty((count, 2), dtype=np.int64)
        places[0::2] = _draw(next_row, next_class, (count + 1) // 2, "must-link pairs", rng)
        places[1::2] = _draw(next_class, end, count // 2, "cannot-link pairs", rng)
    else:
        places = _draw(next_row, end, count, "pairs", rng)

    must = classes[places[:, 0]] == classes[places[:, 1]]
    must[rng.permutation(count)[: round(wrong * count)]] ^= True
    return rows[places], must


def _draw(start: Ints, stop: Ints, count: int, kind: str, rng: np.random.Generator) -> Ints:
    """Number all pairs (i, j) with start[i] <= j < stop[i], and draw `count` of those numbers."""
    offsets = np.concatenate([[0], np.cumsum(stop - start)])
    if count > offsets[-1]:
        raise ValueError(f"These labels allow only {offsets[-1]:,} different {kind}, not {count:,}.")
    numbers = rng.choice(offsets[-1], size=count, replace=False)
    first = np.searchsorted(offsets, numbers, side="right") - 1
    return np.column_stack([first, start[first] + numbers - offsets[first]])
