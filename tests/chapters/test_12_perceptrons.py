"""What chapter 12 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest
from scipy.special import softmax

import clusterlab as cl
from clusterlab.neural.perceptrons.activations import ACTIVATIONS
from clusterlab.neural.perceptrons.backpropagation import gradients
from clusterlab.neural.perceptrons.losses import LOSSES
from tests.chapters.checks import assert_checks_reject

SEEDS = range(3)
CORNERS, XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 0]


def without_the_slope_of_tanh(W1, b1, W2, b2, X, T):
    A = np.tanh(X @ W1 + b1)
    delta = (softmax(A @ W2 + b2, axis=1) - T) / len(X)
    return X.T @ delta @ W2.T, (delta @ W2.T).sum(axis=0), A.T @ delta, delta.sum(axis=0)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "12",
        {
            "fires": lambda w, b, X: X @ w + b > 0,
            "update": lambda w, b, x, y: (w + (y - (x @ w + b >= 0).astype(int)) * x, b),
            "equality_gate": lambda: (np.ones((2, 2)), [-0.5, -1.5], [1, -1], -0.5),
            "cross_entropy": lambda Z, y: np.mean(np.log(np.exp(Z).sum(axis=1)) - Z[range(len(y)), y]),
            "backpropagate": without_the_slope_of_tanh,
        },
    )


def test_the_examples_by_hand():
    gate = cl.Perceptron(shuffle=False).fit(CORNERS, [0, 0, 0, 1])
    assert (gate.coef_.tolist(), gate.intercept_.tolist()) == ([[2, 1]], [-3])
    assert ACTIVATIONS["softmax"].forward(np.array([[2, 1, 0]])).round(2).tolist() == [[0.67, 0.24, 0.09]]
    layers = [(np.array([[0.5]]), np.zeros(1)), (np.array([[3.0]]), np.zeros(1))]
    loss, slopes = gradients(
        layers, ACTIVATIONS["relu"], lambda z, t: (((z - t) ** 2).sum(), 2 * (z - t)), np.array([[2.0]]), 1
    )
    assert [loss, *(weights.item() for weights, _ in slopes)] == [4, 24, 4]
    far_wrong = {
        name: abs(LOSSES[name](np.array([-4.0]), np.ones(1))[1].item())
        for name in LOSSES.keys() - {"kl", "cross_entropy"}
    }
    assert far_wrong["squared_error"] < 0.05 and min(far_wrong["hinge"], far_wrong["logistic"]) > 0.95


def test_without_a_bias_and_is_never_learned():
    lab = cl.labs.perceptron(
        update=lambda w, b, x, y: (w + (y - int(x @ w + b >= 0)) * x, b), settings={"data": "AND"}
    )
    assert all(step.labels[0] == 1 for step in lab.steps)
    lab.apply({"mistake": np.inf})
    assert "converged" not in lab.current.caption


def test_the_perceptron_lab():
    lines = set()
    for seed in SEEDS:
        lab = cl.labs.perceptron(seed=seed)
        wrong = [step.objective for step in lab.steps]
        assert wrong[-1] == 0 and max(np.diff(wrong)) > 0
        lines.add(lab.steps[-1].extras["coef"].tobytes())
        lab.apply({"data": "XOR", "mistake": np.inf})
        assert "did not converge" in lab.current.caption
        lab.close()
    assert len(lines) == len(SEEDS)


def accuracies(**settings):
    labs = [cl.labs.mlp(seed=seed, settings=settings | {"epoch": 300}) for seed in SEEDS]
    scores = [lab.current.score[1] for lab in labs]
    for lab in labs:
        lab.close()
    return np.array(scores)


def test_the_network_lab():
    assert accuracies().min() > 0.98
    assert accuracies(units=1).max() <= 0.76 and accuracies(units=8, activation="linear").max() <= 0.76
    assert accuracies(data="rings", units=2).max() < 0.95 and accuracies(data="rings", units=3).max() == 1
    assert accuracies(data="spirals").max() < 0.97
    assert np.median(accuracies(data="spirals", units=8, layers=2)) == 1


def test_step_units_never_learn():
    first, *_, last = cl.MLP((4,), "step", max_iter=5, random_state=0).steps(CORNERS, XOR)
    np.testing.assert_array_equal(first.extras["coefs"][0], last.extras["coefs"][0])


def test_two_units_sometimes_get_stuck():
    scores = {cl.MLP((2,), "tanh", random_state=s).fit(CORNERS, XOR).score(CORNERS, XOR) for s in range(10)}
    assert min(scores) < max(scores) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_it_learns_noise_by_heart_and_digits_in_earnest(seed):
    rng = np.random.default_rng(seed)
    noise, tosses = rng.normal(size=(400, 10)), rng.integers(2, size=400)
    network = cl.MLP(random_state=seed).fit(noise[:100], tosses[:100])
    assert network.score(noise[:100], tosses[:100]) == 1 and network.score(noise[100:], tosses[100:]) < 0.6
    digits = cl.datasets.load("digits")
    seen = rng.permutation(len(digits.X)) < 1200
    assert network.fit(digits.X[seen], digits.y[seen]).score(digits.X[~seen], digits.y[~seen]) > 0.94
    assert sum(part.size for part in network.coefs_ + network.intercepts_) == 2410
