"""What chapter 02 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import clusterlab as cl
from tests.chapters.checks import assert_checks_reject

SEEDS = range(4)


def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "02",
        {
            "sse": lambda X, labels: np.sum((X - X.mean(axis=0)) ** 2),
            "assign": lambda X, centers: cdist(X, centers, "cityblock").argmin(axis=1),
            "update": lambda X, labels, k: np.array([X[labels == c].mean() for c in range(k)]),
            "kmeans": lambda X, centers: cdist(X, centers).argmin(axis=1),
            "next_center_odds": lambda X, c: cdist(X, c).min(axis=1) / cdist(X, c).min(axis=1).sum(),
        },
    )


def test_the_examples_by_hand():
    steps = list(cl.KMeans(2, init=[[1], [2]]).steps([[1], [2], [4], [9], [11]]))
    assert [step.objective for step in steps[1:5]] == [134, 53, 33.75, 26.5]
    assert cl.KMeans(2, init=[[0], [3]]).fit([[0], [3], [4], [10]]).inertia_ == pytest.approx(28.67, abs=0.01)


@pytest.mark.parametrize("seed", SEEDS)
def test_blobs(seed):
    blobs = cl.datasets.load("blobs", n_samples=200, random_state=seed)

    def found(model):
        return cl.metrics.nmi(blobs.y, model.fit_predict(blobs.X)) > 0.9

    assert found(cl.KMeans(4, init=[[-3, 2], [-2, 2.5], [0, 0.5], [1, 2.5]]))
    assert not found(cl.KMeans(4, init=[[2.8, 1.3], [3.4, 1.3], [1.1, -1.4], [-2.1, 0.2]]))
    random, plus_plus = (
        sum(found(cl.KMeans(4, init=init, n_init=1, random_state=run)) for run in range(60))
        for init in ["random", "k-means++"]
    )
    assert plus_plus > random
    fits = {k: cl.KMeans(k, random_state=seed).fit_predict(blobs.X) for k in range(2, 10)}
    assert max(fits, key=lambda k: cl.metrics.silhouette(blobs.X, fits[k])) == 4
    assert max(fits, key=lambda k: cl.metrics.nmi(blobs.y, fits[k])) == 4


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["moons", "stripes", "unequal"])
def test_the_wrong_answer_has_the_lower_sse(name, seed):
    data = cl.datasets.load(name, n_samples=400, random_state=seed)
    model = cl.KMeans(data.n_classes, n_init=20, random_state=seed).fit(data.X)
    assert cl.metrics.nmi(data.y, model.labels_) < 0.6
    assert model.inertia_ < cl.metrics.sse(data.X, data.y)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_outlier_takes_a_centre_but_no_medoid(seed):
    values = np.concatenate([np.linspace(0, 2, 10), np.linspace(8, 10, 10), [45]]).reshape(-1, 1)
    assert 45 in cl.KMeans(2, n_init=10, random_state=seed).fit(values).cluster_centers_
    low, high = sorted(cl.KMedoids(2).fit(values).cluster_centers_.ravel())
    assert low <= 2 and 8 <= high <= 10


def test_the_answers_about_the_lab():
    lab = cl.labs.kmeans()
    assert pdist(lab.steps[0].extras["centers"]).min() < 0.3
    best = lab.steps[-1].objective
    stuck = cl.KMeans(4, init=[[2.8, 1.3], [3.4, 1.3], [1.1, -1.4], [-2.1, 0.2]]).fit(lab.X)
    assert stuck.inertia_ > 3 * best
    medians = cl.labs.kmeans(
        update=lambda X, labels, k: np.array([np.median(X[labels == c], axis=0) for c in range(k)])
    )
    medians.finish()
    assert (round(medians.steps[-1].objective), round(best)) == (346, 345)
    lab.close()
    medians.close()
