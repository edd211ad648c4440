"""Median K-flats: lines that turn towards their points."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..classic.flats import MedianKFlats
from ..datasets import Dataset, load
from ..datasets.scenes import crossing_lines
from ..steps import Step
from .cluster_count import ClusterCount
from .frame import Frame, Lines, StepsLab, checkbox, slider


class FlatsLab(StepsLab):
    """Step through one run from random lines. Unless `affine`, they all pass through the origin."""

    title = "Median K-flats"
    objective_name = "energy"
    examples = ("crossing lines", "stripes", "blobs")
    legend = (("─", "ink", "flat"),)

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        n_clusters: int | None = None,
        affine: bool = False,
        **options: Any,
    ) -> None:
        self.count = ClusterCount(n_clusters)
        self.rate = slider("rate", [0.001, 0.002, 0.005, 0.01, 0.03, 0.1, 0.3, 1], 0.002)
        self.affine = checkbox("affine", affine)
        super().__init__(X, y, own_controls=[self.count.slider, self.rate, self.affine], **options)

    def example(self, name: str) -> Dataset:
        return crossing_lines() if name == self.examples[0] else load(name)

    def fit_controls(self) -> None:
        self.count.suit(self.data)

    def run(self) -> Iterable[Step]:
        self.estimator = MedianKFlats(
            self.count.value,
            affine=self.affine.value,
            init="random",
            learning_rate=self.rate.value,
            n_init=1,
            max_iter=5,
            random_state=self.seed,
        )
        return self.estimator.steps(self.X)

    def draw(self, step: Step) -> Frame:
        middle, reach = self.X.mean(axis=0), 3 * np.linalg.norm(np.ptp(self.X, axis=0))
        marks = []
        for c, offset in enumerate(step.extras["offsets"]):
            [along] = step.extras["bases"][c]
            nearest = offset + along * (along @ (middle - offset))
            ends = [nearest - reach * along, nearest + reach * along]
            marks.append(Lines(self.view.project(ends), cluster=c, width=2.5))
        return Frame(step.labels, step.caption, facts=[f"energy {step.objective:,.4g}"], marks=marks)


flats = FlatsLab
