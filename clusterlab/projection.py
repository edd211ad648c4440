"""Flat views of data with any number of features."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from sklearn.utils.extmath import randomized_svd

from .arrays import Floats


@dataclass(frozen=True, eq=False)
class View:
    """A plane in the space of the data. Its two `axes` are unit columns at right angles."""

    origin: Floats
    axes: Floats
    names: tuple[str, str]

    def project(self, points: ArrayLike) -> Floats:
        """Where points of the data's space fall in the picture."""
        return (np.asarray(points) - self.origin) @ self.axes

    def lift(self, xy: Floats, X: Floats) -> Floats:
        """Points that fall at `xy`. What the picture hides is copied from the nearest row of X."""
        shown = self.project(X)
        nearest = KDTree(shown).query(xy)[1]
        return X[nearest] + (xy - shown[nearest]) @ self.axes.T


def views(X: Floats, feature_names: Sequence[str] | None = None, features: bool = True) -> dict[str, View]:
    """The views on offer, by name, the best first: principal components, then pairs of `features`."""
    d = X.shape[1]
    names = [f"feature {i}" for i in range(d)] if feature_names is None else list(feature_names)
    if d <= 2:
        return {"features": View(np.zeros(d), np.eye(d, 2), (names[0], names[1] if d == 2 else ""))}

    sample = X[:: 1 + len(X) // 2000].astype(float)
    mean = sample.mean(axis=0)
    # Rows of zeros change no direction, and guarantee three of them.
    components = randomized_svd(np.vstack([sample - mean, np.zeros((3, d))]), 3, random_state=0)[2].T
    offered = {
        f"components {i + 1} and {j + 1}": View(
            mean, components[:, [i, j]], (f"principal component {i + 1}", f"principal component {j + 1}")
        )
        for i, j in combinations(range(3), 2)
    }
    if features:
        for i, j in combinations(range(d), 2) if d <= 6 else pairwise(range(min(d, 40))):
            axes = np.zeros((d, 2))
            axes[[i, j], [0, 1]] = 1
            offered[f"{names[i]} and {names[j]}"] = View(np.zeros(d), axes, (names[i], names[j]))
    return offered


def default_view(X: Floats, feature_names: Sequence[str] | None = None) -> View:
    return next(iter(views(X, feature_names, features=False).values()))


def with_gaps(paths: ArrayLike) -> Floats:
    """Join paths of shape (paths, corners, 2) into one list of corners, with a row of NaN after each."""
    paths = np.asarray(paths, dtype=float)
    return np.concatenate([paths, np.full((len(paths), 1, 2), np.nan)], axis=1).reshape(-1, 2)
