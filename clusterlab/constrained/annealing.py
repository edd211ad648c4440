"""Simulated annealing for k-means with cannot-links (after Kirkpatrick, Gelatt and Vecchi, 1983).

Cannot-links wall in a search that must stay legal. This one walks through the walls: a broken pair is only
fined. The fine grows until the pair is mended, and fades while it holds.
"""

import numpy as np

from ..arrays import Floats, Ints
from ..classic.centers import cluster_means
from ..jit import kernel
from .super_instances import SuperInstances

MEND_SWEEPS = 200


def anneal(
    groups: SuperInstances,
    labels: Ints,
    n_clusters: int,
    fines: Floats,
    unit: float,
    heat: float,
    sweeps: int,
    rng: np.random.Generator,
) -> bool:
    """Cool `labels` down from `heat`, then mend them. Returns whether they end with no pair broken.

    `unit` is the squared error of a typical point, and sets the scale of temperatures and fines.
    """
    links = groups.links
    centers, totals = cluster_means(groups.X, groups.weights, labels, n_clusters)
    state = groups.X, groups.weights, labels, centers.T.copy(), totals, np.empty(n_clusters)
    pairs = links.starts, links.partners, links.pair_numbers, fines
    hottest = heat * unit * 2 / max(groups.X.shape[1], 2)  # About where two clusters melt into one.
    for temperature in np.linspace(hottest, hottest / 10, sweeps):
        _sweep(*state, *pairs, unit / 10, 1.05, 0.99, temperature, rng.random(len(labels)))
    for _ in range(MEND_SWEEPS):
        if not _sweep(*state, *pairs, unit / 10, 1.2, 1.0, 0.0, groups.weights):
            break
    return not len(links.together(labels))


@kernel
def _sweep(
    X: Floats,
    weights: Floats,
    labels: Ints,
    centers: Floats,  # One column a cluster.
    totals: Floats,
    bill: Floats,
    starts: Ints,
    partners: Ints,
    pair_numbers: Ints,
    fines: Floats,
    surcharge: float,
    growth: float,
    decay: float,
    temperature: float,
    dice: Floats,
) -> int:
    """Each group draws a cluster with odds exp(−bill / temperature). Returns moves plus broken pairs."""
    unrest, n_clusters = 0, len(totals)
    for i in range(len(X)):
        own, weight = labels[i], weights[i]
        if totals[own] <= weight:
            continue
        # The exact change in SSE, given that the centres follow the group (Hartigan, 1975).
        for c in range(n_clusters):
            bill[c] = 0.0
        for feature in range(X.shape[1]):
            for c in range(n_clusters):
                bill[c] += (X[i, feature] - centers[feature, c]) * (X[i, feature] - centers[feature, c])
        staying = bill[own] * weight * totals[own] / (totals[own] - weight)
        for c in range(n_clusters):
            bill[c] *= weight * totals[c] / (totals[c] + weight)
        bill[own] = staying

        for link in range(starts[i], starts[i + 1]):
            pair, there = pair_numbers[link], labels[partners[link]]
            fines[pair] = fines[pair] * growth + surcharge if there == own else fines[pair] * decay
            bill[there] += fines[pair]
            unrest += there == own

        new, lowest = own, bill[own]
        for c in range(n_clusters):
            if bill[c] < lowest:
                new, lowest = c, bill[c]
        if temperature > 0:
            odds = 0.0
            for c in range(n_clusters):
                if bill[c] - lowest < 7 * temperature:
                    odds += np.exp((lowest - bill[c]) / temperature)
                bill[c] = odds
            new = 0
            while new < n_clusters - 1 and bill[new] <= odds * dice[i]:
                new += 1

        if new != own:
            unrest, labels[i] = unrest + 1, new
            totals[own] -= weight
            totals[new] += weight
            for feature in range(X.shape[1]):
                centers[feature, own] -= weight * (X[i, feature] - centers[feature, own]) / totals[own]
                centers[feature, new] += weight * (X[i, feature] - centers[feature, new]) / totals[new]
    return unrest
