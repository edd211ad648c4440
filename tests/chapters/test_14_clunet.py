"""What chapter 14 claims, and that its checks catch typical mistakes."""

from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.exercises import exercises_of
from clusterlab.teaching.notebooks import solved_notebook
from tests.chapters.checks import assert_checks_reject


def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "14",
        {
            "together": lambda P: P.T @ P,
            "misclassification": lambda s, must: must * s + (1 - must) * (1 - s),
            "clunet_loss": lambda P, H, T: np.where(cdist(H, H) < T, 1 - P @ P.T, P @ P.T).mean(),
            "will_merge": lambda first, second, T: (cdist(first, second) ** 2 < T).any(),
            "best_labels": lambda must, k: np.arange(len(must)) * k // len(must),
        },
    )


def test_the_example_by_hand():
    h, best = np.array([0, 0.2, 0.9, 1.2]), exercises_of("14")["best_labels"].expected
    assert cl.metrics.nmi(best(np.subtract.outer(h, h) ** 2 < 0.3, 2), [0, 0, 1, 1]) == 1
    assert len(set(best(np.subtract.outer(h, h) ** 2 < 1.2, 2))) == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_smiley_over_t(seed):
    smiley = cl.datasets.load("smiley", n_samples=300)
    pairs = cl.Constraints.sample(smiley.y, 90, balanced=True, random_state=seed)

    def sweep(given, thresholds):
        rows = cl.S3C2(4, random_state=seed).sweep(smiley.X, threshold=thresholds, constraints=given)
        return [cl.metrics.nmi(smiley.y, labels) for labels in rows], [len(set(labels)) for labels in rows]

    scores, counts = sweep(pairs, [0.0001, 0.1, 1.2, 10])
    assert (
        scores[1] > 0.9
        and scores[0] > scores[3]
        and counts[0] == counts[1] == 4 > counts[2]
        and counts[3] == 1
    )
    assert max(sweep(pairs[:8], [0.01, 0.1, 0.5, 1.2])[0]) < scores[1] - 0.1


@pytest.mark.parametrize("seed", range(2))
def test_two_stages_beat_one(seed):
    digits = cl.datasets.load("digits")
    X, pairs = digits.X[:1200], cl.Constraints.sample(digits.y[:1200], 300, balanced=True, random_state=seed)
    alone, both = (method(10, random_state=seed).fit(X, constraints=pairs) for method in (cl.CluNet, cl.S3C2))
    models = alone, cl.KMeans(10, random_state=seed).fit(X), both
    scores = [cl.metrics.nmi(digits.y[1200:], model.predict(digits.X[1200:])) for model in models]
    assert scores == sorted(scores)
    assert len(set(alone.labels_)) < 10 and pairs.violations(alone.labels_) < 150


def test_iris_improves_with_pairs_but_stays_below_the_thesis():
    runs = cl.experiments.run(
        [cl.S3C2], ["iris"], [10, 60, 160], 4, sampler="balanced", store=False, progress=False
    )
    means = runs[runs["scope"] == "all"].groupby("count")[["nmi", "ari", "rand"]].mean()
    assert (means.idxmax() == 160).all() and (means.idxmax(axis=1) == "rand").all()
    untouched = cl.experiments.summarize(runs, "rand", "untouched")["mean"]
    assert untouched.max() < 0.98 and np.ptp(untouched) < np.ptp(means["rand"]) / 2


def test_dearer_must_links_merge_sooner():
    iris = cl.datasets.load("iris")
    pairs = cl.Constraints.sample(iris.y, 100, balanced=True, random_state=0)

    def n_clusters(price):
        clunet = cl.CluNet(n_init=1, loss=lambda s, must: price * must * (1 - s) + (1 - must) * s)
        model = cl.S3C2(3, clunet=clunet, random_state=0)
        rows = model.sweep(iris.X, threshold=np.geomspace(0.5, 4, 8), constraints=pairs)
        return sum(len(set(labels)) for labels in rows)

    assert n_clusters(5) < n_clusters(1)


def test_s3c2_from_scratch_finds_the_face():
    cells = solved_notebook(Path(__file__).parents[2] / "course" / "chapters" / "14_clunet.py").cells
    names = {"torch": torch}
    for cell in cells:
        if "def network" in cell.source or "def my_s3c2" in cell.source:
            exec(cell.source, names)
    smiley = cl.datasets.load("smiley", n_samples=300)
    pairs = cl.Constraints.sample(smiley.y, 90, balanced=True, random_state=0)
    with torch.random.fork_rng():
        torch.manual_seed(1)
        scores = [cl.metrics.nmi(smiley.y, names["my_s3c2"](smiley.X, pairs, 4, 0.1)) for _ in range(4)]
    assert max(scores) > 0.95 and min(scores) > 0.7
