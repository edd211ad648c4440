from itertools import pairwise

import numpy as np
import pytest
import sklearn.cluster
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.experiments import sample_seeds
from tests import contract

IRIS = cl.datasets.load("iris")
MODELS = [
    cl.SeededKMeans(4, random_state=0),
    cl.SeededKMeans(4, pinned=True, random_state=0),
    cl.SSDBSCAN(),
    cl.SSGC(),
    cl.MCSSGC(),
]


def random_case(seed, n=50):
    """Loose clumps, and seeds that may well be wrong."""
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=n)
    X = rng.normal(size=(n, 2)) + 3 * np.eye(3, 2)[y]
    return X, y, sample_seeds(y, 6, wrong=0.2 * (seed % 2), random_state=seed)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_contract(model):
    contract.assert_sklearn_checks_pass(model)
    blobs = cl.datasets.load("blobs", n_samples=60)
    contract.assert_handles_awkward_input(model, seeds=sample_seeds(blobs.y, 8, random_state=0))
    for count in (0, 1, 9):
        contract.assert_steps_end_in_the_fit(model, IRIS.X, seeds=sample_seeds(IRIS.y, count, random_state=0))


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_units_and_origin_do_not_matter(model):
    X, _, seeds = random_case(0)
    first, *others = (model.fit_predict(form, seeds=seeds) for form in (X, X * 1e-9, X + 1e6))
    assert all(np.array_equal(first, labels) for labels in others)


@pytest.mark.parametrize("seed", range(5))
def test_seeded_kmeans_is_lloyd_from_the_means_of_the_seeds(seed):
    X, _, seeds = random_case(2 * seed)
    means = np.array([X[seeds == label].mean(axis=0) for label in range(3)])
    theirs = sklearn.cluster.KMeans(3, init=means, n_init=1, tol=0).fit(X)
    np.testing.assert_array_equal(cl.SeededKMeans(3).fit(X, seeds=seeds).labels_, theirs.labels_)
    plain = cl.KMeans(3, random_state=seed).fit_predict(X)
    np.testing.assert_array_equal(cl.SeededKMeans(3, pinned=True, random_state=seed).fit_predict(X), plain)


@pytest.mark.parametrize("seed", range(10))
def test_pinned_seeds_stay_and_the_rest_is_nearest(seed):
    X, _, seeds = random_case(seed)
    model = cl.SeededKMeans(4, pinned=True, random_state=seed)
    errors = [step.objective for step in model.steps(X, seeds=seeds)][1:]
    assert all(after <= before + 1e-9 for before, after in pairwise(errors))
    nearest = cdist(X, model.cluster_centers_).argmin(axis=1)
    np.testing.assert_array_equal(model.labels_, np.where(seeds >= 0, seeds, nearest))


def test_a_class_without_seeds_gets_the_free_number():
    X = [[0], [1], [10], [11], [20], [21]]
    for seed in range(10):
        model = cl.SeededKMeans(3, random_state=seed).fit(X, seeds=[2, -1, 1, -1, -1, -1])
        assert model.labels_.tolist() == [2, 2, 1, 1, 0, 0]
    with pytest.raises(ValueError, match="only 0 to 2"):
        cl.SeededKMeans(3).fit(X, seeds=[1, -1, 2, -1, 3, -1])


def prim_from_each_seed(X, seeds, min_samples):
    """SSDBSCAN as the paper states it."""
    distances = cdist(X, X)
    core = np.sort(distances, axis=1)[:, min_samples - 1]
    reach = np.maximum(distances, np.maximum.outer(core, core))
    labels = np.full(len(X), -1)
    for start in np.flatnonzero(seeds >= 0):
        order, weights = [start], [0]
        while seeds[order[-1]] in (-1, seeds[start]):
            gaps = reach[order].min(axis=0)
            gaps[order] = np.inf
            order.append(gaps.argmin())
            weights.append(gaps.min())
        labels[order[: np.argmax(weights)]] = seeds[start]
    return labels


@pytest.mark.parametrize("seed", range(12))
def test_ssdbscan_equals_the_papers_procedure(seed):
    X, _, seeds = random_case(seed)
    expected = prim_from_each_seed(X, seeds, 1 + seed % 4)
    np.testing.assert_array_equal(
        cl.SSDBSCAN(1 + seed % 4, keep_noise=True).fit_predict(X, seeds=seeds), expected
    )
    attached = cl.SSDBSCAN(1 + seed % 4).fit_predict(X, seeds=seeds)
    assert attached.min() == 0 and (attached == expected)[expected >= 0].all()


