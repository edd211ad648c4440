"""Subtractive clustering (Chiu, "Fuzzy model identification based on cluster estimation", 1994)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import gen_batches

from ..arrays import Floats, Ints
from ..steps import Clusterer, Step
from ..validation import between, check_size, one_of, whole
from .centers import squared_distances
from .nearest import nearest_center

MAX_POINTS = 30_000
# Chiu's limits, as shares of the first peak. Above one a peak is a centre; below the other the search ends.
ACCEPT, REJECT = 0.5, 0.15


def hills(places: Floats, tops: Floats, radius: float, heights: Floats | None = None) -> Floats:
    """The summed height, at each of `places`, of a hill exp(-4 d² / radius²) on each of `tops`."""
    heights = np.ones(len(tops)) if heights is None else heights
    total = np.empty(len(places))
    for rows in gen_batches(len(places), 32):  # A few rows at a time stay in the processor's cache.
        exponents = squared_distances(places[rows], tops)
        exponents *= -4 / radius**2
        np.maximum(exponents, -100, out=exponents)  # Underflow is slow.
        total[rows] = np.exp(exponents, out=exponents) @ heights
    return total


class SubtractiveClustering(Clusterer):
    """Take the point with the most company as a centre, discount its surroundings, and repeat.

    Features are scaled to run from 0 to 1, and `radius` is in those units. A point's potential is the sum
    of exp(-4 d² / radius²) over all points. Each new centre lowers the potential within `squash` times that
    radius. The search ends when the peaks get low, which sets `n_clusters_`, or at `n_clusters` if given.

    Centres are the rows `center_indices_`, and their potentials when chosen are `peaks_`. Each point joins
    the nearest in the scaled units. `cluster_centers_` also makes a good `init` for `KMeans`. Nothing is
    random. The time is n²·d, so at most 30,000 points are taken.

    >>> SubtractiveClustering().fit([[0], [1], [2], [8], [9], [10]]).n_clusters_
    2
    """

    _allowed = {
        "n_clusters": whole(1) | one_of(None),
        "radius": between(1e-6, 1000),
        "squash": between(1e-6, 1e6),
    }

    def __init__(self, n_clusters: int | None = None, *, radius: float = 0.5, squash: float = 1.5) -> None:
        self.n_clusters = n_clusters
        self.radius = radius
        self.squash = squash

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        def step(caption: str) -> Step:
            labels = nearest_center(unit, unit[chosen]) if chosen else np.full(len(X), -1)
            extras = {"centers": X[chosen], "peaks": np.array(peaks), "potential": potential.clip(0)}
            return Step(labels, caption, None, extras)

        check_size("SubtractiveClustering", len(X), MAX_POINTS, "KMeans")
        self.data_min_, self.data_range_ = X.min(axis=0), np.where(np.ptp(X, axis=0), np.ptp(X, axis=0), 1)
        unit = self.to_unit_box(X)
        potential = hills(unit, unit, self.radius)
        first, gaps = potential.max(), np.full(len(X), np.inf)  # Gaps are to the nearest centre.
        chosen: list[int] = []
        peaks: list[float] = []
        if watch:
            yield step("Every point raises a small hill. Their sum is the potential.")
        while len(chosen) != self.n_clusters:
            eligible = gaps > 0
            if self.n_clusters is None:
                # A middling peak must make up in distance from the other centres what it lacks in height.
                shares = potential / first
                eligible &= (shares > ACCEPT) | ((shares > REJECT) & (shares + gaps / self.radius >= 1))
            if not eligible.any():
                break
            top = int(np.argmax(np.where(eligible, potential, -np.inf)))
            peak = max(potential[top], 0)
            if self.n_clusters is None:
                potential[potential > peak] = 0  # These were higher, but too close.
            chosen.append(top)
            peaks.append(peak)
            squared = squared_distances(unit[[top]], unit)[0]
            potential = potential - peak * np.exp(-4 * squared / (self.squash * self.radius) ** 2)
            gaps = np.minimum(gaps, np.sqrt(squared))
            if watch:
                yield step(
                    f"Centre {len(chosen)}: take a peak of height {peak / first:.2f}, and subtract a hill."
                )
        self.center_indices_, self.cluster_centers_ = np.array(chosen), X[chosen]
        self.n_clusters_, self.peaks_ = len(chosen), np.array(peaks)
        self.labels_ = nearest_center(unit, unit[chosen])
        if watch:
            reason = "as asked" if self.n_clusters else "since all other peaks are too low or too close"
            yield step(f"Stop at k = {len(chosen)}, {reason}.")

    def to_unit_box(self, X: Floats) -> Floats:
        """Points in the scaled units, in which the fitted data runs from 0 to 1."""
        return (X - self.data_min_) / self.data_range_

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster whose centre is nearest to each row, in the scaled units."""
        points = self._check_predict(X)
        return nearest_center(self.to_unit_box(points), self.to_unit_box(self.cluster_centers_))
