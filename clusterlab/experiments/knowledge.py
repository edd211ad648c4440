"""Seeds drawn from true labels, in an amount that can stand beside a number of pairs."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import NOISE, Ints, Seed
from ..validation import between, check_seeds, whole


def seeds_worth(n_pairs: int) -> int:
    """The fewest seeds that imply `n_pairs` pairs. Every two seeds make one, so s seeds make s(s-1)/2."""
    return math.ceil((1 + math.sqrt(1 + 8 * n_pairs)) / 2) if n_pairs else 0


def sample_seeds(
    y: ArrayLike, count: int, *, balanced: bool = False, wrong: float = 0.0, random_state: Seed = None
) -> Ints:
    """Keep the classes `y` of `count` random points, never noise, and write -1 for all others.

    Each class gets one seed first, since a seed method cannot name a class that has none. The rest are
    uniform, or go round the classes if `balanced`. The share `wrong` of the seeds names another class.
    """
    whole(0).check("count", count)
    between(0, 1).check("wrong", wrong)
    y = check_seeds(y, np.size(y))
    rng = np.random.default_rng(random_state)
    rows = rng.permutation(np.flatnonzero(y != NOISE))
    if count > len(rows):
        raise ValueError(f"These labels allow only {len(rows):,} seeds, not {count:,}.")
    classes, numbers = np.unique(y[rows], return_inverse=True)
    turn = np.empty(len(rows), dtype=np.int64)  # How many classmates come before each row.
    for number in range(len(classes)):
        turn[numbers == number] = np.arange(np.sum(numbers == number))
    chosen = np.argsort(turn if balanced else turn > 0, kind="stable")[:count]

    answers = numbers[chosen]
    if len(classes) > 1:
        lies = rng.permutation(count)[: round(wrong * count)]
        answers[lies] = (answers[lies] + rng.integers(1, len(classes), len(lies))) % len(classes)
    seeds = np.full(len(y), NOISE)
    seeds[rows[chosen]] = classes[answers]
    return seeds
