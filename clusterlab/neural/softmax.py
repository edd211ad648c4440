"""Networks that end in a softmax over the clusters. CluNet, d-graph and DCPR differ only in their loss.

Restarts, and several losses (one for each threshold T), train side by side as one stack of networks. They
share their batches but no weights, so each ends as it would have alone.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed
from ..constraints import Constraints
from ..steps import PairClusterer, Step
from ..validation import above, whole
from .allowed import AUTO, SHARE
from .backend import Tensor, choose_device, torch
from .batches import batches, flags_and_weights, take
from .losses import PairLoss, per_pair
from .model import INPUT_LENGTH, NeuralModel, is_wide
from .network import Network, Scaling, drop
from .training import concluding, train

JUDGED_POINTS = 512  # Restarts are compared on so many points, and so many given pairs.
SNAPSHOTS = 50


class Batch(NamedTuple):
    """The rows hold the first ends of the given pairs, then their second ends, then random points.

    `must` and `weights` describe the given pairs. `guessed` flags the must-links among the other pairs, for
    a method that labels those itself.
    """

    rows: Ints
    inputs: Tensor
    must: Tensor
    weights: Tensor
    guessed: Tensor | None = None

    def given_loss(self, p: Tensor, loss: PairLoss) -> Tensor:
        """The mean of `loss` over the given pairs, or 0 if there are none."""
        m = len(self.must)
        together = (p[..., :m] * p[..., m : 2 * m]).sum(dim=-2)
        return (per_pair(loss, together, self.must) * self.weights).sum(dim=-1) / max(m, 1)


class SoftmaxClusterer(NeuralModel, PairClusterer):
    """A network whose outputs p(x) are the probabilities of the `n_clusters` clusters.

    Each of `max_iter` Adam steps takes `batch_size` random points and the ends of `given_per_batch` given
    pairs, and hides the share `input_dropout` of their features. Of `n_init` restarts, the one with the
    lowest loss is kept. `NeuralModel` explains the other parameters. After `fit`: `labels_`, `loss_`, and
    `loss_curve_` by step. Some outputs may win no point, which leaves fewer clusters.
    """

    network_: Network
    scaling_: Scaling
    loss_: float
    loss_curve_: Floats
    n_iter_: int

    _allowed = NeuralModel._allowed | {
        "n_clusters": whole(1),
        "n_init": whole(1) | AUTO,
        "max_iter": whole(1) | AUTO,
        "batch_size": whole(2) | AUTO,
        "given_per_batch": whole(1),
        "learning_rate": above(0) | AUTO,
        "input_dropout": SHARE | AUTO,
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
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
        self.n_clusters = n_clusters
        self.hidden = hidden
        self.n_init = n_init
        self.max_iter = max_iter
        self.batch_size = batch_size
        self.given_per_batch = given_per_batch
        self.input_dropout = input_dropout
        self.learning_rate = learning_rate
        self.anneal = anneal
        self.scale = scale
        self.device = device
        self.verbose = verbose
        self.random_state = random_state

    def _auto(self, X: Floats) -> dict[str, Any]:
        if is_wide(X):
            network = {"hidden": (128, 128), "n_init": 1, "learning_rate": 0.003, "input_dropout": 0.4}
            return network | {"batch_size": 192, "max_iter": min(max(400, len(X) // 5), 1000)}
        width = 32 if self.n_clusters <= 8 else 64
        network = {"hidden": (width, width), "n_init": 4, "learning_rate": 0.02, "input_dropout": 0.0}
        return network | {"batch_size": 2 * width, "max_iter": min(max(150, 50 * self.n_clusters), 1000)}

    def _objective(self, p: Tensor, batch: Batch) -> Tensor:
        """From probabilities of shape (models, restarts, clusters, rows), losses: (models, restarts)."""
        raise NotImplementedError

    def _train(
        self,
        X: Floats,
        pairs: Constraints,
        models: Sequence[Self],
        watch: bool,
        guess: Callable[[Batch], Tensor] | None = None,
    ) -> Iterator[Any]:
        """Fit each of `models` to its own row of the objective. Yields `Step`s if `watch`, else `Progress`.

        `guess` labels a batch's pairs once, however often the networks are then judged on them.
        """
        chosen = self._settings(self._auto(X))
        rng, device = np.random.default_rng(self.random_state), choose_device(self.device)
        scaling = Scaling.of(X, self.scale, INPUT_LENGTH)
        inputs = scaling(X).to(device)
        restarts = Network.random([X.shape[1], *chosen.hidden, self.n_clusters], rng, copies=chosen.n_init)
        network = restarts.pick(list(range(chosen.n_init)) * len(models)).to(device)
        must, weights = flags_and_weights(pairs, device)

        def draw(n_points: int, n_pairs: int) -> Iterator[Batch]:
            for points, given in zip(
                batches(len(X), n_points, rng), batches(len(pairs), n_pairs, rng), strict=False
            ):
                rows = np.concatenate([*pairs.pairs[given].T, points])
                batch = Batch(rows, take(inputs, rows), take(must, given), take(weights, given))
                yield batch._replace(guessed=guess(batch)) if guess else batch

        def losses(batch: Batch, input_dropout: float = 0.0) -> Tensor:
            sums = network(drop(batch.inputs, input_dropout, rng))
            # With the rows last, the softmax runs along whole vectors, several times faster.
            return self._objective(sums.mT.softmax(dim=1).unflatten(0, shape), batch)

        def batch_loss() -> Tensor:
            loss = losses(next(draws), chosen.input_dropout)
            curves.append(loss.detach())
            return loss

        def conclude() -> None:
            with torch.no_grad():
                lowest, winners = losses(jury).min(dim=1)
            history = torch.stack(curves).numpy(force=True) if curves else np.empty((0, *shape))
            for i, (model, winner) in enumerate(zip(models, winners.tolist(), strict=True)):
                best = network.pick(i * chosen.n_init + winner)
                model.labels_, model.network_ = _numbered(best, inputs)
                model.scaling_, model.loss_ = scaling, float(lowest[i])
                model.loss_curve_, model.n_iter_ = history[:, i, winner].copy(), len(history)

        shape = (len(models), chosen.n_init)
        jury, draws = next(draw(JUDGED_POINTS, JUDGED_POINTS)), draw(chosen.batch_size, self.given_per_batch)
        curves: list[Tensor] = []
        with concluding(conclude):
            for progress in train(
                network.parameters,
                batch_loss,
                chosen.max_iter,
                learning_rate=chosen.learning_rate,
                anneal=self.anneal,
                title=type(self).__name__,
                verbose=self.verbose and not watch,
            ):
                if not watch:
                    yield progress
                elif (progress.done - 1) % max(1, chosen.max_iter // SNAPSHOTS) == 0:
                    with torch.no_grad():
                        loss, leader = losses(jury)[0].min(dim=0)
                    labels = network.pick(int(leader)).apply(inputs).argmax(dim=1).numpy(force=True)
                    yield Step(
                        labels, f"Step {progress.done}: the restart with the lowest loss.", float(loss)
                    )
        if watch:
            yield Step(self.labels_, "Each point joins its most probable cluster.", self.loss_)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """p(x): for each row, the probability of each cluster."""
        points = self._check_predict(X)
        return self.network_.apply(self.scaling_(points)).softmax(dim=1).numpy()

    def predict(self, X: ArrayLike) -> Ints:
        """The most probable cluster of each row, seen in training or not."""
        return self.predict_proba(X).argmax(axis=1)


def _numbered(network: Network, inputs: Tensor) -> tuple[Ints, Network]:
    """The labels, and the network with its unused outputs moved last, so that the labels have no gaps."""
    winners = network.apply(inputs).argmax(dim=1).numpy(force=True)
    order = np.argsort(np.bincount(winners, minlength=network.widths[-1]) == 0, kind="stable")
    network = network.to("cpu")
    network.weights[-1], network.biases[-1] = network.weights[-1][:, order], network.biases[-1][:, order]
    return np.argsort(order)[winners], network
