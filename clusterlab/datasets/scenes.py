"""Made-up data for the lessons on graphs and soft clusters."""

import numpy as np

from ..arrays import NOISE, Floats, Ints, Seed
from .dataset import GENERATED, Dataset
from .shapes import make_shapes


def town_and_country(n_samples: int = 600, random_state: Seed = 0) -> Dataset:
    """Two crowded, interlocking crescents, closer to each other than the points of a sparse band below."""
    rng = np.random.default_rng(random_state)
    n_sparse = n_samples // 5
    town = make_shapes("moons", n_samples - n_sparse, random_state=rng)
    along = (np.arange(n_sparse) + rng.random(n_sparse)) / n_sparse
    angle, radius = np.radians(160 + 220 * along), rng.uniform(5.4, 8, n_sparse)
    country = [1, 0.5] + radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    X, y = np.vstack([town.X, country]), np.append(np.asarray(town.y), np.full(n_sparse, 2))
    return Dataset("town and country", X, y, ["x", "y"], credit=GENERATED)


def crossing_lines(n_samples: int = 400, noise: float = 0.15, random_state: Seed = 0) -> Dataset:
    """Three lines through the origin. The share `noise` of the points is scattered, and labelled -1."""
    rng = np.random.default_rng(random_state)
    y = np.where(np.arange(n_samples) < noise * n_samples, NOISE, np.arange(n_samples) % 3)
    angles = np.radians([10, 55, 125])[y]
    along = rng.choice([-1, 1], n_samples) * rng.uniform(0.3, 3, n_samples)
    X = along[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    X += rng.normal(0, 0.06, X.shape)
    X[y == NOISE] = rng.uniform(-3, 3, (np.sum(y == NOISE), 2))
    return Dataset("crossing lines", X, y, ["x", "y"], credit=GENERATED)


def shaded_shapes(random_state: Seed = 0) -> tuple[Floats, Ints]:
    """A grainy grey picture of a disc and a square, lit from one side, and the true region of each pixel."""
    row, column = np.indices((45, 70))
    regions = np.zeros(row.shape, dtype=np.int64)
    regions[np.hypot(row - 20, column - 18) < 12] = 1
    regions[14:36, 41:62] = 2
    grain = np.random.default_rng(random_state).normal(0, 0.02, row.shape)
    return 1.25 * column / 70 + np.array([0, 0.3, -0.3])[regions] + grain, regions


def dumbbell(random_state: Seed = 0) -> Dataset:
    """Two dense squares joined by a dense neck, and a sparser field that lies along a whole side of one."""
    rng = np.random.default_rng(random_state)

    def patch(left: float, right: float, half_height: float, spacing: float) -> Floats:
        across = np.arange(left + spacing / 2, right, spacing)
        up = np.arange(spacing / 2 - half_height, half_height, spacing)
        grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        return grid + rng.normal(0, spacing / 8, grid.shape)

    dense = np.vstack([patch(0, 3, 1.5, 0.25), patch(3, 4, 0.25, 0.25), patch(4, 7, 1.5, 0.25)])
    sparse = patch(7, 12, 2, 0.4)
    y = np.repeat([0, 1], [len(dense), len(sparse)])
    return Dataset("dumbbell", np.vstack([dense, sparse]), y, ["x", "y"], credit=GENERATED)


def blobs_with(trouble: str, random_state: Seed = 0) -> Dataset:
    """Two blobs of 30 points, and then a thin "bridge" between them or one far "outlier"."""
    extras = {"bridge": np.linspace([-1.8, 0], [1.8, 0], 14), "outlier": np.array([[3.0, 7.0]])}
    if trouble not in extras:
        raise ValueError(f'The blobs come with a "bridge" or an "outlier", not {trouble!r}.')
    middles = np.repeat([[-2.5, 0], [2.5, 0]], 30, axis=0)
    X = np.vstack([np.random.default_rng(random_state).normal(middles, 0.5), extras[trouble]])
    return Dataset(trouble, X, (X[:, 0] > 0).astype(np.int64), ["x", "y"], credit=GENERATED)
