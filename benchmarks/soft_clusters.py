"""FuzzyCMeans against scikit-fuzzy and GaussianMixture against scikit-learn, on 10,000 points.

Each runs exactly 30 rounds from its default start, with 8 clusters. The points are 8 overlapping Gaussian
blobs in 2 and in 16 features.
"""

import warnings

import skfuzzy
from sklearn import mixture
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning

import clusterlab as cl

from .harness import report_speedup, seconds

ROUNDS, K = 30, 8


def fuzzy(X, fuzzifier):
    ours = cl.FuzzyCMeans(K, fuzzifier=fuzzifier, max_iter=ROUNDS, tol=0, random_state=0)
    times = seconds(lambda: ours.fit(X), lambda: skfuzzy.cmeans(X.T, K, fuzzifier, 0, ROUNDS, seed=0))
    assert ours.n_iter_ == ROUNDS
    report_speedup(f"FuzzyCMeans, {X.shape[1]} features, fuzzifier {fuzzifier}", *times, at_least=2)


def gaussian(X, covariance_type):
    settings = {"covariance_type": covariance_type, "max_iter": ROUNDS, "tol": 0, "random_state": 0}
    ours, peer = cl.GaussianMixture(K, **settings), mixture.GaussianMixture(K, **settings)
    times = seconds(lambda: ours.fit(X), lambda: peer.fit(X), repeats=3)
    assert ours.n_iter_ == peer.n_iter_ == ROUNDS
    report_speedup(f"GaussianMixture, {X.shape[1]} features, {covariance_type}", *times, at_least=2)


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    for n_features, spread in ((2, 1.5), (16, 6)):
        X = make_blobs(10_000, n_features, centers=K, cluster_std=spread, random_state=0)[0]
        for fuzzifier in (2, 1.7):
            fuzzy(X, fuzzifier)
        for covariance_type in ("full", "diag", "tied"):
            gaussian(X, covariance_type)


if __name__ == "__main__":
    main()
