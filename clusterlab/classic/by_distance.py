"""The base of the methods that need only distances, and so can cluster categories too."""

from typing import Any, ClassVar

from scipy.linalg import issymmetric
from scipy.spatial.distance import squareform
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arrays import Floats
from ..distances import EXPONENT, MAX_MATRIX_ROWS, METRIC, Distance, Metric
from ..steps import Clusterer
from ..validation import check_cluster_count, check_size, one_of


class DistanceClusterer(Clusterer):
    """`_run` gets the rows encoded as numbers, or with metric="precomputed" their square matrix."""

    metric: Metric
    p: float
    n_clusters: Any
    _allowed = {"metric": METRIC | one_of("precomputed"), "p": EXPONENT}
    _instead: ClassVar[str] = "KMeans"

    def _most_points(self) -> int:
        return MAX_MATRIX_ROWS

    def _check_fit(self, X: Any) -> Floats:
        self._check_parameters()
        self._distance = Distance(X, "euclidean" if self.metric == "precomputed" else self.metric, self.p)
        rows = self._encode(X, reset=True)
        check_size(type(self).__name__, len(rows), self._most_points(), self._instead)
        if self.metric == "precomputed":
            slack = 1e-9 * rows.max()
            if len(rows) != rows.shape[1] or rows.diagonal().any() or not issymmetric(rows, atol=slack):
                raise ValueError("Precomputed distances must be square and symmetric, with a zero diagonal.")
        if self.n_clusters is not None:
            check_cluster_count(rows, self.n_clusters)
        return rows

    def _check_predict(self, X: Any) -> Floats:
        check_is_fitted(self, "labels_")
        return self._encode(X, reset=False)

    def _encode(self, X: Any, reset: bool) -> Floats:
        rows = self._distance.encode(X)
        validate_data(self, X if hasattr(X, "shape") else rows, skip_check_array=True, reset=reset)
        if self.metric == "precomputed" and rows.min() < 0:
            raise ValueError("Negative values in data: give distances, which are 0 or more.")
        return rows

    def _square(self, rows: Floats) -> Floats:
        """The matrix of all distances. It may be the user's own: do not write to it."""
        return rows if self.metric == "precomputed" else self._distance.square(rows)

    def _condensed(self, rows: Floats) -> Floats:
        """Each distance once, in a new array."""
        return squareform(rows, checks=False) if self.metric == "precomputed" else self._distance.within(rows)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags
