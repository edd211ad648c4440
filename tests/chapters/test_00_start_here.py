"""What the tour claims."""

import numpy as np
import pytest

import clusterlab as cl
from clusterlab.labs.frame import Gesture

SEEDS = range(4)


def test_cop_kmeans_needs_about_as_many_pairs_as_points():
    films = [cl.labs.constraints(seed=seed).finish() for seed in SEEDS]
    counts, scores = np.array(films[0].stops), np.mean([film.scores for film in films], axis=0)
    assert len(films[0].stage.xy) == 120
    assert scores[counts <= 50].max() < 0.6 and scores[counts >= 200].min() > 0.85


def test_s3c2_needs_only_a_few_dozen():
    moons = cl.datasets.load("moons", n_samples=300)
    labs = [cl.labs.s3c2(moons, n_constraints=60, seed=seed) for seed in SEEDS]
    assert np.median([cl.metrics.nmi(lab.y, lab.labels) for lab in labs]) > 0.85


@pytest.mark.parametrize("seed", SEEDS)
def test_pairs_help_on_iris(seed):
    iris = cl.datasets.load("iris")
    pairs = cl.Constraints.sample(iris.y, 100, random_state=seed)
    alone = cl.KMeans(3, random_state=seed).fit_predict(iris.X)
    guided = cl.GuidedClustering(3, random_state=seed).fit_predict(iris.X, constraints=pairs)
    assert cl.metrics.accuracy(iris.y, guided) > cl.metrics.accuracy(iris.y, alone) + 0.04


def test_one_must_link_moves_one_or_two_points():
    lab = cl.labs.constraints(settings={"constraints": 0})
    before = lab.labels
    for moon in (0, 1):
        rows = np.flatnonzero(lab.y == moon)
        middle = rows[np.abs(lab.X[rows, 0] - lab.X[rows, 0].mean()).argmin()]
        tip = rows[np.abs(lab.X[rows, 0] - lab.X[:, 0].mean() - (-1) ** moon).argmin()]
        assert before[tip] != before[middle]
        lab.tools()[0].use(Gesture([int(tip), int(middle)], lab.xy[[tip, middle]]))
        assert round(120 * (1 - cl.metrics.accuracy(before, lab.labels))) in (1, 2)
        lab.undo()
    lab.close()
