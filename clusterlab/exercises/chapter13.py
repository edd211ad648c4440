"""Checks for chapter 13, LabNet."""

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from ..arrays import Floats, Ints
from ..metrics import precision_recall
from ..neural.backend import torch
from ..neural.losses import contrastive_loss
from .checking import Cases, Exercise
from .tensors import loss_exercise

SIZES = [(5, 2), (8, 1), (30, 4), (40, 16)]  # points, outputs


def _pairs(rng: Generator, n: int) -> Ints:
    return np.array([rng.choice(n, 2, replace=False) for _ in range(n)])


def _embedded_pairs(rng: Generator) -> Cases:
    yield {"H": np.array([[0.0, 0], [3, 4], [0, 2]]), "pairs": np.array([[0, 1], [0, 2]])}
    for n, d in SIZES:
        yield {"H": rng.random((n, d)), "pairs": _pairs(rng, n)}


def _embeddings(rng: Generator) -> Cases:
    yield {"H": np.array([[0.0], [0.4], [0.9]]), "T": 0.2}
    yield {"H": np.array([[0.0], [0.5]]), "T": 0.25}
    for n, d in SIZES:
        yield {"H": rng.random((n, d)), "T": d / 8}


def _judged_pairs(rng: Generator) -> Cases:
    yield {"squared": np.array([0.1, 0.2, 0.5, 0.9, 1]), "same": np.array([1, 0, 1, 1, 0]) == 1, "T": 0.3}
    for n in (10, 40, 200):
        squared = rng.permutation(np.arange(n)) / n
        yield {"squared": squared, "same": squared < rng.uniform(0.1, 0.9, n), "T": rng.uniform(0.1, 0.8)}


def _linear_networks(rng: Generator) -> Cases:
    X, pairs = np.array([[0.0, 0], [0, 2], [1, 0]]), np.array([[0, 1], [0, 2]])
    yield {"w": np.array([0.5, 0.5]), "X": X, "pairs": pairs, "must": np.array([1.0, 0])}
    for n, d in SIZES:
        w, must = rng.normal(size=d) / d**0.5, rng.integers(2, size=n).astype(float)
        yield {"w": w, "X": rng.normal(size=(n, d)), "pairs": _pairs(rng, n), "must": must}


def _gradient(w: Floats, X: Floats, pairs: Ints, must: Floats) -> Floats:
    weights = torch.tensor(w, requires_grad=True)
    first, second = (torch.tensor(X) @ weights)[torch.tensor(pairs.T)]
    loss = contrastive_loss((first - second).abs(), torch.tensor(must)).mean()
    return torch.autograd.grad(loss, weights)[0].numpy()


EXERCISES = {
    "twin_distances": Exercise(
        _embedded_pairs,
        lambda H, pairs: cdist(H, H)[pairs[:, 0], pairs[:, 1]],
        "Subtract the two ends, square, add up along axis=1, and take the root: this is d, not d².",
    ),
    "contrastive": loss_exercise(
        contrastive_loss,
        "d",
        2.0,
        "Return one loss a pair. A cannot-link beyond the margin costs 0: use torch.relu(1 - d).",
    ),
    "label_pairs": Exercise(
        _embeddings,
        lambda H, T: cdist(H, H, "sqeuclidean") < T,
        "Compare the squared distance with T, by <. H[:, None] - H holds all the differences.",
    ),
    "precision_and_recall": Exercise(
        _judged_pairs,
        lambda squared, same, T: precision_recall(squared, same, T),
        "Both count the right links. Precision divides by all links, and recall by all `same` pairs.",
    ),
    "gradient": Exercise(
        _linear_networks,
        _gradient,
        "The slope along z is 2z for a must-link, and -2·max(0, 1 - |z|)·sign(z) for a cannot-link. "
        "Multiply by x - y, and take the mean over the pairs.",
    ),
}
