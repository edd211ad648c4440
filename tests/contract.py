"""What every clusterer promises. Each family's tests run their estimators through these."""

import re
from functools import partial

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import clusterlab as cl

MAY_BE_NAN = {"eps_", "pair_accuracy_"}  # In the rows that are no seeds, and where there are no pairs.


def same_partition(first, second):
    return cl.metrics.nmi(first, second) == 1


def assert_sklearn_checks_pass(model, exceptions=None):
    """`exceptions` maps the name of a check to the reason why this estimator cannot pass it."""
    check_estimator(model, expected_failed_checks=exceptions, on_skip=None)


def assert_steps_end_in_the_fit(model, X, **knowledge):
    watched = clone(model)
    steps = list(watched.steps(X, **knowledge))
    assert len(steps) > 1
    assert all(step.caption and len(step.labels) == len(X) for step in steps)
    labels = clone(model).fit(X, **knowledge).labels_
    np.testing.assert_array_equal(steps[-1].labels, labels)
    np.testing.assert_array_equal(watched.labels_, labels)


def sound_labels(model, X, **knowledge):
    """The labels from a fresh copy of `model`, once it is certain that the fit learnt nothing absurd."""
    fitted = clone(model).fit(X, **knowledge)
    labels = fitted.labels_
    assert labels.shape == np.shape(X)[:1] and labels.dtype.kind == "i" and labels.min() >= -1
    if isinstance(n_clusters := getattr(model, "n_clusters", None), int):
        assert labels.max() < n_clusters
    for name, value in vars(fitted).items():
        if name.endswith("_") and name not in MAY_BE_NAN and isinstance(value, float | np.ndarray):
            assert np.asarray(value).dtype.kind != "f" or np.isfinite(value).all(), name
    return labels


def assert_reads_every_form(answer, X):
    """`answer` fits some points and returns an array. X must hold whole numbers of eighths."""
    frozen, expected = X.copy(), answer(X)
    frozen.flags.writeable = False
    singles, scattered = X.astype(np.float32), sparse.csr_array(X)
    for form in (frozen, singles, X.tolist(), np.asfortranarray(X), scattered):
        np.testing.assert_array_equal(answer(form), expected)
    for given in (X, singles, scattered.toarray()):
        np.testing.assert_array_equal(given, frozen)
    np.testing.assert_array_equal(answer((X * 8).astype(int)), answer(X * 8))
    for bad, cause in [
        (X[:0], "0 sample"),
        (X[:, 0], "2D array"),
        (np.where(X > 2, np.nan, X), "NaN"),
        (np.where(X > 2, np.inf, X), "infinity"),
        (np.ma.masked_greater(X, 2), "NaN"),
        (X * 1e200, "Rescale|infinity"),
    ]:
        with pytest.raises(ValueError, match=cause), np.errstate(over="ignore"):
            answer(bad)


def assert_handles_awkward_input(model, **knowledge):
    """`model` must be seeded, and set up for 60 points of the "blobs" set."""
    X = np.round(cl.datasets.load("blobs", n_samples=60).X * 8) / 8
    assert_reads_every_form(partial(sound_labels, model, **knowledge), X)

    def labels_unless(refusal, points, **knowledge):
        try:
            return sound_labels(model, points, **knowledge)
        except ValueError as error:
            assert re.search(refusal, str(error)), error
            return []

    labels_unless("n_samples=1|1 sample|1 point", X[:1])
    labels_unless("1 feature|n_features=1", X[:, :1], **knowledge)
    assert len(set(labels_unless("1 distinct", np.ones_like(X)))) <= 1
    for odd in (np.column_stack([X, np.ones(len(X))]), X + 1e9, X * 1e-9):
        sound_labels(model, odd, **knowledge)
    if "n_clusters" in model.get_params():
        with pytest.raises(ValueError, match="n_clusters=61"):
            clone(model).set_params(n_clusters=61).fit(X, **knowledge)
