"""What chapter 01 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest

import clusterlab as cl
from clusterlab.distances import between, pairwise
from tests.chapters.checks import assert_checks_reject

SEEDS = range(4)


def test_checks_reject_typical_mistakes():
    def counting_itself(X, labels):
        means = np.array([pairwise(X)[:, labels == c].mean(axis=1) for c in np.unique(labels)])
        a, b = (
            means[labels, range(len(X))],
            np.where(np.unique(labels)[:, None] == labels, np.inf, means).min(0),
        )
        return np.mean((b - a) / np.maximum(a, b))

    assert_checks_reject(
        "01",
        {
            "minkowski": lambda a, b, p: np.sum((a - b) ** p) ** (1 / p),
            "standardise": lambda X: (X - X.mean()) / X.std(),
            "jaccard": lambda a, b: np.mean(a != b),
            "purity": lambda truth, labels: cl.metrics.purity(labels, truth),
            "rand": lambda t, c: np.mean((t[:, None] == t) == (c[:, None] == c)),
            "silhouette": counting_itself,
        },
    )


def test_the_examples_by_hand():
    three = np.array([[39, 3750], [39, 3950], [50, 3775]])
    assert pairwise(three)[0].round().tolist() == [0, 200, 27]
    assert pairwise(three / [1, 1000])[0].round(1).tolist() == [0, 0.2, 11]
    assert between([0, 0], [0.8, 0.6], "minkowski", p=0.5) == pytest.approx(2.79, abs=0.005)
    truth, labels = list("AAABBB"), [0, 0, 1, 1, 2, 2]
    assert cl.metrics.pair_counts(truth, labels) == (2, 1, 4, 8)
    scores = list(cl.metrics.scores(truth, labels).values())
    assert scores == pytest.approx([0.52, 0.24, 0.67, 0.67, 0.83, 0.33, 0.44, 0], abs=0.005)
    assert cl.metrics.silhouette([[0], [2], [7], [9]], [0, 0, 1, 1]) == pytest.approx(0.71, abs=0.005)


@pytest.mark.parametrize("seed", SEEDS)
def test_penguins(seed):
    birds = cl.datasets.load("penguins").table.dropna()
    sizes = birds[cl.datasets.load("penguins").feature_names]
    scaled = (sizes - sizes.mean()) / sizes.std(ddof=0)
    raw = cl.KMeans(3, n_init=10, random_state=seed).fit_predict(sizes)
    assert np.count_nonzero(np.diff(raw[np.argsort(sizes.body_mass_g.to_numpy())])) == 2
    tries = {k: cl.KMeans(k, n_init=10, random_state=seed).fit_predict(scaled) for k in range(2, 8)}
    assert cl.metrics.accuracy(birds.species, tries[3]) > 0.9 > 0.65 > cl.metrics.accuracy(birds.species, raw)
    assert max(tries, key=lambda k: cl.metrics.silhouette(scaled, tries[k])) == 2
    assert max(tries, key=lambda k: cl.metrics.ari(birds.species, tries[k])) == 3
    assert cl.metrics.nmi(birds.species == "Gentoo", tries[2]) == 1
    assert (
        cl.metrics.nmi(birds.sex, cl.KMedoids(2, metric="mixed").fit_predict(sizes.assign(sex=birds.sex)))
        == 1
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_failures(seed):
    gaps = pairwise(np.random.default_rng(seed).normal(size=(200, 2000)))[0, 1:]
    assert gaps.max() < 1.15 * gaps.min()
    moons = cl.datasets.load("moons", n_samples=300, random_state=seed)
    halves = cl.KMeans(2, random_state=seed).fit_predict(moons.X)
    assert cl.metrics.silhouette(moons.X, halves) > cl.metrics.silhouette(moons.X, moons.y) + 0.1


@pytest.mark.parametrize("seed", SEEDS)
def test_the_answers_about_the_scores_lab(seed):
    lab = cl.labs.scores(seed=seed, settings={"share damaged": 1})

    def after(damage):
        lab.apply({"damage": damage})
        return cl.metrics.scores(lab.y, lab.labels)

    shuffled, split, noise = after("shuffle"), after("split"), after("noise")
    assert max(shuffled["nmi"], abs(shuffled["ari"])) < 0.05 and shuffled["accuracy"] > 1 / 3
    assert shuffled["rand"] == pytest.approx(0.56, abs=0.015)
    assert (split["purity"], split["entropy"], noise["ari"]) == pytest.approx((1, 0, 0))
    assert noise["nmi"] == pytest.approx(0.36, abs=0.005)
    lab.close()
