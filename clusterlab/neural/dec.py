"""DEC (Xie, Girshick and Farhadi, ICML 2016), with feedback after Dudarin, Tronin and Yarushkina."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ..arrays import Floats, Ints
from ..steps import Clusterer, Step, finish
from ..validation import one_of
from .assignments import Workings, kl_loss, soft_assignments
from .backend import Tensor, choose_device, torch
from .batches import take
from .embedded import EmbeddedClusterer
from .feedback import RULES, obey
from .hints import add_hints, check_twins_agree, unmet

STEPS_PER_SNAPSHOT = 5
UNDONE = ("network_", "cluster_centers_", "embedding_", "labels_", "hints_")


class DEC(EmbeddedClusterer, Clusterer):
    """Learn features and clusters together, by making the soft assignments ever surer of themselves.

    The loss is KL(p ‖ q), and the decoder is dropped after pretraining. `EmbeddedClusterer` explains the
    parameters. A fitted model takes corrections through `feedback`, round after round, and can `undo` them.

    >>> X = [[0, 0], [0, 1], [5, 0], [5, 1]]
    >>> model = DEC(2, random_state=0).fit(X).feedback(X, include=[(0, 0), (2, 0), (1, 1), (3, 1)])
    >>> model.labels_
    array([0, 1, 0, 1])
    """

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        return self._train(X, np.random.default_rng(self.random_state), dec_loss, watch)

    def _conclude(self, work: Workings) -> None:
        super()._conclude(work)
        self.hints_: Ints = np.zeros((len(self.labels_), self.n_clusters), dtype=np.int8)
        self._earlier: list[tuple[Any, ...]] = []

    def feedback(
        self, X: ArrayLike, *, include: Any = (), exclude: Any = (), swap: Any = (), rule: str = "target"
    ) -> Self:
        """Correct the clustering of X, the points given to `fit`. Similar points follow the corrected ones.

        `include` lists (row, cluster) for "belongs there", `exclude` the same for "does not belong there",
        and `swap` lists (row, row) that trade clusters. Hints add up in `hints_` from round to round, and a
        new one overrides an earlier one that it contradicts. Clusters keep their numbers.

        The `rule` "target" edits the target p and insists until the hints hold, for 100 to 400 steps;
        "gradient" is a reconstruction of Dudarin et al.'s weighting. `unmet_hints_` lists the rows that
        still go against a hint. An interrupted round changes nothing.
        """
        finish(self._feedback(X, include, exclude, swap, rule, watch=False))
        return self

    def feedback_steps(
        self, X: ArrayLike, *, include: Any = (), exclude: Any = (), swap: Any = (), rule: str = "target"
    ) -> Iterator[Step]:
        """A round of `feedback`, a few steps at a time. The model changes with the last step."""
        return self._feedback(X, include, exclude, swap, rule, watch=True)

    def undo(self) -> Self:
        """Take back the last round of feedback."""
        if not self.n_rounds_:
            raise ValueError("There is no feedback to undo. Give some with `feedback` first.")
        *self._earlier, last = self._earlier
        for name, value in zip(UNDONE, last, strict=True):
            setattr(self, name, value)
        return self

    @property
    def n_rounds_(self) -> int:
        check_is_fitted(self)
        return len(self._earlier)

    @property
    def unmet_hints_(self) -> Ints:
        return unmet(self.hints_, self.labels_)

    def _feedback(
        self, X: ArrayLike, include: Any, exclude: Any, swap: Any, rule: str, watch: bool
    ) -> Iterator[Step]:
        one_of(*RULES).check("rule", rule)
        points, device = self._check_predict(X), choose_device(self.device)
        inputs = self.scaling_(points)
        codes, slack = self.network_.apply(inputs).numpy(), 1e-3 * np.abs(self.embedding_).max()
        if codes.shape != self.embedding_.shape or not np.allclose(codes, self.embedding_, atol=slack):
            raise ValueError("Hints name rows, so feedback needs the X that `fit` had, in the same order.")
        hints = add_hints(self.hints_, self.labels_, include, exclude, swap)
        check_twins_agree(hints, points)
        centers = torch.tensor(self.cluster_centers_, device=device)
        work = Workings(inputs.to(device), self.network_.to(device), centers)
        rng = np.random.default_rng(self.random_state)
        for now in obey(work, hints, rule, self.batch_size, rng, self.verbose and not watch):
            if watch and now.done % STEPS_PER_SNAPSHOT == 0:
                yield work.step(f"Step {now.done}: the hints pull, and similar points come along.", now.loss)
        before = self.labels_
        self._earlier = [*self._earlier, tuple(getattr(self, name) for name in UNDONE)]
        self._keep(work)
        self.hints_ = hints
        if watch:
            moved, n_hinted = (self.labels_ != before).sum(), hints.any(axis=1).sum()
            obeyed = n_hinted - len(self.unmet_hints_)
            yield work.step(f"{moved} changed cluster. Hinted points in place: {obeyed} of {n_hinted}.")


def dec_loss(work: Workings, rows: Ints, target: Tensor) -> Tensor:
    """The mean of KL(p ‖ q) over the rows."""
    return kl_loss(target, soft_assignments(work.encoder(take(work.inputs, rows)), work.centers)).mean()
