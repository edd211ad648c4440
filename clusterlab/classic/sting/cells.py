"""The pyramid of cells. Only the leaves see the points; each parent is worked out from its four children."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ...arrays import Floats, Ints
from ...jit import kernel

TYPES = ("normal", "uniform", "exponential", "none")
NORMAL, UNIFORM, EXPONENTIAL, NONE = range(4)

FEWEST_TO_TEST = 30
N_BINS = 6  # Each then expects at least five values, as the χ² test asks.
CRITICAL_CHI_SQUARED = special.chdtri(N_BINS - 3, 0.01)  # Two parameters are fitted; the level is 1%.
MOST_CONFLICT = 0.05


class Summary(NamedTuple):
    """One attribute, cell by cell. An empty cell has mean and deviation 0, min ∞ and max -∞.

    `deviation` divides by n, and `type` is a place in TYPES.
    """

    mean: Floats
    deviation: Floats
    min: Floats
    max: Floats
    type: Ints

    def at(self, cells: Any) -> Summary:
        return Summary._make(statistic[cells] for statistic in self)

    def share_below(self, value: float) -> Floats:
        """The probability of less than `value` under each cell's distribution, for cells that have one."""
        above_min = np.maximum(value - self.min, 0)
        normal = special.ndtr((value - self.mean) / self.deviation)
        uniform = np.minimum(above_min / (self.max - self.min), 1)
        exponential = -np.expm1(-above_min / (self.mean - self.min))
        return np.choose(self.type, [normal, uniform, exponential])


class Level(NamedTuple):
    """Square arrays indexed by [column, row], like those of `numpy.histogram2d`."""

    count: Ints  # type: ignore[assignment]
    attributes: dict[str, Summary]


def build_pyramid(leaf_of: Ints, attributes: dict[str, Floats], n_levels: int) -> list[Level]:
    """The levels from the root down. `leaf_of` has each point's place in the flattened grid of leaves."""
    side = 2 ** (n_levels - 1)
    count = np.bincount(leaf_of, minlength=side * side)
    summaries = {name: _summarize(leaf_of, values, count) for name, values in attributes.items()}
    square = np.arange(side * side).reshape(side, side)
    levels = [Level(count[square], {name: summary.at(square) for name, summary in summaries.items()})]
    while len(levels) < n_levels:
        counts = _families(levels[0].count)
        parents = {
            name: combine(counts, Summary._make(map(_families, children)))
            for name, children in levels[0].attributes.items()
        }
        levels.insert(0, Level(counts.sum(axis=0), parents))
    return levels


def _families(grid: Any) -> Any:
    """The four children of each parent, along a new first axis."""
    return np.stack([grid[column::2, row::2] for column in (0, 1) for row in (0, 1)])


def combine(counts: Ints, children: Summary) -> Summary:
    """The summaries of parents, from those of their children along the first axis."""
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    mean = np.sum(shares * children.mean, axis=0)
    deviation = np.sqrt(np.sum(shares * (children.deviation**2 + (children.mean - mean) ** 2), axis=0))

    # A parent keeps the commonest type only if its children are alike, and nearly all their points have it.
    votes = np.stack([np.sum(shares * (children.type == kind), axis=0) for kind in range(NONE)])
    alike = (abs(children.mean - mean) <= 0.5 * deviation) & (
        abs(children.deviation - deviation) <= 0.2 * deviation
    )
    agreed = np.all(alike | (counts == 0), axis=0) & (votes.max(axis=0) >= 1 - MOST_CONFLICT)
    kind = np.where(agreed, votes.argmax(axis=0), NONE)
    return Summary(mean, deviation, children.min.min(axis=0), children.max.max(axis=0), kind)


def _summarize(leaf_of: Ints, values: Floats, count: Ints) -> Summary:
    low, high, divisor = np.full(len(count), np.inf), np.full(len(count), -np.inf), np.maximum(count, 1)
    np.minimum.at(low, leaf_of, values)
    np.maximum.at(high, leaf_of, values)
    # Summing from each leaf's minimum keeps the digits of values that lie far from zero.
    excess = values - low[leaf_of]
    mean_excess = np.bincount(leaf_of, excess, len(count)) / divisor
    mean_square = np.bincount(leaf_of, np.square(excess, out=excess), len(count)) / divisor
    mean, deviation = np.where(count, low + mean_excess, 0), np.sqrt(mean_square - mean_excess**2)
    summary = Summary(mean, deviation, low, high, np.full(len(count), NONE))
    tested = np.flatnonzero((count >= FEWEST_TO_TEST) & (mean > low))
    if len(tested):
        place = np.full(len(count), -1)
        place[tested] = np.arange(len(tested))
        summary.type[tested] = _best_type(place[leaf_of], values, count[tested], summary.at(tested))
    return summary


def _best_type(leaf_of: Ints, values: Floats, count: Ints, leaves: Summary) -> Ints:
    """Pearson's χ² test of each distribution, on bins that it would fill equally. The best to pass wins."""
    shares = np.arange(1, N_BINS) / N_BINS
    mean, deviation, low, high = (statistic[:, None] for statistic in leaves[:4])
    normal = mean + deviation * special.ndtri(shares)
    uniform = low + (high - low) * shares
    exponential = low - (mean - low) * np.log1p(-shares)
    edges = np.hstack([normal, uniform, exponential])
    below = np.zeros_like(edges)
    _count_below(leaf_of, values, edges, below)
    # The share of a leaf's values in each bin, indexed by [leaf, type, bin].
    observed = np.diff(below.reshape(len(count), NONE, -1) / count[:, None, None], prepend=0, append=1)
    chi_squared = count[:, None] * N_BINS * np.sum((observed - 1 / N_BINS) ** 2, axis=2)
    return np.where(chi_squared.min(axis=1) < CRITICAL_CHI_SQUARED, chi_squared.argmin(axis=1), NONE)


@kernel
def _count_below(leaf_of: Ints, values: Floats, edges: Floats, below: Floats) -> None:
    for point in range(len(values)):
        leaf, value = leaf_of[point], values[point]
        if leaf >= 0:
            for edge in range(edges.shape[1]):
                below[leaf, edge] += value < edges[leaf, edge]
