"""Gaussian mixtures, with the number of components chosen by minimum description length (MDL).

The search follows Bouman, "CLUSTER: an unsupervised algorithm for modeling Gaussian mixtures" (1997), except
that it starts from k-means and guards covariances with a small floor instead of shrinking them.
"""

from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed
from ..steps import Clusterer, Step, finish
from ..validation import ARRAY, MAX_DENSE_CELLS, at_least, one_of, whole
from .centers import starting_centers
from .em import Columns, Mixture, e_step, m_step, one_hot, variance_floor
from .kmeans import KMeans
from .mixture_merging import affordable, merge_down, merged_start
from .nearest import nearest_center


class Fit(NamedTuple):
    mixture: Mixture
    responsibilities: Floats
    log_likelihood: float
    n_iter: int = 0

    def step(self, phase: str, caption: str) -> Step:
        extras = {
            "centers": self.mixture.means,
            "covariances": self.mixture.matrices(),
            "weights": self.mixture.weights,
            "memberships": self.responsibilities,
            "phase": phase,
        }
        return Step(self.responsibilities.argmax(axis=1), caption, -self.log_likelihood, extras)


def count_parameters(k: int, d: int, covariance_type: str) -> int:
    """The free numbers in a mixture: weights, means and covariances."""
    matrix = d * (d + 1) // 2
    return k - 1 + k * d + {"full": k * matrix, "diag": k * d, "tied": matrix}[covariance_type]


def description_length(fit: Fit) -> float:
    """MDL: the cost of writing down the data with the model's help, plus that of the model itself."""
    n, (k, d) = len(fit.responsibilities), fit.mixture.means.shape
    return count_parameters(k, d, fit.mixture.covariance_type) / 2 * np.log(n * d) - fit.log_likelihood


