"""Plant seeds by clicking, and see what each seed method grows from them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import NOISE, Ints
from ..constrained.seeded.kmeans import SeededKMeans
from ..constrained.seeded.ssdbscan import SSDBSCAN
from ..metrics import nmi
from .frame import Frame
from .planting_lab import MAX_SEEDS, PlantingLab


class SeedsLab(PlantingLab):
    """Drag the number of seeds, or click a point to plant one. `.seeds` hands them back.

    `method` is "seeded k-means", "pinned k-means", "SSDBSCAN", "SSGC" or "MCSSGC".
    """

    title = "Seeds"
    slider_name = "seeds"

    def prepare(self) -> Sequence[int]:
        return np.unique(np.linspace(0, self.on_offer(), MAX_SEEDS + 1).round().astype(int)).tolist()

    def opening_stop(self) -> int:
        last = len(self.stops) - 1
        return last if self._given_seeds is not None else min(self.n_clusters, last)

    def frame(self, stop: int) -> Frame:
        seeds = self.planted(self.stops[stop])
        model, told = self.task(seeds)
        try:
            labels = model.fit_predict(self.X, **told)
        except ValueError as error:  # Keep the seeds and pairs in sight, so that the user can mend them.
            frame = self.film.blank(error)
            frame.marks = self.knowledge_marks(told, None)
            return frame
        others, classes = seeds == NOISE, len(set(seeds) - {NOISE})
        note = ""
        if self.y is not None and others.sum() > 1:
            note = f"NMI {nmi(self.y[others], labels[others]):.3f} on the other points"
        return Frame(
            labels,
            _what_came_of(seeds, model),
            title=f"the seeds name {classes} of {max(self.n_clusters, classes)} classes",
            note=note,
            marks=self.knowledge_marks(told, labels),
            model=model,
            constraints=told.get("constraints"),
        )


def _what_came_of(seeds: Ints, model: Any) -> str:
    planted = seeds != NOISE
    if isinstance(model, SeededKMeans):
        return f"Seeds that k-means overrules: {np.sum(model.labels_[planted] != seeds[planted])}."
    if not isinstance(model, SSDBSCAN):
        return f"The graph is cut at θ = {model.threshold_}."
    if len(np.unique(seeds[planted])) < 2:
        return "No seed of another class stops the growth, so this is plain DBSCAN."
    return f"The seeds stop growing between ε = {np.nanmin(model.eps_):.3g} and {np.nanmax(model.eps_):.3g}."


seeds = SeedsLab
