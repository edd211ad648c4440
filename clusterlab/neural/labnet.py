"""LabNet, the first stage of S3C2 (Śmieja, Struski and Figueiredo, Neural Networks 127, 2020)."""

import math
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Seed
from ..constraints import Constraints, check_constraints
from ..steps import Step, finish
from ..validation import FUNCTION, above, one_of, whole
from .allowed import AUTO, SHARE
from .backend import Tensor, choose_device, torch
from .batches import batches, flags_and_weights, take
from .losses import PairLoss, contrastive_loss, per_pair
from .model import INPUT_LENGTH, Embedder, is_wide
from .network import Network, Scaling, drop
from .training import Progress, concluding, train

OUTPUTS = {"linear": lambda sums: sums, "sigmoid": torch.sigmoid, "softmax": lambda sums: sums.softmax(-1)}


class LabNet(Embedder):
    """A Siamese network. It learns an embedding h that puts must-links close and cannot-links 1 apart.

    The layers are `hidden` (ReLU, with `dropout`) and then `n_components` units with the activation
    `output`. Training makes `epochs` passes over the pairs, `batch_size` pairs a step. `loss` may be your
    own function of the tensors (distance, must), which returns one value a pair. `NeuralModel` explains the
    other parameters. After `fit`: `embedding_` of the training points, and `loss_curve_` by epoch.

    >>> X, pairs = [[0], [1], [2]], Constraints(must_link=[(0, 2)], cannot_link=[(0, 1)])
    >>> LabNet(random_state=0).fit(X, constraints=pairs).squared_distances(X, [(0, 2), (1, 2)]) < 0.3
    array([ True, False])
    """

    _allowed = Embedder._allowed | {
        "n_components": whole(1),
        "output": one_of(*OUTPUTS),
        "dropout": SHARE | AUTO,
        "input_dropout": SHARE | AUTO,
        "epochs": whole(1) | AUTO,
        "batch_size": whole(1),
        "learning_rate": above(0) | AUTO,
        "optimizer": one_of("adam", "rmsprop"),
        "loss": FUNCTION | one_of(None),
    }

    def __init__(
        self,
        n_components: int = 16,
        *,
        hidden: Any = "auto",
        output: str = "sigmoid",
        dropout: float | str = "auto",
        input_dropout: float | str = "auto",
        epochs: int | str = "auto",
        batch_size: int = 128,
        learning_rate: float | str = "auto",
        optimizer: str = "adam",
        anneal: bool = True,
        loss: PairLoss | None = None,
        scale: bool = True,
        device: str = "auto",
        verbose: bool = True,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.hidden = hidden
        self.output = output
        self.dropout = dropout
        self.input_dropout = input_dropout
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.optimizer = optimizer
        self.anneal = anneal
        self.loss = loss
        self.scale = scale
        self.device = device
        self.verbose = verbose
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None, *, constraints: Constraints | None = None) -> Self:
        """Learn the embedding from `constraints`. `y` is ignored."""
        finish(self.training(X, constraints=constraints))
        return self

    def steps(self, X: ArrayLike, *, constraints: Constraints | None = None) -> Iterator[Step]:
        """Fit one epoch at a time. `extras["embedding"]` is h(X). LabNet makes no clusters: labels are 0."""
        points = self._check_fit(X)
        return self._run(points, check_constraints(constraints, len(points)), watch=True)

    def training(self, X: ArrayLike, *, constraints: Constraints | None = None) -> Iterator[Progress]:
        """Fit one batch at a time, drawing nothing, for callers that must stay responsive."""
        points = self._check_fit(X)
        return self._run(points, check_constraints(constraints, len(points)), watch=False)

    def _auto(self, X: Floats, steps_per_epoch: int) -> dict[str, Any]:
        if is_wide(X):
            network = {"hidden": (128, 128), "learning_rate": 0.003, "dropout": 0.0, "input_dropout": 0.5}
            return network | {"epochs": max(30, 300 // steps_per_epoch)}
        network = {"hidden": (64, 64), "learning_rate": 0.01, "dropout": 0.0, "input_dropout": 0.0}
        return network | {"epochs": max(30, min(100, 1000 // steps_per_epoch))}

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Any]:
        steps_per_epoch = max(1, math.ceil(len(pairs) / self.batch_size))
        chosen = self._settings(self._auto(X, steps_per_epoch))
        rng, device = np.random.default_rng(self.random_state), choose_device(self.device)
        scaling = Scaling.of(X, self.scale, INPUT_LENGTH)
        inputs = scaling(X).to(device)
        network = Network.random([X.shape[1], *chosen.hidden, self.n_components], rng).to(device)
        must, weights = flags_and_weights(pairs, device)
        draws, activate = batches(len(pairs), self.batch_size, rng), OUTPUTS[self.output]

        def batch_loss() -> Tensor:
            batch = next(draws)
            ends = drop(take(inputs, pairs.pairs[batch].T.ravel()), chosen.input_dropout, rng)
            first, second = activate(network(ends, chosen.dropout, rng)).chunk(2)  # The twins share weights.
            distance = torch.linalg.vector_norm(first - second, dim=1)  # Its gradient at 0 is 0, not NaN.
            losses = per_pair(self.loss or contrastive_loss, distance, take(must, batch))
            return losses @ take(weights, batch) / len(batch)

        def embed() -> Floats:
            return activate(network.apply(inputs)).numpy(force=True)

        def conclude() -> None:
            self.scaling_, self.network_, self.embedding_ = scaling, network.to("cpu"), embed()
            self.loss_curve_ = np.array(curve)

        def snapshot(caption: str) -> Step:
            loss = curve[-1] if curve else None
            return Step(np.zeros(len(X), dtype=np.int64), caption, loss, {"embedding": embed()})

        curve: list[float] = []
        total = 0.0
        n_steps = chosen.epochs * steps_per_epoch if len(pairs) else 0
        with concluding(conclude):
            if watch:
                yield snapshot("The weights are random: nothing is learned yet.")
            for progress in train(
                network.parameters,
                batch_loss,
                n_steps,
                learning_rate=chosen.learning_rate,
                optimizer=self.optimizer,
                anneal=self.anneal,
                title="LabNet",
                verbose=self.verbose and not watch,
            ):
                total += progress.loss
                if progress.done % steps_per_epoch == 0:
                    curve.append(total / steps_per_epoch)
                    total = 0.0
                    if watch:
                        yield snapshot(f"Epoch {len(curve)}: must-links pull, and close cannot-links push.")
                if not watch:
                    yield progress

    def transform(self, X: ArrayLike) -> Floats:
        """The embedding h(x) of each row."""
        points = self._check_predict(X)
        return OUTPUTS[self.output](self.network_.apply(self.scaling_(points))).numpy()

    def squared_distances(self, X: ArrayLike, pairs: Constraints | ArrayLike) -> Floats:
        """d² in the embedding, for each pair of rows of X. LabNet calls a pair must-link when d² < T."""
        embedding = self.transform(X)
        ends = pairs.pairs if isinstance(pairs, Constraints) else np.asarray(pairs)
        if (
            ends.shape[1:] != (2,)
            or ends.dtype.kind not in "iu"
            or ((ends < 0) | (ends >= len(embedding))).any()
        ):
            raise ValueError(f"Give pairs of row numbers from 0 to {len(embedding) - 1}, such as [(0, 1)].")
        return ((embedding[ends[:, 0]] - embedding[ends[:, 1]]) ** 2).sum(axis=1)
