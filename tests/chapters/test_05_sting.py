"""What chapter 05 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest

import clusterlab as cl
from clusterlab.classic.sting.search import PRUNED
from clusterlab.labs.sting_lab import QUERIES
from tests.chapters.checks import assert_checks_reject


def test_checks_reject_typical_mistakes():
    def by_own_density(counts, needed):
        if len(counts) == 1 or counts.mean() < needed:
            return 1
        return 1 + sum(by_own_density(q, needed) for h in np.vsplit(counts, 2) for q in np.hsplit(h, 2))

    assert_checks_reject(
        "05",
        {
            "leaf_counts": lambda X, side: np.histogram2d(X[:, 1], X[:, 0], side, [(0, 1), (0, 1)])[0],
            "old_quarters": lambda age, area: (
                f"select mean(price) from houses where density in (100, inf) and area ({area}, inf) "
                f"and age range ({age}, inf) with percent (80, 100)"
            ),
            "parent": lambda n, m, s: (n.sum(), n @ m / n.sum(), np.sqrt(n @ s**2 / n.sum())),
            "ceiling": lambda m, s, highest, a: s**2 / (s**2 + (a - m) ** 2) * (highest >= a),
            "cells_examined": by_own_density,
        },
    )


def test_the_query_may_be_worded_in_other_ways():
    def old_quarters(age, area):
        return (
            f"SELECT mean(price) FROM county WHERE age range ({age}, ∞) with percent [0.8, 1] "
            f"and area [{area}, inf) and density in [100, inf)"
        )

    assert cl.check("05.old_quarters", old_quarters)


def test_the_example_by_hand():
    tiny = [[0, 0, 100], [0, 0, 300], *[[2, 0, price] for price in (400, 400, 600, 600)], *[[0, 2, 200]] * 2]
    model = cl.STING(2).fit(tiny)
    root = model.levels_[0].attributes["x2"]
    assert (root.mean.item(), root.deviation.item() ** 2) == pytest.approx((350, 30_000))
    text = "select region from map where density in (4, ∞) and x2 range ({}, ∞) with percent (0.7, 1)"
    assert model.query(text.format(550)).regions == [(1, 4, 4)]
    assert model.query(text.format(550), verify=tiny).regions == []
    assert model.query(text.format(590)).n_examined == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_answers_about_the_lab(seed):
    houses = cl.datasets.load("houses", random_state=seed).table
    model, text = cl.STING(6).fit(houses), QUERIES["dear districts"]
    dear, large = model.query(text), model.query(text + " and area (2, inf)")
    assert [(level == PRUNED).any() for level in dear.verdicts].index(True) == 3
    assert (len(dear.regions), len(large.regions), dear.regions[2].area) == (3, 2, 1)
    assert dear.n_examined == large.n_examined
    assert np.sum(cl.STING(3).fit(houses).query(text).grid >= 0) in ([1] if seed == 0 else [0, 1])

    def leaves(text, **options):
        return np.sum(model.query(text, **options).grid >= 0)

    close = QUERIES["a close call"]
    assert leaves(close + "99") > leaves(close)
    assert 0.35 < leaves(close, verify=houses) / leaves(close) < 0.65


@pytest.mark.parametrize("seed", range(4))
def test_the_leaf_size_matters(seed):
    moons = cl.datasets.load("moons", n_samples=1000, noise=0.05, random_state=seed)
    coarse, fair, fine = (cl.STING(levels).fit_predict(moons.X) for levels in (3, 6, 8))
    assert cl.metrics.ari(moons.y, fair) > 0.8 and fair.max() > 1
    assert cl.STING(6, min_area=0.5).fit_predict(moons.X).max() == 1
    assert cl.metrics.ari(moons.y, coarse) < 0.4 and fine.max() > 100


def test_california(outside_data):
    table = cl.datasets.load("california").table[["longitude", "latitude", "median_house_value"]]
    model = cl.STING(7).fit(table)
    text = (
        "select region from map where density in (100, ∞) "
        "and median_house_value range [300000, ∞) with percent (0.7, 1)"
    )
    estimated, counted = model.query(text), model.query(text, verify=table)
    assert (np.sum(estimated.grid >= 0), np.sum(counted.grid >= 0)) == (72, 23)
    (x, y), dear = model.edges_, table.median_house_value >= 300_000
    counts, dear_counts = (np.histogram2d(*table.T.values[:2], [x, y], weights=w)[0] for w in (None, dear))
    qualify = (counts >= 100 * (x[1] - x[0]) * (y[1] - y[0])) & (dear_counts >= 0.7 * counts)
    assert np.array_equal(qualify, counted.grid >= 0)
    found = table[counted.labels >= 0]
    bay = found.latitude.between(36.4, 38.3) & (found.longitude < -121.6)
    assert (bay | (found.latitude < 34.7)).all()
    assert np.mean(model.levels_[-1].attributes["median_house_value"].type[estimated.grid >= 0] == 3) > 0.5
