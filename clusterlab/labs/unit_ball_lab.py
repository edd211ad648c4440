"""What "within distance 1" means as the Minkowski exponent moves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from ..arrays import NOISE, Floats
from ..datasets import Dataset
from ..distances import Distance
from ..projection import with_gaps
from .frame import Dots, Frame, Gesture, Lab, Lines, Text, Tool, slider
from .frame.controls import options_for
lazy from ..plots import lines

EXPONENTS = [*np.arange(4, 21) / 10, 2.2, 2.5, 3, 3.5, 4, 5, 6, 8, 10, 13, 16, 24, 32, np.inf]
NAMES = {
    1: "Manhattan distance, a diamond",
    2: "Euclidean distance, a circle",
    np.inf: "Chebyshev distance, a square",
}


def unit_circle(p: float) -> Floats:
    """Places at distance 1 from the origin, all the way round."""
    angles = np.linspace(0, 2 * np.pi, 241)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return directions / np.linalg.norm(directions, ord=p, axis=1, keepdims=True)


class UnitBallLab(Lab):
    """Drag p, and the points A and B. Distances are measured in the two features on show."""

    title = "Minkowski distance"
    slider_name = "p"
    examples = ("scattered points",)
    legend = (("●", "#0072b2", "within the radius of A"), ("┄", "muted", "p = 1, 2 and ∞"))
    match_colors = False
    seeded = False

    def __init__(self, X: Any = None, y: Any = None, **options: Any) -> None:
        self.radius = slider("radius", [1.0])
        super().__init__(X, y, own_controls=[self.radius], **options)

    def example(self, name: str) -> Dataset:
        return Dataset(
            name, np.random.default_rng(0).uniform([-2.4, -1.3], [2.4, 1.3], (500, 2)), None, ["x", "y"]
        )

    def fit_controls(self) -> None:
        fair = float(f"{np.ptp(self.view.project(self.X), axis=0).max() / 5:.1g}") or 1.0
        self.radius.options = options_for(float(f"{fair * quarters / 4:.3g}") for quarters in range(1, 9))
        self.radius.index = 3

    def tools(self) -> list[Tool]:
        return [Tool("Move A and B", "drag", self._move, "Drag either of the two large markers.")]

    def _move(self, gesture: Gesture) -> None:
        ends = self.ends.copy()
        ends[gesture.rows[0]] = gesture.xy[0]
        self.edit(ends=(self.view, ends))

    def prepare(self) -> Sequence[float]:
        view, self.ends = self.edits.get("ends", (None, None))
        if view is not self.view:
            fair = self.radius.options[3][1]
            middle = np.round((self.xy.min(axis=0) + self.xy.max(axis=0)) / 2 / fair, 1) * fair
            self.ends = middle + fair * np.array([[0, 0], [0.8, 0.6]])
        return [float(p) for p in EXPONENTS]

    def opening_stop(self) -> int:
        return EXPONENTS.index(2)

    def frame(self, stop: int) -> Frame:
        p, radius, (a, b) = self.stops[stop], self.radius.value, self.ends
        *to_points, to_b = Distance(self.xy, "minkowski", p).across(a[None], np.vstack([self.xy, b]))[0]
        inside = np.array(to_points) <= radius
        if p in NAMES:
            caption = f"This is {NAMES[p]}."
        elif p < 1:
            caption = "Below p = 1 the ball caves in: the dashed detour is shorter than going straight."
        else:
            caption = "The larger p is, the more the widest gap alone decides the distance."
        across, up = abs(b - a)
        landmarks = with_gaps([a + radius * unit_circle(other) for other in NAMES])
        lift = [0, 0.06 * np.ptp(self.xy[:, 1])]
        return Frame(
            np.where(inside, 0, NOISE),
            f"{caption} A and B differ by {across:.2g} across and {up:.2g} up.",
            facts=[f"{inside.sum():,} points inside"],
            score=("distance from A to B", float(to_b)),
            faint=~inside,
            marks=[
                Lines(landmarks, "muted", width=1, dashed=True),
                Lines(a + radius * unit_circle(p), cluster=0, width=2.5, fill=0.12),
                Lines([a, b], width=2, above=True),
                Lines([a, [b[0], a[1]], b], dashed=True, above=True),
                Dots(self.ends, [0, 1]),
                Text(a + lift, "A"),
                Text(b + lift, "B"),
            ],
            cursors={"x": stop},
        )

    def chart(self) -> Figure:
        plot = lines(np.arange(len(EXPONENTS)), {"distance from A to B": self.film.scores}, x="p")
        ticks = [0.5, 1, 1.5, 2, 4, 10, np.inf]
        text = [f"{p:g}".replace("inf", "∞") for p in ticks]
        plot.update_xaxes(tickvals=[EXPONENTS.index(p) for p in ticks], ticktext=text)
        return plot.update_yaxes(rangemode="tozero").update_traces(hoverinfo="y")


unit_ball = UnitBallLab
