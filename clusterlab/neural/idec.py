"""IDEC (Guo, Gao, Liu and Yin, IJCAI 2017) with pairs (Zhang, Basu and Davidson, ECML-PKDD 2019).

Zhang et al.'s program passes over the points, the must-links and the cannot-links in turn. Here every step
follows the sum of the three losses.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, Seed
from ..constraints import Constraints
from ..steps import PairClusterer, Step
from ..validation import at_least, whole
from .assignments import Workings, kl_loss, soft_assignments
from .backend import Tensor, torch
from .batches import batches, take
from .embedded import EmbeddedClusterer
from .losses import log_loss


class IDEC(EmbeddedClusterer, PairClusterer):
    """DEC that keeps its decoder, so that the codes stay true to the points, and that learns from pairs.

    With s the chance that the ends of a pair share a cluster, the loss is the mean squared error of the
    restored points, plus `gamma` times the mean of KL(p ‖ q), plus `must_link_weight` times the mean of
    −log s over the must-links, plus the mean of −log(1 − s) over the cannot-links. A step takes
    `given_per_batch` pairs. They are soft, and training does not end early while one is broken.
    `EmbeddedClusterer` explains the other parameters.

    >>> X, pairs = [[0, 0], [0, 1], [1, 0], [1, 1]], Constraints([(0, 1), (2, 3)], [(0, 2)])
    >>> pairs.violations(IDEC(2, random_state=0).fit(X, constraints=pairs).labels_)
    0
    """

    _allowed = EmbeddedClusterer._allowed | {
        "gamma": at_least(0),
        "must_link_weight": at_least(0),
        "given_per_batch": whole(1),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        gamma: float = 0.1,
        must_link_weight: float = 0.1,
        given_per_batch: int = 64,
        n_components: int | str = "auto",
        hidden: Any = "auto",
        pretrain_iter: int | str = "auto",
        input_dropout: float | str = "auto",
        max_iter: int | str = "auto",
        update_interval: int | str = "auto",
        tol: float = 0.001,
        batch_size: int = 128,
        learning_rate: float = 0.002,
        scale: bool = True,
        device: str = "auto",
        verbose: bool = True,
        random_state: Seed = None,
    ) -> None:
        super().__init__(
            n_clusters, n_components=n_components, hidden=hidden, pretrain_iter=pretrain_iter,
            input_dropout=input_dropout, max_iter=max_iter, update_interval=update_interval, tol=tol,
            batch_size=batch_size, learning_rate=learning_rate, scale=scale, device=device, verbose=verbose,
            random_state=random_state,
        )  # fmt: skip
        self.gamma = gamma
        self.must_link_weight = must_link_weight
        self.given_per_batch = given_per_batch

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        rng = np.random.default_rng(self.random_state)
        draws, weights = batches(len(pairs), self.given_per_batch, rng), self._pair_weights(pairs)

        def batch_loss(work: Workings, rows: Ints, target: Tensor) -> Tensor:
            given = next(draws)
            return self._loss(work, rows, target, pairs.pairs[given], pairs.must[given], weights[given])

        return self._train(X, rng, batch_loss, watch, may_stop=lambda labels: not pairs.violations(labels))

    def _pair_weights(self, pairs: Constraints) -> Floats:
        """Weights whose mean over any batch of pairs estimates the two means in the loss."""
        weights = pairs.weights * len(pairs)
        weights[pairs.must] *= self.must_link_weight / (pairs.weights[pairs.must].sum() or 1)
        weights[~pairs.must] /= pairs.weights[~pairs.must].sum() or 1
        return weights

    def _loss(
        self, work: Workings, rows: Ints, target: Tensor, ends: Ints, must: Any, weights: Floats
    ) -> Tensor:
        points = take(work.inputs, np.concatenate([rows, *ends.T]))
        codes = work.encoder(points)
        q, first, second = soft_assignments(codes, work.centers).split([len(rows), len(ends), len(ends)])
        restoring = (work.decoder(codes[: len(rows)]) - points[: len(rows)]).square().mean()
        breaking = log_loss((first * second).sum(dim=1), torch.tensor(must).to(q))
        pair_loss = breaking @ torch.tensor(weights).to(q) / max(1, len(ends))
        return restoring + self.gamma * kl_loss(target, q).mean() + pair_loss

    def _moving(self, work: Workings) -> list[Tensor]:
        return super()._moving(work) + work.decoder.parameters
