"""One cell of a grid: tell a method what it can take, fit it, and score what comes back."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import joblib
import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from .. import metrics
from ..arrays import NOISE, Floats, Ints
from ..constraints import Constraints
from ..datasets import Dataset
from .store import Outcome

NO_LABELS = np.empty(0, dtype=np.int64)
NO_SCORES = dict.fromkeys(metrics.scores([0], [0]), np.nan)


@dataclass(frozen=True, eq=False)
class Split:
    """The points to cluster, and those held out, if any."""

    train: Dataset
    test: Dataset | None = None

    @cached_property
    def points(self) -> tuple[Floats, Floats | None]:
        return self.train.X, None if self.test is None else self.test.X

    @cached_property
    def digest(self) -> str:
        return joblib.hash(self.points)


def prepare(method: Any, data: Dataset, random_state: int) -> Any:
    """A fresh estimator, with the number of classes and a seed wherever the user left them open."""
    if isinstance(method, type):
        model = method()
        if "n_clusters" in model.get_params():
            model.set_params(n_clusters=None)
    else:
        model = method if hasattr(method, "fit") or not callable(method) else method(data)
    if not (hasattr(model, "fit") and hasattr(model, "get_params")):
        raise ValueError(f"{model!r} is not an estimator. Pass one such as cl.KMeans or cl.DBSCAN(eps=1).")
    model = clone(model)
    for name, value in model.get_params().items():
        if value is None and name.endswith("random_state"):
            model.set_params(**{name: random_state})
    last = _last_step(model)
    if "n_clusters" in last.get_params() and last.n_clusters is None and not _has_other_stop(last):
        last.set_params(n_clusters=data.n_classes)
    return model


def _has_other_stop(model: Any) -> bool:
    """A tree that is cut at a height says so by `n_clusters=None`."""
    return getattr(model, "distance_threshold", None) is not None


def _last_step(model: Any) -> Any:
    return model[-1] if isinstance(model, Pipeline) else model


def takes(model: Any, kind: str) -> bool:
    """Whether `fit` accepts "constraints", or "seeds"."""
    return has_fit_parameter(_last_step(model), kind)


def fit(
    key: str, model: Any, X: Floats, held_out: Floats | None, told: dict[str, Any]
) -> tuple[str, Outcome]:
    """The part that runs on a worker. It never sees the true labels, and touches no file."""
    model = clone(model)  # The grid keeps the original, which must not grow into a fitted network.
    prefix = f"{model.steps[-1][0]}__" if isinstance(model, Pipeline) else ""
    start = time.perf_counter()
    try:
        model.fit(X, **{prefix + kind: knowledge for kind, knowledge in told.items()})
        seconds = time.perf_counter() - start
        last = _last_step(model)
        labels = _checked(last.labels_ if hasattr(last, "labels_") else model.predict(X), X)
        if held_out is None or not hasattr(model, "predict"):
            return key, Outcome(labels, NO_LABELS, seconds)
        return key, Outcome(labels, _checked(model.predict(held_out), held_out), seconds)
    except Exception as error:
        return key, Outcome(NO_LABELS, NO_LABELS, np.nan, f"{type(error).__name__}: {error}")


def _checked(labels: Any, X: Floats) -> Ints:
    if np.shape(labels) != X.shape[:1] or np.asarray(labels).dtype.kind not in "iub":
        raise ValueError(f"The method must give one whole number for each of the {X.shape[0]} points.")
    return np.asarray(labels, dtype=np.int64)


def score(
    outcome: Outcome, split: Split, pairs: Constraints, told: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """One row for each scope. A method that was told nothing is scored as if the pairs had touched it."""
    y, labels = np.asarray(split.train.y), outcome.labels
    touched = told["seeds"] != NOISE if "seeds" in told else np.zeros(len(y), dtype=bool)
    n_seeds = int(touched.sum())
    if "constraints" in told or not told:
        touched |= pairs.touched(len(y))

    scopes = {"all": (y, labels), "untouched": (y[~touched], labels if outcome.error else labels[~touched])}
    if split.test is not None:
        scopes["held-out"] = np.asarray(split.test.y), outcome.predicted
    for scope, (truth, found) in scopes.items():
        # No pair can be formed from one point, so every score of it would be a perfect 1.
        scores = metrics.scores(truth, found) if len(found) > 1 else NO_SCORES
        yield {
            "scope": scope,
            "points": len(truth),
            **scores,
            "violations": np.nan if outcome.error else float(pairs.violations(labels)),
            "seeds": n_seeds,
            "seconds": outcome.seconds,
            "error": outcome.error,
        }
