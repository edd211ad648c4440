"""What chapter 13 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist, pdist

import clusterlab as cl
from tests.chapters.checks import assert_checks_reject

SEEDS = range(3)
RINGS = cl.datasets.load("rings", n_samples=300)
SAME = pdist(RINGS.y[:, None]) == 0


def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "13",
        {
            "twin_distances": lambda H, pairs: cdist(H, H, "sqeuclidean")[tuple(pairs.T)],
            "contrastive": lambda d, must: must * d**2 + (1 - must) * (1 - d) ** 2,
            "label_pairs": lambda H, T: cdist(H, H) < T,
            "precision_and_recall": lambda squared, same, T: (
                (squared < T)[same].mean(),
                same[squared < T].mean(),
            ),
            "gradient": lambda w, X, pairs, must: np.zeros_like(w),
        },
    )


def test_a_loss_that_cannot_train_is_rejected():
    assert not cl.check(
        "13.contrastive", lambda d, must: must * d**2 + (1 - must) * np.maximum(0, 1 - d) ** 2
    )
    assert not cl.check(
        "13.contrastive", lambda d, must: (must * d**2 + (1 - must) * torch.relu(1 - d) ** 2).detach()
    )


def test_the_example_by_hand():
    exercise = cl.exercises.exercises_of("13")["gradient"]
    assert exercise.expected(**next(exercise.cases(None))).tolist() == [-0.5, 2]
    shares = cl.metrics.precision_recall([0.1, 0.2, 0.6, 0.4, 1.5], [1, 1, 1, 0, 0], [0.3, 1])
    np.testing.assert_allclose(shares, [[1, 3 / 4], [2 / 3, 1]])


@pytest.mark.parametrize("seed", SEEDS)
def test_rings(seed):
    def learn(pairs, loss=None, rate=0.001):
        labnet = cl.LabNet(2, output="linear", learning_rate=rate, loss=loss, random_state=seed)
        labnet.fit(RINGS.X, constraints=pairs)
        squared = pdist(labnet.embedding_, "sqeuclidean")
        precision, recall = cl.metrics.precision_recall(squared, SAME, [0.001, 0.3, 5])
        return squared, labnet.loss_curve_[-1], precision, recall, 2 / (1 / precision[1] + 1 / recall[1])

    pairs = cl.Constraints.sample(RINGS.y, 60, balanced=True, random_state=seed)
    squared, loss, precision, recall, good = learn(pairs)
    assert good > 0.97 and 1 < np.median(squared[~SAME]) ** 0.5 < 1.5
    assert precision[0] == 1 and recall[0] < 0.3 and precision[2] == pytest.approx(0.55, abs=0.02)
    _, few_loss, *_, few = learn(pairs[:4])
    assert few_loss < loss and few < 0.9
    assert learn(pairs[pairs.must], rate=0.003)[0].max() < 0.1
    careless = cl.Constraints.sample(RINGS.y, 60, balanced=True, wrong=0.2, random_state=seed)
    assert learn(careless, rate=0.003)[-1] < 0.9 and learn(pairs[:4], rate=0.003)[-1] < 0.9

    def gap(loss):
        return np.median(learn(pairs, loss)[0][~SAME])

    wide = gap(lambda d, must: must * d**2 + (1 - must) * torch.relu(2 - d) ** 2)
    assert wide / np.median(squared[~SAME]) == pytest.approx(4, abs=0.7)
    assert gap(lambda d, must: must * d**2 + (1 - must) * (1 - d) ** 2) == pytest.approx(1, abs=0.08)
    assert learn(pairs, lambda d, must: (1 - must) * torch.relu(1 - d) ** 2)[-1] < 0.5


@pytest.mark.parametrize("seed", SEEDS)
def test_digits(seed):
    digits = cl.datasets.load("digits")
    pairs = cl.Constraints.sample(digits.y[:1200], 500, balanced=True, random_state=seed)
    new, same = digits.X[1200:], pdist(digits.y[1200:, None]) == 0
    wide, flat = (
        pdist(model.fit(digits.X[:1200], constraints=pairs).transform(new), "sqeuclidean")
        for model in (cl.LabNet(random_state=seed), cl.LabNet(2, output="linear", random_state=seed))
    )
    right = [same[d < np.quantile(d, 0.1)].mean() for d in (wide, pdist(new))]
    assert right[0] > right[1] + 0.05
    (precision, recall), in_plane = (cl.metrics.precision_recall(d, same, 0.3) for d in (wide, flat))
    assert precision < recall  # So the curves cross below 0.3.
    assert 1 / precision + 1 / recall < sum(1 / share for share in in_plane)
