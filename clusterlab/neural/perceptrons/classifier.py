"""What the perceptron and the multilayer perceptron share: unlike a clusterer, they learn from `y`."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from ...arrays import Floats, Ints
from ...steps import Estimator, Step, finish


class Classifier(ClassifierMixin, Estimator):
    """A subclass writes `_run`, as a `Clusterer` does, and `_scores`, which gives each class a column.

    The labels in a step are positions in `classes_`.
    """

    def _run(self, X: Floats, y: Ints, watch: bool) -> Iterator[Step]:
        raise NotImplementedError

    def _scores(self, X: Floats) -> Floats:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn to tell the classes `y` from the rows of X."""
        finish(self._run(*self._check_examples(X, y), watch=False))
        return self

    def steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[Step]:
        """Learn one step at a time. After the last step the model is fitted."""
        return self._run(*self._check_examples(X, y), watch=True)

    def decision_function(self, X: ArrayLike) -> Floats:
        """A score for each row and class. With two classes, one score: positive for the second."""
        scores = self._scores(self._check_predict(X))
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray:
        """The class with the highest score for each row."""
        scores = self._scores(self._check_predict(X))
        return self.classes_[winners(scores)]

    def _check_examples(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        points = self._check_fit(X)
        if y is None:
            raise ValueError("A classifier requires y to be passed, but the target y is None. Use fit(X, y).")
        given = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        if len(given) != len(points):
            raise ValueError(f"X has {len(points)} rows but y has {len(given)}. Give one class for each row.")
        check_classification_targets(given)
        classes, positions = np.unique(given, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("y holds only one class. Give examples of at least two.")
        self.classes_ = classes
        return points, positions


def winners(scores: Floats) -> Ints:
    """The best column of each row. A tie goes to the later class, as a neuron fires at exactly zero."""
    # A few passes along whole columns are several times faster than an argmax along each short row.
    best, labels = scores[:, 0], np.zeros(len(scores), dtype=np.int64)
    for number, column in enumerate(scores.T[1:], start=1):
        np.putmask(labels, column >= best, number)
        best = np.maximum(best, column)
    return labels
