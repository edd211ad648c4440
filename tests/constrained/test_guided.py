import copy
import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import softmax

import clusterlab as cl
from clusterlab.constrained.beliefs import reconcile
from clusterlab.constrained.guided import head, model, pieces
from clusterlab.constrained.guided.categories import Categories
from clusterlab.constrained.guided.gradients import gradient_histograms
from tests import contract

IRIS = cl.datasets.load("iris")
SPARSE_CHECKS = dict.fromkeys(
    ["check_estimator_sparse_array", "check_estimator_sparse_matrix"],
    "They take whatever has predict_proba for a classifier.",
)


def guided(X, y, count, seed=0, wrong=0.0, **options):
    pairs = cl.Constraints.sample(y, count, wrong=wrong, random_state=seed)
    return cl.GuidedClustering(len(set(y)), random_state=seed, **options).fit(X, constraints=pairs), pairs


def test_contract():
    estimator = cl.GuidedClustering(3, random_state=0)
    pairs = cl.Constraints.sample(cl.datasets.load("blobs", n_samples=60).y, 20, random_state=0)
    contract.assert_sklearn_checks_pass(estimator, SPARSE_CHECKS)
    contract.assert_steps_end_in_the_fit(estimator, IRIS.X, constraints=pairs)
    contract.assert_handles_awkward_input(estimator)
    contract.assert_handles_awkward_input(estimator, constraints=pairs)


def test_steps_show_every_view():
    phases = [step.extras["phase"] for step in cl.GuidedClustering(3, random_state=0).steps(IRIS.X)]
    assert phases == ["pieces", "shared shape", "own shapes", "graph", "kernel", "done"]


@pytest.mark.parametrize("name", ["moons", "rings", "spirals", "stripes", "wine", "wdbc"])
def test_one_set_of_defaults_suits_unlike_data(name):
    data = cl.datasets.load(name)
    fitted, pairs = guided(data.X, data.y, len(data.y) // 2)
    assert cl.metrics.ari(data.y, fitted.labels_) > 0.87
    assert pairs.violations(fitted.labels_) <= 0.02 * len(pairs)
    assert sum(fitted.view_weights_.values()) == pytest.approx(1)
    assert fitted.view_ == max(fitted.view_weights_, key=fitted.view_weights_.get)


def test_the_pairs_decide_between_two_sensible_groupings():
    rng = np.random.default_rng(0)
    corners = rng.integers(2, size=(200, 2))
    X = 8 * corners + rng.normal(size=(200, 2))
    for y in (corners[:, 0], corners[:, 1], corners[:, 0] ^ corners[:, 1]):
        assert cl.metrics.ari(y, guided(X, y, 20)[0].labels_) > 0.97


def test_clusters_hidden_among_irrelevant_columns():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=300)
    X = rng.normal(size=(300, 15))
    X[:, 0] += 5 * y
    X[:, 1:6] += 6 * rng.integers(2, size=(300, 1))
    assert cl.metrics.ari(y, guided(X, y, 100)[0].labels_) > 0.9


def test_units_origin_and_one_mistyped_value_do_not_matter():
    wine = cl.datasets.load("wine")
    X = wine.X * np.geomspace(1e-4, 1e4, 13) + 1e5
    labels = guided(wine.X, wine.y, 60)[0].labels_
    assert contract.same_partition(guided(X, wine.y, 60)[0].labels_, labels)
    X[5, 12] *= 1e6
    assert cl.metrics.ari(guided(X, wine.y, 60)[0].labels_, labels) > 0.9


def iris_with_categories(*sizes):
    """Iris, with categories that are drawn at random. Also the first of them."""
    values = np.random.default_rng(0).integers(sizes, size=(150, len(sizes)))
    table = pd.DataFrame(IRIS.X).join(pd.DataFrame(values).astype("category").add_prefix("tag "))
    return cl.datasets.from_table(table).standardized().X, values[:, 0]


@pytest.mark.parametrize("count", [0, 10, 50])
def test_categories_do_not_drown_the_measurements(count):
    data = cl.datasets.from_table(cl.datasets.PENGUINS_CSV, "species")
    assert cl.metrics.accuracy(data.y, guided(data.X, data.y, count)[0].labels_) > 0.95
    for sizes in [(3,), (16,) * 5]:
        X = iris_with_categories(*sizes)[0]
        assert cl.metrics.accuracy(IRIS.y, guided(X, IRIS.y, count)[0].labels_) > 0.9


def test_the_pairs_can_vouch_for_a_category():
    X, y = iris_with_categories(3, 2)
    fitted, pairs = guided(X, y, 20)
    assert fitted.view_ == "category" and contract.same_partition(fitted.predict(sparse.csr_array(X)), y)
    assert "category" in [step.extras["phase"] for step in fitted.steps(X, constraints=pairs)]


