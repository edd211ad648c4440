"""A seed method, one step at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from ..arrays import NOISE
from ..steps import Step
from .frame import Dots, Frame, StepsLab, links, slider
from .frame.controls import options_for
from .planting_lab import MAX_SEEDS, PlantingLab
lazy from ..plots import lines

MAX_DRAWN_EDGES = 3000


class SeedStepsLab(PlantingLab, StepsLab):
    """Step through a seed method, with the tree or graph along which its labels travel."""

    title = "Seeds, step by step"
    objective_name = "SSE"

    def __init__(self, X: Any = None, y: Any = None, **options: Any) -> None:
        self.count = slider("seeds", range(MAX_SEEDS + 1))
        super().__init__(X, y, more_controls=[self.count], **options)

    def fit_controls(self) -> None:
        super().fit_controls()
        wanted = 2 * self.n_clusters if self._given_seeds is None else self.on_offer()
        self.count.options = options_for(range(max(self.on_offer(), 1) + 1))
        self.count.value = min(wanted, self.on_offer())

    def run(self) -> Iterable[Step]:
        self.estimator, self.told = self.task(self.seeds)
        return self.estimator.steps(self.X, **self.told)

    def draw(self, step: Step) -> Frame:
        done = step.extras["phase"] == "done"
        marks = self.knowledge_marks(self.told, step.labels if done else None)
        if "edges" in step.extras:
            edges = step.extras["edges"][:MAX_DRAWN_EDGES]
            # A graph would bury its points; a tree does not.
            opacity = 0.5 if len(edges) > len(self.X) else 1
            marks.insert(0, links(self.xy, edges, color="muted", width=1, opacity=opacity))
        if "centers" in step.extras:
            marks.append(Dots(self.view.project(step.extras["centers"]), style="ring"))
        waiting = step.labels == NOISE
        return Frame(
            step.labels,
            step.caption,
            marks=marks,
            faint=None if done else waiting,
            facts=None if done else [f"{np.mean(~waiting):.0%} labelled"],
            score=None if done or not waiting.any() else ("", np.nan),
            constraints=self.told.get("constraints"),
        )

    def chart(self) -> Figure:
        """Where labels spread, how far they have come: a score means little until they have all arrived."""
        if any(step.objective is not None for step in self.steps):
            return super().chart()
        shares = [np.mean(step.labels != NOISE) for step in self.steps]
        chart = lines(np.arange(len(shares)), {"share of points with a label": shares}, x="step")
        return chart.update_yaxes(range=[-0.02, 1.02], tickformat=".0%")


seed_steps = SeedStepsLab
