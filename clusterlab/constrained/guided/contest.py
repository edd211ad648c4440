"""Judge the views on pairs that they have not seen."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats
from ...constraints import Constraints
from .answers import likelihoods, soften
from .views import Views

N_FOLDS = 4
ENOUGH_HELD_OUT = 1000
HEAD_START = 3.0  # In log-likelihood: about one answer's worth.
HOPELESS = 20.0  # A view this far behind cannot catch up.
USUAL_ERROR = 0.02  # The share of wrong answers that a view allows for at the least.
ERRORS = np.array([0.001, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3])
SHARPNESSES = 2.0 ** np.arange(-2, 4)


class Result(NamedTuple):
    """How one view did on held-out pairs, with the `sharpness` and share of wrong answers that fit best."""

    log_likelihood: float
    accuracy: float
    sharpness: float
    error: float


def hold_contest(views: Views, pairs: Constraints) -> dict[str, Result]:
    """Cross-validate each view. If that reveals many wrong answers, do it again with warier views."""
    results = _cross_validate(views, pairs, USUAL_ERROR)
    error = max(results.values()).error
    return results if error < 2 * USUAL_ERROR else _cross_validate(views, pairs, error)


def _cross_validate(views: Views, pairs: Constraints, error: float) -> dict[str, Result]:
    """A view that falls hopelessly behind sits out the remaining folds."""
    results = dict.fromkeys(views.contenders(pairs), Result(0.0, np.nan, 2.0, ERRORS[0]))
    if len(pairs) < 2 * N_FOLDS:
        return results
    # Each kind is dealt out in turn, so the folds are alike and one more pair reshuffles nothing.
    folds = np.where(pairs.must, np.cumsum(pairs.must), -np.cumsum(~pairs.must, dtype=int)) % N_FOLDS
    table = {name: np.empty((len(pairs), 2, views.survey.n_clusters)) for name in results}
    unexplained: dict[str, list[bool]] = {name: [] for name in results}
    for fold in range(N_FOLDS):
        held, seen = folds == fold, folds <= fold
        for name, view in views.fit(results, pairs[~held], error).items():
            ends = view.scores(views.survey.features, pairs.pairs.ravel()).reshape(len(pairs), 2, -1)
            table[name][held] = ends[held]
            unexplained[name].extend(~_agrees(ends, pairs)[~held])
            results[name] = _judge(table[name][seen], pairs[seen], float(np.mean(unexplained[name])))
        best = max(result.log_likelihood for result in results.values())
        results = {
            name: result for name, result in results.items() if result.log_likelihood > best - HOPELESS
        }
        if seen.sum() >= ENOUGH_HELD_OUT:
            break
    return results


def weigh(results: dict[str, Result], favorite: str, n_pairs: int) -> dict[str, float]:
    """Each view's say in the final answer, the largest first. Views with next to none are left out."""
    merits = {
        name: result.log_likelihood + HEAD_START * (name == favorite) for name, result in results.items()
    }
    scale = max(1, np.sqrt(min(n_pairs, ENOUGH_HELD_OUT)) / 4)  # Chance differences grow as this root.
    odds = {name: np.exp((merit - max(merits.values())) / scale) for name, merit in merits.items()}
    kept = sorted((name for name in odds if odds[name] > 0.04), key=lambda name: -odds[name])
    return {name: float(odds[name] / sum(odds[other] for other in kept)) for name in kept}


def _agrees(scores: Floats, pairs: Constraints) -> Bools:
    """Whether the likeliest clusters of each pair's two ends bear out its answer."""
    first, second = scores.argmax(axis=2).T
    return (first == second) == pairs.must


def _judge(scores: Floats, pairs: Constraints, unexplained: float) -> Result:
    """`scores` are for the ends of held-out pairs. Of the pairs it saw, the view broke `unexplained`."""
    first, second = scores[:, 0], scores[:, 1]
    fits = np.array(
        [
            np.log(likelihoods(soften(first, s), soften(second, s), pairs.must, ERRORS[:, None]))
            @ pairs.weights
            for s in SHARPNESSES
        ]
    )
    # Unless the pairs show otherwise, answers are right and a view is as sure as it says.
    fits -= 0.2 * np.log(ERRORS / ERRORS[0]) + 0.5 * np.log2(SHARPNESSES / 2)[:, None] ** 2
    # A well-chosen question surprises too. The mark of a wrong answer is that learning cannot absorb it.
    fits[:, 1:][:, 2 * unexplained < ERRORS[1:]] = -np.inf
    sharpness, error = np.unravel_index(fits.argmax(), fits.shape)
    accuracy = _agrees(scores, pairs).mean()
    return Result(float(fits.max()), float(accuracy), float(SHARPNESSES[sharpness]), float(ERRORS[error]))
