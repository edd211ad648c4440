import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import cross_val_score

import clusterlab as cl
from clusterlab.neural.perceptrons.activations import ACTIVATIONS, Activation
from clusterlab.neural.perceptrons.backpropagation import gradients
from clusterlab.neural.perceptrons.descent import SOLVERS
from clusterlab.neural.perceptrons.losses import LOSSES
from clusterlab.neural.perceptrons.mlp import random_layers
from tests.contract import assert_sklearn_checks_pass

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=float)
AND, XOR = [0, 0, 0, 1], [0, 1, 1, 0]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("model", [cl.Perceptron(max_iter=30), cl.MLP(max_iter=30)], ids=repr)
def test_scikit_learn_checks(model):
    assert_sklearn_checks_pass(model)


@pytest.mark.parametrize("model", [cl.Perceptron(random_state=1), cl.MLP(random_state=1)], ids=repr)
def test_steps_end_in_the_fit(model):
    iris = cl.datasets.load("iris")
    y = np.where(iris.y == 0, "setosa", "other")
    watched = clone(model)
    steps = list(watched.steps(iris.X, y))
    fitted = clone(model).fit(iris.X, y)
    np.testing.assert_array_equal(watched.decision_function(iris.X), fitted.decision_function(iris.X))
    np.testing.assert_array_equal(fitted.classes_[steps[-1].labels], y)
    assert steps[-1].objective < steps[0].objective


def test_the_first_mistakes_on_and_match_a_hand_calculation():
    steps = list(cl.Perceptron(shuffle=False).steps(CORNERS, AND))[1:6]
    assert [(s.extras["row"], *s.extras["coef"][0], *s.extras["intercept"]) for s in steps] == [
        (0, 0, 0, -1), (3, 1, 1, 0), (0, 1, 1, -1), (1, 1, 0, -2), (3, 2, 1, -1),
    ]  # fmt: skip


@pytest.mark.parametrize("seed", range(10))
def test_mistakes_stay_within_novikoffs_bound(seed):
    rng = np.random.default_rng(seed)
    padded = np.column_stack([rng.normal(size=(200, 3)), np.ones(200)])
    normal = rng.normal(size=4) * [1, 1, 1, 0.2]
    side = padded @ normal / np.linalg.norm(normal)
    padded, y = padded[abs(side) > 0.2], side[abs(side) > 0.2] > 0
    model = cl.Perceptron(random_state=seed).fit(padded[:, :3], y)
    assert model.converged_ and model.score(padded[:, :3], y) == 1
    assert sum(model.mistakes_) <= (padded**2).sum(axis=1).max() / 0.2**2


def test_each_of_several_classes_gets_the_neuron_it_would_get_alone():
    X, y = np.eye(3).repeat(5, axis=0) + np.random.default_rng(0).random((15, 3)) / 3, np.arange(15) // 5
    together = cl.Perceptron(shuffle=False).fit(X, y)
    alone = [cl.Perceptron(shuffle=False).fit(X, y == c).coef_[0] for c in range(3)]
    np.testing.assert_allclose(together.coef_, alone)


@pytest.mark.parametrize("seed", range(20))
def test_xor_defeats_one_perceptron_and_not_a_hidden_layer(seed):
    with pytest.warns(ConvergenceWarning, match="did not converge") as caught:
        assert not cl.Perceptron(max_iter=50, random_state=seed).fit(CORNERS, XOR).converged_
    assert caught[0].filename == __file__
    for network in (cl.MLP(random_state=seed), cl.MLP((8,), "tanh", random_state=seed)):
        assert network.fit(CORNERS, XOR).score(CORNERS, XOR) == 1


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradients_equal_torchs(activation, loss):
    torch = pytest.importorskip("torch")
    F = torch.nn.functional
    rng = np.random.default_rng(0)
    _, layers = random_layers([3, 5, 4, 3], rng)
    X = rng.normal(size=(7, 3))
    targets = np.eye(3)[rng.integers(3, size=7)] if loss == "hinge" else rng.dirichlet([1, 1, 1], 7)
    value, slopes = gradients(layers, ACTIVATIONS[activation], LOSSES[loss], X, targets)

    their_activation = {
        "linear": lambda z: z,
        "step": lambda z: (z.sign() + 1) / 2,
        "softmax": lambda z: z.softmax(1),
    }.get(activation) or getattr(torch, activation)
    theirs = [[torch.tensor(part, requires_grad=True) for part in layer] for layer in layers]
    signal, t = torch.tensor(X), torch.tensor(targets)
    for weights, biases in theirs:
        z = signal @ weights + biases
        signal = their_activation(z)
    expected = {
        "squared_error": lambda: F.mse_loss(z.sigmoid(), t, reduction="sum"),
        "hinge": lambda: F.margin_ranking_loss(z, 0 * z, 2 * t - 1, margin=1, reduction="sum"),
        "logistic": lambda: F.binary_cross_entropy_with_logits(z, t, reduction="sum"),
        "cross_entropy": lambda: F.cross_entropy(z, t, reduction="sum"),
        "kl": lambda: F.kl_div(z.log_softmax(1), t, reduction="sum"),
    }[loss]() / len(X)
    expected.backward()
    assert value == pytest.approx(expected.item())
    for ours, layer in zip(slopes, theirs, strict=True):
        for slope, part in zip(ours, layer, strict=True):
            np.testing.assert_allclose(slope, part.grad, atol=1e-12)


