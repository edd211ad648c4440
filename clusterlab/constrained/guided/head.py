"""A softmax classifier that starts as a copy of a rough clustering, and then learns from the pairs."""

import numpy as np
from scipy import linalg, sparse
from scipy.optimize import minimize

from ...arrays import Floats
from ...classic.em import normalize
from ...constraints import Constraints
from .answers import likelihoods

CONFIDENCE = 6.0  # The lead in score that a row's rough cluster starts with.
FREEDOM = 5.0  # The prior deviation of each weight from its start, if all answers are right.
MAX_ITER = 40


class Head:
    """Finds weights W for which softmax(features · W) explains the answers."""

    def __init__(self, features: Floats) -> None:
        self.features = features
        gram = (features.T @ features).astype(float)
        self.inverse = linalg.inv(gram + 0.1 * np.eye(len(gram)))

    def imitate(self, shares: Floats) -> Floats:
        """Ridge regression on a rough clustering. It cannot copy a ragged border, and so smooths it."""
        targets = (CONFIDENCE * (shares - shares.mean(axis=1, keepdims=True))).astype(np.float32)
        return self.inverse @ (targets.T @ self.features).T

    def learn(self, start: Floats, pairs: Constraints, error: float) -> Floats:
        """Maximise the likelihood of the answers, under a Gaussian prior around `start`."""
        if not len(pairs):
            return start
        freedom = FREEDOM / (1 + 20 * error)  # Or it would bend to fit the wrong answers too.
        rows, ends = np.unique(pairs.pairs.T, return_inverse=True)
        first, second = ends.reshape(2, -1)
        features = self.features[rows]
        gather = sparse.csr_array((np.ones(ends.size), (ends.ravel(), np.arange(ends.size))))
        slopes = pairs.weights * np.where(pairs.must, 1, -1) * (1 - 2 * error)
        # Steps in these units bend the loss about equally, so that few are needed.
        units = 1 / np.sqrt(freedom**-2 + 0.02 * np.einsum("nf,nf->f", features, features))[:, None]

        def loss(flat: Floats) -> tuple[float, Floats]:
            change = units * flat.reshape(start.shape)
            scores = features @ (start + change).astype(np.float32)
            p = normalize(np.asfortranarray(scores, dtype=float))[0]
            a, b = p[first], p[second]
            chances = likelihoods(a, b, pairs.must, error)
            # The derivative of s = Σ a·b by the scores behind a is a·b − s·a.
            pull = (slopes / chances)[:, None]
            both = pull * a * b
            total = both.sum(axis=1, keepdims=True)
            by_score = gather @ np.vstack([total * a - both, total * b - both])
            gradient = (by_score.T.astype(np.float32) @ features).T + change / freedom**2
            value = np.sum(change**2) / (2 * freedom**2) - pairs.weights @ np.log(chances)
            return value, (units * gradient).ravel()

        options = {"maxiter": MAX_ITER, "ftol": 1e-4, "maxcor": 5}
        found = minimize(loss, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options)
        return start + units * found.x.reshape(start.shape)
