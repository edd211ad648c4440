"""Backpropagation (Rumelhart, Hinton and Williams, "Learning representations by...", 1986)."""

from ...arrays import Floats
from .activations import Activation
from .losses import Loss

Layer = tuple[Floats, Floats]  # Weights of shape (inputs, units), and a bias for each unit.


def forward(layers: list[Layer], activation: Activation, X: Floats) -> list[Floats]:
    """X, then the outputs of each hidden layer, then the sums of the last layer."""
    signals = [X]
    for weights, biases in layers[:-1]:
        signals.append(activation.forward(signals[-1] @ weights + biases))
    weights, biases = layers[-1]
    return [*signals, signals[-1] @ weights + biases]


def gradients(
    layers: list[Layer], activation: Activation, loss: Loss, X: Floats, targets: Floats
) -> tuple[float, list[Layer]]:
    """The mean loss on X, and its derivative by every weight and bias, arranged like `layers`."""
    *inputs, sums = forward(layers, activation, X)
    total, delta = loss(sums, targets)  # delta is ∂loss/∂z for the layer in hand: (points, units).
    delta = delta / len(X)
    slopes: list[Layer] = []
    for depth in reversed(range(len(layers))):
        slopes.append((inputs[depth].T @ delta, delta.sum(axis=0)))
        if depth > 0:
            delta = activation.backward(inputs[depth], delta @ layers[depth][0].T)
    return total / len(X), slopes[::-1]
