"""The two steps of EM for a mixture of Gaussians (Dempster, Laird and Rubin, 1977).

Inside, tables have a row for each feature or component and a column for each point, because NumPy is fast
along long rows. In a loop, pass `Columns(X)` in place of X, which prepares them once.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from ..arrays import Floats, Ints

# A share below exp(-60) changes no sum, and far smaller ones would slow the processor down.
LOG_NEGLIGIBLE = -60.0


class Mixture(NamedTuple):
    """k Gaussians in d features. `covariances` is (k, d, d) if "full", (k, d) if "diag", (d, d) if "tied"."""

    weights: Floats
    means: Floats
    covariances: Floats
    covariance_type: str

    def matrices(self) -> Floats:
        """Every component's covariance as a d by d matrix, whatever the type."""
        k, d = self.means.shape
        if self.covariance_type == "diag":
            return self.covariances[:, None, :] * np.eye(d)
        return np.broadcast_to(self.covariances, (k, d, d))


class Columns:
    """The points as columns, centred: the formulas that expand (x - μ)² are accurate only near the origin."""

    def __init__(self, X: Floats) -> None:
        self.values = np.array(X.T, dtype=np.float64, order="C")
        self.origin = self.values.mean(axis=1)
        self.values -= self.origin[:, None]

    @cached_property
    def with_squares(self) -> Floats:
        return np.vstack([self.values, self.values**2])


def one_hot(labels: Ints, k: int) -> Floats:
    """Responsibilities that give each point wholly to the component of its label."""
    return (np.arange(k)[:, None] == labels).astype(float).T


def variance_floor(X: Floats, share: float = 1e-6) -> Floats:
    """What `m_step` adds to each feature's variance, lest a component shrink onto one point."""
    return share * np.where(np.ptp(X, axis=0) > 0, X.var(axis=0), np.maximum(X[0] ** 2, 1))


def log_joint(X: Floats | Columns, mixture: Mixture) -> Floats:
    """log(weight · density) of each point (row) under each component (column)."""
    columns = X if isinstance(X, Columns) else Columns(X)
    weights, means, covariances, covariance_type = mixture
    (k, d), means = means.shape, means - columns.origin
    if covariance_type == "full":
        table, log_volumes = np.empty((k, columns.values.shape[1])), np.empty(k)
        gaps = np.empty_like(columns.values)
        for c in range(k):
            whitener, log_volumes[c] = _whitener(covariances[c])
            np.subtract(columns.values, means[c, :, None], out=gaps)
            white = blas.dtrmm(1.0, whitener, gaps.T, side=1, lower=1, trans_a=1, overwrite_b=1).T
            np.einsum("fn,fn->n", white, white, out=table[c])
    else:  # Expanding (x - μ)² serves all components with one product.
        if covariance_type == "diag":
            log_volumes, pulls = np.log(covariances).sum(axis=1) / 2, means / covariances
            table = np.hstack([-2 * pulls, 1 / covariances]) @ columns.with_squares
        else:
            whitener, log_volume = _whitener(covariances)
            log_volumes, pulls = np.full(k, log_volume), means @ whitener.T @ whitener
            table, white = -2 * pulls @ columns.values, whitener @ columns.values
            table += np.einsum("fn,fn->n", white, white)
        table += np.sum(pulls * means, axis=1)[:, None]
    table *= -0.5  # Until here it held squared Mahalanobis distances.
    table += (np.log(weights) - log_volumes - d / 2 * np.log(2 * np.pi))[:, None]
    return table.T


def normalize(log_shares: Floats) -> tuple[Floats, Floats]:
    """Turn each row of logarithms into shares that sum to 1. Also returns the logarithm of its total."""
    largest = log_shares.max(axis=1)
    shares = log_shares - largest[:, None]
    np.exp(np.maximum(shares, LOG_NEGLIGIBLE, out=shares), out=shares)
    totals = shares.sum(axis=1)
    shares *= (1 / totals)[:, None]
    return shares, largest + np.log(totals)


def e_step(X: Floats | Columns, mixture: Mixture) -> tuple[Floats, Floats]:
    """The responsibilities, one row a point, and each point's log-likelihood."""
    return normalize(log_joint(X, mixture))


def m_step(
    X: Floats | Columns, responsibilities: Floats, covariance_type: str, floor: Floats | float
) -> Mixture:
    """The likeliest mixture if each point counts towards each component by its responsibility.

    A row of responsibilities need not sum to 1: scale it to give the point more or less weight.
    """
    columns = X if isinstance(X, Columns) else Columns(X)
    shares = np.ascontiguousarray(responsibilities.T, dtype=np.float64)
    sizes = shares.sum(axis=1) + 1e-300
    if covariance_type == "diag":
        means, mean_squares = np.hsplit(shares @ columns.with_squares.T / sizes[:, None], 2)
        covariances = np.maximum(mean_squares - means**2, 0) + floor
    else:
        means = shares @ columns.values.T / sizes[:, None]
        if covariance_type == "tied":
            weighted = columns.values * np.sqrt(shares.sum(axis=0))
            covariances = (weighted @ weighted.T - (means.T * sizes) @ means) / sizes.sum()
        else:
            scatters = [_scatter(columns.values, *each) for each in zip(shares, means, strict=True)]
            covariances = np.array(scatters) / sizes[:, None, None]
        covariances += floor * np.eye(means.shape[1])
    return Mixture(sizes / sizes.sum(), means + columns.origin, covariances, covariance_type)


def _scatter(columns: Floats, shares: Floats, mean: Floats) -> Floats:
    """Σ share · (x - μ)(x - μ)ᵀ. Most points are far from any one component, and can be left out."""
    near = np.flatnonzero(shares > 1e-16 * shares.max())
    gaps = columns.take(near, axis=1)
    gaps -= mean[:, None]
    gaps *= np.sqrt(shares[near])
    return gaps @ gaps.T


def _whitener(covariance: Floats) -> tuple[Floats, float]:
    """The triangular matrix that makes this Gaussian round, and half the log-determinant."""
    root, failed = lapack.dpotrf(covariance, lower=1, clean=1)
    if failed:
        raise ValueError("A component has collapsed onto a line or a point. Raise reg_covar.")
    return lapack.dtrtri(root, lower=1)[0], float(np.log(root.diagonal()).sum())
