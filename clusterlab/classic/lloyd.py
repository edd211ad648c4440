"""Lloyd's loop, shared by the whole k-means family. Its members differ only in their `Rule`."""

from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..steps import Step, finish
from .centers import cluster_means, own_distances


class Solution(NamedTuple):
    labels: Ints
    centers: Floats
    objective: float
    n_iter: int


class Rule:
    """How points choose their cluster. Centres go to the means, unless a subclass says otherwise."""

    def __init__(self, X: Floats, weights: Floats | None = None) -> None:
        self.X = X
        self.weights = np.ones(len(X)) if weights is None else weights

    def assign(self, centers: Floats, labels: Ints) -> int:
        """Change `labels` in place, and return how many changed. They are all -1 at first."""
        raise NotImplementedError

    def update(self, centers: Floats, labels: Ints) -> Floats:
        """New centres. The centre of an empty cluster jumps to the point that is served worst."""
        means, totals = cluster_means(self.X, self.weights, labels, len(centers))
        if not totals.all():
            empty = np.flatnonzero(totals == 0)
            means[empty] = self.X[np.resize(self.worst_served(means, labels), len(empty))]
        return means

    def worst_served(self, centers: Floats, labels: Ints) -> Ints:
        """The points in order of falling distance to their own centre."""
        return np.argsort(-own_distances(self.X, centers, labels))

    def objective(self, centers: Floats, labels: Ints) -> float:
        """What the loop tries to lower: by default the sum of squared errors, SSE."""
        return float(self.weights @ own_distances(self.X, centers, labels))

    def step(self, centers: Floats, labels: Ints, phase: str, caption: str) -> Step:
        objective = None if phase == "start" else self.objective(centers, labels)
        return Step(labels.copy(), caption, objective, {"centers": centers, "phase": phase})


def lloyd(rule: Rule, centers: Floats, max_iter: int, watch: bool) -> Generator[Step, None, Solution]:
    """Assign, update, and repeat until no point moves. Use it as `result = yield from lloyd(...)`."""
    labels = np.full(len(rule.X), -1)
    if watch:
        yield rule.step(centers, labels, "start", f"Start from {len(centers)} centres.")
    moved, n_iter = rule.assign(centers, labels), 0
    while moved and n_iter < max_iter:
        if watch:
            yield rule.step(centers, labels, "assign", f"Assign: {moved} of the points join a new centre.")
        centers = rule.update(centers, labels)
        if watch:
            yield rule.step(centers, labels, "update", "Update: each centre moves to its cluster's middle.")
        moved, n_iter = rule.assign(centers, labels), n_iter + 1
    if watch:
        news = f"Stopped after {max_iter} rounds." if moved else "No point changed cluster: converged."
        yield rule.step(centers, labels, "done", news)
    return Solution(labels, centers, rule.objective(centers, labels), n_iter)


def best_of(
    starts: Sequence[Floats], new_rule: Callable[[], Rule], max_iter: int, watch: bool
) -> Generator[Step, None, Solution]:
    """Run Lloyd's loop from each start and keep the lowest objective. A watcher sees only the winner."""
    winner = 0
    if len(starts) > 1:
        solutions = [finish(lloyd(new_rule(), start, max_iter, watch=False)) for start in starts]
        winner = int(np.argmin([solution.objective for solution in solutions]))
        if not watch:
            return solutions[winner]
    return (yield from lloyd(new_rule(), starts[winner], max_iter, watch))
