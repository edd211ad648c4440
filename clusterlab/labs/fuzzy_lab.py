"""Fuzzy c-means, from hard borders to none."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from ..classic.fuzzy import FuzzyCMeans
from .cluster_count import ClusterCount
from .frame import Dots, Frame, Lab
lazy from ..plots import lines, log_axis

FUZZIFIERS = [1.05, *(np.arange(11, 21) / 10), *(np.arange(22, 31, 2) / 10), 3.5, 4, 5, 6, 8, 10]


class FuzzyLab(Lab):
    """Drag the fuzzifier. Each point's colour is a blend, by its memberships."""

    title = "Fuzzy c-means"
    slider_name = "fuzzifier"
    examples = ("blobs", "uniform", "unequal", "iris")
    legend = (("⬤", "ink", "centre"), ("○", "ink", "no membership above a half"))

    def __init__(
        self, X: Any = None, y: Any = None, *, n_clusters: int | None = None, **options: Any
    ) -> None:
        self.count = ClusterCount(n_clusters)
        super().__init__(X, y, own_controls=[self.count.slider], **options)

    def fit_controls(self) -> None:
        self.count.suit(self.data)

    def prepare(self) -> Sequence[float]:
        return FUZZIFIERS

    def opening_stop(self) -> int:
        return FUZZIFIERS.index(2)

    def frame(self, stop: int) -> Frame:
        k = self.count.value
        model = FuzzyCMeans(k, fuzzifier=self.stops[stop], random_state=self.seed).fit(self.X)
        largest = model.memberships_.max(axis=1)
        return Frame(
            model.labels_,
            f"On average a point gives {largest.mean():.0%} to its favourite cluster. "
            f"{np.sum(largest <= 0.5):,} points give no cluster more than half.",
            marks=[Dots(self.view.project(model.cluster_centers_), np.arange(k))],
            memberships=model.memberships_,
            hollow=largest <= 0.5,
            model=model,
        )

    def chart(self) -> Figure:
        largest = np.full(len(self.stops), np.nan)
        for stop, frame in self.film.frames.items():
            if frame.memberships is not None:
                largest[stop] = frame.memberships.max(axis=1).mean()
        curves = {"largest share": largest, self.stage.score_name: self.film.scores}
        figure = lines(list(self.stops), curves, x="fuzzifier", y="mean share, or score")
        return figure.update_xaxes(log_axis(self.stops)).update_yaxes(rangemode="tozero")


fuzzy = FuzzyLab
