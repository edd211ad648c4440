"""What chapter 10 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.constrained.seeded.ssgc import shared_neighbor_edges
from clusterlab.experiments import sample_seeds
from tests.chapters.checks import assert_checks_reject

every_seed = pytest.mark.parametrize("seed", range(4))


def planted(name, count, seed, **options):
    data = cl.datasets.load(name, n_samples=300, random_state=seed)
    return data.X, data.y, sample_seeds(data.y, count, balanced=True, random_state=seed, **options)


def test_checks_reject_typical_mistakes():
    def counting_itself(X, i, j, count):
        return len(np.intersect1d(*cdist(X[[i, j]], X).argsort(axis=1)[:, :count]))

    assert_checks_reject(
        "10",
        {
            "implied_pairs": lambda seeds: (
                np.sum(seeds[:, None] == seeds) // 2,
                np.sum(seeds[:, None] != seeds) // 2,
            ),
            "seed_centers": lambda X, seeds, k: np.array([X[seeds == c][0] for c in range(k)]),
            "pinned_kmeans": lambda X, seeds, k: cl.SeededKMeans(k).fit_predict(X, seeds=seeds),
            "shared_neighbors": counting_itself,
            "bottlenecks": lambda X, start: cdist(X, X)[start],
        },
    )


def test_the_examples_by_hand():
    line, ends = [[0], [2], [4], [6], [8], [12], [13]], [0, -1, -1, -1, -1, -1, 1]
    model = cl.SeededKMeans(2).fit(line, seeds=ends)
    assert model.labels_.tolist() == [0, 0, 0, 0, 1, 1, 1] and model.cluster_centers_.tolist() == [[3], [11]]
    assert cl.SSDBSCAN(2).fit_predict(line, seeds=ends).tolist() == [0, 0, 0, 0, 0, 1, 1]
    exam = cl.SSDBSCAN(2, keep_noise=True).fit_predict(
        [[0], [1], [4], [6], [9], [10]], seeds=[0, -1, -1, -1, -1, 1]
    )
    assert exam.tolist() == [0, 0, -1, -1, 1, 1]
    edges, weights = shared_neighbor_edges(np.array([[0.0], [1], [3], [7], [8]]), 2)
    assert sorted(edges.tolist()) == [[0, 1], [0, 2], [1, 2], [3, 4]] and set(weights) == {1}


def test_the_lab_in_which_labels_travel():
    def share_left_for_spreading(phase):
        lab.finish()
        return np.mean([step for step in lab.steps if step.extras["phase"] == phase][-1].labels < 0)

    lab = cl.labs.seed_steps(method="SSGC")
    assert 0.4 < share_left_for_spreading("cut") < 0.6
    edges, weights = shared_neighbor_edges(lab.X, 15)
    bridges = lab.y[edges[:, 0]] != lab.y[edges[:, 1]]
    assert weights[bridges].mean() < weights[~bridges].mean() - 2
    lab.apply({"method": "SSDBSCAN"})
    assert 0 < share_left_for_spreading("claim") < 0.15


@every_seed
@pytest.mark.parametrize(("name", "count"), [("smiley", 12), ("stripes", 30)])
def test_labels_follow_shapes_that_centres_cannot(name, count, seed):
    X, y, seeds = planted(name, count, seed)
    assert np.mean(cl.SSDBSCAN().fit_predict(X, seeds=seeds) == y) > 0.95
    assert np.mean(cl.SeededKMeans(y.max() + 1).fit_predict(X, seeds=seeds) == y) < 0.7


@every_seed
def test_no_single_epsilon_matches_one_for_each_seed(seed):
    X, y, seeds = planted("densities", 3, seed)
    model = cl.SSDBSCAN().fit(X, seeds=seeds)
    best = max(
        cl.metrics.nmi(y, labels) for labels in cl.DBSCAN(min_samples=3).sweep(X, np.geomspace(0.05, 2, 40))
    )
    assert cl.metrics.nmi(y, model.labels_) > 0.95 > best
    assert model.eps_[seeds == 0] > 2 * model.eps_[seeds == 1]


def test_a_seed_in_a_wrong_stretch_helps_and_one_elsewhere_seldom_does():
    X, y, seeds = planted("stripes", 3, 0)
    right = cl.SSDBSCAN().fit_predict(X, seeds=seeds) == y

    def gain(row):
        labels = cl.SSDBSCAN().fit_predict(X, seeds=np.where(np.arange(300) == row, y, seeds))
        return np.sum(labels == y) - right.sum()

    assert np.median([gain(row) for row in np.flatnonzero(~right)[:15]]) > 10
    assert np.median([gain(row) for row in np.flatnonzero(right)[:15]]) == 0


@every_seed
def test_a_missing_class(seed):
    X, y, seeds = planted("blobs", 12, seed)
    seeds[seeds == 3] = -1
    assert np.mean(cl.SeededKMeans(4, random_state=seed).fit_predict(X, seeds=seeds) == y) > 0.98
    assert all(model.fit_predict(X, seeds=seeds).max() == 2 for model in (cl.SSDBSCAN(), cl.SSGC()))


@every_seed
def test_a_wrong_seed(seed):
    X, y, seeds = planted("blobs", 12, seed, wrong=1 / 12)
    [wrong] = np.flatnonzero((seeds >= 0) & (seeds != y))
    free, pinned = (cl.SeededKMeans(4, pinned=pin).fit_predict(X, seeds=seeds) != y for pin in (False, True))
    assert not free[wrong] and pinned[wrong] and pinned.sum() <= free.sum() + 2
    assert all(
        np.sum(model.fit_predict(X, seeds=seeds) != y) > pinned.sum() for model in (cl.SSDBSCAN(), cl.SSGC())
    )
    before, after = (
        cl.SSGC().fit(X, seeds=given).threshold_ for given in (planted("blobs", 12, seed)[2], seeds)
    )
    assert after >= before + 6


def test_the_unlabelled_digits_help():
    digits, gains = cl.datasets.load("digits"), []
    for seed in range(4):
        seeds = sample_seeds(digits.y, 30, balanced=True, random_state=seed)
        known = seeds >= 0
        nearest = seeds[known][cdist(digits.X, digits.X[known]).argmin(axis=1)]
        found = [model.fit_predict(digits.X, seeds=seeds) for model in (cl.SSDBSCAN(), cl.SSGC())]
        gains.append([np.mean(labels == digits.y) - np.mean(nearest == digits.y) for labels in found])
    assert np.mean(gains, axis=0).min() > 0.05
