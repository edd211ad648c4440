"""CluNet, the second stage of S3C2 (Śmieja, Struski and Figueiredo, Neural Networks 127, 2020)."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Seed
from ..constraints import Constraints, check_constraints
from ..steps import Step, finish
from ..validation import FUNCTION, above, at_least, check_points, one_of
from .backend import Tensor, choose_device, torch
from .losses import PairLoss, misclassification_loss, per_pair
from .model import FLAG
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
        self.n_clusters = n_clusters
        self.threshold = threshold
        self.hidden = hidden
        self.n_init = n_init
        self.max_iter = max_iter
        self.batch_size = batch_size
        self.given_per_batch = given_per_batch
        self.given_weight = given_weight
        self.all_pairs = all_pairs
        self.input_dropout = input_dropout
        self.learning_rate = learning_rate
        self.anneal = anneal
        self.loss = loss
        self.scale = scale
        self.device = device
        self.verbose = verbose
        self.random_state = random_state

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
        loss = self.loss or misclassification_loss
        if embedding is None:
            if not len(pairs):
                raise ValueError("CluNet learns from pairs alone. Pass constraints, an embedding, or both.")
            return self._train(points, pairs, lambda p, batch: batch.given_loss(p, loss), models, watch)

        device = choose_device(self.device)
        codes = _check_embedding(embedding, len(points)).to(device)
        thresholds = torch.tensor([float(model.threshold) for model in models], device=device)

        def objective(p: Tensor, batch: Batch) -> Tensor:
            if self.all_pairs:
                squared = torch.cdist(codes[batch.rows], codes[batch.rows]).square_().fill_diagonal_(0)
                labelled = all_pairs_loss(p, (squared < thresholds[:, None, None]).to(p), self.loss)
            else:
                first = np.arange(2 * len(batch.must), len(batch.rows), 2)
                second = np.minimum(first + 1, len(batch.rows) - 1)
                squared = (codes[batch.rows[first]] - codes[batch.rows[second]]).square().sum(dim=1)
                must = (squared < thresholds[:, None, None]).to(p)
                labelled = per_pair(loss, (p[..., first] * p[..., second]).sum(dim=-2), must).mean(dim=-1)
            return (labelled + self.given_weight * batch.given_loss(p, loss)) / (1 + self.given_weight)

        return self._train(points, pairs, objective, models, watch)


def all_pairs_loss(p: Tensor, must: Tensor, loss: PairLoss | None = None) -> Tensor:
    """The mean loss over all pairs of rows. p is (models, restarts, clusters, n); must is (models, n, n)."""
    if loss is not None:
        return per_pair(loss, p.mT @ p, must[:, None]).mean(dim=(-2, -1))
    # The misclassification loss, must + (1 − 2·must)·s, is linear in s, so s need never be formed.
    linked = (p.flatten(1, 2) @ must).view_as(p)
    mean_s = p.mean(dim=-1).square().sum(dim=-1)
    return must.mean(dim=(1, 2))[:, None] + mean_s - 2 * (linked * p).sum(dim=(-2, -1)) / p.shape[-1] ** 2


def _check_embedding(embedding: ArrayLike, n_points: int) -> Tensor:
    codes: Floats = check_points(embedding)
    if len(codes) != n_points:
        raise ValueError(f"embedding needs a row for each of the {n_points} points, not {len(codes)} rows.")
    return torch.from_numpy((codes - codes.mean(axis=0)).astype(np.float32))
