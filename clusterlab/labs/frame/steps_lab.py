"""A lab whose slider walks through the steps of one run."""

from collections.abc import Generator, Iterable, Sequence
from typing import Any, ClassVar

import numpy as np
lazy from plotly.graph_objects import Figure

from ...arrays import NOISE
from ...steps import Step
from .lab import Lab
from .picture import Dots, Frame


class StepsLab(Lab):
    """A subclass writes `run`, and `draw` if it has more to show than labels and centres."""

    match_colors = False
    objective_name: ClassVar[str] = "objective"
    estimator: Any = None  # Set it in `run`, and `.model` hands it back.

    def run(self) -> Iterable[Step]:
        """The steps at the current settings."""
        raise NotImplementedError

    def draw(self, step: Step) -> Frame:
        centers = step.extras.get("centers")
        marks = [] if centers is None else [Dots(self.view.project(centers), np.arange(len(centers)))]
        undecided = step.labels == NOISE
        if undecided.all():
            return Frame(
                step.labels, step.caption, marks=marks, faint=undecided, facts=[], score=("", np.nan)
            )
        return Frame(step.labels, step.caption, marks=marks)

    def prepare(self) -> Generator[str, None, Sequence[int]]:
        self.steps: list[Step] = []
        for step in self.run():
            self.steps.append(step)
            yield f"Running: step {len(self.steps)}"
        return range(len(self.steps))

    def frame(self, stop: int) -> Frame:
        frame = self.draw(self.steps[stop])
        if frame.model is None:
            frame.model = self.estimator
        return frame

    def keep_place(self) -> Any:
        """Whoever was looking at the result wants the new result, however many steps it takes."""
        return np.inf if 0 < self.slider.index == len(self.stops) - 1 else self.slider.value

    def chart(self) -> Figure:
        """The objective above the score, or the score alone."""
        objectives = [step.objective for step in self.steps]
        if all(objective is None for objective in objectives):
            return super().chart()
        both = self.above_score(self.objective_name)
        return both.add_scatter(y=objectives, name=self.objective_name, mode=both.data[0].mode, row=1, col=1)
