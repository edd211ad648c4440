"""What the k-means family with pairs has in common, and its soft members."""

import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.cluster import KMeans

import clusterlab as cl
from tests import contract

SOFT = [cl.CVQE, cl.LCVQE, cl.PCKMeans, cl.MPCKMeans]
MODELS = [
    *(method(3, n_init=2, random_state=0) for method in [cl.COPKMeans, *SOFT]),
    cl.COPKMeans(3, algorithm="textbook", n_init=3, random_state=0),
    cl.COPKMeans(3, min_cluster_size=2, n_init=2, random_state=0),
    cl.MPCKMeans(3, metric="full", n_init=2, random_state=0),
]
IRIS = cl.datasets.load("iris")
PAIRS = cl.Constraints.sample(IRIS.y, 40, random_state=0)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_contract(model):
    contract.assert_sklearn_checks_pass(model)
    contract.assert_steps_end_in_the_fit(model, IRIS.X, constraints=PAIRS)
    contract.assert_handles_awkward_input(model, constraints=cl.Constraints([(0, 1)], [(2, 3), (4, 5)]))


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("n_features", [2, 40])
def test_units_and_origin_do_not_matter(model, n_features):
    X = np.random.default_rng(0).normal(size=(150, n_features)) + IRIS.y[:, None]
    labels = [clone(model).fit(Z, constraints=PAIRS).labels_ for Z in (X, X * 1e-6, X * 1e6, X + 1e7)]
    assert all(contract.same_partition(labels[0], other) for other in labels[1:])


@pytest.mark.parametrize("method", [cl.COPKMeans, cl.CVQE, cl.LCVQE, cl.PCKMeans])
@pytest.mark.parametrize("n_features", [2, 40])
def test_without_pairs_it_is_lloyds_algorithm(method, n_features):
    X = np.random.default_rng(0).normal(size=(200, n_features))
    ours, theirs = method(5, init=X[:5]).fit(X), KMeans(5, init=X[:5], tol=0).fit(X)
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_array_equal(ours.predict(X), theirs.labels_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("method", SOFT)
def test_soft_methods_accept_a_contradiction(method):
    pairs = cl.Constraints([(0, 1), (1, 2)], [(0, 2)])
    labels = method(2, random_state=0).fit([[0], [1], [2], [10], [11]], constraints=pairs).labels_
    assert pairs.violations(labels) == 1


@pytest.mark.parametrize("method", SOFT)
@pytest.mark.parametrize("pair", [{"must_link": [(2, 3)]}, {"cannot_link": [(1, 2)]}])
def test_a_heavy_pair_is_kept_and_a_light_one_is_not(method, pair):
    X = [[0], [1], [2], [10], [11], [12]]
    for weight, broken in ((1e-3, 1), (1e3, 0)):
        pairs = cl.Constraints(**pair, weights=weight)
        assert pairs.violations(method(2, init=[[1], [11]]).fit(X, constraints=pairs).labels_) == broken


@pytest.mark.parametrize("method", SOFT)
def test_true_pairs_raise_the_score(method):
    def score(count, seed):
        pairs = cl.Constraints.sample(IRIS.y, count, random_state=seed)
        return cl.metrics.nmi(IRIS.y, method(3, random_state=seed).fit(IRIS.X, constraints=pairs).labels_)

    assert np.mean([score(300, seed) - score(0, seed) for seed in range(3)]) > 0.05


@pytest.mark.parametrize("method", [cl.CVQE, cl.LCVQE])
def test_pair_by_pair_methods_stop_and_ignore_the_order_of_pairs(method):
    for seed in range(5):
        pairs = cl.Constraints.sample(IRIS.y, 600, wrong=0.3, random_state=seed)
        one, other = (method(3, init=IRIS.X[::50]).fit(IRIS.X, constraints=p) for p in (pairs, pairs[::-1]))
        np.testing.assert_array_equal(one.labels_, other.labels_)
        assert one.n_iter_ < 100


@pytest.mark.parametrize("must", [True, False])
def test_cvqe_places_one_pair_as_brute_force_does(must):
    for seed in range(20):
        X = np.random.default_rng(seed).normal(size=(8, 2))
        centers, pairs = X[2:6], cl.Constraints.from_arrays([(0, 1)], [must])
        D, gaps = cdist(X, centers, "sqeuclidean"), cdist(centers, centers, "sqeuclidean")
        fines = gaps if must else np.diag(np.sort(gaps, axis=1)[:, 1])
        best = np.unravel_index((D[0][:, None] + D[1] + fines).argmin(), (4, 4))
        first_pass = list(cl.CVQE(4, init=centers).steps(X, constraints=pairs))[1]
        assert tuple(first_pass.labels[:2]) == best


@pytest.mark.parametrize(
    "method, pair, centers",
    [
        (cl.CVQE, {"must_link": [(1, 2)]}, [(0 + 2 + 0.1 * 11) / 2.1, 11]),
        (cl.CVQE, {"cannot_link": [(0, 1)]}, [(0 + 2 + 0.1 * 11) / 2.1, 11]),
        (cl.LCVQE, {"must_link": [(1, 2)]}, [(0 + 2 + 0.05 * 10) / 2.05, (10 + 12 + 0.05 * 2) / 2.05]),
        (cl.LCVQE, {"cannot_link": [(0, 1)]}, [1, (10 + 12 + 0.1 * 2) / 2.1]),
    ],
)
def test_a_pair_left_broken_pulls_on_the_centres(method, pair, centers):
    model = method(2, init=[[0.5], [11]])
    steps = list(model.steps([[0], [2], [10], [12]], constraints=cl.Constraints(**pair, weights=0.1)))
    np.testing.assert_allclose(steps[2].extras["centers"].ravel(), centers)


@pytest.mark.parametrize("seed", range(10))
def test_pck_objective_never_rises_and_no_single_move_lowers_it(seed):
    pairs = cl.Constraints.sample(IRIS.y, 200, wrong=0.1, random_state=seed)
    model = cl.PCKMeans(3, penalty=0.7, n_init=1, random_state=seed)
    objectives = [step.objective for step in model.steps(IRIS.X, constraints=pairs)][1:]
    assert (np.diff(objectives) <= 1e-9).all()

    def objective(labels):
        return ((IRIS.X - model.cluster_centers_[labels]) ** 2).sum() / 2 + 0.7 * pairs.violations(labels)

    assert model.objective_ == pytest.approx(objective(model.labels_))
    for point, cluster in itertools.product(range(150), range(3)):
        assert objective(np.where(np.arange(150) == point, cluster, model.labels_)) > model.objective_ - 1e-9


def test_pck_on_large_data_stops_with_centres_at_the_means():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=10_000)
    X, pairs = rng.normal(size=(10_000, 2)) + y[:, None], cl.Constraints.sample(y, 5000, random_state=0)
    model = cl.PCKMeans(3, n_init=1, random_state=0).fit(X, constraints=pairs)
    np.testing.assert_allclose(model.cluster_centers_, [X[model.labels_ == c].mean(axis=0) for c in range(3)])
    assert model.n_iter_ < 50


