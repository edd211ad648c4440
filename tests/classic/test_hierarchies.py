from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

import clusterlab as cl
from clusterlab.classic.linkage import LINKAGES
from tests import contract

LINE = [[0], [2], [5], [9], [14.5]]


@pytest.mark.parametrize(
    "model",
    [cl.HAC(3), cl.HAC(3, linkage="average"), cl.Divisive(3), cl.Divisive(3, split="kmeans", random_state=0)],
    ids=repr,
)
def test_contract(model):
    contract.assert_sklearn_checks_pass(model)
    contract.assert_handles_awkward_input(model)
    contract.assert_steps_end_in_the_fit(model, cl.datasets.load("iris").X)


@pytest.mark.parametrize("n_features", [1, 2, 10, 70])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_tree_equals_scipys(linkage, n_features):
    X = np.random.default_rng(n_features).normal(size=(120, n_features))
    model = cl.HAC(4, linkage=linkage).fit(X)
    np.testing.assert_allclose(model.linkage_matrix_, hierarchy.linkage(X, linkage), rtol=1e-9)
    assert (cl.HAC(4, linkage=linkage).fit_predict(X * 1e-6 + 1) == model.labels_).all()


def by_definition(A, B, linkage):
    table, gap = np.linalg.norm(A[:, None] - B, axis=2), np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    ward = gap * np.sqrt(2 * len(A) * len(B) / (len(A) + len(B)))
    return dict(zip(LINKAGES, [table.min(), table.max(), table.mean(), gap, ward], strict=True))[linkage]


@pytest.mark.parametrize("n_features", [2, 65], ids=["points", "table"])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_among_ties_and_duplicates_each_merge_is_of_a_closest_pair(linkage, n_features):
    for seed in range(6):
        X = np.pad(np.random.default_rng(seed).integers(0, 4, (13, 2)), [(0, 0), (0, n_features - 2)])
        model = cl.HAC(1, linkage=linkage).fit(X)
        clusters = {row: X[[row]] for row in range(len(X))}
        for t, (a, b, height, size) in enumerate(model.linkage_matrix_):
            assert len(set(model.cut(len(clusters)))) == len(clusters)
            closest = min(by_definition(A, B, linkage) for A, B in combinations(clusters.values(), 2))
            assert height == pytest.approx(closest) == by_definition(clusters[a], clusters[b], linkage)
            clusters[len(X) + t] = np.concatenate([clusters.pop(a), clusters.pop(b)])
            assert size == len(clusters[len(X) + t])


def test_cuts_and_steps_equal_scipys_even_on_a_long_chain():
    for X in (np.cumsum(np.arange(1, 70))[:, None], np.random.default_rng(0).normal(size=(69, 2))):
        model = cl.HAC(1, linkage="single")
        for k, step in zip(range(69, 0, -1), list(model.steps(X)), strict=True):
            expected = hierarchy.cut_tree(model.linkage_matrix_, k).ravel()
            assert contract.same_partition(model.cut(k), expected)
            np.testing.assert_array_equal(step.labels, model.cut(k))


def test_an_inversion_is_named_and_cut_by_count():
    model = cl.HAC(1, linkage="centroid")
    steps = list(model.steps([[0, 0], [2, 0], [1, 1.8]]))
    assert model.distances_ == pytest.approx([2, 1.8])
    assert "inversion" in steps[-1].caption and "inversion" not in steps[-2].caption
    assert model.cut(2).tolist() == [0, 0, 1]


@pytest.mark.parametrize(("threshold", "k"), [(0, 5), (2, 5), (2.01, 4), (5.5, 2), (99, 1)])
def test_merging_stops_at_the_threshold(threshold, k):
    model = cl.HAC(None, linkage="single", distance_threshold=threshold).fit(LINE)
    assert model.n_clusters_ == len(set(model.labels_)) == k


@pytest.mark.parametrize("metric", ["manhattan", "minkowski", "matching", "jaccard", "mismatch", "mixed"])
@pytest.mark.parametrize("method", [cl.HAC, cl.Divisive])
def test_every_metric_equals_its_own_matrix(method, metric):
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (30, 9)), columns=list("abcdefghi"))
    if metric in ("mismatch", "mixed"):
        table["a"] = table["a"].map({0: "cat", 1: "dog"})
    matrix = cl.distances.pairwise(table, metric, p=3)
    untouched = matrix.copy()
    expected = method(4, metric="precomputed").fit_predict(matrix)
    assert (method(4, metric=metric, p=3).fit_predict(table) == expected).all()
    assert (matrix == untouched).all()


def test_diana_on_the_five_objects_of_kaufman_and_rousseeuw():
    matrix = [[0, 2, 6, 10, 9], [2, 0, 5, 9, 8], [6, 5, 0, 4, 5], [10, 9, 4, 0, 3], [9, 8, 5, 3, 0]]
    model = cl.Divisive(5, metric="precomputed").fit(matrix)
    assert model.heights_.tolist() == [10, 5, 3, 2]
    assert contract.same_partition(model.cut(2), [0, 0, 1, 1, 1])
    assert contract.same_partition(model.cut(3), [0, 0, 1, 2, 2])


@pytest.mark.parametrize("split", ["diana", "kmeans"])
@pytest.mark.parametrize("seed", range(4))
def test_splits_are_nested_and_never_get_wider(split, seed):
    X = np.random.default_rng(seed).integers(0, 5, (40, 2)) / 10
    model = cl.Divisive(len(np.unique(X, axis=0)), split=split, random_state=seed)
    steps = list(model.steps(X))
    for k, step in enumerate(steps, 1):
        assert len(set(step.labels)) == k and (model.cut(k) == step.labels).all()
    for before, after in pairwise(steps):
        assert cl.metrics.purity(before.labels, after.labels) == 1 and after.objective <= before.objective
    assert steps[-1].objective == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.HAC(linkage="ward", metric="mismatch").fit(LINE), 'needs metric="euclidean"'),
        (lambda: cl.HAC(linkage="centroid", metric="precomputed").fit(1 - np.eye(3)), "takes means"),
        (lambda: cl.HAC(distance_threshold=1).fit(LINE), "n_clusters=None"),
        (lambda: cl.HAC().fit(LINE).cut(6), "5 points"),
        (lambda: cl.HAC(linkage="average").fit(np.arange(10_001)[:, None]), "at most 10,000.*KMeans"),
        (lambda: cl.HAC().fit(np.arange(50_001)[:, None]), "at most 50,000"),
        (lambda: cl.Divisive().fit(np.arange(10_001)[:, None]), 'at most 10,000.*split="kmeans"'),
        (lambda: cl.Divisive(split="kmeans", metric="manhattan").fit(LINE), "takes means"),
        (lambda: cl.Divisive(metric=lambda a, b: 0).fit(LINE), "fewer clusters"),
        (lambda: cl.Divisive().fit(LINE).cut(3), "stopped at 2"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
