"""One loop per algorithm: `steps` shows it, and `fit` runs it to the end."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .arrays import Floats, Ints
from .constraints import Constraints, check_constraints
from .validation import SEED, Allowed, check_cluster_count, check_points, check_seeds


@dataclass(frozen=True)
class Step:
    """One moment of an algorithm. `extras` holds whatever else is worth drawing, such as "centers"."""

    labels: Ints
    caption: str
    objective: float | None = None
    extras: dict[str, Any] = field(default_factory=dict)


def finish(steps: Iterator[Any]) -> Any:
    """Run a loop to its end without keeping what it yields, and pass on what it returns."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


class Estimator(BaseEstimator):
    """Checks parameters against the table `_allowed`, and points on the way in."""

    _allowed: ClassVar[dict[str, Allowed]] = {}
    _dtype: ClassVar[Any] = np.float64
    _keeps_sparse: ClassVar[bool] = False

    def _check_parameters(self) -> None:
        for name, allowed in self._allowed.items():
            allowed.check(name, getattr(self, name))
        SEED.check("random_state", getattr(self, "random_state", None))

    def _check_fit(self, X: ArrayLike) -> Floats:
        self._check_parameters()
        points = check_points(X, self._dtype, self._keeps_sparse)
        if type(X) is np.ndarray and not hasattr(self, "feature_names_in_"):
            self.n_features_in_ = points.shape[1]
        else:
            validate_data(self, X if hasattr(X, "shape") else points, skip_check_array=True)
        n_clusters = getattr(self, "n_clusters", None)
        if isinstance(n_clusters, int | np.integer) and not sparse.issparse(points):
            check_cluster_count(points, int(n_clusters))
        return points

    def _check_predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        points = check_points(X, self._dtype, self._keeps_sparse)
        validate_data(self, X if hasattr(X, "shape") else points, skip_check_array=True, reset=False)
        return points

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class Clusterer(ClusterMixin, Estimator):
    """A method that needs only the points.

    A subclass writes `_run`: a generator that sets `labels_` before it ends, and builds its steps only
    `if watch`, so that `fit` pays nothing for them. The last step shows the result.
    """

    labels_: Ints

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        finish(self._run(self._check_fit(X), watch=False))
        return self

    def steps(self, X: ArrayLike) -> Iterator[Step]:
        """Fit one step at a time. After the last step the model is fitted."""
        return self._run(self._check_fit(X), watch=True)


class PairClusterer(ClusterMixin, Estimator):
    """A method that also takes must-link and cannot-link pairs. See `Clusterer` for `_run`."""

    labels_: Ints

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: object = None, *, constraints: Constraints | None = None) -> Self:
        """Cluster the rows of X, guided by `constraints`. `y` is ignored."""
        points = self._check_fit(X)
        finish(self._run(points, check_constraints(constraints, points.shape[0]), watch=False))
        return self

    def steps(self, X: ArrayLike, *, constraints: Constraints | None = None) -> Iterator[Step]:
        """Fit one step at a time. After the last step the model is fitted."""
        points = self._check_fit(X)
        return self._run(points, check_constraints(constraints, points.shape[0]), watch=True)


class SeedClusterer(ClusterMixin, Estimator):
    """A method that also takes the classes of a few points. See `Clusterer` for `_run`."""

    labels_: Ints

    def _run(self, X: Floats, seeds: Ints, watch: bool) -> Iterator[Step]:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: object = None, *, seeds: ArrayLike | None = None) -> Self:
        """Cluster the rows of X. `seeds` has a class for each row, or -1 where unknown. `y` is ignored."""
        points = self._check_fit(X)
        finish(self._run(points, check_seeds(seeds, points.shape[0]), watch=False))
        return self

    def steps(self, X: ArrayLike, *, seeds: ArrayLike | None = None) -> Iterator[Step]:
        """Fit one step at a time. After the last step the model is fitted."""
        points = self._check_fit(X)
        return self._run(points, check_seeds(seeds, points.shape[0]), watch=True)
