"""Training that obeys hints (Dudarin, Tronin and Yarushkina, "An approach to user feedback processing...").

There are two rules. "gradient" is our reconstruction of the authors', made without their formulas. Its pull
fades on the border between two clusters, where p = q, so a point can stall there. "target" is ours.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Ints
from .assignments import Workings, kl_loss, soft_assignments, squared_distances, target_distribution
from .backend import Tensor, torch
from .batches import batches, take
from .hints import open_clusters, unmet
from .training import Progress, train

RULES = ("target", "gradient")
FEWEST_STEPS, MOST_STEPS = 100, 400
# The other points keep their old target this long. That holds strangers in place while a hint drags its kin.
UPDATE_INTERVAL = 20
LEARNING_RATE = 0.005
HINT_WEIGHT = 0.2  # One hint counts as much as this share of all points,
ALL_HINTS_WEIGHT = 2.0  # and all of them together start at no more than this.
AUTHORS_STRENGTH = 1000.0


def edit_target(p: Tensor, is_open: Tensor) -> Tensor:
    """Strike out the clusters that a hint closes, and share their probability among the rest."""
    p = p * is_open
    return p / p.sum(dim=1, keepdim=True)


def weighted_gradient_loss(codes: Tensor, centers: Tensor, p: Tensor, hints: Tensor) -> Tensor:
    """For each point, a loss with DEC's gradient, except that a hint replaces p − q by ±1000·|p − q|."""
    gap = p - soft_assignments(codes, centers).detach()
    pull = torch.where(hints == 0, gap, AUTHORS_STRENGTH * hints * gap.abs())
    return (pull * squared_distances(codes, centers).log1p()).sum(dim=1)


def obey(
    work: Workings, hints: Ints, rule: str, batch_size: int, rng: np.random.Generator, verbose: bool
) -> Iterator[Progress]:
    """Go on with DEC's training, with hinted points in every batch, until the hints hold."""
    n_points, hinted = len(hints), np.flatnonzero(hints.any(axis=1))
    signs = torch.tensor(hints).to(work.inputs)
    is_open = torch.tensor(open_clusters(hints)).to(work.inputs)
    weights = torch.full((n_points,), min(HINT_WEIGHT, ALL_HINTS_WEIGHT / len(hinted))).to(work.inputs)
    draws, hint_draws = batches(n_points, batch_size, rng), batches(len(hinted), batch_size, rng)

    def aim(q: Tensor) -> Tensor:
        return edit_target(target_distribution(q), is_open) if rule == "target" else target_distribution(q)

    def batch_loss() -> Tensor:
        rows, chosen = next(draws), hinted[next(hint_draws)]
        points = take(work.inputs, np.concatenate([rows, chosen]))
        codes, own = work.encoder(points).split([len(rows), len(chosen)])
        usual = kl_loss(take(target, rows), soft_assignments(codes, work.centers)).mean()
        if rule == "target":
            extra = weights[chosen] * kl_loss(target[chosen], soft_assignments(own, work.centers))
        else:  # Adam limits the size of a step, so the factor of 1000 needs no clipping.
            extra = weighted_gradient_loss(own, work.centers, target[chosen], signs[chosen]) / n_points
        return usual + extra.mean() * len(hinted)

    target, moving = aim(work.assignments()), [*work.encoder.parameters, work.centers]
    for now in train(
        moving, batch_loss, MOST_STEPS, learning_rate=LEARNING_RATE, title="Feedback", verbose=verbose
    ):
        yield now
        if now.done % UPDATE_INTERVAL == 0:
            q = work.assignments()
            target, stubborn = aim(q), unmet(hints, q.argmax(dim=1).numpy(force=True))
            if now.done >= FEWEST_STEPS and not len(stubborn):
                break
            weights[stubborn] *= 2  # A hint that is ignored speaks louder.
