"""The method to try first: several views of the data compete to explain the pairs."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ...arrays import Floats, Ints, Seed
from ...constraints import Constraints, check_constraints
from ...steps import PairClusterer, Step, finish
from ...validation import Allowed, one_of, whole
from ..beliefs import reconcile
from .answers import renumbered, soften
from .contest import USUAL_ERROR, hold_contest, weigh
from .pieces import matching
from .space import some_rows
from .survey import Features, Survey
from .views import VIEWS, Views

MAX_SURVEYED = 70_000
MAX_CLUSTERS = 200
BATCH = 10_000

IMAGE_SHAPE = Allowed(
    lambda v: (
        isinstance(v, tuple | list)
        and len(v) in (2, 3)
        and all(isinstance(side, Integral) for side in v)
        and min(v[:2]) >= 2
    ),
    "(height, width) or (height, width, channels), at least 2 by 2",
)


class GuidedClustering(PairClusterer):
    """Cluster a table, pictures or word counts, guided by pairs of which some may be wrong.

    Several views of what a cluster is learn from the pairs, and held-out pairs decide how much say each one
    gets. Columns need no scaling. Give `image_shape` if each row is a flattened picture. Beyond 70,000
    rows it learns from a sample and the paired rows, and still labels every row. A cluster may stay empty
    if the pairs speak for fewer.

    After `fit`:

    - `labels_`, `probabilities_`: each row's cluster, and its probability of each, the answers included.
    - `view_`: the view that won, and `view_weights_`: the say of each view that has one.
    - `pair_accuracy_`: the share of held-out pairs that the winner answered as given (NaN below 8 pairs).
    - `error_rate_`: the estimated share of wrong answers.
    - `doubts_`: for each pair the probability that its answer is wrong, and `doubted_pairs_`: those that
      are more likely wrong than right, the most doubted first.

    >>> X = [[0.0], [0.1], [0.2], [5.0], [5.1], [5.2], [9.0], [9.1], [9.2]]
    >>> pairs = Constraints(must_link=[(0, 3), (1, 4)], cannot_link=[(5, 6)])
    >>> pairs.violations(GuidedClustering(2, random_state=0).fit(X, constraints=pairs).labels_)
    0
    """

    _allowed = {"n_clusters": whole(1), "image_shape": one_of(None) | IMAGE_SHAPE}
    _keeps_sparse = True

    def __init__(
        self, n_clusters: int = 8, *, image_shape: tuple[int, ...] | None = None, random_state: Seed = None
    ) -> None:
        self.n_clusters = n_clusters
        self.image_shape = image_shape
        self.random_state = random_state

    def refit(self, constraints: Constraints | None) -> Self:
        """Fit the same rows to other pairs, reusing all the work that does not depend on pairs.

        Pass all the pairs, not only the new ones. `copy.copy(model).refit(pairs)` leaves `model` as it is.
        """
        check_is_fitted(self)
        if self.get_params() != self._surveyed_with:
            raise ValueError("The parameters have changed since the last fit. Call fit instead of refit.")
        pairs = check_constraints(constraints, len(self.labels_))
        if self._all_rows is not None and not np.isin(pairs.pairs, self._rows).all():
            self._survey(self._all_rows, pairs)
        finish(self._learn(pairs, watch=False))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each row's probability of each cluster, from its features alone."""
        return self._probabilities(self._check_predict(X))

    def predict(self, X: ArrayLike) -> Ints:
        """Each row's likeliest cluster. For a row in a pair, `labels_` knows more and may differ."""
        return self.predict_proba(X).argmax(axis=1)

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        if self.n_clusters > MAX_CLUSTERS:
            raise ValueError(f"GuidedClustering finds at most {MAX_CLUSTERS} clusters. Try PCKMeans.")
        if self.image_shape is not None and np.prod(self.image_shape) != X.shape[1]:
            raise ValueError(
                f"image_shape={self.image_shape} makes {np.prod(self.image_shape)} values a picture, but X "
                f"has {X.shape[1]} columns. Give the shape of one row, or None for a table."
            )
        self._survey(X, pairs)
        yield from self._learn(pairs, watch)

    def _survey(self, X: Any, pairs: Constraints) -> None:
        rng = np.random.default_rng(self.random_state)
        self._rows = np.union1d(some_rows(X.shape[0], MAX_SURVEYED, rng), pairs.pairs)
        self._all_rows = None if len(self._rows) == X.shape[0] else X
        surveyed = X if self._all_rows is None else X[self._rows]
        self._views = Views(Survey(surveyed, self.n_clusters, self.image_shape, int(rng.integers(2**31))))
        self._surveyed_with = self.get_params()

    def _learn(self, pairs: Constraints, watch: bool) -> Iterator[Step]:
        views, survey, k = self._views, self._views.survey, self.n_clusters
        local = renumbered(pairs, self._rows)
        results = hold_contest(views, local)
        self.view_weights_ = weigh(results, views.favorite, len(pairs))
        self.view_ = next(iter(self.view_weights_))
        self.pair_accuracy_, self.error_rate_ = results[self.view_].accuracy, results[self.view_].error

        fitted = views.fit(
            views.names if watch else self.view_weights_, local, max(self.error_rate_, USUAL_ERROR)
        )
        labels = {name: view.scores(survey.features).argmax(axis=1) for name, view in fitted.items()}
        # All views number their clusters alike, and as far as can be, alike from one refit to the next.
        leader = matching(labels[self.view_], views.unguided_labels, k)[labels[self.view_]]
        numbers = {name: matching(labels[name], leader, k) for name in fitted}
        self._blend = [
            (fitted[name], results[name].sharpness, weight, numbers[name])
            for name, weight in self.view_weights_.items()
        ]
        if watch:
            yield self._step(survey.pieces[-1].of_row, "pieces", "Cut the neighbour graph into small pieces.")
            for name in views.names:
                say = self.view_weights_.get(name, 0)
                caption = f"View '{name}': {VIEWS[name]}. It gets {say:.0%} of the say."
                yield self._step(numbers[name][labels[name]], name, caption)

        beliefs, self.doubts_ = reconcile(self._blended(survey.features), local, self.error_rate_)
        order = np.argsort(-self.doubts_, kind="stable")
        self.doubted_pairs_ = pairs[order[self.doubts_[order] > 0.5]]
        if self._all_rows is None:
            self.probabilities_ = beliefs
        else:
            self.probabilities_ = self._probabilities(self._all_rows)
            self.probabilities_[self._rows] = beliefs
        self.labels_ = self.probabilities_.argmax(axis=1)
        if watch:
            caption = f"Blend the views, led by '{self.view_}', and let the answers move doubtful points."
            yield Step(self.labels_, caption, extras={"phase": "done"})

    def _step(self, surveyed_labels: Ints, phase: str, caption: str) -> Step:
        labels = np.full(len(self._rows) if self._all_rows is None else self._all_rows.shape[0], -1)
        labels[self._rows] = surveyed_labels
        return Step(labels, caption, extras={"phase": phase})

    def _probabilities(self, X: Any) -> Floats:
        batches = (X[start : start + BATCH] for start in range(0, X.shape[0], BATCH))
        return np.vstack([self._blended(self._views.survey.describe(batch)) for batch in batches])

    def _blended(self, features: Features) -> Floats:
        total = np.zeros((len(features.plain), self._views.survey.n_clusters), order="F")
        for view, sharpness, weight, numbers in self._blend:
            total[:, numbers] += weight * soften(view.scores(features), sharpness)
        return total
