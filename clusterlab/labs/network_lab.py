"""What the labs of LabNet and S3C2 share: pairs by the count, and a training that outlives its film."""

from collections.abc import Generator, Sequence
from typing import Any

from ..datasets import Dataset, load
from .frame import slider
from .pairs_lab import PairsLab


class NetworkLab(PairsLab):
    """A subclass writes `train`. Its `prepare` starts with `yield from self.train_if_needed()`."""

    def __init__(
        self, X: Any, y: Any, counts: Sequence[int], n_constraints: int, *others: Any, **options: Any
    ) -> None:
        self.count = slider("constraints", counts, n_constraints)
        self.count.layout.min_width = "240px"
        self._trained_on: tuple[Any, ...] = (None,)
        options.setdefault("balanced", True)
        super().__init__(X, y, own_controls=[self.count, *others], **options)

    def example(self, name: str) -> Dataset:
        return load(name) if name in ("iris", "digits") else load(name, n_samples=300)

    def train(self) -> Generator[str]:
        """Learn from `self.pairs`, and yield notes on progress."""
        raise NotImplementedError

    def train_if_needed(self, *settings: Any) -> Generator[str]:
        """Train if the data, the pairs, the seed or `settings` have changed, and not for a new view."""
        self.pairs = self.supply(self.count.options[-1][1])[: self.count.value] + self.clicked
        wanted = self.pairs, self.seed, *settings
        if self._trained_on[0] is not self.X or self._trained_on[1:] != wanted:
            self._trained_on = (None,)  # A training that is cancelled halfway serves nobody.
            yield from self.train()
            self._trained_on = (self.X, *wanted)
