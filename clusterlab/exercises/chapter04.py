"""Checks for chapter 04, DBSCAN."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from ..arrays import NOISE, Floats, Ints
from ..classic.dbscan import DBSCAN
from ..classic.density_tree import DensityTree
from .checking import Cases, Exercise, same_clusters


def _cases(*names: str) -> Callable[[Generator], Cases]:
    def cases(rng: Generator) -> Cases:
        problems: list[tuple[Floats, int, float, int]] = [
            (np.array([[0.0], [1], [3]]), 0, 1.0, 2),
            (np.array([[0.0], [1], [2], [4], [6], [7], [8], [12]]), 2, 2.0, 4),
            (np.arange(7.0)[:, None], 3, 1.0, 3),
        ]
        for n, d in [(12, 2), (40, 2), (60, 3), (120, 2)]:
            problems.append(
                (rng.uniform(0, n ** (1 / d), (n, d)), int(rng.integers(n)), 1.1, int(rng.integers(3, 6)))
            )
        for problem in problems:
            case = dict(zip(["X", "i", "eps", "min_samples"], problem, strict=True))
            yield {name: case[name] for name in names}

    return cases


def _same_rows(got: Any, expected: Ints, /, **inputs: Any) -> bool:
    return sorted(got) == sorted(expected)


def _reachable(X: Floats, i: int, eps: float, min_samples: int) -> Ints:
    # The first cluster grown keeps all its border points, so put row i first.
    model = DBSCAN(eps, min_samples=min_samples).fit(np.roll(X, -i, axis=0))
    return (
        np.flatnonzero(np.roll(model.labels_ == 0, i)) if 0 in model.core_sample_indices_ else np.array([i])
    )


def _is_dbscan(got: Any, expected: Ints, /, X: Floats, eps: float, min_samples: int) -> bool:
    """A border point may go to any cluster that reaches it."""
    labels, core = np.asarray(got), DensityTree(X, min_samples).core(eps)
    if not np.array_equal(labels == NOISE, expected == NOISE):
        return False
    near = KDTree(X).query_ball_point(X, eps)
    borders = np.flatnonzero(~core & (labels != NOISE))
    attached = all(np.any(core[near[i]] & (labels[near[i]] == labels[i])) for i in borders)
    return attached and (not core.any() or same_clusters(labels[core], expected[core]))


EXERCISES = {
    "neighbors": Exercise(
        _cases("X", "i", "eps"),
        lambda X, i, eps: np.sort(KDTree(X).query_ball_point(X[i], eps)),
        "Use <=, so that a point at exactly eps counts. So does i itself. Return row numbers, not a mask.",
        _same_rows,
    ),
    "core_points": Exercise(
        _cases("X", "eps", "min_samples"),
        lambda X, eps, min_samples: DBSCAN(eps, min_samples=min_samples).fit(X).core_sample_indices_,
        "A point is core with at least min_samples neighbours, itself included.",
        _same_rows,
    ),
    "core_distances": Exercise(
        _cases("X", "min_samples"),
        lambda X, min_samples: DensityTree(X, min_samples).core_distances,
        "A sorted row of distances starts with the point's own 0, so you want position min_samples - 1.",
    ),
    "reachable": Exercise(
        _cases("X", "i", "eps", "min_samples"),
        _reachable,
        "Every neighbour of a core point is reached, but only core points pass the search on.",
        _same_rows,
    ),
    "dbscan": Exercise(
        _cases("X", "eps", "min_samples"),
        lambda X, eps, min_samples: DBSCAN(eps, min_samples=min_samples).fit_predict(X),
        "Start a cluster only at a core point that has no label yet. What no cluster reaches stays -1.",
        _is_dbscan,
    ),
}
