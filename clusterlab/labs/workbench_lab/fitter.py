"""Questions and fits for one data set. Of large data they use a sample, to keep the waits short."""

from typing import Any

import numpy as np

from ...arrays import NOISE, Floats, Ints
from ...constrained.errors import ImpossibleError
from ...constrained.guided.interview import Answer, Interview
from . import methods
from .answers import as_constraints


class Fitter:
    """Learns from the sorted `rows` of X. Row numbers going in and out count in the whole of X."""

    def __init__(
        self, X: Floats, rows: Ints, n_clusters: int, shape: tuple[int, ...] | None, seed: int
    ) -> None:
        self.rows, self.n_rows, self.n_clusters, self.seed = rows, len(X), n_clusters, seed
        self.sampled = len(rows) < len(X)
        self._X = X[rows] if self.sampled else X
        self._interview = Interview(self._X, n_clusters, image_shape=shape, random_state=seed)
        self._known: dict[tuple[str, tuple[Answer, ...]], Ints] = {}

    def question(self, answers: list[Answer], strategy: str) -> tuple[int, int] | None:
        self._interview.strategy = strategy
        pair = self._after(answers).question()
        return None if pair is None else (int(self.rows[pair[0]]), int(self.rows[pair[1]]))

    def model(self, method: str, answers: list[Answer]) -> Any:
        if method == "GuidedClustering":
            return self._after(answers).model  # It reuses the work that needs no answers.
        if method == "COPKMeans":
            as_constraints(answers).check_consistent()  # So that the message has the table's row numbers.
        try:
            return methods.fit(
                method, self._X, self.n_clusters, as_constraints(self._local(answers)), self.seed
            )
        except ImpossibleError as error:
            if not (self.sampled and error.points):
                raise
            rows = ", ".join(map(str, self.rows[list(error.points)]))
            raise ValueError(
                f"No {self.n_clusters} clusters can keep the answers about rows {rows}."
            ) from None

    def labels(self, method: str, answers: list[Answer]) -> Ints:
        """The sample's labels, and -1 for the other rows."""
        if (key := (method, tuple(answers))) not in self._known:
            self._known[key] = self.model(method, answers).labels_
        labels = np.full(self.n_rows, NOISE)
        labels[self.rows] = self._known[key]
        return labels

    def keep_only(self, prefixes: set[tuple[Answer, ...]]) -> None:
        self._known = {key: labels for key, labels in self._known.items() if key[1] in prefixes}

    def _local(self, answers: list[Answer]) -> list[Answer]:
        return [
            (int(self.rows.searchsorted(i)), int(self.rows.searchsorted(j)), same) for i, j, same in answers
        ]

    def _after(self, answers: list[Answer]) -> Interview:
        interview, wanted = self._interview, self._local(answers)
        while (had := interview.answers) != wanted[: len(had)]:
            interview.undo()
        for i, j, reply in wanted[len(had) :]:
            interview.answer(reply, (i, j))
        return interview
