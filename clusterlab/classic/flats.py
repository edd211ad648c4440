"""Median K-flats (Zhang, Szlam and Lerman, 2009, arXiv:0909.3123).

The energy and the gradient step are the paper's. The start and the falling step size are ours.
"""

from collections.abc import Generator, Iterator

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed, unit_rows
from ..jit import kernel
from ..steps import Clusterer, Step, finish
from ..validation import between, one_of, whole

# A round of 1,000 gradient steps is taken in bursts, so that a watcher sees the flats turn.
BURSTS, BURST = 10, 100


def flat_distances(units: Floats, bases: Floats) -> Floats:
    """From each point of length 1 (row) to each flat (column). `bases[c]` has orthonormal rows."""
    shadows = np.sum((bases @ units.T) ** 2, axis=1)
    return np.sqrt(np.maximum(1 - shadows, 0)).T


class MedianKFlats(Clusterer):
    """Fit `n_clusters` flats of `n_dims` dimensions (1 for lines, 2 for planes) to the points.

    Points are scaled to length 1, and `energy_` is the sum of their distances to the nearest flat. The
    distances are not squared, so outliers pull little. Flats pass through the origin, so do not centre the
    data; with `affine=True` they may lie anywhere. A point at the origin lies on every flat, and joins the
    first.

    Each gradient step tilts one flat towards one random point by `learning_rate`, which halves whenever a
    round of 1,000 steps gains under 0.1%. A run ends at the fourth such round, or after `max_iter` rounds.
    `init` is "local" (flats through small neighbourhoods) or "random", and the best of `n_init` runs is
    kept. Flat c passes through `offsets_[c]`, along the orthonormal rows of `bases_[c]`.

    >>> labels = MedianKFlats(n_clusters=2, random_state=0).fit([[1, 0], [-3, 0], [2, 2], [-1, -1]]).labels_
    >>> (labels == labels[0]).tolist()
    [True, True, False, False]
    """

    _allowed = {
        "n_clusters": whole(1),
        "n_dims": whole(1),
        "affine": one_of(False, True),
        "init": one_of("local", "random"),
        "learning_rate": between(1e-6, 1),
        "n_init": whole(1),
        "max_iter": whole(1),
    }

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        n_dims: int = 1,
        affine: bool = False,
        init: str = "local",
        learning_rate: float = 0.01,
        n_init: int = 5,
        max_iter: int = 50,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_dims = n_dims
        self.affine = affine
        self.init = init
        self.learning_rate = learning_rate
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        if self.n_dims >= X.shape[1]:
            raise ValueError(
                f"A flat with n_dims={self.n_dims} holds every point when n_features={X.shape[1]}. "
                "n_dims must be below the number of features."
            )
        self.origin_ = np.median(X, axis=0) if self.affine else np.zeros(X.shape[1])
        self.scale_ = 2 * float(np.linalg.norm(X - self.origin_, axis=1).mean()) or 1.0
        units = self._to_sphere(X)
        seeds = np.random.default_rng(self.random_state).integers(2**63, size=self.n_init)
        runs = [finish(self._descend(units, seed, watch=False)) for seed in seeds]
        winner = int(np.argmin([energy for energy, _, _ in runs]))
        if watch:
            yield from self._descend(units, seeds[winner], watch=True)
        self.energy_, self.subspaces_, self.n_iter_ = runs[winner]
        self.offsets_, self.bases_ = self._in_data_units(self.subspaces_)
        self.labels_ = flat_distances(units, self.subspaces_).argmin(axis=1)

    def _descend(self, units: Floats, seed: int, watch: bool) -> Generator[Step, None, tuple]:
        def step(caption: str) -> Step:
            distances = flat_distances(units, bases)
            extras = dict(zip(("offsets", "bases"), self._in_data_units(bases), strict=True))
            return Step(distances.argmin(axis=1), caption, float(distances.min(axis=1).sum()), extras)

        rng = np.random.default_rng(seed)
        bases, energy, stalls = self._start(units, rng), np.inf, 0
        if watch:
            yield step("Start: each point joins its nearest flat.")
        for n_iter in range(1, self.max_iter + 1):
            for burst, rows in enumerate(rng.integers(len(units), size=(BURSTS, BURST)), 1):
                _tilt(units, rows, bases, self.learning_rate / 2**stalls, np.empty(bases.shape[:2]))
                if watch:
                    count = ((n_iter - 1) * BURSTS + burst) * BURST
                    yield step(f"{count:,} random points have each tilted their nearest flat.")
            previous, energy = energy, float(flat_distances(units, bases).min(axis=1).sum())
            stalls += energy >= 0.999 * previous
            if stalls == 4:
                break
        return energy, bases, n_iter

    def _start(self, units: Floats, rng: np.random.Generator) -> Floats:
        """As in k-means++, each local flat grows around a point that the others serve badly."""
        rank = self.n_dims + self.affine
        drawn = rng.standard_normal((self.n_clusters, units.shape[1], rank))
        bases = np.ascontiguousarray(np.linalg.qr(drawn)[0].transpose(0, 2, 1))
        size = max(rank, min(15 * rank, len(units) // (2 * self.n_clusters)))
        if self.init == "local" and len(units) >= size:
            gaps = np.ones(len(units))
            for c in range(self.n_clusters):
                odds, tries = gaps + 1e-12, []
                for point in rng.choice(units, 8, p=odds / odds.sum()):
                    near = units[np.argpartition(-np.abs(units @ point), size - 1)[:size]]
                    tries.append(np.linalg.svd(near, full_matrices=False)[2][:rank])
                outcomes = np.minimum(gaps, flat_distances(units, np.array(tries)).T)
                best = np.sqrt(outcomes).sum(axis=1).argmin()  # The root favours a close fit to a few.
                bases[c], gaps = tries[best], outcomes[best]
        return bases

    def _to_sphere(self, X: Floats) -> Floats:
        """A flat anywhere is a flat through the origin with one more dimension, once a 1 is appended."""
        points = (X - self.origin_) / self.scale_
        if self.affine:
            points = np.column_stack([points, np.ones(len(X))])
        return unit_rows(points)

    def _in_data_units(self, subspaces: Floats) -> tuple[Floats, Floats]:
        """A point on each flat, and its directions."""
        if not self.affine:
            return np.zeros((len(subspaces), subspaces.shape[2])), subspaces.copy()
        # Turn each basis until only its first vector has any of the appended coordinate.
        turned = np.linalg.svd(subspaces[:, None, :, -1])[2] @ subspaces
        return self.origin_ + self.scale_ * turned[:, 0, :-1] / turned[:, 0, -1:], turned[:, 1:, :-1]

    def predict(self, X: ArrayLike) -> Ints:
        """The flat that is nearest to each row."""
        return flat_distances(self._to_sphere(self._check_predict(X)), self.subspaces_).argmin(axis=1)


@kernel
def _tilt(units: Floats, rows: Ints, bases: Floats, rate: float, shadows: Floats) -> None:
    """For each row, turn its nearest flat towards it, at a speed that does not depend on the distance."""
    n_flats, rank, d = bases.shape
    for i in rows:
        nearest, longest = 0, -1.0
        for c in range(n_flats):
            length = 0.0
            for r in range(rank):
                shadows[c, r] = _dot(bases[c, r], units[i])
                length += shadows[c, r] ** 2
            if length > longest:
                nearest, longest = c, length
        basis, shadow, speed = bases[nearest], shadows[nearest], rate / np.sqrt(1 - longest + 1e-4)
        for feature in range(d):
            residual = units[i, feature]
            for r in range(rank):
                residual -= shadow[r] * basis[r, feature]
            for r in range(rank):
                basis[r, feature] += speed * shadow[r] * residual
        for r in range(rank):  # Gram-Schmidt makes the rows orthonormal again.
            for earlier in range(r):
                overlap = _dot(basis[r], basis[earlier])
                for feature in range(d):
                    basis[r, feature] -= overlap * basis[earlier, feature]
            length = np.sqrt(_dot(basis[r], basis[r]))
            for feature in range(d):
                basis[r, feature] /= length


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for feature in range(len(a)):
        total += a[feature] * b[feature]
    return total
