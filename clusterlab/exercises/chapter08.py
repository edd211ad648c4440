"""Checks for chapter 08, soft clusters."""

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, unit_rows
from ..classic.em import Mixture, e_step, m_step
from ..classic.flats import flat_distances
from ..classic.fuzzy import fuzzy_memberships
from ..classic.subtractive import hills
from .checking import Cases, Exercise

SIZES = [(4, 2, 2), (10, 3, 3), (40, 5, 4)]  # points, features, clusters


def _points_and_centers(rng: Generator) -> Cases:
    yield {"X": np.array([[1.0], [2]]), "centers": np.array([[0.0], [4]]), "f": 2.0}
    for (n, d, k), f in zip(SIZES, [3.0, 1.5, 2.0], strict=True):
        yield {"X": rng.normal(size=(n, d)), "centers": rng.normal(size=(k, d)), "f": f}


def _points_in_a_box(rng: Generator) -> Cases:
    yield {"X": np.array([[0.0], [0.25], [1]]), "radius": 0.5}
    for n, d, _ in SIZES:
        yield {"X": rng.random((n, d)), "radius": d / 5}


def _points_and_lines(rng: Generator) -> Cases:
    yield {"X": np.array([[3.0, 4], [-12, 5]]), "directions": np.eye(2)}
    for n, d, k in SIZES:
        yield {"X": rng.normal(size=(n, d)), "directions": unit_rows(rng.normal(size=(k, d)))}


def _responsibilities(rng: Generator) -> Cases:
    yield {"x": np.array([0.0, 2, 6]), "r": np.array([[1, 0], [0.5, 0.5], [0, 1]])}
    for n, _, k in SIZES:
        yield {"x": rng.normal(size=n), "r": rng.dirichlet(np.ones(k), n)}


def _maximize(x: Floats, r: Floats) -> tuple[Floats, Floats, Floats]:
    mixture = m_step(x[:, None], r, "diag", 0)
    return mixture.weights, mixture.means[:, 0], mixture.covariances[:, 0]


def _mixtures(rng: Generator) -> Cases:
    by_hand = {"weights": np.array([0.5, 0.5]), "means": np.array([0.0, 4]), "variances": np.array([1.0, 4])}
    yield {"x": np.array([2.0, -6])} | by_hand
    for n, _, k in SIZES:
        shape = {"means": rng.normal(size=k), "variances": rng.uniform(0.3, 3, k)}
        yield {"x": rng.normal(size=n), "weights": rng.dirichlet(np.ones(k))} | shape
    yield {"x": np.array([2.0, 100])} | by_hand


def _expect(x: Floats, weights: Floats, means: Floats, variances: Floats) -> Floats:
    return e_step(x[:, None], Mixture(weights, means[:, None], variances[:, None], "diag"))[0]


EXERCISES = {
    "memberships": Exercise(
        _points_and_centers,
        lambda X, centers, f: fuzzy_memberships(X, centers, f),
        "Raise the plain distance to the power -2 / (f - 1), then divide each row by its sum.",
    ),
    "potentials": Exercise(
        _points_in_a_box,
        lambda X, radius: hills(X, X, radius),
        "Each term is exp(-4 * squared distance / radius**2). A point's own term, 1, stays in the sum.",
    ),
    "energy": Exercise(
        _points_and_lines,
        lambda X, directions: flat_distances(unit_rows(X), directions[:, None]).min(axis=1).sum(),
        "Scale each point to length 1, keep only its nearest line, and do take the square root.",
    ),
    "maximize": Exercise(
        _responsibilities,
        _maximize,
        "Means and variances are divided by the cluster's own total responsibility, and only weights by n.",
    ),
    "expect": Exercise(
        _mixtures,
        _expect,
        "Keep the weight and the factor 1 / sigma. If you got nan, subtract each row's largest logarithm.",
    ),
}
