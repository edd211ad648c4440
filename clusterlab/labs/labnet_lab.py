"""LabNet's embedding, unfolding epoch by epoch."""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from ..arrays import Floats
from ..metrics import precision_recall
from ..steps import Step
from .embeddings import steady_view
from .frame import Frame, Mark, Pictures, choice, links, slider
from .frame.student import call_student
from .network_lab import NetworkLab
from .pairs_lab import MAX_DRAWN_LINKS
lazy from ..neural.labnet import LabNet
lazy from ..neural.model import is_wide
lazy from ..plots import log_axis, subplots

COUNTS = [2, 4, 8, 16, 30, 60, 90, 160, 300, 500, 1000]
THRESHOLDS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 5.0]
JUDGED_POINTS = 200
PICTURES = 25


class LabNetLab(NetworkLab):
    """Watch must-links pull and cannot-links push. The colours are the true classes, which LabNet never sees.

    With two outputs, which are linear, the picture is the embedding itself. Sixteen sigmoid outputs are
    what S3C2 uses; they are shown on two principal components. `loss` is your own contrastive loss.
    """

    title = "LabNet"
    slider_name = "epoch"
    examples = ("rings", "moons", "iris", "digits")
    match_colors = False
    unlisted = ("outputs",)
    legend = (
        ("─", "ink", "must-link"),
        ("┄", "muted", "cannot-link"),
        ("━", "bad", "on the wrong side of T"),
    )

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        n_constraints: int = 60,
        loss: Callable[..., Any] | None = None,
        **options: Any,
    ) -> None:
        self.threshold = slider("threshold T", THRESHOLDS, 0.3)
        self.threshold.layout.min_width = "240px"
        self.outputs = choice("outputs", [2, 16])
        self.loss = loss and partial(call_student, loss)
        super().__init__(X, y, COUNTS, n_constraints, self.threshold, self.outputs, **options)

    def train(self) -> Generator[str]:
        # Torch first loads here, so that a broken one is explained inside the lab.
        output = "linear" if self.outputs.value == 2 else "sigmoid"
        # Slow enough to watch. Pictures and sigmoids are slower by nature.
        rate = 0.001 if output == "linear" and not is_wide(self.X) else 0.003
        self.labnet = LabNet(
            self.outputs.value, output=output, learning_rate=rate, loss=self.loss, random_state=self.seed
        )
        self.steps: list[Step] = []
        for step in self.labnet.steps(self.X, constraints=self.pairs):
            self.steps.append(step)
            yield f"Training LabNet: epoch {len(self.steps) - 1}"

    def prepare(self) -> Generator[str, None, Sequence[int]]:
        yield from self.train_if_needed(self.outputs.value)
        self.plane, self.extent = steady_view(self.steps)
        self._choose_judged_pairs()
        return range(len(self.steps))

    def _choose_judged_pairs(self) -> None:
        """Pairs that LabNet was not given, if there are true labels to judge them by."""
        self.judged, self.same = self.pairs.pairs, self.pairs.must
        if self.y is not None:
            rows = np.sort(self.stage.scored[self.y[self.stage.scored] >= 0][:JUDGED_POINTS])
            ends, as_number = rows[np.column_stack(np.triu_indices(len(rows), 1))], [len(self.X), 1]
            self.judged = ends[~np.isin(ends @ as_number, self.pairs.pairs @ as_number)]
            self.same = self.y[self.judged[:, 0]] == self.y[self.judged[:, 1]]

    def keep_place(self) -> Any:
        return np.inf if 0 < self.slider.index == len(self.stops) - 1 else self.slider.value

    def frame(self, stop: int) -> Frame:
        step, threshold = self.steps[stop], self.threshold.value
        embedding = step.extras["embedding"]
        precision, recall = precision_recall(_squared(embedding, self.judged), self.same, THRESHOLDS)
        at = THRESHOLDS.index(threshold)
        with np.errstate(invalid="ignore"):
            f_measure = 2 * precision[at] * recall[at] / (precision[at] + recall[at])
        labels = np.zeros(len(self.X), dtype=np.int64) if self.y is None else self.y
        xy = self.plane.project(embedding)
        shares = f"precision {precision[at]:.0%} · recall {recall[at]:.0%}".replace("nan%", "undefined")
        judged = "given" if self.y is None else "new"
        return Frame(
            labels,
            f"{step.caption} Scored on {judged} pairs."
            if len(self.pairs)
            else "With no pairs there is nothing to learn. Click some, or pass constraints.",
            facts=[] if step.objective is None else [f"loss {step.objective:.4f}"],
            score=(f"{shares} · pair F1", float(f_measure)),  # A lecture hides all three.
            title="The data" if self.y is None else "The data, by true class",
            marks=self.link_marks(self.pairs, None),
            beside=[
                Frame(
                    labels,
                    title="The embedding h(x)",
                    points=xy,
                    axes=("h₁", "h₂") if self.outputs.value == 2 else ("component 1", "component 2"),
                    extent=self.extent,
                    marks=self._embedded_marks(xy, _squared(embedding, self.pairs.pairs) < threshold),
                )
            ],
            cursors={"x": stop, "x2": threshold},
            traces={1: {"y": precision.round(3)}, 2: {"y": recall.round(3)}},
            model=self.labnet,
            constraints=self.pairs,
        )

    def _embedded_marks(self, xy: Floats, linked: Any) -> list[Mark]:
        """Only the given pairs that T gets wrong, as the others would hide the points."""
        wrong = self.pairs[linked != self.pairs.must][:MAX_DRAWN_LINKS]
        style = {"color": "bad", "width": 1, "opacity": 0.5}
        marks: list[Mark] = [
            links(xy, wrong.must_link, **style),
            links(xy, wrong.cannot_link, dashed=True, **style),
        ]
        return [*marks, Pictures(self.stage.scored[:PICTURES])] if self.data.image_shape else marks

    def chart(self) -> Figure:
        """The loss by epoch, above this epoch's precision and recall over T."""
        figure = subplots(2, 1, vertical_spacing=0.3, row_heights=[0.42, 0.58])
        figure.add_scatter(
            y=[step.objective for step in self.steps], name="loss", showlegend=False, row=1, col=1
        )
        for name, dash in [("precision", "solid"), ("recall", "dash")]:
            figure.add_scatter(x=THRESHOLDS, y=[], name=name, mode="lines", line_dash=dash, row=2, col=1)
        return figure.update_layout(
            xaxis_title="epoch",
            yaxis={"title": "loss", "rangemode": "tozero"},
            xaxis2=log_axis(THRESHOLDS) | {"title": "threshold T", "range": np.log10([0.001, 5]).tolist()},
            yaxis2={"title": "score", "range": [-0.02, 1.02]},
            legend={"y": 0.42, "font_size": 11},
        )


def _squared(embedding: Floats, pairs: Any) -> Floats:
    gaps = embedding.take(pairs[:, 0], axis=0) - embedding.take(pairs[:, 1], axis=0)
    return np.einsum("ij,ij->i", gaps, gaps)


labnet = LabNetLab
