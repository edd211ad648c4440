"""What the labs of the perceptron and the multilayer perceptron share."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from ..arrays import Floats, Ints
from ..datasets import Dataset, load
from ..steps import Step
from .frame import Frame, Mark, StepsLab
lazy from ..plots import lines

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
INPUTS = ["x₁", "x₂"]  # In these labs y is the class, so it cannot name an axis.
GATES = {"AND": [0, 0, 0, 1], "OR": [0, 1, 1, 1], "XOR": [0, 1, 1, 0]}


def noisy_xor(n_samples: int, spread: float) -> Dataset:
    """A cloud at each corner of a square. Opposite corners share a class."""
    corner = np.arange(n_samples) % 4
    X = 2 * CORNERS[corner] - 1 + np.random.default_rng(0).normal(0, spread, (n_samples, 2))
    return Dataset("noisy XOR", X, np.array(GATES["XOR"])[corner], INPUTS)


class ClassifierLab(StepsLab):
    """Points keep the colour of their true class, and are hollow where the classifier is wrong.

    It learns from the two coordinates on show, so that the border in the picture is the whole model.
    `.model` has the weights of the frame on screen.
    """

    def example(self, name: str) -> Dataset:
        if name in GATES:
            return Dataset(name, CORNERS, np.array(GATES[name]), INPUTS)
        if name == "two clouds":
            y = np.arange(40) % 2  # The clouds are bounded, so a line between them is certain to exist.
            X = np.random.default_rng(3).uniform(-0.8, 0.8, (40, 2)) + np.array([[1.2, 1.6], [2.9, 1.2]])[y]
            return Dataset(name, X, y, INPUTS)
        if name == "noisy XOR":
            return noisy_xor(200, spread=0.27)
        return load(name) if name == "iris" else replace(load(name, n_samples=200), feature_names=INPUTS)

    @property
    def classes(self) -> Ints:
        """y, counted from 0. Here -1 is a class like any other."""
        if self.y is None:
            raise ValueError("A classifier learns from known classes. Give the lab y as well as X.")
        return np.unique(self.y, return_inverse=True)[1]

    @property
    def labels(self) -> Ints:
        """The predicted class of each point."""
        _ = self.current  # Waits for the steps, and raises their error if they had one.
        return self.steps[self.slider.index].labels.copy()

    def judged(self, step: Step, marks: list[Mark], **more: Any) -> Frame:
        truth = self.classes
        wrong = step.labels != truth
        facts, score = [f"{wrong.sum()} of {len(wrong)} wrong"], ("accuracy", 1 - wrong.mean())
        model = copy(self.estimator)
        vars(model).update({f"{name}_": step.extras[name] for name in step.extras.keys() - {"row"}})
        return Frame(
            truth, step.caption, facts=facts, score=score, hollow=wrong, marks=marks, model=model, **more
        )

    def chart(self) -> Figure:
        curve = {self.objective_name: np.array([step.objective for step in self.steps])}
        return lines(list(self.stops[: len(self.steps)]), curve, x=self.slider_name).update_yaxes(
            rangemode="tozero"
        )

    def places(self, cells: int, reach: float) -> tuple[Floats, tuple[float, float, float, float]]:
        """The cells of a background as rows, and its extent."""
        grid, extent = self.stage.grid(cells, reach)
        return grid.reshape(-1, 2), extent
