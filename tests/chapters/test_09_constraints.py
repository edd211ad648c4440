"""What chapter 09 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.exercises import exercises_of
from tests.chapters.checks import assert_checks_reject
from tests.contract import same_partition

SEEDS = range(4)


def test_checks_reject_typical_mistakes():
    def groups_without_chains(n, must_link):
        group = np.arange(n)
        for i, j in must_link:
            group[j] = group[i]
        return group

    assert_checks_reject(
        "09",
        {
            "count_broken": lambda labels, must, cannot: sum(labels[i] != labels[j] for i, j in must),
            "groups": groups_without_chains,
            "greedy_pass": lambda X, centers, cannot: cdist(X, centers).argmin(axis=1),
            "pck_means": lambda X, k, must, cannot: cl.KMeans(k, init=X[:k]).fit_predict(X),
            "trade_places": lambda labels, cannot, i, c: np.where(np.arange(len(labels)) == i, c, labels),
        },
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_small_examples(seed):
    X = np.array([[0, 0], [1, 0.4], [0.3, 1], [0, 3], [1, 3.4], [0.4, 4]])
    X = np.concatenate([X, X + np.array([3.5, 0])])
    model = cl.COPKMeans(2, random_state=seed)
    assert same_partition(model.fit_predict(X), X[:, 0] > 3)
    assert same_partition(
        model.fit_predict(X, constraints=cl.Constraints([(1, 6), (4, 9)], [(2, 3)])), X[:, 1] > 2
    )

    values = [[0], [1], [2], [9], [7], [8], [10], [11]]
    assert same_partition(model.fit_predict(values), [0, 0, 0, 1, 1, 1, 1, 1])
    harmed = model.fit_predict(values, constraints=cl.Constraints(cannot_link=[(3, 4)]))
    assert same_partition(harmed, [0, 0, 0, 1, 0, 1, 1, 1])


@pytest.mark.parametrize("seed", range(4))
def test_the_five_points_by_hand(seed):
    line, pairs = [[0], [1], [7], [3], [12]], cl.Constraints([(1, 2)], [(2, 3)])
    textbook, search = (
        cl.COPKMeans(2, algorithm=name, init=[[0], [10]], n_init=30, random_state=seed).fit(
            line, constraints=pairs
        )
        for name in ["textbook", "search"]
    )
    np.testing.assert_allclose(textbook.cluster_centers_.ravel(), [8 / 3, 7.5])
    assert search.labels_.tolist() == [0, 1, 1, 0, 1] and search.inertia_ < textbook.inertia_


def test_the_greedy_pass_dies_in_its_second_round():
    lab = cl.labs.cop_steps()
    captions = [frame.caption for _, frame in sorted(lab.finish().frames.items())]
    assert "Point 6 cannot link with point 2" in captions[5]
    assert sum(caption.startswith("Update") for caption in captions) == 1
    assert lab.steps[-1].extras["stuck"] == 9
    assert lab.steps[-1].extras["blockers"].tolist() in ([[5, 9], [7, 9]], [[7, 9], [5, 9]])
    lab.apply({"algorithm": "search", "step": 99})
    assert lab.constraints.violations(lab.labels) == 0
    lab.edit(clicked=cl.Constraints(cannot_link=[(5, 7)]))
    with pytest.raises(cl.ImpossibleError, match="5, 7, 9"):
        _ = lab.labels


@pytest.mark.parametrize("seed", SEEDS)
def test_the_moons_lab(seed):
    scores = cl.labs.constraints(seed=seed).finish().scores
    assert scores[0] < 0.3 and scores[-1] > 0.9
    failed = np.isnan(cl.labs.constraints(method="textbook", seed=seed).finish().scores)
    assert failed[3:13].sum() >= 3 and not failed[0] and not failed[-3:].any()


@pytest.mark.parametrize("seed", SEEDS)
def test_hard_against_soft(seed):
    iris = cl.datasets.load("iris")

    def fit(method, count, wrong):
        pairs = cl.Constraints.sample(iris.y, 300, wrong=wrong, random_state=seed)[:count]
        labels = method(3, n_init=1, random_state=seed).fit_predict(iris.X, constraints=pairs)
        return cl.metrics.nmi(iris.y, labels), pairs[pairs.broken(labels)]

    assert fit(cl.COPKMeans, 120, 0.05)[0] < fit(cl.PCKMeans, 120, 0.05)[0]
    with pytest.raises(cl.ContradictionError):
        fit(cl.COPKMeans, 300, 0.05)
    score, broken = fit(cl.PCKMeans, 300, 0.05)
    assert score > 0.9 and broken.broken(iris.y).mean() > 0.7
    assert fit(cl.PCKMeans, 300, 0)[0] > fit(cl.COPKMeans, 300, 0)[0] - 0.03


@pytest.mark.parametrize("seed", SEEDS)
def test_three_places_for_a_constraint(seed):
    moons, stripes = (
        cl.datasets.load(name, n_samples=300, random_state=seed) for name in ["moons", "stripes"]
    )
    assert same_partition(cl.Constraints.from_distances(moons.X, must_within=0.45).groups(300), moons.y)
    assert cl.Constraints.from_distances(moons.X, must_within=0.8).groups(300).max() == 0
    pairs = cl.Constraints.sample(stripes.y, 100, random_state=seed)
    labels = cl.MPCKMeans(3, metric="full", random_state=seed).fit_predict(stripes.X, constraints=pairs)
    assert cl.metrics.nmi(stripes.y, labels) > 0.9


@pytest.mark.parametrize("wrong", [0, 0.2])
def test_a_small_fine_suits_the_students_pck_means(wrong):
    iris, pck_means = cl.datasets.load("iris"), exercises_of("09")["pck_means"].expected

    def mean_score(fine):
        draws = [cl.Constraints.sample(iris.y, 150, wrong=wrong, random_state=seed) for seed in range(5)]
        fits = [pck_means(iris.X, 3, pairs.must_link, pairs.cannot_link, fine) for pairs in draws]
        return np.mean([cl.metrics.nmi(iris.y, labels) for labels in fits])

    none, small, usual, large = map(mean_score, [0, 0.5, 2, 10])
    assert small > max(none, usual, large) and (not wrong or large < none - 0.2)


def means(methods, data, counts):
    runs = cl.experiments.run(methods, [data], counts, repeats=10, store=False, progress=False)
    return runs.groupby(["method", "scope", "count"]).nmi.mean()


def test_untouched_points_gain_little_on_moons():
    nmi = means({"COP": cl.COPKMeans(2, n_init=1)}, cl.datasets.load("moons", n_samples=400), [0, 500])["COP"]
    assert nmi["all", 500] > 0.8 and nmi["untouched", 500] < nmi["untouched", 0] + 0.15


def test_the_wines_need_the_right_distance_first():
    methods = {name: getattr(cl, f"{name}Means")(3, n_init=1) for name in ["COPK", "PCK", "MPCK"]}
    nmi = means(methods, "wine", [0, 100])
    assert max(nmi["COPK", "all", 100], nmi["PCK", "all", 100]) < 0.55
    assert 0.75 < nmi["MPCK", "all", 0] < nmi["MPCK", "all", 100] == pytest.approx(0.9, abs=0.04)
