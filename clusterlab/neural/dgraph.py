"""d-graph (Śmieja, Myronov and Tabor, Knowledge-Based Systems, 2018), as S3C2's authors run it.

The original is a logistic regression on a fixed graph. This is the network form that S3C2 is compared with.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import Floats, Seed
from ..constraints import Constraints
from ..steps import Step
from ..validation import at_least, between
from .backend import Tensor, torch
from .losses import all_pairs_loss, blend, misclassification_loss
from .softmax import Batch, SoftmaxClusterer


class DGraph(SoftmaxClusterer):
    """CluNet without LabNet: of each batch's pairs, those closest in X become must-links.

    `must_link_share` of the pairs of different rows are linked, and the rest become cannot-links. The given
    pairs count `given_weight` times as much as all of those. `SoftmaxClusterer` explains the rest.
    """

    _allowed = SoftmaxClusterer._allowed | {"must_link_share": between(0, 1), "given_weight": at_least(0)}

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        must_link_share: float = 0.1,
        given_weight: float = 0.1,
        hidden: Any = "auto",
        n_init: int | str = "auto",
        max_iter: int | str = "auto",
        batch_size: int | str = "auto",
        given_per_batch: int = 32,
        input_dropout: float | str = "auto",
        learning_rate: float | str = "auto",
        anneal: bool = True,
        scale: bool = True,
        device: str = "auto",
        verbose: bool = True,
        random_state: Seed = None,
    ) -> None:
        super().__init__(
            n_clusters, hidden=hidden, n_init=n_init, max_iter=max_iter, batch_size=batch_size,
            given_per_batch=given_per_batch, input_dropout=input_dropout, learning_rate=learning_rate,
            anneal=anneal, scale=scale, device=device, verbose=verbose, random_state=random_state,
        )  # fmt: skip
        self.must_link_share = must_link_share
        self.given_weight = given_weight

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        return self._train(X, pairs, [self], watch, guess=self._closest_pairs)

    def _closest_pairs(self, batch: Batch) -> Tensor:
        n = len(batch.rows)
        distances = torch.cdist(batch.inputs, batch.inputs).fill_diagonal_(0)
        n_linked = n + 2 * round(self.must_link_share * n * (n - 1) / 2)  # The diagonal, and each pair twice.
        # NumPy selects many times faster than torch's kthvalue.
        longest = np.partition(distances.numpy(force=True), n_linked - 1, axis=None)[n_linked - 1]
        return distances.le_(float(longest))[None]

    def _objective(self, p: Tensor, batch: Batch) -> Tensor:
        assert batch.guessed is not None
        given = batch.given_loss(p, misclassification_loss)
        return blend(all_pairs_loss(p, batch.guessed), given, self.given_weight)
