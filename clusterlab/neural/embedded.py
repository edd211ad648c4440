"""Deep embedded clustering (Xie, Girshick and Farhadi, ICML 2016): what DEC and IDEC share.

An autoencoder learns a short code z for each point, and k-means places centres among the codes. Then the
encoder and the centres move together, so that the soft assignments q approach a sharper copy of themselves.
"""

import math
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import NOISE, Floats, Ints, Seed
from ..classic.kmeans import KMeans
from ..steps import Step
from ..validation import above, at_least, whole
from .allowed import AUTO, SHARE
from .assignments import Workings, soft_assignments, squared_distances, target_distribution
from .backend import Tensor, choose_device, torch
from .batches import batches, take
from .model import Embedder, is_wide
from .network import ROWS_AT_ONCE, Network, Scaling, drop
from .training import concluding, train

PRETRAINING_SNAPSHOTS = 20
K_MEANS_POINTS = 10_000  # The first centres come from a sample of at most this many codes.


# The loss of one step, from the workings, a batch of rows, and the target p of those rows.
BatchLoss = Callable[[Workings, Ints, Tensor], Tensor]


class EmbeddedClusterer(Embedder):
    """An encoder, `network_`, with `cluster_centers_` in the space of its codes.

    The encoder has the layers `hidden` and then `n_components` linear units; the decoder mirrors it. They
    first take `pretrain_iter` steps of restoring points from which the share `input_dropout` of the features
    is hidden. Clustering then takes up to `max_iter` steps. It renews the target every `update_interval`
    steps, and ends once less than the share `tol` of the points changed cluster in one interval. A step is
    one Adam update on `batch_size` points. `NeuralModel` explains the other parameters, and
    docs/perceptrons-and-feedback.md lists what "auto" chooses.

    After `fit`: `labels_`, `embedding_`, `n_iter_`, and `loss_curve_` by step. A centre may win no point,
    which leaves fewer clusters.
    """

    _allowed = {name: allowed for name, allowed in Embedder._allowed.items() if name != "anneal"} | {
        "n_clusters": whole(1),
        "n_components": whole(1) | AUTO,
        "pretrain_iter": whole(1) | AUTO,
        "input_dropout": SHARE | AUTO,
        "max_iter": whole(1) | AUTO,
        "update_interval": whole(1) | AUTO,
        "tol": at_least(0),
        "batch_size": whole(1),
        "learning_rate": above(0),
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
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
        self.n_clusters = n_clusters
        self.n_components = n_components
        self.hidden = hidden
        self.pretrain_iter = pretrain_iter
        self.input_dropout = input_dropout
        self.max_iter = max_iter
        self.update_interval = update_interval
        self.tol = tol
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.scale = scale
        self.device = device
        self.verbose = verbose
        self.random_state = random_state

    def transform(self, X: ArrayLike) -> Floats:
        """The code z of each row."""
        points = self._check_predict(X)
        return self.network_.apply(self.scaling_(points)).numpy()

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The soft assignments q: a row for each point and a column for each cluster."""
        codes = torch.from_numpy(self.transform(X))
        return soft_assignments(codes, torch.tensor(self.cluster_centers_)).numpy()

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster whose centre is nearest to the code of each row."""
        codes = torch.from_numpy(self.transform(X))
        return squared_distances(codes, torch.tensor(self.cluster_centers_)).argmin(dim=1).numpy()

    def _choose(self, X: Floats) -> SimpleNamespace:
        epoch, wide = math.ceil(len(X) / self.batch_size), is_wide(X)
        return self._settings(
            {
                "n_components": min(10, max(2, X.shape[1])),
                "hidden": (128, 64, 256) if wide else (64, 64),
                "input_dropout": 0.2 if wide else 0.0,
                "pretrain_iter": int(np.clip(50 * epoch, 150, 2000)),
                "max_iter": int(np.clip(40 * epoch, 150, 840)),
                "update_interval": int(np.clip(epoch, 20, 140)),
            }
        )

    def _train(
        self,
        X: Floats,
        rng: np.random.Generator,
        batch_loss: BatchLoss,
        watch: bool,
        may_stop: Callable[[Ints], bool] = lambda labels: True,
    ) -> Iterator[Step]:
        chosen, device = self._choose(X), choose_device(self.device)
        scaling, widths = self._scaling(X), [X.shape[1], *chosen.hidden, chosen.n_components]
        encoder, decoder = (Network.random(order, rng).to(device) for order in (widths, widths[::-1]))
        no_centers = torch.zeros(1, chosen.n_components, device=device)
        work = Workings(scaling(X).to(device), encoder, no_centers)
        work.decoder = decoder
        draws = batches(len(X), self.batch_size, rng)
        options: dict[str, Any] = {"learning_rate": self.learning_rate, "verbose": self.verbose and not watch}

        def restoring_loss() -> Tensor:
            points = take(work.inputs, next(draws))
            return (decoder(encoder(drop(points, chosen.input_dropout, rng))) - points).square().mean()

        def clustering_loss() -> Tensor:
            rows = next(draws)
            return batch_loss(work, rows, take(target, rows))

        def conclude() -> None:
            if work.centers is no_centers:  # Pretraining was cut short.
                work.centers = self._first_centers(work, rng)
            self.scaling_, self.loss_curve_, self.n_iter_ = scaling, np.array(curve), len(curve)
            self._conclude(work)

        curve: list[float] = []
        with concluding(conclude):
            both, n_steps = encoder.parameters + decoder.parameters, chosen.pretrain_iter
            for now in train(both, restoring_loss, n_steps, anneal=True, title="Autoencoder", **options):
                if watch and (now.done - 1) % math.ceil(n_steps / PRETRAINING_SNAPSHOTS) == 0:
                    caption = f"Pretraining step {now.done}: the codes learn to hold the points."
                    codes = encoder.apply(work.inputs).numpy(force=True)
                    yield Step(np.full(len(X), NOISE), caption, extras={"embedding": codes})
            work.centers = self._first_centers(work, rng)
            if watch:
                yield work.step("k-means on the codes gives the first centres.")
            q = work.assignments()
            target, moving = target_distribution(q), self._moving(work)
            for now in train(moving, clustering_loss, chosen.max_iter, title=type(self).__name__, **options):
                curve.append(now.loss)
                if now.done % chosen.update_interval == 0:
                    before, q = q.argmax(dim=1), work.assignments()
                    target, labels = target_distribution(q), q.argmax(dim=1)
                    changed = int((labels != before).sum())
                    if watch:
                        yield work.step(
                            f"Step {now.done}: a new target. {changed} changed cluster.", now.loss
                        )
                    if changed < self.tol * len(X) and may_stop(labels.numpy(force=True)):
                        break
        if watch:
            yield work.step("Each point joins the centre nearest to its code.", curve[-1])

    def _scaling(self, X: Floats) -> Scaling:
        scaling, sample = Scaling.of(X, self.scale), X[:: 1 + len(X) // ROWS_AT_ONCE]
        if self.scale and is_wide(X) and np.count_nonzero(sample) < sample.size / 10:
            # Word weights share a unit. With equal ranges, the autoencoder would spend itself on rare words.
            scaling.factor = np.full(X.shape[1], 1 / (sample.var(axis=0).mean() ** 0.5 or 1))
        return scaling

    def _first_centers(self, work: Workings, rng: np.random.Generator) -> Tensor:
        sample = work.inputs[rng.permutation(len(work.inputs))[:K_MEANS_POINTS]]
        codes = work.encoder.apply(sample).numpy(force=True)
        centers = KMeans(self.n_clusters, n_init=20, random_state=rng).fit(codes).cluster_centers_
        return torch.tensor(centers).to(work.inputs)

    def _moving(self, work: Workings) -> list[Tensor]:
        """The parameters that the clustering phase trains."""
        return [*work.encoder.parameters, work.centers]

    def _conclude(self, work: Workings) -> None:
        unused = np.bincount(work.step("").labels, minlength=self.n_clusters) == 0
        work.centers = work.centers[np.argsort(unused, kind="stable")]  # The labels then have no gaps.
        self._keep(work)

    def _keep(self, work: Workings) -> None:
        result = work.step("")
        self.network_, self.labels_ = work.encoder.to("cpu"), result.labels
        self.embedding_, self.cluster_centers_ = result.extras["embedding"], result.extras["centers"]
