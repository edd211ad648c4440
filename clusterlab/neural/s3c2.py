"""S3C2: Semi-Supervised Siamese Classifiers for Clustering.

Śmieja, Struski and Figueiredo, "A classification-based approach to semi-supervised clustering with pairwise
constraints", Neural Networks 127, 2020. The threshold is on d², as in Do Van Viet's thesis (Hanoi, 2020).
"""

from collections.abc import Generator, Iterator, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist
from sklearn.base import clone

from ..arrays import Floats, Ints, Seed
from ..constraints import Constraints, check_constraints
from ..steps import PairClusterer, Step, finish
from ..validation import Allowed, above, one_of, whole
from .allowed import AUTO, DEVICE
from .clunet import CluNet
from .labnet import LabNet
from .storage import Storable
from .training import DivergenceError, Progress

AUTO_THRESHOLDS = (0.05, 0.3)
SAMPLED_POINTS = 400


class S3C2(Storable, PairClusterer):
    """Learn "same or different?" from a few pairs (LabNet), answer it for all, and cluster those (CluNet).

    A pair becomes must-link when its squared distance d² in LabNet's embedding is below `threshold`. (The
    authors' code tests d, so its 0.3 is 0.09 here.) "auto" makes the share 0.8 / n_clusters of all
    pairs must-links, but stays between 0.05 and 0.3 if any cannot-link is given.

    `labnet` and `clunet` take a `LabNet` and a `CluNet` with settings of your own; this model overrides
    their `n_clusters`, `threshold`, `device`, `verbose` and `random_state`. After `fit`: `labels_`,
    `labnet_`, `clunet_`, `embedding_`, `threshold_`, and `must_link_share_`, which should be near
    1 / n_clusters for clusters of equal size. Far above that, clusters merge.

    >>> pairs = Constraints(must_link=[(0, 2), (1, 3)], cannot_link=[(0, 1), (2, 3)])
    >>> model = S3C2(n_clusters=2, random_state=0).fit([[0], [1], [2], [3]], constraints=pairs)
    >>> pairs.violations(model.labels_)
    0
    """

    clunet_: CluNet
    threshold_: float
    must_link_share_: float

    _dtype = LabNet._dtype
    _allowed = {
        "n_clusters": whole(1),
        "threshold": above(0) | AUTO,
        "labnet": Allowed(lambda v: isinstance(v, LabNet), "a LabNet") | one_of(None),
        "clunet": Allowed(lambda v: isinstance(v, CluNet), "a CluNet") | one_of(None),
        "device": DEVICE,
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        threshold: float | str = "auto",
        labnet: LabNet | None = None,
        clunet: CluNet | None = None,
        device: str = "auto",
        verbose: bool = True,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.threshold = threshold
        self.labnet = labnet
        self.clunet = clunet
        self.device = device
        self.verbose = verbose
        self.random_state = random_state

    @classmethod
    def thesis(cls, data: str, **changes: Any) -> Self:
        """The settings of Do's thesis for "iris" or "mnist" (pixels from 0 to 1).

        The thesis states no layer widths, nor the batch for MNIST. MNIST's come from the code of S3C2's
        authors, and 64 for Iris is our choice.
        """
        one_of("iris", "mnist").check("data", data)
        n_clusters, threshold, width, n_pairs = (3, 0.2, 64, 100) if data == "iris" else (10, 0.5, 256, 1000)
        plain: dict[str, Any] = {"hidden": (width, width), "learning_rate": 0.001, "input_dropout": 0.0}
        plain |= {"anneal": False, "scale": False}
        labnet = LabNet(width, dropout=0.1, epochs=100, batch_size=256, optimizer="rmsprop", **plain)
        clunet = CluNet(n_init=1, max_iter=2000, all_pairs=False, **plain)
        clunet.set_params(batch_size=2 * n_pairs, given_per_batch=n_pairs // 10)
        return cls(n_clusters, threshold=threshold, labnet=labnet, clunet=clunet).set_params(**changes)

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        # Both stages work on a copy, so that a model fitted earlier stays whole until there is a new CluNet.
        fresh = clone(self)
        fresh.random_state = self.random_state
        try:
            yield from fresh._first_stage(X, pairs, watch)
            yield from fresh._second_stage([fresh], X, watch)
        except KeyboardInterrupt, DivergenceError:
            if fresh.__sklearn_is_fitted__() or not self.__sklearn_is_fitted__():
                self._adopt(fresh)
            raise
        self._adopt(fresh)

    def _adopt(self, other: Self) -> None:
        self.__dict__.update({name: value for name, value in vars(other).items() if name.endswith("_")})

    def _first_stage(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Any]:
        first_seed, self.clunet_seed_ = (
            np.random.default_rng(self.random_state).integers(2**63, size=2).tolist()
        )
        for name, allowed in CluNet._allowed.items():  # Now, not after LabNet has trained.
            allowed.check(name, getattr(self.clunet or CluNet(), name))
        self.constraints_ = pairs
        self.labnet_ = self._part(self.labnet or LabNet(), random_state=first_seed)
        yield from (self.labnet_.steps if watch else self.labnet_.training)(X, constraints=pairs)

    def _second_stage(self, models: Sequence[Self], X: Floats, watch: bool) -> Iterator[Any]:
        squared = self.pair_distances()
        # A little too few must-links is harmless, while too many merge clusters. Only cannot-links give d a
        # scale; with one, the lower bound keeps a large cluster from being cut to an equal share.
        bounds = AUTO_THRESHOLDS if len(self.constraints_.cannot_link) else (1e-12, np.inf)
        automatic = float(np.clip(np.quantile(squared, 0.8 / self.n_clusters), *bounds))
        for model in models:
            model.threshold_ = automatic if model.threshold == "auto" else float(model.threshold)
            model.must_link_share_ = float(np.mean(squared < model.threshold_))
            settings = {"n_clusters": self.n_clusters, "threshold": model.threshold_}
            model.clunet_ = self._part(self.clunet or CluNet(), random_state=self.clunet_seed_, **settings)
        clunets = [model.clunet_ for model in models]
        yield from clunets[0]._side_by_side(clunets, X, self.constraints_, self.embedding_, watch)

    def _part(self, template: Any, **settings: Any) -> Any:
        return clone(template).set_params(device=self.device, verbose=self.verbose, **settings)

    def train_labnet(self, X: ArrayLike, *, constraints: Constraints | None = None) -> Iterator[Progress]:
        """The first stage alone, one batch at a time. Then `embedding_` and `train_clunets` are ready."""
        points = self._check_fit(X)
        self.__dict__.pop("clunet_", None)
        return self._first_stage(points, check_constraints(constraints, len(points)), watch=False)

    def train_clunets(self, X: ArrayLike, thresholds: Any) -> Generator[Progress, None, list[Self]]:
        """The second stage for all `thresholds` at once, one batch at a time, on the X that LabNet saw.

        It returns a fitted copy of this model for each threshold. They share this model's LabNet.
        """
        if not hasattr(self, "embedding_"):
            raise ValueError("There is no LabNet yet. Call fit or train_labnet first.")
        models = [copy(self).set_params(threshold=threshold) for threshold in thresholds]
        for model in models:
            points = model._check_fit(X)
        if models:
            yield from self._second_stage(models, points, watch=False)
        return models

    def with_threshold(self, X: ArrayLike, threshold: float) -> Self:
        """A fitted copy at another threshold. Only CluNet is trained again; X is the X of `fit`."""
        return finish(self.train_clunets(X, [threshold]))[0]

    def sweep(self, X: ArrayLike, *, threshold: ArrayLike, constraints: Constraints | None = None) -> Ints:
        """The labels at each of many thresholds, one row for each, from a single LabNet."""
        model = clone(self)
        finish(model.train_labnet(X, constraints=constraints))
        fitted = finish(model.train_clunets(X, np.ravel(threshold).tolist()))
        return np.array([each.labels_ for each in fitted], dtype=np.int64).reshape(-1, len(model.embedding_))

    def pair_distances(self) -> Floats:
        """d² for all pairs of the training points, or of 400 random ones if there are more."""
        rows = np.random.default_rng(0).permutation(len(self.embedding_))[:SAMPLED_POINTS]
        return pdist(self.embedding_[rows], "sqeuclidean") if len(rows) > 1 else np.zeros(1)

    @property
    def embedding_(self) -> Floats:
        return self.labnet_.embedding_

    @property
    def labels_(self) -> Ints:  # type: ignore[override]
        return self.clunet_.labels_

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    def predict(self, X: ArrayLike) -> Ints:
        """The most probable cluster of each row, seen in training or not."""
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """p(x): for each row, the probability of each cluster."""
        points = self._check_predict(X)
        return self.clunet_.predict_proba(points)
