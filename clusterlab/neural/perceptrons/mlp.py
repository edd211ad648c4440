"""The multilayer perceptron: layers of neurons, trained by backpropagation."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, softmax
from sklearn.utils.metaestimators import available_if

from ...arrays import Floats, Ints, Seed
from ...steps import Step
from ...validation import Allowed, above, at_least, between, one_of, whole
from ..allowed import WIDTHS
from .activations import ACTIVATIONS, Activation
from .backpropagation import Layer, forward, gradients
from .classifier import Classifier, winners
from .descent import SOLVERS
from .losses import LOSSES

PATIENCE = 20  # Epochs without progress before training stops.


class MLP(Classifier):
    """A classifier with hidden layers of `hidden_layer_sizes` units, and one output for each class.

    `activation`, for the hidden units, is "relu", "tanh", "sigmoid", "softmax", "linear", "step" or an
    `Activation` of your own. `loss` brings its own output: "cross_entropy" and "kl" a softmax, "logistic"
    and "squared_error" a sigmoid, "hinge" a linear one. `solver` is "adam" or "sgd"; both use `momentum`.

    Training takes `max_iter` epochs, or ends once 20 in a row fail to lower the loss by `tol` (None turns
    that off). It runs on standardised features, so their units do not matter; `coefs_` and `intercepts_`
    are converted back, and apply to X as it is. `loss_curve_` has the mean loss of each epoch, and `steps`
    shows one epoch at a time. An epoch takes time proportional to n times the number of weights.

    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> MLP(random_state=0).fit(corners, [0, 1, 1, 0]).predict(corners)
    array([0, 1, 1, 0])
    """

    _allowed = {
        "hidden_layer_sizes": WIDTHS,
        "activation": one_of(*ACTIVATIONS) | Allowed(lambda v: isinstance(v, Activation), "an Activation"),
        "loss": one_of(*LOSSES),
        "solver": one_of(*SOLVERS),
        "learning_rate": above(0),
        "momentum": between(0, 0.999),
        "batch_size": whole(1),
        "max_iter": whole(1),
        "tol": at_least(0) | one_of(None),
    }

    def __init__(
        self,
        hidden_layer_sizes: Sequence[int] = (32,),
        activation: str | Activation = "relu",
        *,
        loss: str = "cross_entropy",
        solver: str = "adam",
        learning_rate: float = 0.02,
        momentum: float = 0.9,
        batch_size: int = 200,
        max_iter: int = 300,
        tol: float | None = 1e-4,
        random_state: Seed = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.loss = loss
        self.solver = solver
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _run(self, X: Floats, y: Ints, watch: bool) -> Iterator[Step]:
        rng = np.random.default_rng(self.random_state)
        shift, scale = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
        inputs, targets = (X - shift) / scale, np.eye(len(self.classes_))[y]
        parameters, layers = random_layers([X.shape[1], *self.hidden_layer_sizes, len(self.classes_)], rng)
        solver = SOLVERS[self.solver](self.learning_rate, self.momentum)
        curve: list[float] = []
        if watch:
            self._keep(layers, shift, scale, curve)
            yield self._step(X, targets, "The weights start small and random.")
        while len(curve) < self.max_iter and not self._has_stalled(curve):
            order, total = rng.permutation(len(X)), 0.0
            with np.errstate(over="ignore", invalid="ignore"):  # A runaway is reported below, in words.
                for start in range(0, len(X), self.batch_size):
                    batch = order[start : start + self.batch_size]
                    loss, slopes = self._gradients(layers, inputs.take(batch, 0), targets.take(batch, 0))
                    parameters -= solver.step(np.concatenate([part.ravel() for s in slopes for part in s]))
                    total += loss * len(batch)
            if not np.abs(parameters).max() < 1e30:
                raise ValueError(f"The weights ran away in epoch {len(curve) + 1}. Lower learning_rate.")
            curve.append(total / len(X))
            if watch:
                self._keep(layers, shift, scale, curve)
                yield self._step(X, targets, f"Epoch {len(curve)}: each weight has moved downhill.")
        self._keep(layers, shift, scale, curve)

    def hidden_outputs(self, X: ArrayLike) -> list[Floats]:
        """What each hidden layer makes of X: a row for each point and a column for each unit."""
        return self._signals(self._check_predict(X))[1:-1]

    @available_if(lambda self: self.loss != "hinge")
    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each class. Sigmoid outputs are scaled to sum to 1; hinge loss gives none."""
        sums = self._scores(self._check_predict(X))
        return softmax(sums if self.loss in ("cross_entropy", "kl") else log_expit(sums), axis=1)

    @property
    def _activation(self) -> Activation:
        return ACTIVATIONS[self.activation] if isinstance(self.activation, str) else self.activation

    def _gradients(self, layers: list[Layer], X: Floats, targets: Floats) -> tuple[float, list[Layer]]:
        return gradients(layers, self._activation, LOSSES[self.loss], X, targets)

    def _has_stalled(self, curve: list[float]) -> bool:
        if self.tol is None or len(curve) <= PATIENCE:
            return False
        return min(curve[-PATIENCE:]) > min(curve[:-PATIENCE]) - self.tol

    def _keep(self, layers: list[Layer], shift: Floats, scale: Floats, curve: list[float]) -> None:
        """Store the weights, with the standardisation folded into the first layer."""
        self.coefs_ = [weights.copy() for weights, _ in layers]
        self.intercepts_ = [biases.copy() for _, biases in layers]
        self.coefs_[0] /= scale[:, None]
        self.intercepts_[0] -= shift @ self.coefs_[0]
        self.loss_curve_, self.n_iter_ = curve, len(curve)

    def _signals(self, X: Floats) -> list[Floats]:
        return forward(list(zip(self.coefs_, self.intercepts_, strict=True)), self._activation, X)

    def _scores(self, X: Floats) -> Floats:
        return self._signals(X)[-1]

    def _step(self, X: Floats, targets: Floats, caption: str) -> Step:
        sums = self._scores(X)
        loss = LOSSES[self.loss](sums, targets)[0] / len(X)
        return Step(winners(sums), caption, loss, {"coefs": self.coefs_, "intercepts": self.intercepts_})


def random_layers(widths: list[int], rng: np.random.Generator) -> tuple[Floats, list[Layer]]:
    """All parameters in one vector, which a solver moves at once, and each layer as a view into it."""
    parameters = np.empty(sum((inputs + 1) * units for inputs, units in pairwise(widths)))
    layers: list[Layer] = []
    used = 0
    for inputs, units in pairwise(widths):
        block = parameters[used : used + (inputs + 1) * units].reshape(inputs + 1, units)
        # This range keeps signals about the same size from layer to layer (Glorot and Bengio, 2010).
        block[:] = rng.uniform(-1, 1, block.shape) * np.sqrt(6 / (inputs + units))
        layers.append((block[:-1], block[-1]))
        used += block.size
    return parameters, layers
