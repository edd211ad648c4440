from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import sklearn.cluster

import clusterlab as cl
from tests import contract


def test_contract():
    model = cl.KMeans(3, random_state=0)
    contract.assert_sklearn_checks_pass(model)
    contract.assert_handles_awkward_input(model)
    contract.assert_steps_end_in_the_fit(model, cl.datasets.load("iris").X)


@pytest.mark.parametrize("seed", range(10))
def test_equals_scikit_learn_from_the_same_start(seed):
    rng = np.random.default_rng(seed)
    X, k = rng.normal(size=(300, rng.integers(1, 20))), rng.integers(2, 9)
    ours = cl.KMeans(k, init=X[:k]).fit(X)
    theirs = sklearn.cluster.KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_array_equal(ours.predict(X + 0.1), theirs.predict(X + 0.1))
    assert ours.inertia_ == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("seed", range(5))
def test_no_half_step_raises_the_error(seed):
    steps = cl.KMeans(6, init="random", random_state=seed).steps(cl.datasets.load("moons").X)
    assert all(after <= before + 1e-9 for before, after in pairwise([s.objective for s in steps][1:]))


def test_an_empty_cluster_is_refilled():
    model = cl.KMeans(3, init=[[0], [10], [100]]).fit([[0], [1], [10], [12]])
    assert contract.same_partition(model.labels_, [0, 0, 1, 2])
    assert model.inertia_ == 0.5


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_repeated_points_still_give_k_clusters(init):
    for seed in range(30):
        model = cl.KMeans(3, init=init, n_init=1, random_state=seed).fit([[0]] * 8 + [[5], [5], [5], [7]])
        assert sorted(model.cluster_centers_.ravel()) == [0, 5, 7]


def test_more_clusters_than_distinct_points():
    with pytest.raises(ValueError, match="only 2 distinct"):
        cl.KMeans(3).fit([[0], [0], [1], [1]])


def test_units_and_origin_do_not_matter():
    X = cl.datasets.load("blobs").X
    results = [cl.KMeans(4, random_state=0).fit_predict(form) for form in (X, X * 1e-9, X + 1e9)]
    assert all(contract.same_partition(results[0], labels) for labels in results)


def test_a_data_frame_keeps_its_column_names():
    frame = pd.DataFrame(cl.datasets.load("blobs").X, columns=["a", "b"])
    model = cl.KMeans(4).fit(frame)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame[["b", "a"]])
