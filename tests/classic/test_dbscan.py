import numpy as np
import pytest
import sklearn.cluster
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.classic import dbscan
from tests import contract


def column(*values):
    return np.array(values, dtype=float)[:, None]


def test_contract():
    contract.assert_sklearn_checks_pass(cl.DBSCAN())
    contract.assert_steps_end_in_the_fit(cl.DBSCAN(), cl.datasets.load("iris").X)


@pytest.mark.parametrize("seed", range(30))
def test_fit_steps_and_sweep_equal_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    n, d, min_samples = rng.integers(1, 150), rng.choice([1, 2, 3, 20]), int(rng.integers(1, 9))
    X = rng.integers(0, 9, (n, d)) if seed % 2 else rng.uniform(0, 9, (n, d))  # A grid is full of ties.
    values = rng.uniform(0.1, 1, 4) * d
    for eps, swept in zip(values, cl.DBSCAN(min_samples=min_samples).sweep(X, values), strict=True):
        ours = cl.DBSCAN(eps, min_samples=min_samples)
        theirs = sklearn.cluster.DBSCAN(eps, min_samples=min_samples).fit(X)
        for labels in (swept, list(ours.steps(X))[-1].labels, ours.fit_predict(X)):
            np.testing.assert_array_equal(labels, theirs.labels_)
        np.testing.assert_array_equal(ours.core_sample_indices_, theirs.core_sample_indices_)


@pytest.mark.parametrize("unit", [1, 0.1, 0.3, 1e-7])
def test_a_distance_equal_to_eps_counts_in_any_unit(unit):
    X = column(3, 4, 6) * unit
    assert cl.DBSCAN(unit, min_samples=2).fit_predict(X).tolist() == [0, 0, -1]
    assert cl.DBSCAN(min_samples=2).sweep(X, [unit]).tolist() == [[0, 0, -1]]
    assert cl.DBSCAN(unit, min_samples=3).fit_predict(X).tolist() == [-1, -1, -1]


def test_a_shared_border_point_goes_to_the_first_cluster():
    model = cl.DBSCAN(2, min_samples=4).fit(column(0, 1, 2, 4, 6, 7, 8))
    assert model.core_sample_indices_.tolist() == [2, 4]
    assert model.labels_.tolist() == [0, 0, 0, 0, 1, 1, 1]


def test_a_wide_eps_lists_no_pairs(monkeypatch):
    X = cl.datasets.load("blobs", noise=0.1).X
    expected = cl.DBSCAN(0.4).fit_predict(X)
    monkeypatch.setattr(dbscan, "MAX_LISTED_PAIRS", 100)
    monkeypatch.delattr(dbscan, "close_pairs")
    np.testing.assert_array_equal(cl.DBSCAN(0.4).fit_predict(X), expected)


@pytest.mark.parametrize("eps", [0, -1, np.nan, "wide"])
def test_bad_eps(eps):
    with pytest.raises(ValueError, match="eps must be"):
        cl.DBSCAN().sweep(column(0, 1), [eps])


def test_one_wild_value_in_a_wide_table_does_not_blur_the_other_distances():
    X = np.random.default_rng(0).normal(size=(120, 20)) + 8 * (np.arange(120) % 2)[:, None]
    X[0] = 1e11
    expected = sklearn.cluster.DBSCAN(6, metric="precomputed").fit_predict(cdist(X, X))
    assert expected.max() == 1
    np.testing.assert_array_equal(cl.DBSCAN(6).fit_predict(X), expected)
    np.testing.assert_array_equal(cl.DBSCAN().sweep(X, [6])[0], expected)