class GaussianMixture(Clusterer):
    """Model the data as drawn from a few Gaussians, fitted by expectation-maximisation (EM).

    With `n_clusters="mdl"` the fit starts from `max_clusters` components (fewer if the data are scarce),
    merges them one by one, and keeps the number with the shortest description. `mdl_` maps each number
    tried to its length, and `n_clusters_` is the one kept.

    `covariance_type` is "full" (any ellipse), "diag" (along the axes) or "tied" (one shape for all).
    `init` is "k-means", "random" or an array of centres, and each point starts with its nearest. The default,
    "auto", takes the likelier of k-means and a start that merges many small cells, which suits long or
    unequal clusters. `reg_covar` is the share of each feature's variance that is added to every covariance.
    EM ends when the log-likelihood gains less than `tol` a point, or after `max_iter` rounds, each taking
    time n·k·d².

    The model is `weights_`, `means_` and `covariances_`, and `memberships_` holds the responsibilities.
    A step's objective is the negative log-likelihood.

    >>> heights = np.random.default_rng(0).normal([120, 175], 6, (100, 2)).reshape(-1, 1)
    >>> GaussianMixture(random_state=0).fit(heights).n_clusters_
    2
    """

    _allowed = {
        "n_clusters": whole(1) | one_of("mdl"),
        "covariance_type": one_of("full", "diag", "tied"),
        "max_clusters": whole(1),
        "init": one_of("auto", "k-means", "random") | ARRAY,
        "reg_covar": at_least(1e-12),
        "max_iter": whole(1),
        "tol": at_least(0),
    }

    def __init__(
        self,
        n_clusters: int | str = "mdl",
        *,
        covariance_type: str = "full",
        max_clusters: int = 20,
        init: Any = "auto",
        reg_covar: float = 1e-6,
        max_iter: int = 200,
        tol: float = 1e-4,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.covariance_type = covariance_type
        self.max_clusters = max_clusters
        self.init = init
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _run(self, X: Floats, watch: bool) -> Iterator[Step]:
        columns = Columns(X)
        floor = variance_floor(columns.values.T, self.reg_covar)
        shares = self._start(X, columns, floor)
        best = fit = yield from self._em(columns, floor, shares, self.max_iter, watch)
        self.mdl_ = {shares.shape[1]: description_length(fit)}
        while self.n_clusters == "mdl" and shares.shape[1] > 1:
            fewer = shares.shape[1] - 1
            shares = fit.responsibilities @ np.eye(fewer)[merge_down(fit.mixture, fewer)]
            fit = yield from self._em(
                columns, floor, shares, self.max_iter, watch, "Merge the two most alike"
            )
            self.mdl_[shares.shape[1]] = description_length(fit)
            best = min(fit, best, key=description_length)
        self.weights_, self.means_, self.covariances_, _ = best.mixture
        self.memberships_, self.labels_ = best.responsibilities, best.responsibilities.argmax(axis=1)
        self.n_clusters_, self.n_iter_ = len(self.weights_), best.n_iter
        self.log_likelihood_ = best.log_likelihood
        if watch and self.n_clusters == "mdl":
            yield best.step("chosen", f"The description is shortest at k = {self.n_clusters_}.")

    def _start(self, X: Floats, columns: Columns, floor: Floats) -> Floats:
        """The first responsibilities: each point belongs wholly to one component."""
        d = X.shape[1]
        if not isinstance(self.n_clusters, str):
            k = self.n_clusters
        elif not isinstance(self.init, str):
            k = len(self.init)
        else:
            k = max(1, affordable(X, self.covariance_type, self.max_clusters))
        if self.covariance_type != "diag" and k * d * d > MAX_DENSE_CELLS:
            raise ValueError(
                f"{k} covariances of {d:,} features would take over {MAX_DENSE_CELLS:,} numbers. "
                'Use covariance_type="diag", or reduce the features with PCA.'
            )
        rng = np.random.default_rng(self.random_state)
        if not isinstance(self.init, str) or self.init == "random":
            return one_hot(nearest_center(X, starting_centers(X, k, self.init, rng)), k)
        merged = None
        if self.init == "auto" and self.n_clusters != "mdl":  # The search by MDL merges anyway.
            merged = merged_start(X, k, self.covariance_type, rng)
        plain = KMeans(k, n_init=3 if merged is None else 1, random_state=rng).fit(X).labels_
        if merged is None:
            return one_hot(plain, k)

        def likelihood(shares: Floats) -> float:
            rounds = int(np.clip(10_000 // len(X), 1, 30))  # A trial run, as far as it comes cheap.
            return finish(self._em(columns, floor, shares, rounds, watch=False)).log_likelihood

        return max(one_hot(plain, k), one_hot(merged, k), key=likelihood)

    def _em(
        self,
        columns: Columns,
        floor: Floats,
        shares: Floats,
        rounds: int,
        watch: bool,
        how: str = "Share out the points",
    ) -> Generator[Step, None, Fit]:
        previous = -np.inf
        for n_iter in range(1, rounds + 1):
            mixture = m_step(columns, shares, self.covariance_type, floor)
            shares, log_likelihoods = e_step(columns, mixture)
            fit = Fit(mixture, shares, float(log_likelihoods.sum()), n_iter)
            if watch and n_iter == 1:
                yield fit.step("start", f"{how}, and fit each Gaussian to its points.")
            elif watch:
                yield fit.step("round", f"Round {n_iter}: refit each Gaussian (M), share out the points (E).")
            if abs(fit.log_likelihood - previous) < self.tol * len(shares):
                break
            previous = fit.log_likelihood
        if watch:
            length = description_length(fit)
            yield fit.step("done", f"EM ends after {n_iter} rounds, with description length {length:,.0f}.")
        return fit

    def _e_step(self, X: ArrayLike) -> tuple[Floats, Floats]:
        points = self._check_predict(X)
        return e_step(points, Mixture(self.weights_, self.means_, self.covariances_, self.covariance_type))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each row, the probability that each component drew it."""
        return self._e_step(X)[0]

    def predict(self, X: ArrayLike) -> Ints:
        """The component that most probably drew each row."""
        return self.predict_proba(X).argmax(axis=1)

    def score_samples(self, X: ArrayLike) -> Floats:
        """The logarithm of the mixture's density at each row. Outliers score low."""
        return self._e_step(X)[1]

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean of `score_samples`."""
        return float(self.score_samples(X).mean())
