"""What every clusterer promises. Each family's tests run their estimators through these."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import clusterlab as cl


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


def assert_handles_awkward_input(model, **knowledge):
    """`model` must be seeded, and set up for 60 points of the "blobs" set."""
    X = cl.datasets.load("blobs", n_samples=60).X.astype(np.float32).astype(float)

    def fit(points):
        return clone(model).fit(points, **knowledge).labels_

    original, expected = X.copy(), fit(X)
    np.testing.assert_array_equal(X, original)
    original.flags.writeable = False
    for form in (original, X.astype(np.float32), X.tolist(), np.asfortranarray(X), sparse.csr_array(X)):
        assert same_partition(fit(form), expected)
    for bad in (X[:0], np.where(X > 2, np.nan, X), np.where(X > 2, np.inf, X), X[:, 0]):
        with pytest.raises(ValueError):
            fit(bad)
    constant_column = np.column_stack([X, np.ones(len(X))])
    for odd in (X[:1], X[:, :1], np.ones_like(X), constant_column, (X * 3).astype(int), X + 1e9, X * 1e-9):
        try:
            labels = fit(odd)
        except ValueError as error:
            assert not isinstance(error, np.linalg.LinAlgError) and len(str(error)) > 20
        else:
            assert labels.shape == (len(odd),) and labels.dtype.kind == "i" and labels.min() >= -1
