"""Checks for chapter 15, feedback."""

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from ..arrays import Floats
from ..neural.assignments import kl_loss, soft_assignments, target_distribution
from ..neural.backend import torch
from ..neural.feedback import edit_target
from .checking import Cases, Exercise

SIZES = [(4, 2, 3), (10, 3, 2), (40, 5, 6)]  # points, code length, clusters


def _codes(rng: Generator) -> Cases:
    yield {"Z": np.array([[0.0], [1], [2]]), "centers": np.array([[0.0], [2]])}
    for n, d, k in SIZES:
        yield {"Z": rng.normal(size=(n, d)), "centers": rng.normal(size=(k, d))}


def _assignments(rng: Generator) -> Cases:
    yield {"q": np.array([[0.8, 0.2], [0.5, 0.5]])}
    for n, _, k in SIZES:
        yield {"q": rng.dirichlet(np.ones(k), n)}


def _hints(rng: Generator) -> Cases:
    for p in [np.array([0.6, 0.3, 0.1]), *(rng.dirichlet(np.ones(k)) for *_, k in SIZES)]:
        for belongs in (True, False):
            yield {"p": p, "cluster": int(rng.integers(len(p))), "belongs": belongs}


def _edited(p: Floats, cluster: int, belongs: bool) -> Floats:
    is_open = (np.arange(len(p)) == cluster) == belongs
    return edit_target(torch.tensor(p[None]), torch.tensor(is_open))[0].numpy()


def _placed_points(rng: Generator) -> Cases:
    yield {"X": np.array([[0.0], [1], [6], [10], [11]]), "placed": [0, 3]}
    for n, d, k in SIZES:
        yield {"X": rng.normal(size=(n, d)), "placed": rng.permutation(n)[:k].tolist()}


def _codes_and_targets(rng: Generator) -> Cases:
    for case in _codes(rng):
        yield case | {"p": rng.dirichlet(np.ones(len(case["centers"])), len(case["Z"]))}


def _gradient(Z: Floats, centers: Floats, p: Floats) -> Floats:
    codes = torch.tensor(Z, requires_grad=True)
    loss = kl_loss(torch.tensor(p), soft_assignments(codes, torch.tensor(centers))).sum()
    return torch.autograd.grad(loss, codes)[0].numpy()


EXERCISES = {
    "soft_assignments": Exercise(
        _codes,
        lambda Z, centers: soft_assignments(torch.tensor(Z), torch.tensor(centers)).numpy(),
        "Use the squared distance in 1 / (1 + ...), then divide each row by its own sum (keepdims=True "
        "helps).",
    ),
    "target": Exercise(
        _assignments,
        lambda q: target_distribution(torch.tensor(q)).numpy(),
        "Square q, divide each column by that column's sum in q, and last divide each row by its sum.",
    ),
    "edit_target": Exercise(
        _hints,
        _edited,
        "Set the closed clusters to zero: all the others if it belongs, only this one if not. Then rescale "
        "to 1.",
    ),
    "next_to_place": Exercise(
        _placed_points,
        lambda X, placed: int(KDTree(X[placed]).query(X)[0].argmax()),
        "For each point take the smallest distance to a placed point. Return the row where that is largest.",
    ),
    "code_gradient": Exercise(
        _codes_and_targets,
        _gradient,
        "Form kernel * (p - q), of shape (n, k). Multiply it into the differences, (n, k, d), sum over k "
        "and double.",
    ),
}
