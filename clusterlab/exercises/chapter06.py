"""Checks for chapter 06, Chameleon."""

import numpy as np
from numpy.random import Generator

from ..arrays import Floats
from ..classic.chameleon import Edges, relative_scores
from ..graphs import neighbor_graph
from .checking import Cases, Exercise


def _graph(rng: Generator, n: int) -> Floats:
    upper = np.triu(rng.integers(1, 10, (n, n)) * (rng.random((n, n)) < 0.6), 1).astype(float)
    upper[0, -1] = 1  # So that the first cluster and the last always touch.
    return upper + upper.T


def _two_clusters(rng: Generator) -> Cases:
    yield {
        "W": np.array([[0.0, 4, 1, 0], [4, 0, 0, 3], [1, 0, 0, 2], [0, 3, 2, 0]]),
        "a": [0, 1],
        "b": [2, 3],
    }
    for n in (5, 8, 12, 20):
        yield {"W": _graph(rng, n), "a": list(range(0, n // 2, 2)), "b": list(range(n // 2, n))}


def _link(W: Floats, a: list[int], b: list[int]) -> tuple[float, float]:
    edges = _bundle(np.array([W[i, j] for i in a for j in b if W[i, j]]))
    return float(edges.weight), float(edges.mean)


def _bundle(weights: Floats) -> Edges:
    return Edges(float(weights.sum()), len(weights))


def _three_bundles(rng: Generator) -> Cases:
    for most in (3, 4, 6, 10, 20):
        bundles = {
            name: rng.integers(1, 9, rng.integers(2, most)).astype(float)
            for name in ("between", "inside_a", "inside_b")
        }
        yield bundles | {"n_a": most + 1, "n_b": 3 * most}


def _scores(between: Floats, inside_a: Floats, inside_b: Floats, n_a: int, n_b: int) -> tuple[float, float]:
    return relative_scores(_bundle(between), _bundle(inside_a), _bundle(inside_b), n_a, n_b)


def _points(rng: Generator) -> Cases:
    yield {"X": np.array([[0.0], [1], [3], [7]]), "m": 1}
    for n, d, m in [(6, 2, 2), (20, 3, 4), (50, 2, 10)]:
        yield {"X": rng.normal(size=(n, d)), "m": m}


def _graphs(rng: Generator) -> Cases:
    for weights in ([5.0, 9, 2], [1.0, 3, 7, 8, 9, 9, 9]):  # In these chains the best cut is not the middle.
        yield {"W": np.diag(weights, 1) + np.diag(weights, -1)}
    for n in (5, 6, 9, 10):
        yield {"W": _graph(rng, n)}


def _lightest_bisection(W: Floats) -> float:
    n = len(W)
    sides = np.arange(2**n)[:, None] >> np.arange(n) & 1
    sides = sides[np.abs(sides.sum(axis=1) - n / 2) <= n / 4]
    return float(np.einsum("si,ij,sj->s", sides, W, 1 - sides).min())


EXERCISES = {
    "link": Exercise(_two_clusters, _link, "A zero in W is no edge at all, so leave it out of the mean."),
    "scores": Exercise(
        _three_bundles,
        _scores,
        "RI uses sums, and a plain average of the two insides. RC uses means, weighted by n_a and n_b.",
    ),
    "neighbor_edges": Exercise(
        _points,
        lambda X, m: neighbor_graph(X, m).toarray() > 0,
        "The nearest point to each is itself, so skip it. If i lists j, set both [i, j] and [j, i].",
    ),
    "lightest_bisection": Exercise(
        _graphs,
        _lightest_bisection,
        "Try every size from n / 4, rounded up, to n / 2, and count each edge between the sides once.",
    ),
}