@pytest.mark.parametrize("name", SOLVERS)
def test_solvers_take_torchs_steps(name):
    torch = pytest.importorskip("torch")
    ours, theirs = np.array([1.0, -2.0]), torch.tensor([1.0, -2.0], dtype=torch.float64)
    solver = SOLVERS[name](0.1, 0.9)
    peer = torch.optim.SGD([theirs], 0.1, 0.9) if name == "sgd" else torch.optim.Adam([theirs], 0.1)
    for _ in range(5):
        ours -= solver.step(ours**3)
        theirs.grad = theirs**3
        peer.step()
    np.testing.assert_allclose(ours, theirs)


@pytest.mark.parametrize("loss", LOSSES)
def test_losses_survive_huge_sums(loss):
    value, gradient = LOSSES[loss](np.array([[1e4, -1e4]]), np.array([[0.0, 1.0]]))
    assert 0 < value < np.inf and np.isfinite(gradient).all()


@pytest.mark.parametrize("loss", LOSSES)
def test_every_loss_learns_unscaled_wine(loss):
    wine = cl.datasets.load("wine")
    model = cl.MLP(loss=loss, max_iter=40, random_state=0)
    assert cross_val_score(model, wine.X, wine.y, cv=3).mean() > 0.92
    assert hasattr(model, "predict_proba") == (loss != "hinge")


def test_units_do_not_matter_and_the_weights_apply_to_raw_features():
    moons = cl.datasets.load("moons", n_samples=100)
    other_units = moons.X * [1000, 0.01] + 50
    first = cl.MLP(max_iter=20, random_state=0).fit(moons.X, moons.y)
    second = clone(first).fit(other_units, moons.y)
    np.testing.assert_allclose(first.predict_proba(moons.X), second.predict_proba(other_units), atol=1e-6)
    by_hand = np.maximum(other_units @ second.coefs_[0] + second.intercepts_[0], 0)
    np.testing.assert_allclose(second.hidden_outputs(other_units)[0], by_hand)


def test_an_activation_of_your_own():
    own = Activation(np.tanh, lambda a, blame: blame * (1 - a * a))
    curves = [
        cl.MLP((4,), a, max_iter=5, random_state=0).fit(CORNERS, XOR).loss_curve_ for a in (own, "tanh")
    ]
    assert curves[0] == curves[1]


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (cl.MLP(8), XOR, "tuple of layer widths"),
        (cl.MLP(activation="swish"), XOR, "'relu'"),
        (
            cl.MLP((4, 4), "linear", solver="sgd", learning_rate=1e4, random_state=0),
            XOR,
            "Lower learning_rate",
        ),
        (cl.Perceptron(), [1, 1, 1, 1], "only one class"),
        (cl.Perceptron(), [0, 1], "one class for each row"),
    ],
)
def test_bad_input_names_its_cure(model, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(CORNERS, y)


def test_they_need_no_torch():
    code = (
        "import sys, clusterlab as cl; cl.Perceptron, cl.MLP().fit([[0], [1]], [0, 1]); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.split()
    assert b"clusterlab.neural.perceptrons.mlp" in modules and b"torch" not in modules
