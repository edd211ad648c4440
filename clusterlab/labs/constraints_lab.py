"""A method with pairs, as the pairs grow in number."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from ..constrained.cop_kmeans import COPKMeans
from ..constrained.errors import DeadEndError, ImpossibleError
from ..constraints import Constraints, ContradictionError
from ..datasets import Dataset, load
from .frame import Dots, Frame, Lines, choice, links
from .pairs_lab import PairsLab

STOPS = 21


class ConstraintsLab(PairsLab):
    """Drag the number of pairs, or click two points to add one.

    The pairs are prefixes of one sample of `max_constraints`, or of the given `constraints`.
    """

    title = "Constraints"
    slider_name = "constraints"
    examples = ("moons", "iris", "unequal", "stripes")

    def __init__(
        self, X: Any = None, y: Any = None, *, max_constraints: int | None = None, **options: Any
    ) -> None:
        self.max_constraints = max_constraints
        self.method = choice("method", ["COP-k-Means", "textbook"])
        super().__init__(X, y, own_controls=[self.method], **options)

    def example(self, name: str) -> Dataset:
        return load(name) if name == "iris" else load(name, n_samples=120)

    def prepare(self) -> Sequence[int]:
        self.sample = self.supply(self.max_constraints or min(20 * -(-len(self.X) // 10), 2000))
        self.estimator = COPKMeans(self.n_clusters, n_init=1, random_state=self.seed)
        if self.method.value == "textbook":
            self.estimator.set_params(algorithm="textbook")
        return np.unique(np.linspace(0, len(self.sample), STOPS).round().astype(int)).tolist()

    def opening_stop(self) -> int:
        return len(self.stops) // 10

    def frame(self, stop: int) -> Frame:
        pairs = self.sample[: self.stops[stop]] + self.clicked
        try:
            model = clone(self.estimator).fit(self.X, constraints=pairs)
        except (ContradictionError, ImpossibleError, DeadEndError) as error:
            return self._failure(pairs, error)
        touched = pairs.touched(len(self.X)).sum()
        return Frame(
            model.labels_,
            f"{pairs.must.sum()} must-links and {np.sum(~pairs.must)} cannot-links touch "
            f"{touched:,} of the {len(self.X):,} points.",
            facts=[f"{len(self.clicked)} clicked"] * bool(self.clicked)
            + [f"{pairs.violations(model.labels_)} broken"],
            marks=self.link_marks(pairs, model.labels_),
            model=model,
            constraints=pairs,
        )

    def _failure(
        self, pairs: Constraints, error: ContradictionError | ImpossibleError | DeadEndError
    ) -> Frame:
        """Show where the trouble lies."""
        frame = self.film.blank(error)
        marks, alarm = self.link_marks(pairs, None), dict[str, Any](color="bad", width=2.5, above=True)
        if isinstance(error, DeadEndError):
            frame.labels, frame.faint, culprits = error.labels, error.labels < 0, [error.point]
            marks.append(links(self.xy, np.reshape(error.blockers, (-1, 2)), dashed=True, **alarm))
        elif isinstance(error, ContradictionError):
            culprits = error.chain
            marks += [
                Lines(self.xy[culprits], **alarm),
                Lines(self.xy[[culprits[0], culprits[-1]]], dashed=True, **alarm),
            ]
        else:
            culprits = error.points
        frame.marks = [*marks, Dots(self.xy[culprits], style="ring", color="bad")]
        frame.constraints = pairs
        return frame


constraints = ConstraintsLab
