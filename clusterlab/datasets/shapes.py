"""Points in the plane, each set made to show a strength or a weakness of some method."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..arrays import NOISE, Floats, Seed
from ..validation import between, whole
from .dataset import GENERATED, Dataset

Part = Callable[[Generator, int], Floats]


def _blob(x: float, y: float, width: float, height: float | None = None, turn: float = 0) -> Part:
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    return lambda rng, n: rng.normal(0, [width, height or width], (n, 2)) @ rotation + [x, y]


def _arc(x: float, y: float, radii: tuple[float, float], degrees: tuple[float, float], blur: float) -> Part:
    def draw(rng: Generator, n: int) -> Floats:
        along = (np.arange(n) + rng.random(n)) / n  # One point to a stretch, so that chance leaves no gap.
        radius, angle = np.interp(along, [0, 1], radii), np.radians(np.interp(along, [0, 1], degrees))
        return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]) + rng.normal(
            [x, y], blur, (n, 2)
        )

    return draw


# Each class is a share of the points and a way to draw them.
SHAPES: dict[str, list[tuple[float, Part]]] = {
    "blobs": [(1, _blob(x, y, 0.55)) for x, y in [(-3, -1.2), (-1.2, 1.6), (1.1, -1.4), (3.1, 1.3)]],
    "moons": [(1, _arc(0, 0, (2, 2), (0, 180), 0.13)), (1, _arc(2, 1, (2, 2), (180, 360), 0.13))],
    "rings": [(1, _arc(0, 0, (1, 1), (0, 360), 0.12)), (2, _arc(0, 0, (2.5, 2.5), (0, 360), 0.12))],
    "spirals": [(1, _arc(0, 0, (0.6, 3), (start, start + 400), 0.07)) for start in (0, 180)],
    "stripes": [(1, _blob(-0.6 * i, 1.2 * i, 2, 0.22, turn=0.45)) for i in (-1, 0, 1)],
    "unequal": [(8, _blob(-1.5, 0, 1.1)), (1, _blob(2.8, 0.9, 0.25)), (1, _blob(2.8, -0.9, 0.25))],
    "densities": [(1, _blob(-2.2, 0, 1.1)), (1, _blob(2.2, 0.55, 0.17)), (1, _blob(2.2, -0.55, 0.17))],
    "smiley": [
        (5, _arc(0, 0, (3, 3), (0, 360), 0.09)),
        (2, _arc(0, 0.1, (1.8, 1.8), (205, 335), 0.1)),
        (1, _blob(-1.05, 1, 0.2)),
        (1, _blob(1.05, 1, 0.2)),
    ],
    "uniform": [(1, lambda rng, n: rng.uniform(-3, 3, (n, 2)))],
}


def make_shapes(name: str, n_samples: int = 600, noise: float = 0.0, random_state: Seed = 0) -> Dataset:
    """`n_samples` points in random order. The share `noise` of them is scattered, and labelled -1."""
    whole(len(SHAPES[name])).check("n_samples", n_samples)
    between(0, 0.9).check("noise", noise)
    rng = np.random.default_rng(random_state)
    shares, parts = zip(*SHAPES[name], strict=True)
    n_noise = int(noise * n_samples)
    counts = np.diff(np.round(np.cumsum([0, *shares]) / sum(shares) * (n_samples - n_noise))).astype(int)
    X = np.concatenate([part(rng, count) for part, count in zip(parts, counts, strict=True)])
    X = np.concatenate([X, rng.uniform(X.min(axis=0), X.max(axis=0), (n_noise, 2))])
    y = np.repeat([*range(len(parts)), NOISE], [*counts, n_noise])
    order = rng.permutation(n_samples)
    return Dataset(name, X[order], y[order], ["x", "y"], credit=GENERATED)
