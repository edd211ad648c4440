"""Two ways to walk downhill. Each turns a gradient into the step to subtract from the weights."""

import numpy as np

from ...arrays import Floats


class Momentum:
    """Gradient descent that keeps a share of its last step, like a rolling ball (Polyak, 1964)."""

    def __init__(self, rate: float, momentum: float) -> None:
        self.rate, self.momentum = rate, momentum
        self.velocity: Floats = np.zeros(1)

    def step(self, gradient: Floats) -> Floats:
        self.velocity = self.momentum * self.velocity + gradient
        return self.rate * self.velocity


class Adam:
    """Momentum, with each weight's step divided by the usual size of its gradient (Kingma and Ba, 2015)."""

    def __init__(self, rate: float, momentum: float) -> None:
        self.rate, self.momentum, self.count = rate, momentum, 0
        self.mean: Floats = np.zeros(1)
        self.square: Floats = np.zeros(1)

    def step(self, gradient: Floats) -> Floats:
        self.count += 1
        self.mean = self.momentum * self.mean + (1 - self.momentum) * gradient
        self.square = 0.999 * self.square + 0.001 * gradient**2
        # Both averages start at zero, so the early ones are too small by a known factor.
        size = np.sqrt(self.square / (1 - 0.999**self.count)) + 1e-8
        return self.rate / (1 - self.momentum**self.count) * self.mean / size


SOLVERS: dict[str, type[Momentum | Adam]] = {"sgd": Momentum, "adam": Adam}
