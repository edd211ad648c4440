"""What the labs with seeds share: sampling them, planting more, and choosing a method."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..arrays import NOISE, Ints
from ..constrained.seeded.kmeans import SeededKMeans
from ..constrained.seeded.mcssgc import MCSSGC
from ..constrained.seeded.ssdbscan import SSDBSCAN
from ..constrained.seeded.ssgc import SSGC
from ..constraints import Constraints
from ..datasets import Dataset, load
from ..experiments.knowledge import sample_seeds
from ..validation import check_seeds
from .frame import Dots, Gesture, Mark, Tool, choice
from .pairs_lab import PairsLab

METHODS = ["seeded k-means", "pinned k-means", "SSDBSCAN", "SSGC", "MCSSGC"]
MAX_SEEDS = 30


class PlantingLab(PairsLab):
    """Its seeds are the given `seeds`, or else a sample from the true labels, and those clicked.

    A subclass has a slider named "seeds", which says how many of the former to use.
    """

    match_colors = False
    examples = ("stripes", "smiley", "densities", "blobs", "moons", "iris")
    legend = (("⬤", "ink", "seed"), ("◯", "bad", "wrong seed"))  # type: ignore[assignment]

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        method: str = "SSDBSCAN",
        seeds: Any = None,
        more_controls: Sequence[widgets.Widget] = (),
        **options: Any,
    ) -> None:
        given = options.get("constraints")
        self.method = choice("method", METHODS, "MCSSGC" if given else method)
        self._given_seeds = None if seeds is None else np.asarray(seeds)
        super().__init__(X, y, own_controls=[self.method, *more_controls], **options)

    def example(self, name: str) -> Dataset:
        return load(name) if name == "iris" else load(name, n_samples=300)

    def fit_controls(self) -> None:
        if self._given_seeds is not None:
            check_seeds(self._given_seeds, len(self.X))

    @property
    def seeds(self) -> Ints:
        """The seeds on screen: a class for each row, or -1."""
        return self.planted(self.controls["seeds"].value)

    def on_offer(self) -> int:
        if self._given_seeds is not None:
            return int(np.sum(self._given_seeds != NOISE))
        return 0 if self.y is None else min(int(np.sum(self.y != NOISE)), max(MAX_SEEDS, 3 * self.n_clusters))

    def planted(self, count: int) -> Ints:
        """The first `count` seeds on offer, and then the clicks."""
        seeds, count = np.full(len(self.X), NOISE), min(count, self.on_offer())
        if self._given_seeds is not None:
            rows = np.flatnonzero(self._given_seeds != NOISE)[:count]
            seeds[rows] = self._given_seeds[rows]
        elif self.y is not None:
            seeds = sample_seeds(self.y, count, balanced=True, random_state=self.seed)
        for row, label in self.edits.get("planted", {}).items():
            seeds[row] = label
        return seeds

    def task(self, seeds: Ints) -> tuple[Any, dict[str, Any]]:
        """The chosen estimator, and what to tell it."""
        if self.method.value == "MCSSGC":
            return MCSSGC(), {"seeds": seeds, "constraints": (self._given or Constraints()) + self.clicked}
        if self.method.value.endswith("k-means"):
            k, pinned = max(self.n_clusters, seeds.max() + 1), self.method.value == "pinned k-means"
            return SeededKMeans(int(k), pinned=pinned, random_state=self.seed), {"seeds": seeds}
        return SSDBSCAN() if self.method.value == "SSDBSCAN" else SSGC(), {"seeds": seeds}

    def tools(self) -> list[Tool]:
        return [
            Tool("Plant", "click", self._plant, "Click a point. Click it again for the next class."),
            Tool("Uproot", "click", partial(self._set, NOISE), "Click a seed to remove it."),
            *super().tools(),
        ]

    def _plant(self, gesture: Gesture) -> None:
        """A new seed takes its true class, or where that is unknown the class of the last click."""
        for row in gesture.rows:
            if (label := self.seeds[row]) != NOISE:
                self._set((label + 1) % max(self.n_clusters, label + 1), gesture)
            elif self.y is not None and self.y[row] != NOISE:
                self._set(self.y[row], gesture)
            else:
                self._set(self.edits.get("last_class", 0), gesture)

    def _set(self, label: int, gesture: Gesture) -> None:
        for row in gesture.rows:
            last = self.edits.get("last_class", 0) if label == NOISE else int(label)
            self.edit(planted=self.edits.get("planted", {}) | {row: int(label)}, last_class=last)

    def _link_up(self, must: bool, gesture: Gesture) -> None:
        """Only one of the methods takes pairs."""
        with self.changing():
            self.method.value = "MCSSGC"
            super()._link_up(must, gesture)

    def knowledge_marks(self, told: dict[str, Any], labels: Ints | None) -> list[Mark]:
        seeds = told["seeds"]
        rows = np.flatnonzero(seeds != NOISE)
        wrong = rows[:0] if self.y is None else rows[seeds[rows] != self.y[rows]]
        pairs = self.link_marks(told["constraints"], labels) if "constraints" in told else []
        return [*pairs, Dots(self.xy[rows], seeds[rows]), Dots(self.xy[wrong], style="ring", color="bad")]
