"""DBSCAN and BIRCH at their best, as thumbnails to set beside another method."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
lazy from sklearn.cluster import Birch  # Slow to import.

from ..arrays import Ints
from ..classic.dbscan import DBSCAN
from ..classic.hac import HAC
from .dbscan_ranges import epsilon_range
from .frame import Frame
from .frame.stage import Stage


class Rivals:
    """Each tries several values of its radius and shows the best-scoring, which flatters it.

    Only BIRCH's last step depends on k, so all else is done once for the data on `stage`.
    """

    def __init__(self, stage: Stage) -> None:
        self.stage, self.X = stage, stage.data.X

    @cached_property
    def dbscan(self) -> Frame:
        return self._best("DBSCAN", DBSCAN(min_samples=5).sweep(self.X, eps=epsilon_range(self.X, 30)[0]))

    def birch(self, k: int) -> Frame:
        results = []
        for tree in self._birch_trees:
            balls = tree.subcluster_centers_
            groups = HAC(k, linkage="ward").fit_predict(balls) if len(balls) > k else np.arange(len(balls))
            results.append(groups[tree.labels_])
        return self._best("BIRCH", results)

    @cached_property
    def _birch_trees(self) -> list[Any]:
        spread = float(np.sqrt(self.X.var(axis=0).sum()))
        return [Birch(threshold=share * spread or 1, n_clusters=None).fit(self.X) for share in (0.1, 0.2)]

    def _best(self, name: str, results: Iterable[Ints]) -> Frame:
        labels = max(results, key=lambda labels: np.nan_to_num(self.stage.score(labels), nan=-1))
        return Frame(labels, title=f"{name} at its best", small=True)
