import numpy as np
import pytest
from scipy.special import softmax
from sklearn.base import clone

import clusterlab as cl
from clusterlab.labs.frame import Gesture


def update(w, b, x, y):
    error = y - int(x @ w + b >= 0)
    return w + error * x, b + error


def backpropagate(W1, b1, W2, b2, X, T):
    A = np.tanh(X @ W1 + b1)
    last = (softmax(A @ W2 + b2, axis=1) - T) / len(X)
    first = (last @ W2.T) * (1 - A**2)
    return X.T @ first, first.sum(axis=0), A.T @ last, last.sum(axis=0)


def objectives(lab):
    lab.finish()
    return [step.objective for step in lab.steps]


def test_a_students_function_drives_the_lab():
    assert objectives(cl.labs.perceptron(update=update)) == objectives(cl.labs.perceptron())
    np.testing.assert_allclose(
        objectives(cl.labs.mlp(backpropagate=backpropagate)), objectives(cl.labs.mlp())
    )
    uphill = objectives(cl.labs.mlp(backpropagate=lambda *given: [-part for part in backpropagate(*given)]))
    assert uphill[-1] > uphill[0]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: cl.labs.perceptron(update=lambda w, b, x, y: w), "return w, b"),
        (lambda: cl.labs.mlp(backpropagate=lambda *given: given[:3]), "four arrays"),
        (lambda: cl.labs.mlp(np.eye(3)), "y as well as X"),
    ],
)
def test_mistakes_are_explained(make, message):
    lab = make()
    with pytest.raises(ValueError, match=message):
        _ = lab.labels


@pytest.mark.parametrize("name", ["perceptron", "mlp"])
def test_the_model_is_that_of_the_frame(name):
    iris = cl.datasets.load("iris")
    lab = getattr(cl.labs, name)(iris.X, iris.y - 1)  # Three classes, one of them called -1.
    for stop in (1, 5):
        lab.apply({lab.slider_name: stop})
        np.testing.assert_array_equal(lab.model.predict(lab.xy), lab.labels)
    assert list(lab.model.classes_) == [0, 1, 2]


def test_an_early_epoch_does_not_wait_for_the_later_ones():
    lab = cl.labs.mlp(settings={"epoch": 3})
    assert len(lab.labels) == 200 and lab.estimator.n_iter_ == 3
    lab.apply({"epoch": 300})
    whole = clone(lab.estimator).fit(lab.xy, lab.y)
    np.testing.assert_array_equal(lab.model.coefs_[0], whole.coefs_[0])


def test_gestures_become_hints_and_undo_takes_them_back():
    pytest.importorskip("torch")
    lab = cl.labs.feedback()
    start = lab.labels
    other = int(np.flatnonzero(start != start[0])[0])
    for tool, rows in zip(lab.tools(), [[0, other], [0], [0, other]], strict=True):
        tool.use(Gesture(rows, lab.xy[rows[-1:]]))
        assert lab.labels[0] == start[other] and lab.model.n_rounds_ == 1
        lab.model.undo()  # The film has its own copy.
        lab.undo()
        np.testing.assert_array_equal(lab.labels, start)
    with pytest.raises(ValueError, match="share a cluster"):
        lab.hint("swap", 0, 4)
    assert lab.hints == []
    lab.hint("exclude", 0, start[0])
    lab.apply({"k": 3})
    assert lab.hints == [] and len(set(lab.labels)) == 3


def test_a_drawing_of_neurons_shows_every_number():
    drawing = cl.plots.neurons([[[2], [-1]]], [[-3]], ["<b>", "x", "y"])
    assert [note.text for note in drawing.layout.annotations if note.text] == ["× 2", "× −1", "bias −3"]
    assert drawing.data[0].text[0] == "&lt;b&gt;"
    with pytest.raises(ValueError, match="a bias for each unit"):
        cl.plots.neurons([[[2], [-1]]], [[0, 0]], "abc")
