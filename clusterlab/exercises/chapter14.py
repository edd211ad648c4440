"""Checks for chapter 14, CluNet."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from ..arrays import Bools, Floats, Ints
from ..neural.backend import torch
from ..neural.losses import all_pairs_loss, misclassification_loss
from .checking import Cases, Exercise
from .tensors import loss_exercise


def _losses(candidates: Floats, must: Bools) -> Floats:
    """CluNet's loss for each table of probabilities, of shape (n, k), in `candidates`."""
    p = torch.tensor(candidates).mT.contiguous()
    return all_pairs_loss(p[None], torch.tensor(must).double()[None])[0].numpy()


def _both_stages(rng: Generator) -> Cases:
    yield {"P": np.array([[0.9, 0.1], [0.8, 0.2], [0.3, 0.7]]), "H": np.array([[0], [0.4], [0.9]]), "T": 0.2}
    for n, d, k in [(5, 2, 2), (8, 1, 3), (30, 4, 5), (40, 16, 10)]:
        yield {"P": rng.dirichlet(np.ones(k) / 2, n), "H": rng.random((n, d)), "T": d / 8}


def _two_groups(rng: Generator) -> Cases:
    for T in (0.6, 0.9, 1.2):  # One, two and three of the four pairs between them are must-links.
        yield {"first": np.array([[0], [0.2]]), "second": np.array([[0.9], [1.2]]), "T": T}
    for share in (0.3, 0.45, 0.55, 0.7):
        first, second = rng.random((6, 3)), rng.random((9, 3)) + 0.3
        yield {"first": first, "second": second, "T": np.quantile(cdist(first, second) ** 2, share)}


def _will_merge(first: Floats, second: Floats, T: float) -> bool:
    H = np.vstack([first, second])
    apart = np.repeat([0, 1], [len(first), len(second)])
    merged, split = _losses(np.eye(2)[[0 * apart, apart]], cdist(H, H, "sqeuclidean") < T)
    return bool(merged < split - 1e-9)


def _link_tables(rng: Generator) -> Cases:
    by_hand, chain = np.array([0, 0.2, 0.9, 1.2]), np.arange(6.0)
    for H, T in [(by_hand, 0.3), (by_hand, 1.2), (chain, 1.5)]:
        yield {"must": (H[:, None] - H) ** 2 < T, "k": 2}
    for n, k in [(5, 2), (6, 3), (7, 3)]:
        points = rng.random((n, 2))
        yield {"must": cdist(points, points) < 0.45, "k": k}


def _best_labels(must: Bools, k: int) -> Ints:
    candidates = np.array(list(np.ndindex(*[k] * len(must))))
    return candidates[_losses(np.eye(k)[candidates], must).argmin()]


def _as_good(got: Any, expected: Ints, /, must: Bools, k: int) -> bool:
    theirs, best = _losses(np.eye(k)[np.stack([got, expected])], must)
    return min(got) >= 0 and theirs < best + 1e-9


EXERCISES = {
    "together": Exercise(
        lambda rng: ({"P": case["P"]} for case in _both_stages(rng)),
        lambda P: np.inner(P, P),
        "Entry (i, j) is the dot product of rows i and j. The result has shape (n, n), not (k, k).",
    ),
    "misclassification": loss_exercise(
        misclassification_loss,
        "s",
        1.0,
        "Return one loss a pair: 1 - s where must is 1, and s where it is 0. Multiply by must and 1 - must.",
    ),
    "clunet_loss": Exercise(
        _both_stages,
        lambda P, H, T: _losses(P[None], cdist(H, H, "sqeuclidean") < T)[0],
        "Compare d², not d, with T. Average over the whole (n, n) table, with its diagonal.",
    ),
    "will_merge": Exercise(
        _two_groups,
        _will_merge,
        "Only the pairs with one end in each group change. More than half of those must have d² < T.",
    ),
    "best_labels": Exercise(
        _link_tables,
        _best_labels,
        "labels[:, None] == labels tells which pairs share a cluster. Count where that differs from must. "
        "The best labels may leave a cluster empty.",
        _as_good,
    ),
}
