"""Answer a query from the top of the pyramid down, without looking at a single point."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.stats import binom

from ...arrays import NOISE, Bools, Floats, Ints
from ...words import counted
from .cells import NONE, Level, Summary
from .language import Interval, Query

SKIPPED, PRUNED, KEPT = range(3)
SLACK = 1e-12  # A density, area or share that equals its bound passes, however it was rounded.


class Region(NamedTuple):
    area: float
    n_points: int
    density: float


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    """What a query found.

    `regions` lists them, most points first, and `grid` has each leaf's place in that list, or -1. `values`
    holds the selected statistics, such as "mean(age)", over all points in the regions. `verdicts` has a grid
    for each level from the root down: 0 where a cell was never looked at, 1 if pruned and 2 if kept.
    `exact` is False if shares were judged from summaries, so that some leaves may not truly qualify.
    """

    regions: list[Region]
    grid: Ints
    values: dict[str, float | tuple[float, float]]
    verdicts: list[Ints]
    exact: bool
    leaf_of: Ints

    @property
    def labels(self) -> Ints:
        """The region of each fitted point, or -1."""
        return self.grid.ravel()[self.leaf_of]

    @property
    def n_examined(self) -> int:
        """How many cells, on all levels, the search looked at."""
        return sum(int(np.count_nonzero(level)) for level in self.verdicts)

    def __repr__(self) -> str:
        n_cells = sum(level.size for level in self.verdicts)
        regions = counted(len(self.regions), "region")
        lines = [f"{regions}, after examining {self.n_examined:,} of {n_cells:,} cells"]
        for number, (area, n_points, density) in enumerate(self.regions[:8]):
            lines.append(f"  {number}: {n_points:,} points, area {area:.4g}, density {density:.6g}")
        lines += ["  ..."] * (len(self.regions) > 8)
        lines += [f"{name} = {in_figures(value)}" for name, value in self.values.items()]
        return "\n".join(
            lines + ["Shares are estimates. Pass verify=table to count them."] * (not self.exact)
        )


def in_figures(value: float | tuple[float, float]) -> str:
    return " to ".join(f"{end:,.0f}" if abs(end) >= 1000 else f"{end:.4g}" for end in np.ravel(value))


def descend(levels: list[Level], query: Query, leaf_area: float, wanted: Bools) -> list[Ints]:
    """The verdict on every cell. Only the children of kept cells are examined.

    `wanted` marks the leaves inside the query's location.
    """
    # A parent is kept if it could hide one good leaf. Its own, lower density would lose small dense spots.
    needed = max(query.density.low * leaf_area * (1 - SLACK), 1)
    verdicts: list[Ints] = []
    examined = np.ones((1, 1), dtype=bool)  # The root.
    for level in levels:
        is_leaf = level is levels[-1]
        kept = examined & _holding(wanted, len(examined))
        kept[kept] = level.count[kept] >= needed
        if is_leaf:
            kept[kept] = _within(level.count[kept] / leaf_area, query.density)
        for name, values, percent in query.requirements:
            count = level.count[kept]
            least, most = share_bounds(count, level.attributes[name].at(kept), values, query.confidence)
            if is_leaf:
                kept[kept] = (most * (1 + SLACK) >= percent.low) & (least <= percent.high)
            else:  # Could its matching points, all in one leaf, make that leaf good?
                kept[kept] = most * (1 + SLACK) * count >= percent.low * needed
        verdicts.append(np.select([kept, examined], [KEPT, PRUNED], SKIPPED).astype(np.int8))
        examined = kept.repeat(2, axis=0).repeat(2, axis=1)  # The four children of each.
    return verdicts


def _holding(leaves: Bools, side: int) -> Bools:
    """On the level with `side` cells a side, those that hold any of these leaves."""
    return np.asarray(leaves.reshape(side, -1, side, len(leaves) // side).any(axis=(1, 3)))


def share_bounds(count: Ints, cells: Summary, values: Interval, confidence: float) -> tuple[Floats, Floats]:
    """The least and the most that the share of each cell's values in the interval may be."""
    low, high = values

    def tail(gap: Floats) -> Floats:
        """At most this share lies `gap` or more to one side of the mean, in any data (Cantelli)."""
        with np.errstate(all="ignore"):
            return np.where(gap > 0, 1 / (1 + (gap / cells.deviation) ** 2), 1)

    most = np.minimum(tail(low - cells.mean), tail(cells.mean - high))
    least = np.maximum(1 - tail(cells.mean - low) - tail(high - cells.mean), 0)

    # A known distribution gives each value a chance to be inside, and so a binomial count.
    known = cells.type != NONE
    if known.any():
        typed, n = cells.at(known), count[known]
        with np.errstate(over="ignore"):
            chance = np.clip(typed.share_below(high) - typed.share_below(low), 0, 1)
        least[known], most[known] = np.divide(binom.interval(confidence, n, chance), n)

    all_inside, all_outside = (low <= cells.min) & (cells.max <= high), (cells.max < low) | (high < cells.min)
    least[all_inside] = most[all_inside] = 1
    least[all_outside] = most[all_outside] = 0
    return least, most


def gather(
    leaves: Level, verdicts: list[Ints], query: Query, leaf_area: float, leaf_of: Ints, exact: bool
) -> Answer:
    """Join kept leaves that share a side into regions, and keep those of the right area."""
    parts, n_parts = ndimage.label(verdicts[-1] == KEPT)
    areas = np.bincount(parts.ravel()) * leaf_area
    counts = np.bincount(parts.ravel(), leaves.count.ravel())
    chosen = np.flatnonzero(_within(areas[1:], query.area)) + 1  # Part 0 is the background.
    chosen = chosen[np.argsort(-counts[chosen], kind="stable")]
    numbers = np.full(n_parts + 1, NOISE)
    numbers[chosen] = np.arange(len(chosen))
    grid = numbers[parts]
    regions = [Region(float(areas[i]), int(counts[i]), float(counts[i] / areas[i])) for i in chosen]
    values = {
        f"{statistic}({name})": _statistic(
            statistic, leaves.count[grid >= 0], leaves.attributes[name].at(grid >= 0)
        )
        for statistic, name in query.statistics
    }
    return Answer(regions, grid, values, verdicts, exact, leaf_of)


def _within(values: Floats, interval: Interval) -> Bools:
    return (values >= interval.low * (1 - SLACK)) & (values <= interval.high * (1 + SLACK))


def _statistic(name: str, count: Ints, cells: Summary) -> float | tuple[float, float]:
    if name == "count":
        return int(count.sum())
    if not len(count):
        return (np.nan, np.nan) if name == "range" else np.nan
    low, high, mean = float(cells.min.min()), float(cells.max.max()), float(count @ cells.mean / count.sum())
    return (low, high) if name == "range" else {"min": low, "max": high, "mean": mean}[name]
