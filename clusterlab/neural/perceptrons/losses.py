"""Losses for classifiers, each beside its derivative.

A loss takes the last layer's sums z and the targets t, both with a row for each point and a column for each
class. It applies its own output activation, which avoids taking the logarithm of a rounded zero, and
returns the loss summed over the points and ∂loss/∂z.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, xlogy

from ...arrays import Floats

Loss = Callable[[Floats, Floats], tuple[float, Floats]]


def squared_error(z: Floats, t: Floats) -> tuple[float, Floats]:
    """Σ (p − t)², with p = sigmoid(z)."""
    p = expit(z)
    return float(((p - t) ** 2).sum()), 2 * (p - t) * p * (1 - p)


def hinge(z: Floats, t: Floats) -> tuple[float, Floats]:
    """Σ max(0, 1 − s·z), with the targets as signs s = ±1. The output is linear."""
    signs = 2 * t - 1
    shortfall = np.maximum(0, 1 - signs * z)
    return float(shortfall.sum()), -signs * (shortfall > 0)


def logistic(z: Floats, t: Floats) -> tuple[float, Floats]:
    """−Σ t log p + (1 − t) log(1 − p), with p = sigmoid(z): each class is its own yes-or-no question."""
    return float((np.logaddexp(0, z) - t * z).sum()), expit(z) - t


def cross_entropy(z: Floats, t: Floats) -> tuple[float, Floats]:
    """−Σ t log p, with p = softmax(z): the classes exclude each other, so each row of t sums to 1."""
    z = np.asfortranarray(z)  # Stored class by class, short rows are summed much faster.
    z = z - z.max(axis=1, keepdims=True)  # This changes no probability, and exp cannot overflow.
    log_p = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
    return float(-(t * log_p).sum()), np.exp(log_p) - t


def kl(z: Floats, t: Floats) -> tuple[float, Floats]:
    """Σ t log(t / p), with p = softmax(z): cross-entropy less the targets' own entropy, a constant."""
    value, gradient = cross_entropy(z, t)
    return value + float(xlogy(t, t).sum()), gradient


LOSSES: dict[str, Loss] = {
    loss.__name__: loss for loss in (squared_error, hinge, logistic, cross_entropy, kl)
}
