"""Checks for chapter 09, constraints."""

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from ..classic.centers import cluster_means, squared_distances
from ..constrained.errors import DeadEndError
from ..constrained.greedy_pass import GreedyPass
from ..constrained.links import Links
from ..constrained.super_instances import SuperInstances
from ..constraints import Constraints
from .checking import Cases, Exercise, same_clusters

SIZES = [(6, 2, 4), (10, 3, 10), (12, 2, 0), (25, 3, 30), (40, 4, 60)]  # points, clusters, pairs


def _samples(rng: Generator, wrong: float = 0.0) -> list[tuple[Floats, Ints, int, Constraints]]:
    samples = []
    for n, k, count in SIZES:
        y = rng.permutation(np.arange(n) % k)
        X = 1.5 * (rng.normal(size=(n, 2)) + y[:, None])
        samples.append((X, y, k, Constraints.sample(y, count, wrong=wrong, random_state=rng)))
    return samples


def _both_kinds(pairs: Constraints) -> dict[str, Ints]:
    return {"must_link": pairs.must_link, "cannot_link": pairs.cannot_link}


def _labels_and_pairs(rng: Generator) -> Cases:
    yield {"labels": np.array([0, 0, 1]), **_both_kinds(Constraints([(1, 2)], [(0, 1), (0, 2)]))}
    for _, y, _, pairs in _samples(rng, wrong=0.3):
        yield {"labels": y, **_both_kinds(pairs)}


def _must_links(rng: Generator) -> Cases:
    yield {"n": 5, "must_link": np.array([(0, 1), (2, 3), (1, 3)])}
    for _, y, _, pairs in _samples(rng):
        yield {"n": len(y), "must_link": pairs.must_link}


def _passes(rng: Generator) -> Cases:
    X, centers = np.array([[0.0], [10], [4], [1]]), np.array([[0.0], [10]])
    yield {"X": X, "centers": centers, "cannot_link": np.array([(0, 2)])}
    yield {"X": X, "centers": centers, "cannot_link": np.array([(0, 2), (2, 1)])}
    for points, _, k, pairs in _samples(rng):
        yield {"X": points, "centers": points[:k].copy(), "cannot_link": pairs.cannot_link}


def _runs(rng: Generator) -> Cases:
    yield {"X": np.array([[0.0], [4], [1.9], [4.5]]), "k": 2, **_both_kinds(Constraints([(1, 2)]))}
    yield {"X": np.array([[0.0], [3], [1.4], [3.2]]), "k": 2, **_both_kinds(Constraints([], [(0, 2)]))}
    for X, _, k, pairs in _samples(rng, wrong=0.1):
        yield {"X": X, "k": k, **_both_kinds(pairs)}


def _trades(rng: Generator) -> Cases:
    path = np.array([(0, 1), (1, 2), (2, 3)])
    yield {"labels": np.array([0, 1, 0, 2, 1]), "cannot_link": path, "point": 0, "target": 1}
    for _, y, k, pairs in _samples(rng):
        point = int(np.bincount(pairs.cannot_link.ravel(), minlength=1).argmax())
        yield {"labels": y, "cannot_link": pairs.cannot_link, "point": point, "target": int(y[point] + 1) % k}


def _greedy_pass(X: Floats, centers: Floats, cannot_link: Ints) -> Ints:
    labels = np.full(len(X), -1)
    try:
        GreedyPass(SuperInstances(X, Constraints(cannot_link=cannot_link))).assign(centers, labels)
    except DeadEndError as end:
        return end.labels
    return labels


def _plain_pck_means(X: Floats, k: int, must_link: Ints, cannot_link: Ints, fine: float = 2.0) -> Ints:
    """The library's sweep, without the bolder moves that `PCKMeans` adds."""
    pairs = Constraints(must_link, cannot_link)
    links, fines = Links(pairs.pairs, len(X)), np.where(pairs.must, -fine, fine)
    centers, labels = X[:k], squared_distances(X, X[:k]).argmin(axis=1)
    while True:
        means, sizes = cluster_means(X, np.ones(len(X)), labels, k)
        centers = np.where(sizes[:, None] > 0, means, centers)
        if not links.sweep(squared_distances(X, centers) / 2, fines, labels, np.arange(len(X))):
            return labels


def _trade_places(labels: Ints, cannot_link: Ints, point: int, target: int) -> Ints:
    inside = np.isin(labels[cannot_link], [labels[point], target]).all(axis=1)
    chains = Constraints(cannot_link[inside]).groups(len(labels))
    return np.where(chains == chains[point], labels[point] + target - labels, labels)


EXERCISES = {
    "count_broken": Exercise(
        _labels_and_pairs,
        lambda labels, must_link, cannot_link: Constraints(must_link, cannot_link).violations(labels),
        "A must-link is broken when its labels differ, and a cannot-link when they are equal. Count both.",
    ),
    "groups": Exercise(
        _must_links,
        lambda n, must_link: Constraints(must_link).groups(n),
        "A must-link moves everyone who shares a number with j, not j alone.",
        same_clusters,
    ),
    "greedy_pass": Exercise(
        _passes,
        _greedy_pass,
        "A point can be either end of a pair. Only earlier partners close a cluster. Stop at a dead end.",
    ),
    "pck_means": Exercise(
        _runs,
        _plain_pck_means,
        "Halve the squared distance, fine both ends of a pair, and carry the labels over between passes.",
        same_clusters,
    ),
    "trade_places": Exercise(
        _trades,
        _trade_places,
        "First collect the whole chain, following cannot-links within the two clusters only. Then swap it.",
    ),
}
