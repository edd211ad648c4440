"""COP-k-Means, one super-instance at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..classic.nearest import nearest_center
from ..constrained.cop_kmeans import COPKMeans
from ..constrained.errors import DeadEndError
from ..constrained.super_instances import SuperInstances
from ..constraints import Constraints
from ..datasets import Dataset
from ..steps import Step
from .frame import Dots, Frame, StepsLab, Text, choice, links
from .pairs_lab import PairsLab

MAX_POINTS_ONE_BY_ONE = 200
MAX_NUMBERED_POINTS = 30
TEN_POINTS = np.column_stack(
    [[0, 0.8, 1, 6.4, 6.6, 2.2, 2.6, 4.3, 5.4, 4.6], [1, 2.4, 0, 2.2, 0.4, 1.5, -0.4, 2.7, 1.4, 0]]
)
THEIR_CLASSES = [0, 0, 0, 1, 1, 0, 1, 0, 1, 1]
THEIR_PAIRS = Constraints(must_link=[(0, 1), (3, 4)], cannot_link=[(2, 6), (5, 9), (7, 9)])


class COPStepsLab(PairsLab, StepsLab):
    """Step through the textbook's greedy pass, up to its dead end, or through the search that gets past it.

    Other data than the example gets the given `constraints`, or a sample of one pair for every two points.
    """

    title = "COP-k-Means, step by step"
    examples = ("ten points",)
    charted = False
    legend = (("⬤", "ink", "centre"), *PairsLab.legend[:2], ("◯", "accent", "whose turn it is"))

    def __init__(self, X: Any = None, y: Any = None, *, algorithm: str = "textbook", **options: Any) -> None:
        self.algorithm = choice("algorithm", ["textbook", "search"], algorithm)
        if X is None:
            options.setdefault("constraints", THEIR_PAIRS)
        super().__init__(X, y, own_controls=[self.algorithm], **options)

    def example(self, name: str) -> Dataset:
        return Dataset(name, TEN_POINTS.copy(), np.array(THEIR_CLASSES), ["x", "y"])

    def run(self) -> Iterator[Step]:
        self.pairs = self.supply(len(self.X) // 2) + self.clicked
        self.estimator = COPKMeans(
            self.n_clusters, algorithm=self.algorithm.value, n_init=1, random_state=self.seed
        )
        one_by_one = self.algorithm.value == "textbook" and len(self.X) <= MAX_POINTS_ONE_BY_ONE
        with suppress(DeadEndError):  # Its last step says so.
            for number, step in enumerate(self.estimator.steps(self.X, constraints=self.pairs)):
                if one_by_one and (number == 1 or "stuck" in step.extras):
                    yield from self._turns(step)
                yield step

    def _turns(self, step: Step) -> Iterator[Step]:
        """A pass never takes a choice back, so its result holds every moment of it."""
        groups = SuperInstances(self.X, self.pairs)
        nearest = nearest_center(groups.X, step.extras["centers"])
        for group in range(groups.group_of[step.labels >= 0].max() + 1):
            rows = np.flatnonzero(groups.group_of == group)
            who = f"Point {rows[0]}" if len(rows) == 1 else f"The must-link group of point {rows[0]}"
            if step.labels[rows[0]] == nearest[group]:
                caption = f"{who} joins its nearest centre."
            else:
                closed = groups.group_of[(step.labels == nearest[group]) & (groups.group_of < group)]
                pair = groups.cannot_links(np.array([group]), closed)[0]
                partner = pair[groups.group_of[pair] != group][0]
                caption = f"{who} cannot link with point {partner}, so it passes over its nearest centre."
            labels = np.where(groups.group_of <= group, step.labels, -1)
            extras = {"centers": step.extras["centers"], "turn": rows}
            yield replace(step, labels=labels, caption=caption, objective=None, extras=extras)

    def draw(self, step: Step) -> Frame:
        frame, waiting = super().draw(step), step.labels < 0
        marks = [*self.link_marks(self.pairs, None), *frame.marks]
        if "turn" in step.extras:
            marks.append(Dots(self.xy[step.extras["turn"]], style="ring", color="accent"))
        if "stuck" in step.extras:
            marks.append(links(self.xy, step.extras["blockers"], color="bad", width=2.5, dashed=True))
            marks.append(Dots(self.xy[[step.extras["stuck"]]], style="ring", color="bad"))
        if len(self.X) <= MAX_NUMBERED_POINTS:
            gap = 0.04 * np.ptp(self.xy, axis=0).max()
            marks += [Text(place + gap * np.array([0.9, 0.3]), str(row)) for row, place in enumerate(self.xy)]
            (left, bottom), (right, top) = self.xy.min(axis=0) - gap, self.xy.max(axis=0) + 1.5 * gap
            frame.extent = left, right, bottom, top
        if waiting.any():
            frame.faint, frame.score = waiting, ("", np.nan)
            frame.facts = [f"{np.sum(~waiting)} of {len(waiting)} placed"]
        else:
            frame.facts = [] if step.objective is None else [f"SSE {step.objective:,.4g}"]
        return replace(frame, marks=marks, constraints=self.pairs)


cop_steps = COPStepsLab
