"""S3C2 over its threshold T and the number of pairs."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.base import clone
lazy from plotly.graph_objects import Figure

from ..arrays import NOISE
from ..projection import default_view
from .frame import Frame
from .frame.controls import nearest, rounded
from .frame.student import call_student
from .network_lab import NetworkLab
lazy from ..neural.clunet import CluNet
lazy from ..neural.s3c2 import S3C2
lazy from ..plots import log_axis, subplots

COUNTS = [0, 4, 8, 12, 16, 20, 24, 30, 40, 50, 60, 70, 80, 90, 100, 120, 140, 160, 200, 300, 500, 1000]
STOPS = 25
HISTOGRAM_POINTS = 400


def narrated[Result](training: Generator[Any, None, Result]) -> Generator[str, None, Result]:
    """Turn a training's progress into notes for the lab, and pass on its result."""
    while True:
        try:
            progress = next(training)
        except StopIteration as end:
            return end.value
        yield f"Training {progress.title}: {progress.done / progress.total:.0%}"


class S3C2Lab(NetworkLab):
    """Drag T and watch it cut LabNet's pair distances. Each T has a CluNet of its own.

    `loss` is your own misclassification loss for CluNet. `model` is an `S3C2` whose settings the lab uses.
    """

    title = "S3C2"
    slider_name = "threshold T"
    examples = ("smiley", "iris", "moons", "rings", "spirals")

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        n_constraints: int = 100,
        loss: Callable[..., Any] | None = None,
        model: Any = None,
        **options: Any,
    ) -> None:
        self.template, self.loss = model, loss
        super().__init__(X, y, COUNTS, n_constraints, **options)

    def train(self) -> Generator[str]:
        # Torch first loads here, so that a broken one is explained inside the lab.
        self.trained, self.models = clone(self.template or S3C2()), dict[float, Any]()
        self.trained.set_params(n_clusters=self.n_clusters, random_state=self.seed, verbose=False)
        if self.loss:
            clunet = self.trained.clunet or CluNet()
            self.trained.clunet = clunet.set_params(loss=partial(call_student, self.loss))
        yield from narrated(self.trained.train_labnet(self.X, constraints=self.pairs))

    def prepare(self) -> Generator[str, None, Sequence[float]]:
        yield from self.train_if_needed(self.n_clusters)
        embedding = self.trained.embedding_.astype(float)
        self.embedded = default_view(embedding).project(embedding)
        rows = self.stage.scored[:HISTOGRAM_POINTS]
        self.sampled = rows if self.y is None else rows[self.y[rows] != NOISE]  # Noise is no class.
        self.distances = pdist(embedding[self.sampled], "sqeuclidean")
        self.same = None if self.y is None else pdist(self.y[self.sampled, None]) == 0
        largest = 1.01 * self.distances.max(initial=0) or 1.0
        return rounded(np.geomspace(min(1e-4, largest / 1e4), largest, STOPS))

    def opening_stop(self) -> int:
        return nearest(self.stops, 0.1 if self.trained.threshold == "auto" else self.trained.threshold)

    def frames(self, order: Iterator[int]) -> Iterator[tuple[int, Frame] | str]:
        # The frame on screen comes first. The other CluNets then train as one batch.
        for batch in [next(order)], order:
            stops = list(batch)
            new = [self.stops[stop] for stop in stops if self.stops[stop] not in self.models]
            if new:
                models = yield from narrated(self.trained.train_clunets(self.X, new))
                self.models.update(zip(new, models, strict=True))
            yield from super().frames(iter(stops))

    def frame(self, stop: int) -> Frame:
        threshold = self.stops[stop]
        model = self.models[threshold]
        share = np.sum(self.distances < threshold) / max(self.distances.size, 1)
        labels = model.labels_
        right = (
            f"With {self.n_clusters} clusters of equal size, {1 / self.n_clusters:.0%} would be right."
            if self.same is None or not self.same.size
            else f"In truth {self.same.mean():.0%} belong together."
        )
        return Frame(
            labels,
            f"LabNet calls {share:.0%} of all pairs must-link, those with d² below T. {right}",
            title="CluNet's clusters",
            marks=self.link_marks(self.pairs, labels),
            beside=[
                Frame(
                    labels,
                    title="LabNet's embedding",
                    points=self.embedded,
                    axes=("component 1", "component 2"),
                )
            ],
            model=model,
            constraints=self.pairs,
        )

    def chart(self) -> Figure:
        """The score over T, above the pair distances that T cuts."""
        score = super().chart()
        figure = subplots(2, 1, shared_xaxes=True, vertical_spacing=0.2, row_heights=[0.55, 0.45])
        figure.add_trace(score.data[0].update(showlegend=False), row=1, col=1)
        kinds = {"all pairs": self.distances}
        if self.same is not None:
            kinds = {"same class": self.distances[self.same], "different": self.distances[~self.same]}
        edges = np.geomspace(self.stops[0], self.stops[-1], 41)
        for name, distances in kinds.items():
            counts = np.histogram(distances.clip(edges[0], edges[-1]), edges)[0]
            figure.add_scatter(
                x=edges, y=np.append(counts, 0), name=name, line_shape="hv", fill="tozeroy", row=2, col=1
            )
        axis = log_axis(self.stops)
        axis["ticktext"][0] = ""  # The longest label, which leaves no room for the others in a lecture.
        figure.update_xaxes(axis, tickangle=0)
        return figure.update_layout(
            yaxis={"title": score.layout.yaxis.title, "range": score.layout.yaxis.range},
            yaxis2={"title": "pairs", "showticklabels": False},
            xaxis2_title="d², cut at threshold T",
            legend={"y": 0.36, "font_size": 11},
        )


s3c2 = S3C2Lab
