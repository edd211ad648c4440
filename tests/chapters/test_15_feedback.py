"""What chapter 15 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize

import clusterlab as cl
from tests.chapters.checks import assert_checks_reject

pytest.importorskip("torch")
SEEDS = range(3)


def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "15",
        {
            "soft_assignments": lambda Z, centers: normalize(1 / (1 + cdist(Z, centers)), "l1"),
            "target": lambda q: normalize(q**2, "l1"),
            "edit_target": lambda p, cluster, belongs: p * ((np.arange(len(p)) == cluster) == belongs),
            "next_to_place": lambda X, placed: cdist(X, X[placed]).sum(axis=1).argmax(),
            "code_gradient": lambda Z, centers, p: 2 * (Z - p @ centers),
        },
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_tight_clumps_hide_misplaced_digits(seed):
    digits = cl.datasets.load("digits")
    few = np.flatnonzero(digits.y[:600] < 5)
    model = cl.DEC(5, n_components=2, tol=0, random_state=seed).fit(digits.X[few])
    assert cl.metrics.silhouette(model.embedding_, model.labels_) > 0.85
    assert cl.metrics.accuracy(digits.y[few], model.labels_) < 0.99


def test_the_lab():
    scores, followed, ignored = [], [], 0
    for seed in SEEDS:
        lab = cl.labs.feedback(seed=seed)
        start = lab.labels
        assert lab.current.score[1] < 0.4
        wanted = min(lab.y, 1 - lab.y, key=lambda labels: np.sum(labels != start))
        for row in np.flatnonzero(start[:4] != wanted[:4]):
            lab.hint("include", row, wanted[row])
            followed.append((lab.labels != start)[row::4].mean())
        scores.append(lab.current.score[1])
        lab.reset()
        lab.hint("exclude", 0, start[0])
        assert lab.labels[0] != start[0]
        lab.apply({"rule": "gradient"})
        ignored += lab.labels[0] == start[0]
        lab.close()
    assert min(followed) > 0.5 and np.median(followed) == 1
    assert np.median(scores) > 0.9 and ignored


@pytest.mark.parametrize("seed", SEEDS)
def test_fifteen_hints_repair_many_more_digits(seed):
    digits, rng = cl.datasets.load("digits"), np.random.default_rng(seed)
    X, y = digits.X[:600], digits.y[:600]
    model = cl.DEC(10, random_state=seed).fit(X)
    home = linear_sum_assignment(cl.metrics.contingency(y, model.labels_), maximize=True)[1][y]
    before = np.sum(model.labels_ != home)
    for _ in range(3):
        rows = rng.permutation(np.flatnonzero(model.labels_ != home))[:5]
        model.feedback(X, include=[(row, home[row]) for row in rows])
    assert before - np.sum(model.labels_ != home) > 22


@pytest.mark.parametrize("seed", SEEDS)
def test_the_failures(seed):
    moons, blobs = cl.datasets.load("moons", n_samples=200), cl.datasets.load("blobs", n_samples=200)
    assert cl.metrics.nmi(moons.y, cl.DEC(2, random_state=seed).fit_predict(moons.X)) < 0.6
    model = cl.DEC(4, random_state=seed).fit(blobs.X)
    before = model.labels_
    assert cl.metrics.accuracy(blobs.y, before) > 0.95
    assert np.sum(model.feedback(blobs.X, exclude=[(0, before[0])]).labels_ != before) > 5


def test_uncertainty_leads_on_iris():
    iris = cl.datasets.load("iris")

    def mean_nmi(strategy):
        interviews = [cl.Interview(iris.X, 3, strategy=strategy, random_state=seed) for seed in SEEDS]
        return np.mean(
            [cl.metrics.nmi(iris.y, each.simulate(iris.y, 15).model.labels_) for each in interviews]
        )

    assert mean_nmi("uncertainty") > 0.03 + max(map(mean_nmi, ["random", "explore", "minmax"]))
