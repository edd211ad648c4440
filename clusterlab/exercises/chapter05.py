"""Checks for chapter 05, STING."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from ..classic.sting.cells import NONE, Summary, build_pyramid, combine
from ..classic.sting.language import Interval, Query, parse
from ..classic.sting.search import descend, share_bounds
from .checking import Cases, Exercise


def _positions(rng: Generator) -> Cases:
    yield {"X": np.array([[0.1, 0.2], [0.7, 0.1], [0.8, 0.3]]), "side": 2}
    yield {"X": np.array([[0.0, 0], [1, 0.2], [1, 1]]), "side": 2}
    for n, side in [(5, 1), (30, 4), (200, 8)]:
        yield {"X": rng.random((n, 2)), "side": side}


def _same_question(got: str, expected: str, /, **inputs: Any) -> bool:
    return parse(got, ["price", "age"], []) == parse(expected, ["price", "age"], [])


def _children(rng: Generator) -> Cases:
    yield {"n": np.array([2, 4, 2, 0]), "m": np.array([2.0, 5, 2, 0]), "s": np.array([1.0, 1, 0, 0])}
    for _ in range(4):
        yield {"n": rng.integers(2, 50, 4), "m": rng.normal(20, 5, 4), "s": rng.uniform(1, 4, 4)}


def _parent(n: Ints, m: Floats, s: Floats) -> tuple[int, float, float]:
    parent = combine(n, Summary(m, s, m - s, m + s, np.full(4, NONE)))
    return int(n.sum()), float(parent.mean), float(parent.deviation)


def _cells(rng: Generator) -> Cases:
    for a in (550, 700, 450):
        yield {"m": 500, "s": 100, "highest": 600, "a": a}
    for a in rng.uniform(5, 20, 5):
        yield {"m": 10.0, "s": rng.uniform(1, 3), "highest": 17.0, "a": a}


def _ceiling(m: float, s: float, highest: float, a: float) -> float:
    cell = Summary._make(np.array([value]) for value in (float(m), float(s), -np.inf, highest, NONE))
    return share_bounds(np.array([10]), cell, Interval(a, np.inf), 0.95)[1][0]


def _grids(rng: Generator) -> Cases:
    yield {"counts": np.array([[0, 1], [0, 1]]), "needed": 3}
    yield {"counts": np.array([[0, 3], [0, 0]]), "needed": 3}
    for side in (4, 8, 16):
        yield {"counts": rng.poisson(4, (side, side)) * (rng.random((side, side)) < 0.2), "needed": 5}


def _cells_examined(counts: Ints, needed: int) -> int:
    levels = build_pyramid(np.repeat(np.arange(counts.size), counts.ravel()), {}, len(counts).bit_length())
    verdicts = descend(levels, Query(density=Interval(needed, np.inf)), 1, np.ones(counts.shape, dtype=bool))
    return sum(int(np.count_nonzero(level)) for level in verdicts)


EXERCISES = {
    "leaf_counts": Exercise(
        _positions,
        lambda X, side: np.histogram2d(X[:, 0], X[:, 1], side, [(0, 1), (0, 1)])[0].astype(int),
        "Multiply by side and round down, but to no more than side - 1. The first index comes from X[:, 0].",
    ),
    "old_quarters": Exercise(
        lambda rng: ({"age": int(rng.integers(30, 90)), "area": area} for area in (2, 5, 0.5)),
        lambda age, area: (
            f"select mean(price) from houses\nwhere density in (100, inf) and area ({area}, inf)\n"
            f"and age range ({age}, inf) with percent (0.8, 1)"
        ),
        "Percent takes shares such as 0.8. A round bracket leaves out the age itself. Give no confidence.",
        _same_question,
    ),
    "parent": Exercise(
        _children,
        _parent,
        "Weigh by the counts. Add each child's (m - mean)² to its s², and take the square root at the end.",
    ),
    "ceiling": Exercise(
        _cells,
        _ceiling,
        "There are three cases. Cantelli's inequality says nothing once the mean itself has reached a.",
    ),
    "cells_examined": Exercise(
        _grids,
        _cells_examined,
        "Go down wherever a cell's total reaches `needed`. Its mean per leaf would lose small dense spots.",
    ),
}
