"""CluNet, the second stage of S3C2 (Śmieja, Struski and Figueiredo, Neural Networks 127, 2020)."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed
from ..constraints import Constraints, check_constraints
from ..steps import Step, finish
from ..validation import FUNCTION, above, at_least, check_points, one_of
from .allowed import FLAG
from .backend import Tensor, choose_device, torch
from .batches import take
from .losses import PairLoss, all_pairs_loss, blend, misclassification_loss, per_pair
from .softmax import Batch, SoftmaxClusterer


class CluNet(SoftmaxClusterer):
    """Cluster by making few mistakes on pairs. The chance that x and y share a cluster is s = p(x)·p(y).

    `fit(X, constraints=pairs, embedding=h)` labels every pair in a batch: must-link when its squared
    distance in `embedding` is below `threshold`, else cannot-link. The loss is the mean of 1 − s (must-link)
    or s (cannot-link); the given pairs count `given_weight` times as much as all the labelled ones. With
    no `embedding` only the given pairs count.

    `all_pairs=False` cuts a batch into disjoint pairs, as the authors do. `loss` may be your own function of
    the tensors (s, must), which returns one value a pair. `SoftmaxClusterer` explains the rest.

    >>> labels = CluNet(2, random_state=0).fit([[0], [1], [2]], embedding=[[0], [5], [0]]).labels_
    >>> bool(labels[0] == labels[2] != labels[1])
    True
    """

    _allowed = SoftmaxClusterer._allowed | {
        "threshold": above(0),
        "given_weight": at_least(0),
        "all_pairs": FLAG,
        "loss": FUNCTION | one_of(None),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        threshold: float = 0.1,
        hidden: Any = "auto",
        n_init: int | str = "auto",
        max_iter: int | str = "auto",
        batch_size: int | str = "auto",
        given_per_batch: int = 32,
        given_weight: float = 0.1,
        all_pairs: bool = True,
        input_dropout: float | str = "auto",
        learning_rate: float | str = "auto",
        anneal: bool = True,
        loss: PairLoss | None = None,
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
        self.threshold = threshold
        self.given_weight = given_weight
        self.all_pairs = all_pairs
        self.loss = loss

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        constraints: Constraints | None = None,
        embedding: ArrayLike | None = None,
    ) -> Self:
        """Cluster the rows of X. `embedding` has a row for each, such as LabNet's. `y` is ignored."""
        finish(self._side_by_side([self], X, constraints, embedding, watch=False))
        return self

    def steps(
        self, X: ArrayLike, *, constraints: Constraints | None = None, embedding: ArrayLike | None = None
    ) -> Iterator[Step]:
        """Fit a few batches at a time. After the last step the model is fitted."""
        return self._side_by_side([self], X, constraints, embedding, watch=True)

    def _side_by_side(
        self,
        models: Sequence[Self],
        X: ArrayLike,
        constraints: Constraints | None,
        embedding: ArrayLike | None,
        watch: bool,
    ) -> Iterator[Any]:
        """Fit `models`, which differ from this one in their threshold at most."""
        for model in models:
            points = model._check_fit(X)
        pairs = check_constraints(constraints, len(points))
        if embedding is None:
            if not len(pairs):
                raise ValueError("CluNet learns from pairs alone. Pass constraints, an embedding, or both.")
            return self._train(points, pairs, models, watch)

        device = choose_device(self.device)
        codes = _check_embedding(embedding, len(points)).to(device)
        thresholds = torch.tensor([float(model.threshold) for model in models], device=device)[:, None, None]

        def label_pairs(batch: Batch) -> Tensor:
            """For each threshold, 1 where d² < T and 0 elsewhere."""
            h = take(codes, batch.rows)
            if self.all_pairs:
                squared = torch.cdist(h, h).square_().fill_diagonal_(0)
            else:
                first, second = _disjoint_pairs(batch)
                squared = (h[first] - h[second]).square().sum(dim=1)
            return squared.repeat(len(models), 1, 1).lt_(thresholds)

        return self._train(points, pairs, models, watch, guess=label_pairs)

    def _objective(self, p: Tensor, batch: Batch) -> Tensor:
        loss = self.loss or misclassification_loss
        if batch.guessed is None:
            return batch.given_loss(p, loss)
        if self.all_pairs:
            guessed_loss = all_pairs_loss(p, batch.guessed, self.loss)
        else:
            first, second = _disjoint_pairs(batch)
            together = (p[..., first] * p[..., second]).sum(dim=-2)
            guessed_loss = per_pair(loss, together, batch.guessed).mean(dim=-1)
        return blend(guessed_loss, batch.given_loss(p, loss), self.given_weight)


def _disjoint_pairs(batch: Batch) -> tuple[Ints, Ints]:
    """The batch's random points, two by two, as places in the batch."""
    first = np.arange(2 * len(batch.must), len(batch.rows), 2)
    return first, np.minimum(first + 1, len(batch.rows) - 1)


def _check_embedding(embedding: ArrayLike, n_points: int) -> Tensor:
    codes: Floats = check_points(embedding)
    if len(codes) != n_points:
        raise ValueError(f"embedding needs a row for each of the {n_points} points, not {len(codes)} rows.")
    return torch.from_numpy((codes - codes.mean(axis=0)).astype(np.float32))
