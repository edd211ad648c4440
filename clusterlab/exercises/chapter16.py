"""Checks for chapter 16, your own data."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from ..arrays import Floats
from ..constrained.beliefs import reconcile
from ..constrained.guided.answers import likelihoods
from ..constraints import Constraints
from ..datasets import from_table
from .checking import Cases, Exercise


def _columns_with_gaps(rng: Generator) -> Cases:
    yield {"column": np.array([1, np.nan, 2, 9])}
    yield {"column": np.array([4.0, 6])}
    for n in (7, 12, 40):
        column = rng.exponential(size=n).round(2)
        column[rng.choice(n, n // 3, replace=False)] = np.nan
        yield {"column": column}


def _columns_of_words(rng: Generator) -> Cases:
    yield {"words": ["red", "blue", "red"]}
    yield {"words": ["Dream", "biscoe", "dream "]}
    for n in (6, 15, 30):
        yield {"words": rng.choice(["oak", "Oak ", "ash", " ASH", "elm", "yew"], n).tolist()}


def _beliefs(rng: Generator) -> Cases:
    yield {"p": np.array([0.6, 0.4]), "q": np.array([0.9, 0.1]), "same": False, "error": 0.1}
    for k in (2, 3, 3, 5, 8):
        p, q = rng.dirichlet(np.ones(k), 2)
        yield {"p": p, "q": q, "same": k != 5, "error": round(rng.uniform(0.01, 0.3), 2)}


def _updated(p: Floats, q: Floats, same: bool, error: float) -> Floats:
    return reconcile(np.array([p, q]), Constraints.from_arrays([(0, 1)], [same]), error)[0][0]


def _questions(rng: Generator) -> Cases:
    yield {"answers": [(0, 1, True), (1, 2, True)], "i": 2, "j": 0}
    yield {"answers": [(0, 1, False), (1, 2, False)], "i": 0, "j": 2}
    yield {"answers": [(0, 1, True), (2, 3, True), (3, 1, False)], "i": 0, "j": 2}
    yield {"answers": [(2, 3, True), (1, 2, True), (3, 4, True), (0, 1, True)], "i": 4, "j": 0}
    for _ in range(12):
        i, j = rng.choice(10, 2, replace=False).tolist()
        yield {"answers": list(Constraints.sample(np.arange(9) % 3, 12, random_state=rng)), "i": i, "j": j}


def _entailed(answers: list[tuple[int, int, bool]], i: int, j: int) -> bool | None:
    return Constraints.from_arrays([a[:2] for a in answers], [a[2] for a in answers]).relation(i, j)


EXERCISES = {
    "fill": Exercise(
        _columns_with_gaps,
        lambda column: from_table(pd.DataFrame({"x": column}), columns="x").X[:, 0],
        "np.median is NaN as soon as one value is. Use np.nanmedian, and np.isnan to find the gaps.",
    ),
    "one_hot": Exercise(
        _columns_of_words,
        lambda words: from_table(pd.DataFrame({"x": words}), columns="x").X,
        "Apply .strip().lower() first, then make one column for each word of sorted(set(...)).",
    ),
    "chance": Exercise(
        _beliefs,
        lambda p, q, same, error: likelihoods(p[None], q[None], np.array([same]), error)[0],
        "s is the sum of p * q. A yes comes from a right answer if together, or from a wrong one if apart.",
    ),
    "update": Exercise(
        _beliefs,
        _updated,
        "If the first row is in cluster c, the two are together with probability q[c]. Divide by the total.",
    ),
    "follows": Exercise(
        _questions,
        _entailed,
        "Grow the group of i, and that of j, until no yes adds a row. Then look for a no between the groups. "
        "Two noes tell you nothing.",
        lambda got, expected, **case: (
            got is None if expected is None else got is not None and got == expected
        ),
    ),
}
