"""Agglomerative clustering, one merge at a time, beside its dendrogram."""

from collections.abc import Generator, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull, QhullError
lazy from plotly.graph_objects import Figure

from ..arrays import Floats, Ints
from ..classic.hac import HAC, cut_tree, merge_caption
from ..classic.linkage import LINKAGES
from ..datasets import Dataset
from ..datasets.scenes import blobs_with
from ..distances import Distance
from ..plots.trees import MAX_LEAVES, Dendrogram
from .examples import drawn_or_iris
from .frame import Frame, Lab, Lines, Mark, choice
from .student_linkage import Linkage, link_by_function

MAX_OUTLINES = 40
MAX_PAIRS_SEARCHED = 1_000_000


class HACLab(Lab):
    """Drag "merges", or click a height in the dendrogram.

    `function(A, B)`, the distance between two clusters as arrays of points, becomes the linkage "yours".
    """

    title = "Agglomerative clustering"
    slider_name = "merges"
    examples = ("blobs", "bridge", "outlier", "moons", "inversion", "iris")
    legend = (("○", "ink", "still alone"), ("━", "accent", "the last merge"))
    match_colors = False
    seeded = False

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        linkage: str = "average",
        metric: str = "euclidean",
        function: Linkage | None = None,
        **options: Any,
    ) -> None:
        self.function = function
        self.linkage = choice(
            "linkage", [*LINKAGES, *["yours"] * bool(function)], "yours" if function else linkage
        )
        self.metric = choice(
            "distance", dict.fromkeys(["euclidean", "manhattan", "chebyshev", metric]), metric
        )
        own_controls = [self.linkage] if function else [self.linkage, self.metric]
        super().__init__(X, y, own_controls=own_controls, **options)

    def example(self, name: str) -> Dataset:
        if name in ("bridge", "outlier"):
            return blobs_with(name)
        if name == "inversion":
            X = np.array([[0, 0], [2, 0], [1, 1.8], [6, 0], [8.3, 0.2]])
            return Dataset(name, X, np.array([0, 0, 0, 1, 1]), ["x", "y"])
        return drawn_or_iris(name, 60 if name == "blobs" else 100)

    def prepare(self) -> Generator[str, None, Sequence[int]]:
        n = len(self.X)
        if self.function and self.linkage.value == "yours":
            self.tree = yield from link_by_function(self.X, self.function)
        else:
            self.tree = self._estimator(1).fit(self.X).linkage_matrix_
        self.dendrogram, self._lineage = Dendrogram(self.tree), lineage(self.tree)
        self._outlines: dict[tuple[int, int], Lines] = {}  # By a cluster's number and size.
        # Every merge that the dendrogram shows is a stop, and so are a few of the earlier ones.
        hidden = max(n - MAX_LEAVES, 0)
        return np.union1d(np.linspace(0, hidden, 20, dtype=int), range(hidden, n)).tolist()

    def _estimator(self, n_clusters: int) -> HAC:
        return HAC(n_clusters, linkage=self.linkage.value, metric=self.metric.value)

    def opening_stop(self) -> int:
        return max(len(self.stops) - (self.data.n_classes or 3), 0)

    def _labels_after(self, merges: int) -> Ints:
        """Numbered so that at each merge the larger cluster keeps its colour."""
        labels = cut_tree(self.tree, len(self.X) - merges)
        eldest = np.full(labels.max() + 1, len(labels))
        np.minimum.at(eldest, labels, self._lineage)
        return eldest[labels]

    def frame(self, stop: int) -> Frame:
        merges = self.stops[stop]
        labels, k = self._labels_after(merges), len(self.X) - merges
        sizes = np.bincount(labels)
        groups = np.flatnonzero(sizes > 1).tolist()
        marks = [self._outline(labels, group) for group in groups] if len(groups) <= MAX_OUTLINES else []
        caption = "Start: every point is a cluster of its own."
        if merges:
            caption = merge_caption(self.tree, merges - 1)
            marks.append(self._last_merge(labels, k))
        return Frame(
            labels,
            caption,
            marks=marks,
            hollow=sizes[labels] == 1,
            cursors={"y": self.dendrogram.cut_height(k)},
            traces=dict(enumerate(self.dendrogram.lines(labels))),
            model=None if self.linkage.value == "yours" else partial(self._estimator(k).fit, self.X),
        )

    def _outline(self, labels: Ints, cluster: int) -> Mark:
        xy = self.xy[labels == cluster]
        if (key := (cluster, len(xy))) not in self._outlines:
            try:
                corners = xy[ConvexHull(xy).vertices]
            except QhullError:  # The points lie on a line.
                corners = xy[np.lexsort(xy.T)[[0, -1]]]
            self._outlines[key] = Lines(
                [*corners, corners[0]], cluster=cluster, width=1, opacity=0.6, fill=0.1
            )
        return self._outlines[key]

    def _last_merge(self, labels: Ints, k: int) -> Mark:
        """A line between the two points that decided the merge, or else between the two means."""
        absorbed = self._labels_after(len(labels) - k - 1) == k
        a, b = np.flatnonzero(absorbed), np.flatnonzero(~absorbed & (labels == labels[absorbed][0]))
        if self.linkage.value in ("single", "complete") and len(a) * len(b) <= MAX_PAIRS_SEARCHED:
            distance = Distance(self.X, self.metric.value)
            table = distance.across(distance.encode(self.X[a]), distance.encode(self.X[b]))
            i, j = np.divmod(table.argmin() if self.linkage.value == "single" else table.argmax(), len(b))
            a, b = a[[i]], b[[j]]
        return Lines([self.xy[a].mean(axis=0), self.xy[b].mean(axis=0)], "accent", width=3, above=True)

    def chart(self) -> Figure:
        return self.dendrogram.figure()


def lineage(tree: Floats) -> Ints:
    """A number for each point, such that the least in each cluster of a cut into k runs from 0 to k - 1.

    A cluster is led by the leader of its larger part. The other leader's number tells when it stood down.
    """
    n = len(tree) + 1
    leaders, sizes, numbers = list(range(n)), [1] * n + tree[:, 3].tolist(), np.zeros(n, dtype=int)
    for t, pair in enumerate(tree[:, :2].astype(int).tolist()):
        smaller, larger = sorted(pair, key=sizes.__getitem__)
        leaders.append(leaders[larger])
        numbers[leaders[smaller]] = n - 1 - t
    return numbers


hac = HACLab
