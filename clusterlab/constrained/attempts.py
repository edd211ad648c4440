"""Look beyond the local optimum in which Lloyd's loop ends.

Each attempt either shakes all groups loose or moves a weak centre (as in Baumann and Hochbaum's PCCC, arXiv
2212.14437), lets them settle, and is kept only if it ends legal and with a lower SSE.
"""

from collections.abc import Generator

import numpy as np

from ..arrays import Floats, Ints
from ..classic.centers import squared_distances
from ..classic.lloyd import Solution
from ..steps import Step
from .annealing import anneal
from .legal_moves import LegalMoves
from .super_instances import SuperInstances

SHAKE_EVERY = 10
SHAKE_SWEEPS, SETTLE_SWEEPS = 150, 8
WORK_LIMIT = 6 * 10**7  # Attempts times the arithmetic in one sweep.


def affordable_attempts(groups: SuperInstances, n_clusters: int) -> int:
    """More clusters have more local optima, and more data makes each attempt dearer."""
    sweep = len(groups) * max(n_clusters, 8) * (groups.X.shape[1] + 2) + 32 * len(groups.links.pairs)
    return min(20 + 4 * n_clusters, WORK_LIMIT // sweep)


def improve(rule: LegalMoves, best: Solution, attempts: int, watch: bool) -> Generator[Step, None, Solution]:
    """The best of `best` and that many attempts, each starting from the best so far."""
    groups, n_clusters = rule.groups, len(best.centers)
    if n_clusters in (1, len(groups)):
        return best
    best_fines = np.zeros(len(groups.links.pairs))
    for attempt in range(attempts):
        unit = (best.objective + groups.scatter) / len(groups.group_of)
        if unit == 0:
            break
        fines = best_fines.copy()
        if attempt % SHAKE_EVERY == 0:
            labels, heat, sweeps = best.labels.copy(), rule.rng.uniform(0.5, 1.5), SHAKE_SWEEPS
            news = "Shake the points loose and let them settle"
        else:
            labels, heat, sweeps = move_weak_center(rule, best, fines), 0.2, SETTLE_SWEEPS
            news = "Move the centre that is missed least into a loose cluster"
        if anneal(groups, labels, n_clusters, fines, unit, heat, sweeps, rule.rng):
            centers = rule.update(best.centers, labels)
            objective = rule.objective(centers, labels)
            if objective < best.objective * (1 - 1e-9) and len(np.unique(labels)) == n_clusters:
                best, best_fines = Solution(labels, centers, objective, best.n_iter), fines
                if watch:
                    yield rule.step(centers, labels, "improve", f"{news}: the SSE falls.")
    return best


def move_weak_center(rule: LegalMoves, best: Solution, fines: Floats) -> Ints:
    """Labels after closing a cluster whose members have somewhere else to go, and splitting a loose one."""
    labels, n_clusters, links = best.labels, len(best.centers), rule.links
    costs = rule.costs(best.centers)
    own = costs[rule.everyone, labels]
    costs[rule.everyone, labels] = np.inf
    np.add.at(costs, (rule.everyone.repeat(links.degrees), labels[links.partners]), fines[links.pair_numbers])
    missed = np.bincount(labels, costs.min(axis=1) - own, n_clusters)
    rank = rule.rng.geometric(min(0.5, 4 / n_clusters)) - 1  # Not always the weakest, or attempts repeat.
    weak = np.argsort(missed)[rank % n_clusters]

    odds = own * np.bincount(labels, own)[labels] * (labels != weak) + 1e-300
    founder = rule.rng.choice(len(labels), p=odds / odds.sum())
    labels = np.where(labels == weak, costs.argmin(axis=1), labels)
    nearer = squared_distances(rule.X, rule.X[[founder]])[:, 0] * rule.weights < own
    labels[nearer & (labels == labels[founder])] = weak
    return labels