def test_categories_that_bear_each_other_out_need_no_pairs():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=300)
    votes = np.where(rng.random((300, 6)) < 0.7, y[:, None], rng.integers(3, size=(300, 6)))
    table = pd.DataFrame(votes).astype("category").assign(height=rng.normal(size=300))
    assert cl.metrics.accuracy(y, guided(cl.datasets.from_table(table).X, y, 0)[0].labels_) > 0.9


def test_one_hot_columns_are_told_from_flags_and_shares():
    rng = np.random.default_rng(0)
    flags, shares = rng.integers(2, size=(90, 2)), rng.dirichlet([1, 1], size=90)
    three, two = np.eye(3)[rng.integers(3, size=90)], np.eye(2)[rng.integers(2, size=90)]
    three[:5] = [0.2, 0.3, 0.5]
    runs = Categories(np.hstack([shares, flags, three, two])).runs
    assert [run.tolist() for run in runs] == [[4, 5, 6], [7, 8]]


def test_refit_equals_a_fresh_fit_and_spares_the_original(monkeypatch):
    fresh, pairs = guided(IRIS.X, IRIS.y, 60)
    base = cl.GuidedClustering(3, random_state=0).fit(IRIS.X)
    before = base.predict_proba(IRIS.X)
    monkeypatch.setattr(model, "Survey", None)  # A second survey would now fail.
    again = copy.copy(base).refit(pairs[:20]).refit(pairs)
    np.testing.assert_array_equal(again.probabilities_, fresh.probabilities_)
    np.testing.assert_array_equal(base.predict_proba(IRIS.X), before)
    assert np.mean(again.labels_ == base.labels_) > 0.9
    with pytest.raises(ValueError, match="row 150"):
        base.refit(cl.Constraints([(0, 150)]))
    with pytest.raises(ValueError, match="Call fit"):
        base.set_params(n_clusters=4).refit(pairs)


def test_predictions_on_old_and_new_rows():
    data, new = (cl.datasets.load("moons", random_state=seed) for seed in (0, 1))
    fitted, pairs = guided(data.X, data.y, 40)
    fitted = pickle.loads(pickle.dumps(fitted))
    free = ~pairs.touched(len(data.X))
    np.testing.assert_allclose(fitted.predict_proba(data.X)[free], fitted.probabilities_[free], atol=1e-4)
    np.testing.assert_allclose(fitted.predict_proba(np.vstack([new.X, [1e9, -1e9]])).sum(axis=1), 1)
    assert cl.metrics.accuracy(new.y, fitted.predict(new.X)) > 0.97


def test_wrong_answers_are_outvoted_and_listed():
    wine = cl.datasets.load("wine")
    fitted, pairs = guided(wine.X, wine.y, 200, wrong=0.1)
    wrong = set(pairs[pairs.broken(wine.y)])
    assert cl.metrics.ari(wine.y, fitted.labels_) > 0.9
    assert 0.05 < fitted.error_rate_ < 0.2 and 0.8 < fitted.pair_accuracy_ < 0.93
    assert len(set(fitted.doubted_pairs_) ^ wrong) <= 5
    assert fitted.doubted_pairs_[0] == pairs[fitted.doubts_.argmax()]


def test_pair_accuracy_is_not_flattered_by_training():
    rng = np.random.default_rng(0)
    assert guided(rng.normal(size=(300, 20)), rng.integers(2, size=300), 150)[0].pair_accuracy_ < 0.65
    assert np.isnan(guided(IRIS.X, IRIS.y, 3)[0].pair_accuracy_)


@pytest.mark.parametrize(
    "pairs",
    [
        cl.Constraints([(0, 1), (1, 2)], [(0, 2)]),
        cl.Constraints([(0, 1)], [(0, 1)], weights=1e9),
        cl.Constraints([(0, i) for i in range(1, 150)]),
        cl.Constraints([], [(i, j) for i in range(12) for j in range(i)], weights=1e-9),
    ],
)
def test_impossible_and_one_sided_pairs_still_give_probabilities(pairs):
    fitted = cl.GuidedClustering(3, random_state=0).fit(IRIS.X, constraints=pairs)
    np.testing.assert_allclose(fitted.probabilities_.sum(axis=1), 1)
    assert np.all((fitted.doubts_ >= 0) & (fitted.doubts_ <= 1))


def test_few_distinct_points():
    X = np.repeat([[0.0], [1.0], [5.0]], 30, axis=0)
    assert contract.same_partition(cl.GuidedClustering(3, random_state=0).fit(X).labels_, X[:, 0])
    assert not guided(X, np.zeros(90), 20)[0].labels_.any()
    for form in (X, sparse.csr_array(X)):
        with pytest.raises(ValueError, match="3 distinct"):
            cl.GuidedClustering(4).fit(form)


def test_word_counts_of_any_length_sparse_or_dense():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=150)
    topics = rng.dirichlet(np.full(600, 0.03), size=3)
    X = np.array([rng.multinomial(rng.integers(8, 40), topics[topic]) for topic in y])
    X[0] = 0
    labels = guided(sparse.csr_array(X), y, 40)[0].labels_
    assert cl.metrics.ari(y, labels) > 0.95
    assert contract.same_partition(guided(X, y, 40)[0].labels_, labels)


