"""What chapter 08 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm

import clusterlab as cl
from clusterlab.classic.em import Mixture, e_step
from clusterlab.classic.fuzzy import fuzzy_memberships
from clusterlab.datasets.scenes import crossing_lines
from tests.chapters.checks import assert_checks_reject

SEEDS = range(3)


def shares(table):
    with np.errstate(invalid="ignore"):
        return table / table.sum(axis=1, keepdims=True)


def last_score(lab):
    score = lab.finish().scores[-1]
    lab.close()
    return score


def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "08",
        {
            "memberships": lambda X, centers, f: shares(cdist(X, centers) ** -f),
            "potentials": lambda X, r: np.exp(-4 * cdist(X, X) ** 2 / r**2).sum(axis=1) - 1,
            "energy": lambda X, v: np.sum((1 - (1 - cdist(X, v, "cosine")) ** 2).min(axis=1)),
            "maximize": lambda x, r: (r.mean(axis=0), x @ r / r.sum(axis=0), x**2 @ r / r.sum(axis=0)),
            "expect": lambda x, weights, means, v: shares(weights * norm.pdf(x[:, None], means, v**0.5)),
        },
    )


def test_the_examples_by_hand():
    centers = np.array([[0.0], [4]])
    fuzzy = fuzzy_memberships(np.array([[1.0], [2], [100]]), centers, 2)
    assert fuzzy[:, 0].round(2).tolist() == [0.9, 0.5, 0.48]
    mixture = Mixture(np.array([0.5, 0.5]), centers, np.array([[1.0], [4]]), "diag")
    assert e_step(np.array([[2.0], [-6]]), mixture)[0][:, 1].round(2).tolist() == [0.69, 0.99]


@pytest.mark.parametrize("seed", SEEDS)
def test_blobs(seed):
    blobs = cl.datasets.load("blobs", random_state=seed)
    soft = cl.FuzzyCMeans(4, fuzzifier=10, random_state=seed).fit(blobs.X)
    assert soft.memberships_.max(axis=1).mean() < 0.4 and cl.metrics.nmi(blobs.y, soft.labels_) > 0.95
    counts = [cl.SubtractiveClustering(radius=r).fit(blobs.X).n_clusters_ for r in (0.1, 0.3, 0.4, 0.5, 1)]
    assert counts[0] > 12 and counts[1:] == [4, 4, 4, 1]
    potential = next(cl.SubtractiveClustering(radius=0.3).steps(blobs.X)).extras["potential"]
    assert len(set(blobs.y[np.argsort(-potential)[:4]])) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mixture_lab(seed):
    data = cl.datasets.load("densities")
    assert cl.metrics.nmi(data.y, cl.KMeans(3, random_state=seed).fit_predict(data.X)) < 0.8
    assert last_score(cl.labs.mixture(seed=seed)) > 0.95
    assert last_score(cl.labs.mixture(seed=seed, covariance_type="tied")) < 0.8
    lab = cl.labs.mixture("stripes", n_clusters="mdl", seed=seed)
    assert lab.model.n_clusters_ == 3
    lab.close()


def test_the_seeds_that_find_the_stripes_in_the_lab():
    assert [seed for seed in range(8) if last_score(cl.labs.mixture("stripes", seed=seed)) > 0.9] == [5, 7]


def test_subtractive_clustering_by_hand():
    model = cl.SubtractiveClustering(radius=0.5).fit([[0], [0.25], [1]])
    assert model.cluster_centers_[:2].ravel().tolist() == [0.25, 1]


def test_random_starts_can_miss_the_stripes():
    data = cl.datasets.load("stripes")
    runs = [cl.GaussianMixture(3, init="random", random_state=seed).fit(data.X) for seed in range(8)]
    runs.sort(key=lambda run: run.log_likelihood_)
    assert cl.metrics.nmi(data.y, runs[0].labels_) < 0.7 and cl.metrics.nmi(data.y, runs[-1].labels_) > 0.9


@pytest.mark.parametrize("seed", SEEDS)
def test_flats(seed):
    data = crossing_lines(random_state=seed)
    model = cl.MedianKFlats(3, random_state=seed).fit(data.X)
    assert cl.metrics.accuracy(data.y[data.y >= 0], model.labels_[data.y >= 0]) > 0.98
    wild = cl.MedianKFlats(3, learning_rate=1, n_init=1, max_iter=5, random_state=seed).steps(data.X)
    assert np.mean([step.objective for step in wild][-10:]) > 1.5 * model.energy_
    assert last_score(cl.labs.flats("stripes", seed=seed)) < 0.6


def test_affine_flats_find_the_stripes_from_some_seeds():
    labs = (cl.labs.flats("stripes", affine=True, seed=seed, settings={"rate": 0.03}) for seed in range(4))
    assert any(last_score(lab) > 0.9 for lab in labs)


@pytest.mark.parametrize("seed", SEEDS)
def test_failures(seed):
    moons, unequal = (cl.datasets.load(name, random_state=seed) for name in ("moons", "unequal"))
    assert cl.metrics.nmi(unequal.y, cl.FuzzyCMeans(3, random_state=seed).fit_predict(unequal.X)) < 0.7
    assert cl.GaussianMixture(random_state=seed).fit(moons.X).n_clusters_ >= 6
    assert cl.SubtractiveClustering().fit(moons.X).n_clusters_ >= 4


@pytest.mark.parametrize("seed", SEEDS)
def test_penguins(seed):
    penguins = cl.datasets.load("penguins").standardized()
    models = {k: cl.GaussianMixture(k, random_state=seed).fit(penguins.X) for k in range(1, 7)}
    assert sorted(models, key=lambda k: models[k].mdl_[k])[:2] == [3, 2]
    sure = models[3].memberships_.max(axis=1) >= 0.9
    labels = models[3].labels_
    right = np.array([np.bincount(penguins.y[labels == c]).argmax() for c in range(3)])[labels] == penguins.y
    assert right[sure].mean() > 0.98 and right[~sure].mean() < 0.7 and sure.mean() > 0.9
    assert not sure[[3, 271]].any()  # The two that nobody measured.
