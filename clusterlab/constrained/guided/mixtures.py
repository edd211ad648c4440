"""Gaussian mixtures whose E step listens to the answers (after Shental et al., NIPS 2003)."""

import numpy as np
from scipy import linalg

from ...arrays import Floats
from ...classic.em import Mixture, log_joint, m_step, normalize
from ...constraints import Constraints
from ..beliefs import reconcile
from .answers import likelihoods, renumbered, soften

MAX_ITER = 12
FLOOR = 3e-3  # This share of the mean variance is added in every direction.


def fit_mixture(
    points: Floats,
    blur: Floats | float,
    shares: Floats,
    pairs: Constraints,
    error: float,
    covariance_type: str,
) -> tuple[Mixture, Floats, float]:
    """EM from the responsibilities `shares`. Returns the mixture, its responsibilities and its merit."""
    points = np.asfortranarray(points)
    n, d = points.shape
    floor = blur + FLOOR * float(points.var(axis=0).mean()) + 1e-12
    touched = np.unique(pairs.pairs)
    pairs = renumbered(pairs, touched)
    for _ in range(MAX_ITER):
        mixture = m_step(points, shares + 1e-3 / n, covariance_type, floor)
        if covariance_type == "full":
            # A small cluster cannot estimate its own shape, and borrows from the average one.
            borrowed = (d / (d + n * mixture.weights))[:, None, None]
            average = np.tensordot(mixture.weights, mixture.covariances, 1)
            mixture = mixture._replace(covariances=(1 - borrowed) * mixture.covariances + borrowed * average)
        scores = log_joint(points, mixture)
        previous, (shares, densities) = shares, normalize(scores)
        prior = soften(scores[touched])
        shares[touched] = reconcile(prior, pairs, error)[0]
        if np.abs(shares - previous).sum() < 0.005 * n:
            break
    first, second = prior[pairs.pairs.T]
    # Of several starts the pairs should pick the best, so the density counts as a mere ten points.
    merit = pairs.weights @ np.log(likelihoods(first, second, pairs.must, error)) + 10 * densities.mean()
    return mixture, shares, float(merit)


def telling_directions(points: Floats, pairs: Constraints, count: int) -> Floats:
    """The points along the `count` directions in which must-linked rows agree and cannot-linked ones differ.

    A start from here finds clusters that hide among columns which have nothing to do with them.
    """
    centered = points - points.mean(axis=0)
    first, second = centered[pairs.pairs.T]
    agreement = (first.T * (pairs.must - pairs.must.mean())) @ second
    spread = centered.T @ centered
    spread += (0.05 * spread.diagonal().mean() + 1e-12) * np.eye(len(spread))
    return centered @ linalg.eigh(agreement + agreement.T, spread)[1][:, -count:]
