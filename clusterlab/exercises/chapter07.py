"""Checks for chapter 07, spectral clustering."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ..arrays import Bools, Floats
from ..classic.njw import NJW
from ..graphs import bisect, neighbor_graph
from .checking import Cases, Exercise, close, same_clusters


def _points(rng: Generator) -> Cases:
    yield {"X": np.array([[0.0], [1], [3]]), "sigma": 2.0}
    for n, d, sigma in [(5, 2, 1.0), (8, 2, 0.8), (12, 3, 1.5), (20, 2, 0.7), (30, 4, 1.0), (40, 2, 0.6)]:
        yield {"X": rng.uniform(-1.5, 1.5, (n, d)), "sigma": sigma}


def _weights(X: Floats, sigma: float) -> Floats:
    return neighbor_graph(X, len(X), sigma).toarray()


def _graphs(rng: Generator) -> Cases:
    for weights in ([3.0, 1, 2], [2.0, 1, 2, 2, 2, 2, 2]):  # In the second, zero is not the best threshold.
        yield {"W": np.diag(weights, 1) + np.diag(weights, -1)}
    for case in list(_points(rng))[1:]:
        yield {"W": _weights(**case)}


def _ncut(W: Floats, side: Bools) -> float:
    degrees = W.sum(axis=1)
    y = np.where(side, 1 / degrees[side].sum(), -1 / degrees[~side].sum())
    return float(y @ (np.diag(degrees) - W) @ y / (degrees @ y**2))


def _same_up_to_rotation(got: Any, expected: Floats, /, **inputs: Any) -> bool:
    rows = np.asarray(got)
    return rows.shape == expected.shape and close(rows @ rows.T, expected @ expected.T)


EXERCISES = {
    "weights": Exercise(
        _points, _weights, "Divide the squared distance by 2 * sigma**2, and set the diagonal to zero."
    ),
    "ncut": Exercise(
        lambda rng: (case | {"side": np.arange(len(case["W"])) % 5 < 2} for case in _graphs(rng)),
        _ncut,
        "A volume is the sum of whole rows of W, with the edges that leave the side. It is not a count.",
    ),
    "embedding": Exercise(
        lambda rng: (case | {"k": 2 + (len(case["W"]) > 10)} for case in _graphs(rng)),
        lambda W, k: NJW(k, affinity="precomputed", random_state=0).fit(W).embedding_,
        "Take the first k columns, the very first included. Scale the rows to length 1, not the columns.",
        _same_up_to_rotation,
    ),
    "best_cut": Exercise(
        _graphs,
        lambda W: bisect(sparse.csr_array(W)).side,
        "y is eigenvector column 1 over the roots of the degrees. Try y > t for all t in y but the largest.",
        same_clusters,
    ),
}
