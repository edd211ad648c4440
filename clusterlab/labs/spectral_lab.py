"""The graph, its eigenvalues and the embedding, as sigma moves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
lazy from plotly.graph_objects import Figure

from ..classic.njw import NJW
from ..classic.normalized_cut import NormalizedCut
from ..datasets import Dataset
from ..graphs import bisect, leading_eigenvectors, nearest_neighbors
from ..projection import default_view
from .cluster_count import ClusterCount
from .examples import drawn_or_iris
from .frame import Frame, Lab, choice, links, slider
from .frame.controls import rounded
lazy from ..plots import log_axis

MAX_DRAWN_EDGES = 1500
FAINTEST_DRAWN = 0.02
SMALLEST_SHOWN = 1e-9


class SpectralLab(Lab):
    """Drag sigma, the distance over which an edge's weight fades. `method` is "NJW" or "Ncut"."""

    title = "Spectral clustering"
    slider_name = "sigma"
    examples = ("rings", "moons", "smiley", "blobs", "densities", "iris")
    legend = (("─", "muted", f"edges heavier than {FAINTEST_DRAWN} (a sample)"), ("◯", "accent", "radius σ"))

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        n_clusters: int | None = None,
        method: str = "NJW",
        **options: Any,
    ) -> None:
        self.count = ClusterCount(n_clusters)
        self.n_neighbors = slider("neighbours", [3, 5, 10, 20, 50, 100], 100)
        self.method = choice("method", ["NJW", "Ncut"], method)
        super().__init__(X, y, own_controls=[self.n_neighbors, self.count.slider, self.method], **options)

    def example(self, name: str) -> Dataset:
        return drawn_or_iris(name, 300)

    def fit_controls(self) -> None:
        self.count.suit(self.data)
        self.n_neighbors.value = 100 if len(self.X) <= 500 else 20 if len(self.X) <= 2000 else 10

    def prepare(self) -> Sequence[float]:
        distances = nearest_neighbors(self.X, 5)[0]
        usual = float(np.median(distances[distances > 0])) if distances.any() else 1.0
        return rounded(np.geomspace(usual / 6, usual * 12, 24))

    def opening_stop(self) -> int:
        return 12

    def frame(self, stop: int) -> Frame:
        k, sigma = self.count.value, self.stops[stop]
        settings = {"n_neighbors": self.n_neighbors.value, "sigma": sigma}
        model: Any
        if self.method.value == "NJW":
            model = NJW(k, **settings, random_state=self.seed).fit(self.X)
            values, view = model.eigenvalues_, default_view(model.embedding_)
            axes = ("eigenvector 1", "eigenvector 2") if k <= 2 else view.names
            extent = (-1.1, 1.1, -1.1, 1.1)
            places = view.project(model.embedding_)
            seen = Frame(model.labels_, title="what k-means sees", points=places, axes=axes, extent=extent)
        else:
            model = NormalizedCut(k, **settings).fit(self.X)
            values = 1 - leading_eigenvectors(model.affinity_matrix_, k + 4).values
            line = bisect(model.affinity_matrix_).positions
            places = np.column_stack([line.argsort().argsort() / len(line), line / (np.ptp(line) or 1)])
            axes = ("share of points passed", "y, from eigenvector 2")
            seen = Frame(model.labels_, title="the sweep for the first cut", points=places, axes=axes)

        upper = sparse.triu(model.affinity_matrix_).tocoo()
        edges = np.column_stack([upper.row, upper.col])[upper.data > FAINTEST_DRAWN]
        drawn = edges[np.random.default_rng(0).permutation(len(edges))[:MAX_DRAWN_EDGES]]
        listed = ", ".join(f"{value:.2g}" if value > SMALLEST_SHOWN else "0" for value in values[: k + 1])
        return Frame(
            model.labels_,
            f"{len(edges):,} edges weigh over {FAINTEST_DRAWN}. The smallest eigenvalues are {listed}.",
            title="the graph",
            marks=[links(self.xy, drawn, color="muted", width=0.6, opacity=0.5)],
            radius=sigma,
            beside=[seen],
            cursors={"x2": sigma},
            traces={1: {"x": np.arange(len(values)) + 1, "y": values.clip(SMALLEST_SHOWN)}},
            model=model,
        )

    def chart(self) -> Figure:
        both, k = self.above_score("eigenvalue", shares_x=False), self.count.value
        marker = {"size": 9, "symbol": ["circle"] * k + ["circle-open"] * 4}
        both.add_scatter(x=[], y=[], name="eigenvalue", mode="markers", marker=marker, row=1, col=1)
        ticks = {"tickvals": [SMALLEST_SHOWN, 1e-6, 1e-3, 1], "ticktext": ["≈ 0", "10⁻⁶", "10⁻³", "1"]}
        return both.update_layout(
            xaxis={"title": "number (solid: the first k)", "range": [0.5, k + 4.5], "dtick": 1 + k // 7},
            yaxis={"type": "log", "range": [-9.6, 0.6], **ticks},
            xaxis2=log_axis(self.stops),
        )


spectral = SpectralLab
