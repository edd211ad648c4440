"""Dense layers with ReLU between them, and the scaling of their input.

All chance comes from a NumPy generator, so a seed repeats a run and torch's global seed is left alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from ..arrays import Floats
from .backend import Tensor, torch

ROWS_AT_ONCE = 2048


@dataclass(eq=False, repr=False)
class Network:
    """Weights of shape (inputs, outputs), or (copies, inputs, outputs) for networks trained side by side."""

    weights: list[Tensor]
    biases: list[Tensor]

    @classmethod
    def random(cls, widths: Sequence[int], rng: np.random.Generator, copies: int | None = None) -> Self:
        """Glorot's uniform start. `widths` runs from the input to the output."""
        stack = () if copies is None else (copies,)

        def uniform(limit: float, *shape: int) -> Tensor:
            return torch.from_numpy(rng.uniform(-limit, limit, (*stack, *shape)).astype(np.float32))

        return cls(
            [uniform((6 / (n_in + n_out)) ** 0.5, n_in, n_out) for n_in, n_out in pairwise(widths)],
            # With zero biases every ReLU would bend at the origin, a poor start for rings and moons.
            [uniform((6 / (n_in + n_out)) ** 0.5, 1, n_out) for n_in, n_out in pairwise(widths)],
        )

    @property
    def parameters(self) -> list[Tensor]:
        return self.weights + self.biases

    @property
    def widths(self) -> list[int]:
        return [self.weights[0].shape[-2], *(weight.shape[-1] for weight in self.weights)]

    def __repr__(self) -> str:
        return f"Network({'-'.join(map(str, self.widths))})"

    def __call__(self, x: Tensor, dropout: float = 0.0, rng: np.random.Generator | None = None) -> Tensor:
        """The last layer's sums, before any activation. `dropout` acts on the hidden layers."""
        stacked = self.weights[0].ndim == 3
        if stacked:
            x = x.expand(len(self.weights[0]), -1, -1)
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            if layer:
                x = drop(x.relu_(), dropout, rng)
            x = torch.baddbmm(bias, x, weight) if stacked else torch.addmm(bias, x, weight)
        return x

    def apply(self, x: Tensor) -> Tensor:
        """The output for any number of rows, with no gradient and in bounded memory."""
        with torch.no_grad():
            return torch.cat([self(rows) for rows in x.split(ROWS_AT_ONCE)], dim=-2)

    def to(self, device: torch.device | str) -> Self:
        """A copy on `device` that further training does not change."""
        return type(self)(*([t.detach().to(device, copy=True) for t in part] for part in self._parts()))

    def pick(self, copies: int | list[int]) -> Self:
        """One network of a stack, or a new stack of the listed ones."""
        return type(self)(*([t.detach()[copies].clone() for t in part] for part in self._parts()))

    def _parts(self) -> tuple[list[Tensor], list[Tensor]]:
        return self.weights, self.biases


def drop(x: Tensor, share: float, rng: np.random.Generator | None) -> Tensor:
    """Dropout: zero a random share of each row, and scale up the rest. A stack shares one mask."""
    if not share or rng is None:
        return x
    kept = rng.random(tuple(x.shape[-2:]), dtype=np.float32) >= share
    return x * torch.from_numpy(kept * np.float32(1 / (1 - share))).to(x.device)


@dataclass(eq=False, repr=False)
class Scaling:
    """Turns points into a network's input: (X - shift) · factor, as float32."""

    shift: Floats
    factor: Floats

    @classmethod
    def of(cls, X: Floats, scale: bool = True, length: float | None = None) -> Self:
        """Centre the features, give all the same range, and make their mean variance 1.

        Equal variances would turn a pixel that is almost always dark into the loudest feature. With
        `length`, a typical point gets that length instead, however many features it has.
        """
        if not scale:
            return cls(np.zeros(X.shape[1]), np.ones(X.shape[1]))
        shift, ranges = X.mean(axis=0, dtype=float), np.ptp(X, axis=0).astype(float)
        factor = np.divide(1, ranges, out=np.zeros_like(ranges), where=ranges > 0)
        sample = X[:: 1 + len(X) // ROWS_AT_ONCE]
        typical = (((sample - shift) * factor) ** 2).sum(axis=1).mean() ** 0.5
        return cls(shift, factor * (length or np.count_nonzero(ranges) ** 0.5) / (typical or 1))

    def __call__(self, X: Floats) -> Tensor:
        scaled = np.empty(X.shape, dtype=np.float32)
        for start in range(0, len(X), ROWS_AT_ONCE):  # In blocks, as the sums are done in float64.
            rows = slice(start, start + ROWS_AT_ONCE)
            scaled[rows] = (X[rows] - self.shift) * self.factor
        return torch.from_numpy(scaled)
