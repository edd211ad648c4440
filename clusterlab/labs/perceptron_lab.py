"""The perceptron, one mistake at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..neural.perceptrons.classifier import winners
from ..neural.perceptrons.perceptron import Perceptron
from ..steps import Step
from .classifier_lab import ClassifierLab
from .frame import Dots, Frame, Lines, Mark, Raster, checkbox
from .frame.student import call_student

Update = Callable[[Floats, float, Floats, int], tuple[Floats, float]]
MAX_MISTAKES = 120
CELLS = 150


class StudentPerceptron(Perceptron):
    """The library's loop around a student's learning rule. Any change of weights counts as a mistake."""

    update: Update

    def _learn(self, X: Floats, should_fire: Bools, order: Ints, pause: bool) -> tuple[int, int]:
        for visit, row in enumerate(order, start=1):
            before = np.append(self.coef_, self.intercept_)
            for neuron, fires in enumerate(should_fire[row]):
                new = call_student(
                    self.update, self.coef_[neuron], self.intercept_[neuron], X[row], int(fires)
                )
                if not isinstance(new, tuple) or [np.shape(part) for part in new] != [X[row].shape, ()]:
                    raise ValueError("Your function must end in `return w, b`: two weights, and one number.")
                self.coef_[neuron], self.intercept_[neuron] = new
            if not np.array_equal(before, np.append(self.coef_, self.intercept_)):
                return visit, 1
        return len(order), 0


class PerceptronLab(ClassifierLab):
    """Watch each mistake turn a perceptron's line. `update(w, b, x, y)` replaces the learning rule."""

    title, slider_name, objective_name = "Perceptron", "mistake", "points wrong"
    examples = ("two clouds", "AND", "OR", "XOR", "moons")
    legend = (
        ("○", "ink", "wrong"),
        ("◯", "bad", "just corrected"),
        ("┅", "muted", "line before"),
        ("→", "accent", "w"),
    )

    def __init__(self, X: Any = None, y: Any = None, *, update: Update | None = None, **options: Any) -> None:
        self.shuffle, self.update = checkbox("shuffle", True), update
        super().__init__(X, y, own_controls=[self.shuffle], **options)

    def run(self) -> Iterator[Step]:
        kind = Perceptron if self.update is None else StudentPerceptron
        self.estimator = kind(shuffle=self.shuffle.value, random_state=self.seed)
        if self.update is not None:
            self.estimator.update = self.update
        for mistakes, step in enumerate(self.estimator.steps(self.xy, self.classes)):
            if mistakes == MAX_MISTAKES and step.objective:
                yield replace(step, caption=f"It did not converge in {mistakes} mistakes, so we stop here.")
                return
            yield step

    def frame(self, stop: int) -> Frame:
        step = self.steps[stop]
        weights, biases = step.extras["coef"], step.extras["intercept"]
        places, extent = self.places(CELLS, reach=2.4)
        sums = places @ weights.T + biases
        regions = sums >= 0 if len(weights) == 1 else winners(sums)
        marks: list[Mark] = [Raster(regions.reshape(CELLS, CELLS).astype(int), extent)]
        if "row" in step.extras:
            earlier = self.steps[stop - 1].extras
            marks += self._borders(earlier["coef"], earlier["intercept"], color="muted", dashed=True)
            marks.append(Dots(self.xy[step.extras["row"]], style="ring", color="bad"))
        marks += self._borders(weights, biases, width=2)
        if len(weights) == 1 and weights.any():
            foot, ahead, aside = self._axes(weights[0], biases[0])
            arrow = [(0, 0), (0.18, 0), (0.14, 0.02), (0.18, 0), (0.14, -0.02)]
            marks.append(Lines(foot + arrow @ np.array([ahead, aside]), color="accent", width=2, above=True))
        frame = self.judged(step, marks)
        if len(weights) == 1:
            frame.title = "w = ({:.3g}, {:.3g}),  b = {:.3g}".format(*weights[0], biases[0])
        return frame

    def _axes(self, w: Floats, b: float) -> tuple[Floats, Floats, Floats]:
        """The line's point nearest to the data, and strides across and along it, of the data's width."""
        middle = self.xy.mean(axis=0)
        ahead = w / np.linalg.norm(w) * np.ptp(self.xy, axis=0).max()
        return middle - w * (w @ middle + b) / (w @ w), ahead, np.array([-ahead[1], ahead[0]])

    def _borders(self, weights: Floats, biases: Floats, **style: Any) -> list[Mark]:
        axes = [self._axes(w, b) for w, b in zip(weights, biases, strict=True) if w.any()]
        return [Lines([foot - 3 * aside, foot + 3 * aside], **style) for foot, _, aside in axes]


perceptron = PerceptronLab
