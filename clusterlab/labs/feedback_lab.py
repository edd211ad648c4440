"""Correct DEC by hand: drag a point to a cluster, and its kin follow."""

from collections.abc import Generator, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from ..datasets import Dataset, load
from ..neural.hints import add_hints, check_twins_agree
from ..steps import Step
from ..validation import one_of
from ..words import counted
from .classifier_lab import noisy_xor
from .cluster_count import ClusterCount
from .embeddings import steady_view
from .frame import Dots, Frame, Gesture, Mark, Pictures, StepsLab, Tool, choice
lazy from ..neural.dec import DEC

Hint = tuple[str, int, int]  # "include" or "exclude", a row and a cluster; or "swap" and two rows.
N_DIGITS, N_PICTURES = 500, 30


class FeedbackLab(StepsLab):
    """The slider walks through DEC's own training at first, and after a hint through the round that obeys it.

    `hint("include", row, cluster)` does from Python what a drag does. Another `rule` replays all the hints.
    """

    title, charted = "Feedback on DEC", False
    examples = ("corners", "iris", "moons", "digits")
    legend = (("◯", "ink", "placed by you"), ("◯", "bad", "sent away"))

    def __init__(
        self, X: Any = None, y: Any = None, *, n_clusters: int | None = None, **options: Any
    ) -> None:
        self.count = ClusterCount(n_clusters, least=2)
        self.rule = choice("rule", ["target", "gradient"])
        # The start and each round since, as (what led to it, model, steps). Undo finds its result here.
        self._rounds: list[tuple[Any, Any, list[Step]]] = []
        super().__init__(X, y, own_controls=[self.count.slider, self.rule], **options)

    def example(self, name: str) -> Dataset:
        if name == "corners":
            return replace(noisy_xor(160, spread=0.1), name=name)
        data = load(name, n_samples=200) if name == "moons" else load(name)
        return replace(data, X=data.X[:N_DIGITS], y=np.asarray(data.y)[:N_DIGITS])

    def fit_controls(self) -> None:
        self.count.suit(self.data)

    def opening_stop(self) -> int:
        return len(self.stops) - 1

    def tools(self) -> list[Tool]:
        return [
            Tool("Belongs there", "carry", self._include, "Drag a point onto a cluster."),
            Tool("Not here", "click", self._exclude, "Click a point to send it away."),
            Tool("Swap", "pair", lambda gesture: self.hint("swap", *gesture.rows), "Click two points."),
        ]

    def _include(self, gesture: Gesture) -> None:
        row, landed_on = gesture.rows
        self.hint("include", row, self.model.labels_[landed_on])

    def _exclude(self, gesture: Gesture) -> None:
        if gesture.rows:
            self.hint("exclude", gesture.rows[0], self.model.labels_[gesture.rows[0]])

    def hint(self, kind: str, row: int, other: int) -> None:
        """One more round: ("include", row, cluster), ("exclude", row, cluster) or ("swap", row, row)."""
        one_of("include", "exclude", "swap").check("kind", kind)
        given = {"include": (), "exclude": (), "swap": (), kind: [(row, other)]}
        # A hint that cannot be obeyed is refused here, before it becomes part of the history.
        check_twins_agree(add_hints(self.model.hints_, self.model.labels_, **given), self.X)
        self.play_next_film()
        self.edit(at=np.inf, hints=(self._start(), [*self.hints, (kind, int(row), int(other))]))

    @property
    def hints(self) -> list[Hint]:
        """The hints so far. They name clusters by number, so another k or seed starts with none."""
        given_at, hints = self.edits.get("hints", (None, []))
        return list(hints) if given_at == self._start() else []

    def _start(self) -> tuple[int, int]:
        return self.count.value, self.seed

    def prepare(self) -> Generator[str, None, Sequence[int]]:
        causes: list[Any] = [(self.data, *self._start()), *((self.rule.value, *hint) for hint in self.hints)]
        for number, cause in enumerate(causes):
            if [earlier for earlier, *_ in self._rounds[number : number + 1]] == [cause]:
                continue
            del self._rounds[number:]
            if number == 0:
                yield "Loading PyTorch"
                model = DEC(self.count.value, random_state=self.seed)
                steps, training = [], model.steps(self.X)
            else:
                (rule, kind, *hint), (_, earlier, shown) = cause, self._rounds[-1]
                model, steps = copy(earlier), [replace(shown[-1], caption="Before the last hint.")]
                training = model.feedback_steps(self.X, rule=rule, **{kind: [hint]})
            for step in training:
                steps.append(step)
                yield f"Following hint {number}" if number else "Training DEC"
            self._rounds.append((cause, model, steps))
        _, self.estimator, self.steps = self._rounds[len(causes) - 1]
        self._code_view, self._code_extent = steady_view(self.steps)
        return range(len(self.steps))

    def draw(self, step: Step) -> Frame:
        n_hints, hints = len(self.hints), self.estimator.hints_
        placed = np.flatnonzero((hints > 0).any(axis=1))
        sent_away = np.setdiff1d(np.flatnonzero(hints.any(axis=1)), placed)

        def rings(xy: Any) -> list[Mark]:
            return [Dots(xy[placed], style="ring"), Dots(xy[sent_away], style="ring", color="bad")]

        codes, faint = self._code_view.project(step.extras["embedding"]), step.labels < 0
        code_marks = rings(codes)
        if not faint.any():
            centers = self._code_view.project(step.extras["centers"])
            code_marks.insert(0, Dots(centers, np.arange(len(centers))))
        flat = step.extras["embedding"].shape[1] == 2
        inside = Frame(
            step.labels,
            title="Their codes, and the centres",
            points=codes,
            axes=("code 1", "code 2") if flat else self._code_view.names,
            extent=self._code_extent,
            faint=faint,
            marks=code_marks,
        )
        pictures = [Pictures(np.arange(min(N_PICTURES, len(self.X))))] if self.data.image_shape else []
        return Frame(
            step.labels,
            step.caption,
            title="The points",
            facts=[counted(n_hints, "hint")],
            score=("", np.nan) if faint.any() else None,
            faint=faint,
            marks=[*pictures, *rings(self.xy)],
            beside=[inside],
            model=copy(self.estimator),  # Feedback given to `.model` from Python must not change the film.
        )


feedback = FeedbackLab
