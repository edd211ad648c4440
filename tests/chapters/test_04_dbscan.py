"""What chapter 04 claims, and that its checks catch typical mistakes."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import clusterlab as cl
from tests.chapters.checks import assert_checks_reject
from tests.contract import same_partition

SEEDS = range(4)
EPSILONS = np.geomspace(0.03, 2, 60)


def pieces(X, eps):
    return connected_components(cdist(X, X) <= eps)[1]


def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "04",
        {
            "neighbors": lambda X, i, eps: np.flatnonzero(cdist(X, X)[i] < eps),
            "core_points": lambda X, eps, least: np.flatnonzero((cdist(X, X) <= eps).sum(axis=1) > least),
            "core_distances": lambda X, least: np.sort(cdist(X, X))[:, least],
            "reachable": lambda X, i, eps, least: np.flatnonzero(pieces(X, eps) == pieces(X, eps)[i]),
            "dbscan": lambda X, eps, least: cl.DBSCAN(eps, min_samples=2).fit_predict(X),
        },
    )


def test_the_shared_border_point_changes_sides():
    line, model = np.array([[0], [1], [2], [4], [6], [7], [8], [12]]), cl.DBSCAN(2, min_samples=4)
    assert model.fit_predict(line).tolist() == [0, 0, 0, 0, 1, 1, 1, -1]
    assert model.fit_predict(line[::-1])[::-1].tolist() == [1, 1, 1, 0, 0, 0, 0, -1]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_face(seed):
    face = cl.datasets.load("smiley", n_samples=1000, noise=0.04, random_state=seed)
    assert cl.metrics.nmi(face.y, cl.DBSCAN(0.25).fit_predict(face.X)) > 0.9
    sweeps = [cl.DBSCAN(min_samples=least).sweep(face.X, EPSILONS) for least in (3, 10, 25)]
    assert cl.metrics.noise_share(sweeps[1][0]) > 0.95 and cl.metrics.nmi(face.y, sweeps[1][-1]) == 0
    first_good = [np.argmax([cl.metrics.nmi(face.y, labels) > 0.85 for labels in sweep]) for sweep in sweeps]
    assert all(0 < earlier < later for earlier, later in pairwise(first_good))
    assert same_partition(cl.DBSCAN(0.15, min_samples=2).fit_predict(face.X), pieces(face.X, 0.15))


@pytest.mark.parametrize("seed", SEEDS)
def test_mixed_densities(seed):
    data = cl.datasets.load("densities", random_state=seed)
    tight, loose = cl.DBSCAN().sweep(data.X, [0.12, 0.8])
    assert cl.metrics.ari(data.y[data.y > 0], tight[data.y > 0]) > 0.85
    assert cl.metrics.noise_share(tight[data.y == 0]) > 0.8
    assert len(set(loose[data.y > 0])) == 1


def test_penguins_form_two_crowds():
    penguins = cl.datasets.load("penguins").standardized()
    labels = cl.DBSCAN(0.8, min_samples=8).fit_predict(penguins.X)
    gentoo = penguins.y == penguins.class_names.index("Gentoo")
    assert set(labels) == {-1, 0, 1}
    assert cl.metrics.accuracy(gentoo[labels >= 0], labels[labels >= 0]) > 0.99
    core = (cdist(penguins.X, penguins.X) <= 0.8).sum(axis=1) >= 8
    assert core.mean() == pytest.approx(0.9, abs=0.02)
    assert penguins.table.body_mass_g[gentoo & (labels == 0)].isna().tolist() == [True]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_queue_is_busy_once_for_each_cluster(seed):
    lab = cl.labs.dbscan_steps(seed=seed)
    lab.finish()
    busy = np.array([0] + [step.objective > 0 for step in lab.steps])
    assert np.sum(np.diff(busy) == 1) == lab.model.labels_.max() + 1
    assert seed > 0 or lab.model.labels_.max() == 1  # The moons that the chapter shows come out whole.
    lab.close()
