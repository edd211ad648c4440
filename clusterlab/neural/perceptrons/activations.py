"""Activation functions, each beside its derivative."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from ...arrays import Floats


class Activation(NamedTuple):
    """`forward(z)` turns a layer's sums z into its outputs a, one row a point.

    `backward(a, blame)` is the chain rule: it turns ∂loss/∂a into ∂loss/∂z.
    """

    forward: Callable[[Floats], Floats]
    backward: Callable[[Floats, Floats], Floats]


ACTIVATIONS = {
    "linear": Activation(lambda z: z, lambda a, blame: blame),
    # A step is flat on both sides, so no blame passes and the layers before it never learn.
    "step": Activation(lambda z: (z >= 0).astype(z.dtype), lambda a, blame: np.zeros_like(blame)),
    "sigmoid": Activation(expit, lambda a, blame: blame * a * (1 - a)),
    "tanh": Activation(np.tanh, lambda a, blame: blame * (1 - a * a)),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda a, blame: blame * (a > 0)),
    # Softmax acts on a whole layer: raising one sum lowers every other output.
    "softmax": Activation(
        lambda z: softmax(z, axis=1), lambda a, blame: a * (blame - (a * blame).sum(axis=1, keepdims=True))
    ),
}
