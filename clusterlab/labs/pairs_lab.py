"""What the labs with pairs share: sampling them, clicking more, and drawing them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Ints
from ..constraints import Constraints, check_constraints
from ..datasets import Dataset
from ..validation import check_cluster_count
from .cluster_count import GIVEN_CLUSTERS
from .frame import Gesture, Lab, Mark, Tool, links

MAX_DRAWN_LINKS = 300


class PairsLab(Lab):
    """Its pairs are the given `constraints`, or else a sample from the true labels, plus those clicked."""

    legend: Sequence[tuple[str, str, str]] = (
        ("─", "ink", "must-link"),
        ("╌", "ink", "cannot-link"),
        ("━", "bad", "broken"),
    )

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        constraints: Constraints | None = None,
        n_clusters: int | None = None,
        balanced: bool = False,
        **options: Any,
    ) -> None:
        GIVEN_CLUSTERS.check("n_clusters", n_clusters)
        self._given, self._n_clusters, self.balanced = constraints, n_clusters, balanced
        super().__init__(X, y, **options)

    def take(self, data: Dataset) -> Dataset:
        check_constraints(self._given, len(data.X))
        check_cluster_count(data.X, self._n_clusters or 1)
        return data

    @property
    def n_clusters(self) -> int:
        return self._n_clusters or self.data.n_classes or 3

    @property
    def clicked(self) -> Constraints:
        return self.edits.get("clicked", Constraints())

    def supply(self, most: int, wrong: float = 0.0, draw: int = 0) -> Constraints:
        """The pairs of which a slider takes prefixes: all those given, or a sample of up to `most`."""
        if self._given is not None or self.y is None:
            return self._given or Constraints()
        sizes = np.bincount(self.y[self.y >= 0])
        every, together = sizes.sum() * (sizes.sum() - 1) // 2, np.sum(sizes * (sizes - 1) // 2)
        balanced = self.balanced and 0 < together < every
        count = int(min(most, 2 * min(together, every - together) if balanced else every))
        return Constraints.sample(
            self.y, count, balanced=balanced, wrong=wrong, random_state=self.seed + draw
        )

    def tools(self) -> list[Tool]:
        return [
            Tool("Must-link", "pair", partial(self._link_up, True), "Click two points that belong together."),
            Tool("Cannot-link", "pair", partial(self._link_up, False), "Click two points that belong apart."),
            *super().tools(),
        ]

    def _link_up(self, must: bool, gesture: Gesture) -> None:
        others = self.clicked[~(self.clicked.pairs == sorted(gesture.rows)).all(axis=1)]
        self.edit(clicked=others + Constraints.from_arrays([gesture.rows], [must]))

    def link_marks(self, pairs: Constraints, labels: Ints | None) -> list[Mark]:
        """Kept pairs fade as they grow in number. Clicked and broken ones stand out."""
        broken = pairs[:0] if labels is None else pairs[pairs.broken(labels)]
        opacity = float(np.clip(2.2 / np.sqrt(len(pairs) + 1), 0.14, 0.9))
        layers: list[tuple[Constraints, dict[str, Any]]] = [
            (pairs, {"color": "ink", "width": 1, "opacity": opacity}),
            (self.clicked, {"color": "accent", "width": 2.5, "above": True}),
            (broken, {"color": "bad", "width": 1.5, "opacity": 0.85}),
        ]
        marks: list[Mark] = []
        for layer, style in layers:
            drawn = layer[-MAX_DRAWN_LINKS:]
            marks.append(links(self.xy, drawn.cannot_link, dashed=True, **style))
            marks.append(links(self.xy, drawn.must_link, **style))
        return marks
