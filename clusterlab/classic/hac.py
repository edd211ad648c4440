"""Hierarchical agglomerative clustering (Sneath, 1957; Ward, 1963; Lance and Williams, 1967)."""

from collections.abc import Iterator

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..arrays import Floats, Ints, ranks
from ..distances import MAX_MATRIX_ROWS, Metric
from ..steps import Step
from ..validation import at_least, one_of, whole
from .by_distance import DistanceClusterer
from .linkage import LINKAGES, link_distances, link_points

MAX_POINTS_WITHOUT_TABLE = 50_000
MAX_FEATURES_WITHOUT_TABLE = 64  # With more, measuring a pair again costs more than looking it up.


class HAC(DistanceClusterer):
    """Start with each point alone, and merge the closest two clusters until `n_clusters` are left.

    `linkage` says how far apart two clusters are: "single" (their closest pair), "complete" (farthest pair),
    "average" (mean over pairs), "centroid" (between their means) or "ward" (the root of twice the rise in
    SSE that merging them causes). `metric` is any of `cl.distances`, or "precomputed"; the last two linkages
    need "euclidean", so "auto" is Ward's there and average otherwise. With `n_clusters=None`, merging stops
    before the first merge at `distance_threshold` or above, even if a later centroid merge is lower.

    The whole tree is kept: `linkage_matrix_` has SciPy's format, and `cut` gives any number of clusters.
    Time grows as n² on ordinary data. It takes 10,000 points, or 50,000 for single, centroid and Ward
    linkage on up to 64 Euclidean features, which need no table of distances.

    >>> HAC(n_clusters=2, linkage="single").fit([[0], [2], [5], [9], [14.5]]).distances_
    array([2. , 3. , 4. , 5.5])
    """

    _allowed = DistanceClusterer._allowed | {
        "n_clusters": whole(1) | one_of(None),
        "linkage": one_of("auto", *LINKAGES),
        "distance_threshold": at_least(0) | one_of(None),
    }
    _instead = "KMeans or DBSCAN"

    def __init__(
        self,
        n_clusters: int | None = 2,
        *,
        linkage: str = "auto",
        metric: Metric = "euclidean",
        p: float = 2,
        distance_threshold: float | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage
        self.metric = metric
        self.p = p
        self.distance_threshold = distance_threshold

    def _chosen_linkage(self) -> str:
        euclidean = self._distance.p == 2 and self.metric != "precomputed"
        if self.linkage in ("centroid", "ward") and not euclidean:
            raise ValueError(
                f'{self.linkage.capitalize()} linkage takes means, so it needs metric="euclidean". With '
                'another metric use linkage="single", "complete" or "average".'
            )
        return self.linkage if self.linkage != "auto" else "ward" if euclidean else "average"

    def _needs_table(self) -> bool:
        return (
            self._chosen_linkage() in ("complete", "average")
            or self._distance.p != 2
            or self.metric == "precomputed"
            or self.n_features_in_ > MAX_FEATURES_WITHOUT_TABLE
        )

    def _most_points(self) -> int:
        return MAX_MATRIX_ROWS if self._needs_table() else MAX_POINTS_WITHOUT_TABLE

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        if (self.n_clusters is None) == (self.distance_threshold is None):
            raise ValueError("Give either n_clusters, or distance_threshold with n_clusters=None.")
        n, linkage = len(X), self._chosen_linkage()
        tree = (
            link_distances(self._condensed(X), n, linkage) if self._needs_table() else link_points(X, linkage)
        )
        self.linkage_matrix_, self.children_, self.distances_ = tree, tree[:, :2].astype(int), tree[:, 2]
        too_high = np.append(self.distances_ >= (self.distance_threshold or 0), True)
        self.n_clusters_ = self.n_clusters or n - int(too_high.argmax())
        self.labels_ = cut_tree(tree, self.n_clusters_)
        if watch:
            yield from merge_steps(tree, n - self.n_clusters_)

    def cut(self, n_clusters: int) -> Ints:
        """The labels at the moment when `n_clusters` were left."""
        check_is_fitted(self, "labels_")
        whole(1).check("n_clusters", n_clusters)
        if n_clusters > len(self.labels_):
            raise ValueError(f"The tree has {len(self.labels_)} points. Ask for at most that many clusters.")
        return cut_tree(self.linkage_matrix_, n_clusters)


def cut_tree(tree: Floats, n_clusters: int) -> Ints:
    """Make all but the last `n_clusters - 1` merges. Clusters are numbered in order of their first rows."""
    n = len(tree) + 1
    top = np.arange(2 * n - n_clusters)
    top[tree[: n - n_clusters, :2].astype(int)] = top[n:, None].copy()
    for _ in range(n.bit_length()):  # Each round doubles how far up the tree every node points.
        top = top[top]
    _, first_rows, labels = np.unique(top[:n], return_index=True, return_inverse=True)
    return ranks(first_rows)[labels]


def merge_steps(tree: Floats, n_merges: int) -> Iterator[Step]:
    """The start, and the moment after each of the first merges. Clusters are numbered as in `cut_tree`."""
    n = len(tree) + 1
    labels, member = np.arange(n), list(range(n))  # One point of each node of the tree.
    yield Step(labels.copy(), f"Start: each of the {n} points is a cluster.")
    for t, (a, b) in enumerate(tree[:n_merges, :2].astype(int).tolist()):
        kept, gone = sorted((labels[member[a]], labels[member[b]]))
        member.append(member[a])
        labels[labels == gone] = kept
        labels -= labels > gone
        yield Step(labels.copy(), merge_caption(tree, t), float(tree[t, 2]), {"merge": t})


def merge_caption(tree: Floats, t: int) -> str:
    """Merge t, counted from 0, in words."""
    n, height = len(tree) + 1, float(tree[t, 2])
    a, b = (1 if child < n else int(tree[int(child) - n, 3]) for child in tree[t, :2].tolist())
    caption = f"Merge {t + 1}: clusters of size {max(a, b)} and {min(a, b)} join at height {height:.3g}."
    if t and height < tree[t - 1, 2] * (1 - 1e-9):
        caption += " That is lower than the merge before: an inversion."
    return caption
