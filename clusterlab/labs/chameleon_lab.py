"""Chameleon's three phases, beside DBSCAN and BIRCH."""

from collections.abc import Generator, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
lazy from plotly.graph_objects import Figure

from ..arrays import Bools
from ..classic.chameleon import Chameleon
from ..datasets import Dataset, load
from ..datasets.scenes import dumbbell, town_and_country
from ..steps import Step
from .cluster_count import ClusterCount
from .frame import Frame, Lines, StepsLab, links, slider
from .rivals import Rivals

MAX_DRAWN_EDGES = 6000


class ChameleonLab(StepsLab):
    """Step through the graph, its partition and the merges.

    DBSCAN and BIRCH are shown at the best-scoring of several values of their radius, which flatters them.
    """

    title = "Chameleon"
    examples = ("town and country", "dumbbell", "smiley", "spirals", "densities", "moons", "stripes")
    legend = (("─", "muted", "edge"), ("─", "bad", "just cut"), ("─", "ink", "just joined"))
    match_colors, seeded = True, False

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        n_clusters: int | None = None,
        n_neighbors: int = 15,
        alpha: float = 2.0,
        **options: Any,
    ) -> None:
        self.count = ClusterCount(n_clusters)
        self.n_neighbors = slider("neighbours", [2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 80, 120], n_neighbors)
        self.alpha = slider("alpha", [0, 0.5, 1, 2, 3, 5, 8, 15, 30], alpha)
        self.rivals: Rivals | None = None
        super().__init__(X, y, own_controls=[self.n_neighbors, self.alpha, self.count.slider], **options)

    def example(self, name: str) -> Dataset:
        if name == "town and country":
            return town_and_country()
        return dumbbell() if name == "dumbbell" else load(name, noise=0.05)

    def fit_controls(self) -> None:
        self.count.suit(self.data)

    def opening_stop(self) -> int:
        return len(self.stops) - 1

    def run(self) -> Iterable[Step]:
        self.estimator = Chameleon(
            self.count.value, n_neighbors=self.n_neighbors.value, alpha=self.alpha.value
        )
        return self.estimator.steps(self.X)

    def prepare(self) -> Generator[str, None, Sequence[int]]:
        stops = yield from super().prepare()
        upper = sparse.triu(self.estimator.affinity_matrix_).tocoo()
        self.edges = np.column_stack([upper.row, upper.col])[np.argsort(upper.data)]
        if self.rivals is None or self.rivals.stage.data is not self.data:
            self.rivals = Rivals(self.stage)
        yield "Running DBSCAN and BIRCH"
        self.thumbnails = [self.rivals.dbscan, self.rivals.birch(self.count.value)]
        return stops

    def frame(self, stop: int) -> Frame:
        step, before = self.steps[stop], self.steps[max(stop - 1, 0)]
        phase = step.extras["phase"]
        inside, was_inside = (np.equal(*each.labels[self.edges].T) for each in (step, before))
        marks: list[Lines] = []
        if phase == "graph":
            marks = [self._links(inside, color="muted", width=0.6, opacity=0.6)]
        elif phase == "partition":
            marks = [self._links(was_inside & ~inside, color="bad", above=True)]
        elif phase == "merge":
            marks = [self._links(inside & ~was_inside, color="ink", width=1, above=True)]
        return Frame(step.labels, step.caption, marks=marks, beside=self.thumbnails, model=self.estimator)

    def _links(self, chosen: Bools, **style: Any) -> Lines:
        """Of too many edges, every so-many-th is drawn. They are sorted, so the lightest is among them."""
        edges = self.edges[chosen]
        return links(self.xy, edges[:: 1 + len(edges) // MAX_DRAWN_EDGES], **style)

    def chart(self) -> Figure:
        done = {stop: step.extras["merge"] for stop, step in enumerate(self.steps) if "merge" in step.extras}
        both = self.above_score("merged pair").update_traces(showlegend=False)
        for name, values, dash in [
            ("RI", [merge.interconnectivity for merge in done.values()], "solid"),
            ("RC", [merge.closeness for merge in done.values()], "dot"),
        ]:
            both.add_scatter(x=list(done), y=values, name=name, mode="lines", line_dash=dash, row=1, col=1)
        legend = {"x": 0.02, "y": 1, "yanchor": "top", "orientation": "v"}
        return both.update_layout(showlegend=True, legend=legend, yaxis_rangemode="tozero")


chameleon = ChameleonLab
