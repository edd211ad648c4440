"""A multilayer perceptron while it trains: its border, and what each hidden unit sees."""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any

import numpy as np

from ..arrays import Floats
from ..neural.perceptrons.activations import ACTIVATIONS
from ..neural.perceptrons.backpropagation import Layer, forward
from ..neural.perceptrons.classifier import winners
from ..neural.perceptrons.losses import LOSSES
from ..neural.perceptrons.mlp import MLP
from ..steps import Step
from .classifier_lab import ClassifierLab
from .frame import Frame, Raster, choice, slider
from .frame.student import call_student

Extent = tuple[float, float, float, float]
Backpropagate = Callable[..., Sequence[Floats]]
# Most of the change comes early, so the stops thin out.
EPOCHS = [*range(10), *range(10, 30, 2), *range(30, 60, 5), *range(60, 100, 10), *range(100, 301, 25)]
BATCH_SIZE = 50
CELLS, THUMBNAIL_CELLS = 160, 24
REACH = 1.7  # Backgrounds are this much wider than the data, so that they fill panels of any shape.
UNIT_COLOR = (124, 108, 235)  # Shows on a light page and on a dark one.


class StudentMLP(MLP):
    """The library's training loop around a student's gradients."""

    backpropagate: Backpropagate

    def _gradients(self, layers: list[Layer], X: Floats, targets: Floats) -> tuple[float, list[Layer]]:
        parts = [*layers[0], *layers[1]]
        slopes = call_student(self.backpropagate, *parts, X, targets)
        shapes = [part.shape for part in parts]
        if not isinstance(slopes, tuple | list) or [np.shape(slope) for slope in slopes] != shapes:
            raise ValueError(
                f"Your function must return four arrays, shaped like W1, b1, W2 and b2: {shapes}."
            )
        first, first_biases, second, second_biases = map(np.asarray, slopes)
        return super()._gradients(layers, X, targets)[0], [(first, first_biases), (second, second_biases)]


class MLPLab(ClassifierLab):
    """Train a small network, and scrub through its epochs.

    `backpropagate(W1, b1, W2, b2, X, T)` replaces the library's gradients. The network then has one hidden
    layer of tanh units and the cross-entropy loss.
    """

    title, slider_name, objective_name = "Multilayer perceptron", "epoch", "loss"
    examples = ("noisy XOR", "moons", "rings", "spirals", "blobs", "XOR", "iris")
    legend = (("○", "ink", "wrong"), ("■", "accent", "a unit's high output"))

    def __init__(
        self, X: Any = None, y: Any = None, *, backpropagate: Backpropagate | None = None, **options: Any
    ) -> None:
        self.backpropagate = backpropagate
        self.units, self.layers = slider("units", range(1, 9), 4), choice("layers", [1, 2])
        self.activation = choice("activation", ACTIVATIONS, "tanh")
        self.loss = choice("loss", LOSSES, "cross_entropy")
        self.rate = choice("rate", [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0], 0.03)
        design = [self.layers, self.activation, self.loss] if backpropagate is None else []
        super().__init__(X, y, own_controls=[self.units, *design, self.rate], **options)

    def run(self) -> Iterator[Step]:
        self.estimator = (MLP if self.backpropagate is None else StudentMLP)(
            (self.units.value,) * self.layers.value,
            self.activation.value,
            loss=self.loss.value,
            learning_rate=self.rate.value,
            batch_size=max(BATCH_SIZE, len(self.X) // 20),
            max_iter=EPOCHS[-1],
            tol=None,
            random_state=self.seed,
        )
        if self.backpropagate is not None:
            self.estimator.backpropagate = self.backpropagate
        return self.estimator.steps(self.xy, self.classes)

    def prepare(self) -> Generator[str, None, Sequence[int]]:
        self.steps, self._epochs = [], enumerate(self.run())
        yield from self._train_to(stop=1)  # One epoch shows whether the training works at all.
        return EPOCHS

    def frames(self, order: Iterator[int]) -> Iterator[tuple[int, Frame] | str]:
        for stop in order:  # An early epoch does not wait for the later ones.
            yield from self._train_to(stop)
            yield from super().frames(iter([stop]))

    def _train_to(self, stop: int) -> Generator[str]:
        while len(self.steps) <= stop:
            epoch, step = next(self._epochs)
            if epoch in EPOCHS:
                self.steps.append(step)
            yield f"Training: epoch {epoch} of {EPOCHS[-1]}"

    def frame(self, stop: int) -> Frame:
        step = self.steps[stop]
        layers = list(zip(step.extras["coefs"], step.extras["intercepts"], strict=True))
        activation = ACTIVATIONS[self.activation.value]
        places, extent = self.places(CELLS, reach=REACH)
        regions = winners(forward(layers, activation, places)[-1]).reshape(CELLS, CELLS)
        hidden = forward(layers, activation, self.places(THUMBNAIL_CELLS, reach=REACH)[0])[1:-1]
        in_sight = self.places(1, reach=1.1)[1]
        units = [
            _thumbnail(f"unit {unit}" if len(hidden) == 1 else f"{depth}.{unit}", output, extent, in_sight)
            for depth, outputs in enumerate(hidden, start=1)
            for unit, output in enumerate(outputs.T, start=1)
        ]
        return self.judged(step, [Raster(regions, extent)], beside=units)


def _thumbnail(title: str, output: Floats, extent: Extent, in_sight: Extent) -> Frame:
    """One unit's output over the plane, from clear at its lowest to solid at its highest."""
    low, high = output.min(initial=0), output.max(initial=1)
    picture = np.empty((THUMBNAIL_CELLS, THUMBNAIL_CELLS, 4), dtype=np.uint8)
    picture[..., :3] = UNIT_COLOR
    picture[..., 3] = (255 * (output - low) / (high - low)).reshape(picture.shape[:2])
    return Frame(
        np.zeros(0, dtype=int), title=title, marks=[Raster(picture, extent)], extent=in_sight, small=True
    )


mlp = MLPLab
