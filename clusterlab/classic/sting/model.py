"""The estimator: it lays the grid over the points, and passes queries on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ...arrays import NOISE, Bools, Floats, Ints
from ...steps import Clusterer, Step
from ...validation import Allowed, at_least, one_of, whole
from ...words import counted
from .cells import build_pyramid
from .language import Interval, Query, parse
from .search import KEPT, PRUNED, SLACK, Answer, descend, gather

MAX_LEVELS = 11
MAX_SUMMARIES = 8_000_000  # Leaves times attributes: about 400 MB.


def _is_box(box: Any) -> bool:
    corners = np.asarray(box)
    return corners.shape == (4,) and corners.dtype.kind in "iuf" and bool(np.all(corners[:2] < corners[2:]))


LEVELS = Allowed(lambda v: whole(1).accepts(v) and v <= MAX_LEVELS, f"1 to {MAX_LEVELS}")
BOXES = Allowed(
    lambda v: isinstance(v, Mapping) and all(map(_is_box, v.values())),
    "a dict of boxes (left, bottom, right, top)",
)


class STING(Clusterer):
    """Summarise a map in a pyramid of cells, then answer queries about regions from the summaries alone.

    The two columns in `position`, given by number or name, place each point. All others are attributes,
    named as in the DataFrame or else "x2", "x3", and so on. Each level halves the cells of the one above,
    so there are 2^(n_levels - 1) leaves a side; "auto" aims at 1 to 4 points a leaf, up to 8 levels.
    `locations` names boxes (left, bottom, right, top) for use in queries.

    `labels_` are the regions whose leaves have at least `density` points per unit area (by default the mean
    over the map) and that cover at least `min_area`; the rest is -1. Attributes matter only to `query`.
    `levels_` holds the cells from the root down, and `edges_` the borders of the leaves along each axis.
    Fitting takes time n. A query's time depends on the number of cells only.

    >>> model = STING(3, density=1).fit([[0, 0, 10], [1, 0, 20], [0, 1, 30], [4, 4, 90]])
    >>> model.query("select mean(x2) from map where density in (1, ∞) and area (2, ∞)").values
    {'mean(x2)': 20.0}
    """

    _allowed = {
        "n_levels": one_of("auto") | LEVELS,
        "density": at_least(0) | one_of(None),
        "min_area": at_least(0),
        "position": Allowed(lambda v: isinstance(v, list | tuple) and len(v) == 2, "two columns"),
        "locations": one_of(None) | BOXES,
    }

    def __init__(
        self,
        n_levels: Any = "auto",
        *,
        density: float | None = None,
        min_area: float = 0,
        position: Sequence[int | str] = (0, 1),
        locations: Mapping[str, Sequence[float]] | None = None,
    ) -> None:
        self.n_levels = n_levels
        self.density = density
        self.min_area = min_area
        self.position = position
        self.locations = locations

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        self._build(X)
        mean_density = len(X) / self.levels_[-1].count.size / self.leaf_area_
        density = mean_density if self.density is None else self.density
        answer = self._answer(Query(density=Interval(density, np.inf), area=Interval(self.min_area, np.inf)))
        self.labels_, self._grid = answer.labels, answer.grid
        if watch:
            yield from self.replay(answer)

    def _build(self, X: Floats) -> None:
        names = list(getattr(self, "feature_names_in_", [f"x{column}" for column in range(X.shape[1])]))
        self._axes: list[Any] = [names.index(axis) if axis in names else axis for axis in self.position]
        found = {axis for axis in self._axes if isinstance(axis, int | np.integer) and 0 <= axis < len(names)}
        if len(found) < 2:
            raise ValueError(
                f"position={self.position!r} must pick two different columns, but X has only "
                f"these (n_features={len(names)}): {', '.join(names[:20])}."
            )
        self._columns = {name: column for column, name in enumerate(names) if column not in self._axes}
        n_levels = int(np.clip(np.log2(len(X)) / 2 + 1, 1, 8)) if self.n_levels == "auto" else self.n_levels
        if 4 ** (n_levels - 1) * len(self._columns) > MAX_SUMMARIES:
            raise ValueError(
                f"Leaves times attributes can be at most {MAX_SUMMARIES:,}. Lower n_levels or drop columns."
            )
        lows, highs = zip(*((X[:, axis].min(), X[:, axis].max()) for axis in self._axes), strict=True)
        spans = np.subtract(highs, lows)
        spans[spans == 0] = spans.max() or 1  # Points on a line still need cells with an area.
        side = 2 ** (n_levels - 1)
        self._lows, self._spans, self._side = np.array(lows), spans, side
        self.edges_ = [
            low + span * np.linspace(0, 1, side + 1) for low, span in zip(lows, spans, strict=True)
        ]
        self.leaf_area_ = float(spans.prod()) / side**2
        self._leaf_of = self._locate(X)
        attributes = {name: X[:, column].copy() for name, column in self._columns.items()}
        self.levels_ = build_pyramid(self._leaf_of, attributes, n_levels)

    def _locate(self, X: Floats) -> Ints:
        """Each point's leaf. A point on a border goes to the upper cell, or at the map's edge to the last."""
        column, row = (
            np.clip((X[:, axis] - low) * (self._side / span * (1 + SLACK)), 0, self._side - 1).astype(np.intp)
            for axis, low, span in zip(self._axes, self._lows, self._spans, strict=True)
        )
        return column * self._side + row

    def predict(self, X: ArrayLike) -> Ints:
        """The region of `labels_` in which each row lies, or -1."""
        points = self._check_predict(X)
        offsets = points[:, self._axes] - self._lows
        on_map = np.all((offsets >= 0) & (offsets <= self._spans), axis=1)
        return np.where(on_map, self._grid.ravel()[self._locate(points)], NOISE)

    def query(self, text: str, *, verify: ArrayLike | None = None) -> Answer:
        """Answer a query, such as "select region from map where density in (100, ∞)".

        Density and area are exact. Shares of an attribute are judged from the summaries, and a leaf gets the
        benefit of the doubt. Pass the fitted table as `verify` to count the values in the leaves that remain.
        A mistake raises a ValueError that points at the spot.
        """
        check_is_fitted(self, "levels_")
        query = parse(text, self._columns, self.locations or {})
        return self._answer(query, None if verify is None else self._check_predict(verify))

    def _answer(self, query: Query, points: Floats | None = None) -> Answer:
        wanted = np.ones((self._side, self._side), dtype=bool)
        if self.locations and query.location is not None:
            left, bottom, right, top = self.locations[query.location]
            x, y = ((edges[:-1] + edges[1:]) / 2 for edges in self.edges_)
            wanted = np.outer((left <= x) & (x <= right), (bottom <= y) & (y <= top))
        verdicts = descend(self.levels_, query, self.leaf_area_, wanted)
        if points is not None:
            verdicts[-1][(verdicts[-1] == KEPT) & ~self._truly_meet(query, points)] = PRUNED
        exact = points is not None or not query.requirements
        return gather(self.levels_[-1], verdicts, query, self.leaf_area_, self._leaf_of, exact)

    def _truly_meet(self, query: Query, points: Floats) -> Bools:
        if not np.array_equal(self._locate(points), self._leaf_of):
            raise ValueError("verify must be the table that was fitted, with its rows in the same order.")
        count = self.levels_[-1].count
        meets = count > 0
        for name, (low, high), percent in query.requirements:
            values = points[:, self._columns[name]]
            inside = np.bincount(self._leaf_of, (low <= values) & (values <= high), count.size)
            share = inside.reshape(count.shape) / np.maximum(count, 1)
            meets &= (percent.low <= share) & (share <= percent.high)
        return meets

    def replay(self, answer: Answer) -> Iterator[Step]:
        """The search behind an answer, one level a step. Points in kept cells have label 0, the rest -1."""
        column, row = np.divmod(self._leaf_of, self._side)
        for depth, verdict in enumerate(answer.verdicts):
            scale = self._side // len(verdict)
            labels = np.where(verdict[column // scale, row // scale] == KEPT, 0, NOISE)
            caption = (
                f"Level {depth + 1}: examined {np.count_nonzero(verdict):,} of {verdict.size:,} cells, "
                f"and kept {np.sum(verdict == KEPT):,}."
            )
            yield Step(labels, caption, extras={"verdict": verdict})
        regions = counted(len(answer.regions), "region")
        caption = f"Kept leaves that share a side join up: {regions} of the right area."
        yield Step(answer.labels, caption, extras={"verdict": answer.verdicts[-1], "grid": answer.grid})
