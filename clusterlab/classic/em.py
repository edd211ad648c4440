"""The two steps of EM for a mixture of Gaussians (Dempster, Laird and Rubin, 1977).

Inside, tables have a row for each feature or component and a column for each point, because NumPy is fast
along long rows. Passing `np.asfortranarray(X)` saves a copy in each step.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from ..arrays import Floats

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


def variance_floor(X: Floats, share: float = 1e-6) -> Floats:
    """What `m_step` adds to each feature's variance, lest a component shrink onto one point."""
    return share * np.where(np.ptp(X, axis=0) > 0, X.var(axis=0), np.maximum(X[0] ** 2, 1))


def log_joint(X: Floats, mixture: Mixture) -> Floats:
    """log(weight · density) of each point (row) under each component (column)."""
    weights, means, covariances, covariance_type = mixture
    columns = np.ascontiguousarray(X.T, dtype=np.float64)
    k, d = means.shape
    table, gaps = np.empty((k, len(X))), np.empty_like(columns)
    if covariance_type == "full":
        log_volumes = np.empty(k)
        for c in range(k):
            whitener, log_volumes[c] = _whitener(covariances[c])
            np.subtract(columns, means[c, :, None], out=gaps)
            white = blas.dtrmm(1.0, whitener, gaps.T, side=1, lower=1, trans_a=1, overwrite_b=1).T
            np.einsum("fn,fn->n", white, white, out=table[c])
    else:
        # Expanding (x - μ)² serves all components with one product. It is accurate only near the origin.
        origin = weights @ means
        np.subtract(columns, origin[:, None], out=gaps)
        means = means - origin
        if covariance_type == "diag":
            log_volumes, pulls = np.log(covariances).sum(axis=1) / 2, means / covariances
            own = (1 / covariances) @ gaps**2
        else:
            whitener, log_volume = _whitener(covariances)
            log_volumes, pulls, white = np.full(k, log_volume), means @ whitener.T @ whitener, whitener @ gaps
            own = np.einsum("fn,fn->n", white, white)
        np.matmul(-2 * pulls, gaps, out=table)
        table += own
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


def e_step(X: Floats, mixture: Mixture) -> tuple[Floats, Floats]:
    """The responsibilities, one row a point, and each point's log-likelihood."""
    return normalize(log_joint(X, mixture))


def m_step(X: Floats, responsibilities: Floats, covariance_type: str, floor: Floats | float) -> Mixture:
    """The likeliest mixture if each point counts towards each component by its responsibility.

    A row of responsibilities need not sum to 1: scale it to give the point more or less weight.
    """
    shares = np.ascontiguousarray(responsibilities.T, dtype=np.float64)
    columns = np.ascontiguousarray(X.T, dtype=np.float64)
    origin = columns.mean(axis=1)
    columns = columns - origin[:, None]
    sizes = shares.sum(axis=1) + 1e-300
    means = shares @ columns.T / sizes[:, None]
    ridge = floor if covariance_type == "diag" else floor * np.eye(len(columns))
    if covariance_type == "diag":
        covariances = np.maximum(shares @ (columns**2).T / sizes[:, None] - means**2, 0)
    elif covariance_type == "tied":
        columns *= np.sqrt(shares.sum(axis=0))
        covariances = (columns @ columns.T - (means.T * sizes) @ means) / sizes.sum()
    else:
        covariances = np.array([_scatter(columns, *each) for each in zip(shares, means, strict=True)])
        covariances /= sizes[:, None, None]
    return Mixture(sizes / sizes.sum(), means + origin, covariances + ridge, covariance_type)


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