def test_ssdbscan_by_hand():
    model = cl.SSDBSCAN(2).fit([[0], [1], [2], [10], [14], [18]], seeds=[0, 0, -1, -1, -1, 1])
    np.testing.assert_array_equal(model.eps_, [8, 8, np.nan, np.nan, np.nan, 8])
    copies = cl.SSDBSCAN(1).fit_predict([[0], [0], [5]], seeds=[0, 1, 1])
    assert copies.tolist() == [0, 1, 1]


@pytest.mark.parametrize("model", [cl.SSDBSCAN(), cl.SSGC()], ids=repr)
def test_without_rival_seeds_the_graph_methods_are_unsupervised(model):
    data = cl.datasets.load("rings")
    assert cl.metrics.nmi(data.y, model.fit_predict(data.X)) > 0.95
    labels = model.fit_predict(data.X, seeds=np.where(np.arange(600) == 0, 1, -1))
    assert np.mean((labels == 1) == (data.y == data.y[0])) > 0.98


def plain_ssgc(X, seeds, count):
    distances, n = cdist(X, X), len(X)
    lists = [set(row[1 : count + 1]) for row in distances.argsort(axis=1)]
    weight = np.array(
        [
            [len(lists[i] & lists[j]) if i in lists[j] and j in lists[i] else -1 for j in range(n)]
            for i in range(n)
        ]
    )
    for threshold in range(count + 1):
        piece = connected_components(weight >= threshold)[1]
        classes = [set(seeds[piece == number]) - {-1} for number in piece]
        if max(map(len, classes)) == 1:
            break
    labels = np.array([max(found, default=-1) for found in classes])
    while len(open_edges := np.argwhere((weight >= 0) & (labels[:, None] >= 0) & (labels < 0))):
        i, j = min(map(tuple, open_edges), key=lambda edge: (-weight[edge], distances[edge]))
        labels[j] = labels[i]
    return labels, threshold


@pytest.mark.parametrize("seed", range(10))
def test_ssgc_equals_a_plain_version_and_mcssgc_without_pairs(seed):
    X, _, seeds = random_case(seed)
    labels, threshold = plain_ssgc(X, seeds, 5 + seed)
    for model in (cl.SSGC(5 + seed), cl.MCSSGC(5 + seed)):
        np.testing.assert_array_equal(model.fit_predict(X, seeds=seeds), labels)
        assert model.threshold_ == threshold


@pytest.mark.parametrize("seed", range(20))
def test_mcssgc_breaks_no_pair_between_labelled_points(seed):
    X, y, seeds = random_case(2 * seed)
    seeds = seeds if seed % 4 else np.full(len(X), -1)
    pairs = cl.Constraints.sample(y, 5 * seed + 5, random_state=seed)
    labels = cl.MCSSGC().fit_predict(X, seeds=seeds, constraints=pairs)
    assert pairs[(labels[pairs.pairs] >= 0).all(axis=1)].violations(labels) == 0
    assert (labels == seeds)[seeds >= 0].all() and np.mean(labels >= 0) > 0.5


def test_mcssgc_names_a_contradiction():
    X, seeds = [[0], [1], [2], [3]], [0, -1, 1, 1]
    with pytest.raises(ValueError, match="0-1-2"):
        cl.MCSSGC().fit(X, seeds=seeds, constraints=cl.Constraints([(0, 1), (1, 2)]))
    with pytest.raises(ValueError, match="points 2 and 3 apart"):
        cl.MCSSGC().fit(X, seeds=seeds, constraints=cl.Constraints(cannot_link=[(2, 3)]))


@pytest.mark.parametrize("method", [cl.SSGC, cl.MCSSGC])
def test_more_copies_of_a_point_than_neighbours_still_share_its_label(method):
    y = np.arange(150) % 3
    X = np.array([[0, 0], [1, 0], [5, 5]])[y]
    np.testing.assert_array_equal(method().fit_predict(X, seeds=np.where(np.arange(150) > 146, y, -1)), y)
    assert contract.same_partition(method().fit_predict(X), y)