@pytest.mark.parametrize("metric", ["diagonal", "full"])
def test_mpck_without_pairs_inverts_the_spread_inside_clusters(metric):
    X = np.random.default_rng(0).uniform(size=(300, 3)) @ [[1, 5, 0], [0, 9, 0], [0, 0, 100]]
    model = cl.MPCKMeans(2, metric=metric, random_state=0).fit(X)
    errors = X - model.cluster_centers_[model.labels_]
    spread = errors.T @ errors / len(X)
    expected = np.linalg.inv(spread) if metric == "full" else 1 / np.diag(spread)
    np.testing.assert_allclose(model.metric_, expected, atol=1e-9)
    np.testing.assert_array_equal(model.predict(X), model.labels_)


def test_mpck_takes_very_wide_data_only_with_a_diagonal_metric():
    X = np.random.default_rng(0).normal(size=(6, 50_000))
    assert cl.MPCKMeans(2, n_init=1).fit(X).metric_.shape == (50_000,)
    with pytest.raises(ValueError, match="at most 2,000 features"):
        cl.MPCKMeans(2, metric="full").fit(X)


def test_mpck_needs_no_scaling_of_features():
    wine = cl.datasets.load("wine")
    pairs = cl.Constraints.sample(wine.y, 100, random_state=0)
    raw, scaled = (
        cl.MPCKMeans(3, random_state=0).fit(X, constraints=pairs).labels_
        for X in (wine.X, wine.X / wine.X.std(0))
    )
    assert contract.same_partition(raw, scaled)
    assert cl.metrics.nmi(wine.y, raw) > 0.85


def test_pairs_by_distance_equal_the_rule_applied_to_every_pair():
    X = np.random.default_rng(0).integers(20, size=(300, 2))
    made = cl.Constraints.from_distances(X, must_within=2, cannot_beyond=20)
    D = cdist(X, X)
    np.testing.assert_array_equal(made.must_link, np.argwhere(np.triu(D <= 2, 1)))
    np.testing.assert_array_equal(made.cannot_link, np.argwhere(np.triu(D > 20, 1)))
    assert len(cl.Constraints.from_distances([[0]], must_within=1, cannot_beyond=2)) == 0


@pytest.mark.parametrize(
    "rule, message",
    [
        ({}, "Give a rule"),
        ({"must_within": -1}, "from 0 up"),
        ({"must_within": 2, "cannot_beyond": 1}, "both kinds"),
        ({"must_within": 1e9}, "limit is 5,000,000"),
    ],
)
def test_bad_rules_are_refused(rule, message):
    with pytest.raises(ValueError, match=message):
        cl.Constraints.from_distances(np.arange(10_000)[:, None], **rule)
