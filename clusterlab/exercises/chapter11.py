"""Checks for chapter 11, factorisation."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Floats
from ..constrained.factorisation.nmf import PairFactors
from ..constraints import Constraints
from .checking import Cases, Exercise

SIZES = [(4, 3, 2), (9, 5, 3), (20, 6, 4)]  # points, features, parts


def _matrices(rng: Generator) -> Cases:
    yield {"X": np.array([[1.0, 2], [2, 4]]), "H": np.ones((2, 1)), "W": np.ones((2, 1))}
    for n, d, k in SIZES:
        shapes = {"X": (n, d), "H": (n, k), "W": (d, k)}
        yield {name: rng.uniform(0.1, 2, shape).round(1) for name, shape in shapes.items()}


def _codes_and_pairs(rng: Generator) -> Cases:
    H = np.array([[1, 0], [0.5, 0.5], [0, 1]])
    yield {"H": H, "must_link": [(0, 1)], "cannot_link": [(1, 2)], "alpha": 1.0, "beta": 0.5}
    for n, _, k in SIZES:
        pairs = Constraints.sample(np.arange(n) % k, n, balanced=True, random_state=rng)
        yield {
            "H": rng.random((n, k)).round(1),
            "must_link": [(i, j) for i, j, must in pairs if must],
            "cannot_link": [(i, j) for i, j, must in pairs if not must],
            "alpha": 0.7,
            "beta": 0.4,
        }


def _after(X: Floats, H: Floats, W: Floats, rounds: int) -> PairFactors:
    factors = PairFactors(X, W, H, Constraints(), 0, 0)
    for _ in range(rounds):
        factors.improve()
    return factors


def _both(**case: Any) -> tuple[Floats, Floats]:
    factors = _after(**case)
    return factors.H, factors.W


def _pairs_alone(H: Floats, must_link: Any, cannot_link: Any, alpha: float, beta: float) -> PairFactors:
    """With no features there is nothing to rebuild."""
    return PairFactors(H[:, :0], H[:0], H, Constraints(must_link, cannot_link), alpha, beta)


def _gradient(**case: Any) -> Floats:
    up, down = _pairs_alone(**case).forces()
    return 2 * (down - up)


EXERCISES = {
    "rebuild_error": Exercise(
        _matrices,
        lambda **case: _after(**case, rounds=0).objective(),
        "H @ W.T has the shape of X. Square each difference and add them all up. Take no square root.",
    ),
    "update_parts": Exercise(
        _matrices,
        lambda **case: _after(**case, rounds=1).W,
        "Up is X.T @ H and down is W @ H.T @ H. Multiply the old W by their ratio, with * and not @.",
    ),
    "factorise": Exercise(
        lambda rng: (case | {"rounds": 1 + 2 * number} for number, case in enumerate(_matrices(rng))),
        _both,
        "Update W first, use that new W to update H, and return them in the order H, W.",
    ),
    "pair_penalty": Exercise(
        _codes_and_pairs,
        lambda **case: _pairs_alone(**case).objective(),
        "The dot product is H[i] @ H[j]. The weights are squared, and each pair counts twice.",
    ),
    "pair_gradient": Exercise(
        _codes_and_pairs,
        _gradient,
        "A pair adds 4 · weight² · (dot product − target) · H[j] to row i, and the like to row j.",
    ),
}
