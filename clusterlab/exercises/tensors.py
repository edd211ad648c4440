"""The check of a loss on pairs, which must work on tensors and pass gradients on."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..neural.backend import Tensor, torch
from ..neural.losses import PairLoss
from .checking import Cases, Exercise, close


def loss_exercise(loss: PairLoss, name: str, largest: float, hint: str) -> Exercise:
    """`name` is that of the loss's first argument, which runs from 0 to `largest`."""

    def cases(rng: Generator) -> Cases:
        drawn = [(rng.uniform(0, largest, size), rng.integers(2, size=size)) for size in (6, 20, 50)]
        for values, must in [(np.array([0.25, 0.25, 1]) * largest, [1, 0, 0]), *drawn]:
            yield {name: torch.tensor(values, requires_grad=True), "must": torch.tensor(must).double()}

    def accepts(got: Any, expected: Tensor, /, **inputs: Any) -> bool:
        return got.requires_grad and close(got.detach().numpy(), expected.detach().numpy())

    return Exercise(cases, lambda **case: loss(*case.values()), hint, accepts)
