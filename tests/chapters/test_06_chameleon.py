"""What chapter 06 claims, and that its checks catch typical mistakes."""

from itertools import combinations

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.classic.chameleon import Edges, merges, relative_scores
from clusterlab.datasets.scenes import dumbbell, town_and_country
from tests.chapters.checks import assert_checks_reject

SEEDS = range(3)


def even_halves_only(W):
    n = len(W)
    return min(W[np.ix_(a, np.setdiff1d(range(n), a))].sum() for a in combinations(range(n), n // 2))


def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "06",
        {
            "link": lambda W, a, b: (W[np.ix_(a, b)].sum(), W[np.ix_(a, b)].mean()),
            "scores": lambda e, a, b, n_a, n_b: (
                2 * e.sum() / (a.sum() + b.sum()),
                2 * e.mean() / (a.mean() + b.mean()),
            ),
            "neighbor_edges": lambda X, m: np.isin(cdist(X, X).argsort().argsort(), range(1, m + 1)),
            "lightest_bisection": even_halves_only,
        },
    )


def test_the_examples_by_hand():
    W = sparse.csr_array(([4.0, 2, 2, 1, 1, 1], ([0, 2, 4, 0, 1, 3], [1, 3, 5, 2, 3, 5])), (6, 6))
    first = [next(merges(W + W.T, np.repeat([0, 1, 2], 2), alpha, 2)) for alpha in (0, 2)]
    np.testing.assert_allclose(first, [(0, 1, 2 / 3, 1 / 3), (1, 2, 0.5, 0.5)])
    assert relative_scores(Edges(3, 6), Edges(4, 4), Edges(2, 4), 30, 10) == pytest.approx((1, 4 / 7))


@pytest.mark.parametrize("seed", SEEDS)
def test_town_and_country(seed):
    land = town_and_country(random_state=seed)
    country = land.y == 2
    small, large = cl.DBSCAN().sweep(land.X, eps=[0.3, 1.1])
    assert np.mean(small[country] == -1) > 0.9 and cl.metrics.nmi(land.y[~country], small[~country]) > 0.9
    assert len(set(large[~country])) == 1 and np.mean(large[country] == -1) < 0.1
    assert (
        max(cl.metrics.nmi(land.y, row) for row in cl.DBSCAN().sweep(land.X, eps=np.geomspace(0.1, 3, 40)))
        < 0.8
    )

    steps = list(cl.Chameleon(3).steps(land.X))
    assert cl.metrics.nmi(land.y, steps[-1].labels) > 0.97
    assert cl.metrics.nmi(land.y, steps[2].labels) > 0.97
    assert 0.7 < np.median([s.extras["merge"].closeness for s in steps if "merge" in s.extras]) < 1.3
    few = list(cl.Chameleon(3, n_neighbors=2).steps(land.X))
    assert few[0].labels.max() >= 24 and cl.metrics.nmi(land.y, few[-1].labels) < 0.5
    assert cl.metrics.nmi(land.y, cl.Chameleon(3, n_neighbors=80).fit_predict(land.X)) > 0.9


@pytest.mark.parametrize("seed", SEEDS)
def test_alpha_chooses_between_the_neck_and_the_change_of_density(seed):
    data = dumbbell(seed)
    assert cl.metrics.accuracy(data.X[:, 0] > 3.5, cl.Chameleon(2, alpha=0).fit_predict(data.X)) > 0.95
    assert cl.metrics.accuracy(data.y, cl.Chameleon(2, alpha=8).fit_predict(data.X)) > 0.95


def test_the_first_cut_is_not_always_right():
    data = dumbbell()
    steps = list(cl.Chameleon(2).steps(data.X))
    assert cl.metrics.nmi(data.y, steps[1].labels) < 0.4 < 0.8 < cl.metrics.nmi(data.y, steps[-1].labels)


def test_stripes_are_found_on_most_samples_but_not_the_one_shown():
    samples = [cl.datasets.load("stripes", random_state=seed) for seed in range(7)]
    found = [cl.metrics.nmi(data.y, cl.Chameleon(3).fit_predict(data.X)) > 0.8 for data in samples]
    assert not found[0] and sum(found) >= 4


def test_digits():
    digits = cl.datasets.load("digits")
    labels = cl.Chameleon(10).fit_predict(digits.X)
    assert set(np.argsort(-np.bincount(digits.y[labels == 0]))[:2]) == {1, 8}
    assert set(digits.y[labels == 9]) == {1}
    for seed in SEEDS:
        rival = cl.KMeans(10, random_state=seed).fit_predict(digits.X)
        assert cl.metrics.nmi(digits.y, labels) > cl.metrics.nmi(digits.y, rival) + 0.05
    assert np.bincount(cl.HAC(10, linkage="single").fit_predict(digits.X)).max() > 1700
