"""The perceptron (Rosenblatt, "The perceptron: a probabilistic model...", 1958)."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ...arrays import Bools, Floats, Ints, Seed
from ...jit import kernel
from ...steps import Step
from ...validation import above, one_of, whole
from .classifier import Classifier, winners


class Perceptron(Classifier):
    """One neuron that fires when w·x + b ≥ 0, and learns only from its mistakes.

    The weights `coef_` and the bias `intercept_` start at zero. Each mistake adds `learning_rate`·(y − ŷ)·x
    to w, and the same without x to b. Learning ends after a pass through the examples with no mistake,
    which comes only if a line (a hyperplane) separates the classes. Otherwise it ends after `max_iter`
    passes with a `ConvergenceWarning`, `converged_` is False, and the best weights that ended a pass are
    kept (Gallant's pocket algorithm, 1990). `mistakes_` counts the mistakes of each pass.

    More than two classes get one neuron each, trained against the rest, and the highest sum wins.
    `steps` shows one mistake at a time. A pass takes time n·d for each neuron.

    >>> gate = Perceptron(shuffle=False).fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    >>> gate.coef_, gate.intercept_
    (array([[2., 1.]]), array([-3.]))
    """

    _allowed = {"learning_rate": above(0), "max_iter": whole(1), "shuffle": one_of(True, False)}

    def __init__(
        self,
        *,
        learning_rate: float = 1.0,
        max_iter: int = 1000,
        shuffle: bool = True,
        random_state: Seed = None,
    ) -> None:
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.shuffle = shuffle
        self.random_state = random_state

    def _run(self, X: Floats, y: Ints, watch: bool) -> Iterator[Step]:
        rng = np.random.default_rng(self.random_state)
        n_classes = len(self.classes_)
        should_fire = y[:, None] == np.arange(1 if n_classes == 2 else 0, n_classes)  # (points, neurons)
        self.coef_ = np.zeros((should_fire.shape[1], X.shape[1]))
        self.intercept_ = np.zeros(should_fire.shape[1])
        self.mistakes_: list[int] = []
        fewest_wrong = len(X) + 1
        if watch:
            yield self._step(X, y, "All weights start at zero.")
        while len(self.mistakes_) < self.max_iter:
            order = rng.permutation(len(X)) if self.shuffle else np.arange(len(X))
            self.mistakes_.append(0)
            self.n_iter_ = len(self.mistakes_)
            while len(order):
                seen, mistakes = self._learn(X, should_fire, order, pause=watch)
                row, order = int(order[seen - 1]), order[seen:]
                self.mistakes_[-1] += mistakes
                if watch and mistakes:
                    caption = f"Pass {self.n_iter_}: row {row} was wrong, so the line moves to suit it."
                    yield self._step(X, y, caption, row=row)
            if self.mistakes_[-1] == 0:
                break
            wrong = int(np.sum(winners(self._scores(X)) != y))
            if wrong < fewest_wrong:
                fewest_wrong, pocket = wrong, (self.coef_.copy(), self.intercept_.copy())
        self.converged_ = self.mistakes_[-1] == 0
        verdict = f"Pass {self.n_iter_} made no mistake, so learning has converged."
        if not self.converged_:
            self.coef_, self.intercept_ = pocket
            verdict = f"The perceptron did not converge in {self.n_iter_} passes, and keeps its best weights."
        if watch:
            yield self._step(X, y, verdict)
        elif not self.converged_:
            advice = "If no line separates the classes it never will: use cl.MLP. Otherwise raise max_iter."
            warnings.warn(f"{verdict} {advice}", ConvergenceWarning, stacklevel=4)

    def _learn(self, X: Floats, should_fire: Bools, order: Ints, pause: bool) -> tuple[int, int]:
        return learn(X, should_fire, order, self.coef_, self.intercept_, float(self.learning_rate), pause)

    def _scores(self, X: Floats) -> Floats:
        sums = self.coef_ @ X.T + self.intercept_[:, None]  # A neuron's sums lie together in memory.
        return (np.vstack([np.zeros(len(X)), sums]) if len(sums) == 1 else sums).T

    def _step(self, X: Floats, y: Ints, caption: str, **extras: int) -> Step:
        labels = winners(self._scores(X))
        state = {"coef": self.coef_.copy(), "intercept": self.intercept_.copy(), **extras}
        return Step(labels, caption, float(np.count_nonzero(labels != y)), state)


@kernel
def learn(
    X: Floats, should_fire: Bools, order: Ints, weights: Floats, biases: Floats, rate: float, pause: bool
) -> tuple[int, int]:
    """Visit the rows in `order`, up to the first mistake if `pause`. Count the visits and the mistakes."""
    mistakes = 0
    for visit, row in enumerate(order):
        wrong = False
        for neuron in range(len(weights)):
            total = biases[neuron]
            for feature in range(X.shape[1]):
                total += weights[neuron, feature] * X[row, feature]
            error = int(should_fire[row, neuron]) - int(total >= 0)
            if error != 0:
                wrong = True
                biases[neuron] += rate * error
                for feature in range(X.shape[1]):
                    weights[neuron, feature] += rate * error * X[row, feature]
        mistakes += wrong
        if wrong and pause:
            return visit + 1, mistakes
    return len(order), mistakes