def test_pictures_are_told_apart_by_their_edges():
    rng = np.random.default_rng(0)
    y = np.arange(80) % 2
    pictures = rng.normal(0, 0.03, size=(80, 10, 12, 3))
    for picture, upright in zip(pictures, y, strict=True):
        (picture.swapaxes(0, 1) if upright else picture)[rng.integers(2, 8)] += 1
    X = pictures.reshape(80, -1)
    assert cl.metrics.ari(y, guided(X, y, 30, image_shape=(10, 12, 3))[0].labels_) == 1
    for shape in [(10, 12), (360, 1), 360, "10x36"]:
        with pytest.raises(ValueError, match="image_shape"):
            cl.GuidedClustering(2, image_shape=shape).fit(X)


def test_a_ramp_has_one_direction():
    ramp = np.tile(4.0 * np.arange(7), (1, 7))
    by_direction = gradient_histograms(ramp, (7, 7)).reshape(12, 49)
    expected = 2 * np.maximum(np.cos(np.arange(12) * np.pi / 6), 0) ** 4
    np.testing.assert_allclose(by_direction, np.tile(expected[:, None], 49), atol=1e-5)


def test_past_the_limit_a_sample_is_surveyed_and_every_row_labelled(monkeypatch):
    monkeypatch.setattr(model, "MAX_SURVEYED", 150)
    data = cl.datasets.load("blobs", n_samples=900)
    fitted, pairs = guided(data.X, data.y, 20)
    more = pairs + cl.Constraints.sample(data.y, 20, random_state=1)
    assert cl.metrics.ari(data.y, fitted.refit(more).labels_) > 0.9
    assert len(list(fitted.steps(data.X, constraints=more))[1].labels) == 900


@pytest.mark.parametrize("seed", range(5))
def test_belief_propagation_matches_enumeration_on_a_tree(seed):
    rng = np.random.default_rng(seed)
    prior = rng.dirichlet(np.ones(3), size=6)
    ends = [(rng.integers(i), i) for i in range(1, 6)]
    pairs = cl.Constraints.from_arrays(ends, rng.random(5) < 0.5, rng.uniform(0.5, 2, size=5))
    worlds = np.array(list(product(range(3), repeat=6)))
    broken = np.array([pairs.broken(world) for world in worlds])
    odds = prior[np.arange(6), worlds].prod(axis=1) * (1 / 9) ** (broken @ pairs.weights)
    odds /= odds.sum()
    beliefs, doubts = reconcile(prior, pairs, error=0.1)
    np.testing.assert_allclose(beliefs, np.tensordot(odds, np.eye(3)[worlds], 1), atol=2e-3)
    np.testing.assert_allclose(doubts, odds @ broken, atol=2e-3)


@pytest.mark.parametrize("seed", range(5))
def test_annealing_finds_the_grouping_that_enumeration_finds(seed):
    rng = np.random.default_rng(seed)
    graph = np.triu(rng.random((7, 7)) ** 4) + 3 * np.eye(7)
    graph += graph.T
    cutting = pieces.Pieces(np.arange(7), np.arange(7), sparse.csr_array(graph))
    affinity = np.triu(rng.normal(size=(7, 7)), 1)
    toll = cutting.toll(3)

    def energy(groups):
        share = graph / graph.sum()
        members = [groups == c for c in range(3)]
        cut = sum((share[m][:, ~m].sum() + toll) / (share[m].sum() + toll) for m in members)
        return 5 * np.log(cut) - affinity[groups[:, None] == groups].sum()

    groups = np.zeros(7, dtype=np.int64)
    schedule = np.geomspace(1, 0.01, 3000), rng.gumbel(size=(999, 3)), rng.integers(999, size=(3000, 7))
    pieces._anneal(groups, cutting.edges, affinity + affinity.T, toll, 5.0, *schedule)
    lowest = min(energy(np.array((0, *rest))) for rest in product(range(3), repeat=6))
    assert energy(groups) == pytest.approx(lowest)


def test_the_head_reaches_a_minimum_of_its_stated_loss():
    rng = np.random.default_rng(0)
    y = np.arange(30) % 3
    features = (np.eye(3)[y] + rng.normal(0, 0.3, size=(30, 3))).astype(np.float32)
    pairs, start = cl.Constraints.sample(y, 60, random_state=0), np.eye(3)

    def loss(weights):
        p = softmax(features @ weights.reshape(3, 3), axis=1)
        chances = [0.05 + 0.9 * (p[i] @ p[j] if must else 1 - p[i] @ p[j]) for i, j, must in pairs]
        return np.sum((weights - start.ravel()) ** 2) / (2 * (head.FREEDOM / 2) ** 2) - np.log(chances).sum()

    found = head.Head(features).learn(start, pairs, 0.05).ravel()
    assert loss(found) == pytest.approx(minimize(loss, found).fun, rel=0.01)
