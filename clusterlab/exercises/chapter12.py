"""Checks for chapter 12, perceptrons."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Ints
from ..neural.perceptrons.activations import ACTIVATIONS
from ..neural.perceptrons.backpropagation import forward, gradients
from ..neural.perceptrons.losses import cross_entropy
from ..neural.perceptrons.perceptron import learn
from .checking import Cases, Exercise

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
STEP = ACTIVATIONS["step"]


def _neurons(rng: Generator) -> Cases:
    yield {"w": np.array([2.0, 1]), "b": -3.0, "X": CORNERS}  # The last corner sums to exactly zero.
    for d in (1, 3, 8):
        yield {"w": rng.normal(size=d), "b": rng.normal(), "X": rng.normal(size=(12, d))}


def _examples(rng: Generator) -> Cases:
    for b, y in [(-3.0, 1), (-3.0, 0), (2.0, 0), (2.0, 1), (-1.0, 0)]:
        yield {"w": np.array([1.0, 0]), "b": b, "x": np.array([1.0, 2]), "y": y}
    for d in (1, 3, 3, 8):
        yield {"w": rng.normal(size=d), "b": rng.normal(), "x": rng.normal(size=d), "y": int(rng.integers(2))}


def _updated(w: Floats, b: float, x: Floats, y: int) -> tuple[Floats, float]:
    weights, biases = w[None].copy(), np.array([b])
    learn(x[None].copy(), np.array([[y == 1]]), np.array([0]), weights, biases, 1.0, False)
    return weights[0], float(biases[0])


def _is_equality_gate(got: Any, expected: Any, /) -> bool:
    W1, b1, w2, b2 = (np.asarray(part, dtype=float) for part in got)
    sums = forward([(W1, b1), (w2.reshape(-1, 1), b2)], STEP, CORNERS)[-1]
    return STEP.forward(sums).ravel().tolist() == [1, 0, 0, 1]


def _sums_and_classes(rng: Generator) -> Cases:
    yield {"Z": np.array([[0.0, 0], [2, 0]]), "y": np.array([1, 0])}
    for n, k in [(3, 3), (20, 5)]:
        yield {"Z": rng.normal(size=(n, k)), "y": rng.integers(k, size=n)}
    yield {"Z": np.array([[1000.0, 998], [-5, 1]]), "y": np.array([1, 1])}


def _mean_cross_entropy(Z: Floats, y: Ints) -> float:
    return cross_entropy(Z, np.eye(Z.shape[1])[y])[0] / len(Z)


def _networks(rng: Generator) -> Cases:
    for n, d, units, k in [(2, 1, 1, 2), (3, 2, 3, 2), (20, 4, 5, 3)]:
        shapes = {"W1": (d, units), "b1": (units,), "W2": (units, k), "b2": (k,), "X": (n, d)}
        arrays = {name: rng.normal(size=shape).round(1) for name, shape in shapes.items()}
        yield arrays | {"T": np.eye(k)[rng.integers(k, size=n)]}


def _gradients(W1: Floats, b1: Floats, W2: Floats, b2: Floats, X: Floats, T: Floats) -> tuple[Floats, ...]:
    first, second = gradients([(W1, b1), (W2, b2)], ACTIVATIONS["tanh"], cross_entropy, X, T)[1]
    return *first, *second


EXERCISES = {
    "fires": Exercise(
        _neurons,
        lambda w, b, X: STEP.forward(X @ w + b).astype(int),
        "X @ w gives every weighted sum at once. Add b. A sum of exactly zero fires, so compare with >=.",
    ),
    "update": Exercise(
        _examples,
        _updated,
        "The error y - output is -1, 0 or 1. Add error * x to w and the error itself to b, then return both.",
    ),
    "equality_gate": Exercise(
        lambda rng: [{}],
        lambda: "any weights that give 1, 0, 0, 1 on the inputs 00, 01, 10, 11",
        "Keep the two hidden units of XOR. Equal inputs make the OR unit and the AND unit agree.",
        _is_equality_gate,
    ),
    "cross_entropy": Exercise(
        _sums_and_classes,
        _mean_cross_entropy,
        "Take the softmax along each row, after subtracting that row's largest sum. Then average -log p[i, "
        "y[i]].",
    ),
    "backpropagate": Exercise(
        _networks,
        _gradients,
        "Start from delta2 = (P - T) / len(X). Then delta1 = (delta2 @ W2.T) * (1 - A**2). A layer's "
        "weights get its input, transposed, times its delta; its biases get delta summed over the points.",
    ),
}
