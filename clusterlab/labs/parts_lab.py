"""The parts that NMF finds in pictures, and one picture rebuilt from them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
lazy from plotly.graph_objects import Figure

from ..arrays import Floats
from ..constrained.factorisation.nmf import ConstrainedNMF
from ..datasets import Dataset
from .frame import Dots, Frame, Gesture, Lab, Mark, Raster, Text, Tool
lazy from ..plots import lines

COUNTS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 25]
MAX_PICTURES = 600
ROUNDS = 150


class PartsLab(Lab):
    """Drag the number of parts, and click a point to see its picture rebuilt.

    X is a set of pictures, such as `cl.datasets.load("mnist")`, of which at most 600 are used. Any other
    table works too: each row is then drawn as a square of cells, one for each feature.
    """

    title = "Parts"
    slider_name = "parts"
    examples = ("digits",)
    legend = (("◯", "accent", "the picture that is rebuilt"),)

    def take(self, data: Dataset) -> Dataset:
        self._fitted: dict[tuple[int, int], ConstrainedNMF] = {}  # So that a click refits nothing.
        rows = np.linspace(0, len(data.X) - 1, min(len(data.X), MAX_PICTURES)).astype(int)
        return replace(data, X=data.X[rows], y=None if data.y is None else data.y[rows])

    def tools(self) -> list[Tool]:
        return [
            Tool("Rebuild", "click", self._choose, "Click a point to rebuild its picture from the parts.")
        ]

    def _choose(self, gesture: Gesture) -> None:
        for row in gesture.rows:
            self.edit(row=row)

    def prepare(self) -> Sequence[int]:
        self._fitted = {key: model for key, model in self._fitted.items() if key[1] == self.seed}
        distinct = len(np.unique(self.X, axis=0))
        counts = [count for count in COUNTS if count <= distinct]
        self._errors = np.full(len(counts), np.nan)
        return counts

    def opening_stop(self) -> int:
        return len(self.stops) // 2

    def frame(self, stop: int) -> Frame:
        k, row = self.stops[stop], self.edits.get("row", 0)
        if (k, self.seed) not in self._fitted:
            model = ConstrainedNMF(
                k, complement=False, init="random", max_iter=ROUNDS, random_state=self.seed
            )
            self._fitted[k, self.seed] = model.fit(self.X)
        model = self._fitted[k, self.seed]
        features = model.features_(self.X)
        error = self._errors[stop] = np.sqrt(model.objective_ / (np.sum(features**2) or 1))
        # Undo the scaling of each pixel, which would blow up those at the rim that are rarely inked.
        unscale = model.features_.span / model.features_.gain
        parts, original = model.components_ * unscale, features[row] * unscale
        return Frame(
            model.labels_,
            "Each point has the colour of its largest part. Under each part: its share of the picture.",
            facts=[f"error {error:.0%}"],
            marks=[Dots(self.xy[[row]], style="ring", color="accent")],
            beside=[self._gallery(original, model.codes_[row] @ parts, parts, model.memberships_[row])],
            model=model,
        )

    def chart(self) -> Figure:
        series = {"relative error": self._errors, self.stage.score_name: self.film.scores}
        return lines(list(self.stops), series, x="parts").update_yaxes(title="")

    def _gallery(self, original: Floats, rebuilt: Floats, parts: Floats, shares: Floats) -> Frame:
        """A picture and its copy on top, and under them the parts with their shares of it."""
        columns, brightest = int(np.ceil(np.sqrt(len(parts)))), float(original.max())
        marks = [
            *self._tile(original, brightest, 0.2, 0, 0.28, "original"),
            *self._tile(rebuilt, brightest, 0.52, 0, 0.28, "rebuilt"),
        ]
        size = min(1 / columns, 0.5)
        for number, (part, share) in enumerate(zip(parts, shares, strict=True)):
            down, across = divmod(number, columns)
            left = 0.5 + size * (across - columns / 2)
            marks += self._tile(part, part.max(), left, -0.36 - 1.1 * size * down, size, f"{share:.0%}")
        nothing = np.empty(0, dtype=int)
        return Frame(nothing, points=np.empty((0, 2)), extent=(0, 1, -1.5, 0), marks=marks, small=True)

    def _tile(
        self, values: Floats, darkest: float, left: float, top: float, size: float, text: str
    ) -> list[Mark]:
        side = int(np.ceil(np.sqrt(len(values))))
        shape = self.data.image_shape or (side, side)
        ink = np.pad(np.clip(values / (darkest or 1), 0, 1), (0, shape[0] * shape[1] - len(values)))
        grey = np.repeat((240 * (1 - ink)).astype(np.uint8).reshape(*shape, 1), 3, axis=2)
        extent = (left + 0.1 * size, left + 0.9 * size, top - 0.8 * size, top)
        return [Raster(grey, extent, smooth=False), Text([left + size / 2, top - 0.95 * size], text)]


parts = PartsLab
