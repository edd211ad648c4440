"""Find any clustering that keeps the cannot-links, or prove that there is none.

This is graph colouring, with clusters for colours, and it is NP-complete from three clusters up. So local
searches and inference, which can only succeed, take turns with an exhaustive search, which can also refute.
"""

import numpy as np

from ..arrays import Floats, Ints
from .annealing import anneal
from .backtracking import exhaust
from .errors import GaveUpError
from .inference import infer
from .links import Links
from .super_instances import SuperInstances

QUICK_ROUNDS, MENDING_ROUNDS, PATIENT_ROUNDS = 60, 200, 20_000
QUICK_BACKTRACKS, PATIENT_BACKTRACKS = 200, 20_000
ANNEALING_SWEEPS = (150, 150, 500, 1500)


def legal_labels(groups: SuperInstances, costs: Floats, rng: np.random.Generator) -> Ints:
    """A cluster for each group, cheap by `costs`, with no cannot-link broken. Quick searches go first."""
    links, n_clusters = groups.links, costs.shape[1]
    labels = costs.argmin(axis=1)
    unit = float(costs.min(axis=1).mean() or costs.mean() or 1)
    if bargain(links, costs, labels, unit / 4, QUICK_ROUNDS, rng):
        return labels
    if (exact := exhaust(groups, costs, QUICK_BACKTRACKS)) is not None:
        return exact
    # Pairs that agree with the data are far easier to keep once the centres may move.
    for heat, sweeps in enumerate(ANNEALING_SWEEPS, start=1):
        labels = costs.argmin(axis=1)
        if anneal(groups, labels, n_clusters, np.zeros(len(links.pairs)), unit, heat, sweeps, rng):
            return labels
    if (exact := exhaust(groups, costs, PATIENT_BACKTRACKS)) is not None:
        return exact
    if bargain(links, np.zeros_like(costs), labels, 1.0, PATIENT_ROUNDS, rng):
        return labels
    for beliefs in infer(groups, costs.argmin(axis=1), n_clusters, rng):
        labels = beliefs.argmax(axis=1)
        if bargain(links, -beliefs, labels, 0.1, MENDING_ROUNDS, rng):
            return labels
    raise GaveUpError(
        f"The search gave up: it found no way to keep every cannot-link with {n_clusters} clusters, and "
        "no proof that there is none. Ask for more clusters, or use PCKMeans if some pairs may be wrong."
    )


def bargain(
    links: Links, costs: Floats, labels: Ints, unit: float, rounds: int, rng: np.random.Generator
) -> bool:
    """Raise the fine on each broken pair until one end leaves (Morris's breakout method, 1993)."""
    fines = np.zeros(len(links.pairs))
    for done in range(rounds):
        broken = links.together(labels)
        if not len(broken):
            return True
        fines[broken] += unit * 1.3 ** min(done, 40) * rng.uniform(0.5, 1.5, len(broken))
        links.sweep(costs, fines, labels, rng.permutation(np.unique(links.pairs[broken])))
    return not len(links.together(labels))
