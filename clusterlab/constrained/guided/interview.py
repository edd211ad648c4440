"""Ask a person "do these two belong together?", one well-chosen pair at a time."""

from collections.abc import Iterable
from copy import copy
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import NOISE, Seed
from ...constraints import Constraints, check_constraints
from ...validation import one_of, whole
from .answers import renumbered
from .model import GuidedClustering
from .strategies import STRATEGIES, Pair, Situation, at_random

Answer = tuple[int, int, bool | None]


class Interview:
    """Chooses questions about the rows of X, and keeps the answers.

    `strategy` is "uncertainty" (what `GuidedClustering` most needs to know), "random", "explore"
    (Explore-Consolidate) or "minmax", and may be changed at any time. No question is asked twice, nor one
    whose answer follows from earlier ones. To resume, pass the `answers` of an earlier interview: with the
    same whole number as `random_state`, it goes on as that one would have.

    >>> interview = Interview([[0.0], [0.1], [5.0], [5.1]], n_clusters=2, random_state=0)
    >>> i, j = interview.question()
    >>> interview.answer(i // 2 == j // 2)
    >>> len(interview.constraints)
    1
    """

    def __init__(
        self,
        X: ArrayLike,
        n_clusters: int,
        *,
        strategy: str = "uncertainty",
        answers: Iterable[Answer] = (),
        image_shape: tuple[int, ...] | None = None,
        random_state: Seed = None,
    ) -> None:
        one_of(*STRATEGIES).check("strategy", strategy)
        self.strategy = strategy
        self._answers = [_checked(*answer) for answer in answers]
        self._seed = int(np.random.default_rng(random_state).integers(2**31))
        self._fitted_to = self.constraints
        self._model = GuidedClustering(n_clusters, image_shape=image_shape, random_state=random_state)
        self._model.fit(X, constraints=self._fitted_to)
        self._check_rows(self._answers)

    @property
    def answers(self) -> list[Answer]:
        """(row, row, reply) for each question so far. The reply is True, False, or None for "don't know"."""
        return list(self._answers)

    @property
    def constraints(self) -> Constraints:
        """The answers other than "don't know", in order."""
        known = [answer for answer in self._answers if answer[2] is not None]
        return Constraints.from_arrays([(i, j) for i, j, _ in known], [bool(reply) for *_, reply in known])

    @property
    def model(self) -> GuidedClustering:
        """A model fitted to the answers so far. Later answers do not change it."""
        if (pairs := self.constraints) != self._fitted_to:
            self._model, self._fitted_to = copy(self._model).refit(pairs), pairs
        return self._model

    def question(self) -> Pair | None:
        """The two rows to ask about next, or None if nothing is left to ask."""
        one_of(*STRATEGIES).check("strategy", self.strategy)
        pairs = self.constraints
        if not np.isin(pairs.pairs, self._model._rows).all():
            _ = self.model  # Takes those rows into the sample.
        rows = self._model._rows
        answers = self._answers
        if self._model._all_rows is not None:  # A "don't know" may lie outside the sample.
            answers = [
                answer for answer in answers if answer[2] is not None or np.isin(answer[:2], rows).all()
            ]
        asked = [(int(rows.searchsorted(i)), int(rows.searchsorted(j))) for i, j, _ in answers]
        situation = Situation(
            self._model._views.survey,
            renumbered(pairs, rows),
            asked,
            rows.searchsorted([i for i, _, reply in answers if reply is None]),
            lambda: self.model.probabilities_[rows],
            np.random.default_rng([self._seed, len(self._answers)]),
        )
        groups = situation.pairs.groups(len(rows)).tolist()
        closed = {frozenset((groups[i], groups[j])) for i, j in asked}
        for i, j in chain(STRATEGIES[self.strategy](situation), at_random(situation)):
            if groups[i] != groups[j] and frozenset((groups[i], groups[j])) not in closed:
                return int(rows[i]), int(rows[j])
        return None

    def answer(self, together: bool | None, pair: Pair | None = None) -> None:
        """Reply to `question()`, or about a `pair` of your own: True, False, or None for "don't know"."""
        pair = self.question() if pair is None else pair
        if pair is None:
            raise ValueError("Nothing is left to ask. Undo an answer to change it.")
        answer = _checked(*pair, together)
        self._check_rows([answer])
        self._answers.append(answer)

    def undo(self) -> Answer | None:
        """Take back the last answer, if there is one, and return it."""
        return self._answers.pop() if self._answers else None

    def simulate(self, y: ArrayLike, count: int) -> Self:
        """Answer up to `count` more questions from true labels. Noise (-1) gets "don't know"."""
        whole(0).check("count", count)
        y = np.asarray(y)
        if y.shape != self._model.labels_.shape:
            raise ValueError(f"y needs one label for each of the {len(self._model.labels_)} rows.")
        for _ in range(count):
            if (pair := self.question()) is None:
                break
            first, second = y[list(pair)].tolist()
            self.answer(None if NOISE in (first, second) else first == second, pair)
        return self

    def _check_rows(self, answers: list[Answer]) -> None:
        check_constraints(Constraints([answer[:2] for answer in answers]), len(self._model.labels_))


def _checked(i: int, j: int, reply: bool | None) -> Answer:
    one_of(True, False, None).check("An answer", reply)
    Constraints([(i, j)])  # Refuses what are not two different row numbers.
    return int(i), int(j), None if reply is None else bool(reply)
