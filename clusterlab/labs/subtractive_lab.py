"""Subtractive clustering: a landscape of potential, lowered one peak at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from ..classic.subtractive import ACCEPT, REJECT, SubtractiveClustering, hills
from ..steps import Step
from .frame import Frame, Raster, StepsLab, slider
lazy from ..plots import figure

RADII = [0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.5]
CELLS = 64
VIOLET = (124, 108, 230)  # Between the accents of the light theme and the dark.
MAX_CHARTED = 600


class SubtractiveLab(StepsLab):
    """Step through the centres. The shading shows the potential from above, the chart from the side."""

    title = "Subtractive clustering"
    examples = ("blobs", "unequal", "smiley", "uniform", "iris")
    legend = (("⬤", "ink", "centre"), ("▩", "accent", "potential"))
    seeded = False

    def __init__(self, X: Any = None, y: Any = None, *, radius: float = 0.3, **options: Any) -> None:
        self.radius = slider("radius", RADII, radius)
        super().__init__(X, y, own_controls=[self.radius], **options)

    def run(self) -> Iterable[Step]:
        model = self.estimator = SubtractiveClustering(radius=self.radius.value)
        yield from model.steps(self.X)
        places, self.extent = self.stage.grid(CELLS, reach=1.6)
        self.places = model.to_unit_box(self.view.lift(places.reshape(-1, 2), self.X))
        self.landscape = hills(self.places, model.to_unit_box(self.X), model.radius)

    def draw(self, step: Step) -> Frame:
        model, frame = self.estimator, super().draw(step)
        height, first = self.landscape, model.peaks_[0]
        if len(step.extras["centers"]):
            tops = model.to_unit_box(step.extras["centers"])
            height = height - hills(self.places, tops, model.squash * model.radius, step.extras["peaks"])
        picture = np.full((CELLS, CELLS, 4), [*VIOLET, 0], dtype=np.uint8)
        picture[..., 3] = 150 * (height / first).clip(0, 1).reshape(CELLS, CELLS)
        frame.marks = [Raster(picture, self.extent), *frame.marks]
        shares = step.extras["potential"] / first
        top = shares.argmax()
        frame.traces = {
            0: {"y": shares[self._charted].round(3)},
            1: {"x": [self.xy[top, 0]], "y": [shares[top]]},
        }
        frame.cursors = {}
        return frame

    @property
    def _charted(self) -> slice:
        return slice(None, None, 1 + len(self.X) // (MAX_CHARTED + 1))

    def chart(self) -> Figure:
        side = figure(x=self.view.names[0], y="potential / first peak", showlegend=False)
        side.add_scatter(x=self.xy[self._charted, 0], y=[], mode="markers", marker_size=4, name="potential")
        ring = {"symbol": "circle-open", "size": 13, "line_width": 2}
        side.add_scatter(x=[], y=[], mode="markers", marker=ring, name="highest")
        for level, name in [(ACCEPT, "accept"), (REJECT, "stop")]:
            side.add_hline(level, line={"dash": "dot", "color": "grey", "width": 1}, annotation_text=name)
        return side.update_yaxes(range=[-0.03, 1.05])


subtractive = SubtractiveLab
