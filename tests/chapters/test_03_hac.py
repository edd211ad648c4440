"""What chapter 03 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.classic.linkage import LINKAGES
from clusterlab.datasets.scenes import blobs_with
from tests.chapters.checks import assert_checks_reject

LINE = [[0], [2], [5], [9], [14.5]]


def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "03",
        {
            "complete": lambda A, B: cdist(A, B).min(axis=1).max(),
            "ward": lambda A, B: np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)),
            "clusters_at_gap": lambda heights: np.argmax(np.diff(heights)) + 1,
            "hac": lambda X, k: cl.HAC(k, linkage="single").fit_predict(X),
            "splinter": lambda X: (np.arange(len(X)) == cdist(X, X).sum(axis=1).argmax()).astype(int),
        },
    )


def test_the_examples_by_hand():
    towns = cl.HAC(linkage="single").fit([[0, 0], [1, 0.2], [0.4, 1.5], [4, 0], [5.2, 0.4], [4.4, 3]])
    assert towns.children_[:3].tolist() == [[0, 1], [3, 4], [2, 6]]
    between = cdist([[0, 0], [1, 0.2], [0.4, 1.5]], [[4, 0], [5.2, 0.4], [4.4, 3]])
    assert (between.min(), between.max()) == (between[1, 0], between[0, 2])
    for linkage, heights in [("single", [2, 3, 4, 5.5]), ("complete", [2, 4, 9, 14.5])]:
        model = cl.HAC(linkage=linkage).fit(LINE)
        assert model.distances_.tolist() == heights and model.labels_.tolist() == [0, 0, 0, 0, 1]
    assert cl.Divisive().fit_predict(LINE).tolist() == [0, 0, 0, 1, 1]
    assert np.sum(cl.HAC().fit(LINE).distances_ ** 2 / 2) == pytest.approx(cl.metrics.sse(LINE, [0] * 5))


@pytest.mark.parametrize("seed", range(4))
def test_chaining_outliers_and_moons(seed):
    def finds(X, y, linkage, k=2):
        return cl.metrics.nmi(y, cl.HAC(k, linkage=linkage).fit_predict(X)[: len(y)]) == 1

    sides = np.repeat([0, 1], 30)
    bridge, outlier = blobs_with("bridge", seed).X, blobs_with("outlier", seed).X
    for linkage in ("average", "ward"):
        assert finds(bridge, sides, linkage) and not finds(bridge, sides, "single")
    assert finds(outlier, sides, "ward") and finds(outlier, sides, "complete", k=3)
    assert cl.HAC(linkage="complete").fit_predict(outlier).tolist() == [0] * 60 + [1]
    moons = cl.datasets.load("moons", n_samples=100, random_state=seed)
    assert [linkage for linkage in LINKAGES if finds(moons.X, moons.y, linkage)] == ["single"]
    four = cl.HAC(linkage="average").fit(cl.datasets.load("blobs", n_samples=60, random_state=seed).X)
    assert four.distances_[-3] > 1.5 * four.distances_[-4]
    for linkage in set(LINKAGES) - {"centroid"}:
        assert np.diff(cl.HAC(linkage=linkage).fit(moons.X).distances_).min() >= 0


def test_the_penguins_tree():
    birds = cl.datasets.load("penguins").table.dropna()
    sizes = birds[cl.datasets.load("penguins").feature_names]
    tree = cl.HAC(5).fit((sizes - sizes.mean()) / sizes.std(ddof=0))
    assert set(len(birds) - 1 - np.argsort(np.diff(tree.distances_))[-3:]) == {2, 3, 5}
    assert cl.metrics.nmi(birds.species == "Gentoo", tree.cut(2)) == 1
    assert cl.metrics.accuracy(birds.species, tree.cut(3)) > 0.95
    for species in ("Adelie", "Gentoo"):
        own = birds.species == species
        assert cl.metrics.accuracy(birds.sex[own], tree.labels_[own]) > 0.8


def test_the_median_survives_the_bridge():
    lab = cl.labs.hac(function=lambda A, B: np.median(cdist(A, B)), settings={"data": "bridge"})
    assert cl.metrics.nmi(np.repeat([0, 1], 30), lab.labels[:60]) == 1
    lab.close()
