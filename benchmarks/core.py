"""k-means, DBSCAN and pairs, beside scikit-learn with its default threads.

k-means starts from the same centres on both sides and runs to convergence (`tol=0` for scikit-learn).
The blobs are `make_blobs` with 10 features and 10 centres.
"""

from functools import partial

import numpy as np
import sklearn.cluster
import sklearn.datasets

import clusterlab as cl

from .harness import outside_data, report, report_speedup, seconds


def kmeans(name, X, k, at_least=None):
    start = sklearn.cluster.kmeans_plusplus(X, k, random_state=0)[0]
    ours, theirs = cl.KMeans(k, init=start), sklearn.cluster.KMeans(k, init=start, n_init=1, tol=0)
    times = seconds(lambda: ours.fit(X), lambda: theirs.fit(X), repeats=15)
    assert np.isclose(ours.inertia_, theirs.inertia_, rtol=1e-4)
    report_speedup(f"`KMeans.fit`, {name}", *times, at_least)
    return times[1] / times[0]


def blobs(n):
    return sklearn.datasets.make_blobs(n, n_features=10, centers=10, cluster_std=3, random_state=0)[0]


def dbscan():
    outside_data()
    X, values = cl.datasets.load("chameleon_t4_8k").X, np.linspace(1, 20, 100)
    ours, theirs = [], []

    def fit_all():
        theirs[:] = [sklearn.cluster.DBSCAN(eps).fit_predict(X) for eps in values]

    times = seconds(lambda: ours.append(cl.DBSCAN().sweep(X, values)), fit_all, repeats=2)
    assert np.array_equal(ours[-1], theirs)
    report_speedup("`DBSCAN.sweep`, 100 values from 1 to 20, chameleon_t4_8k, equal labels", *times, 20)
    for name, points, eps in [
        ("chameleon_t4_8k", X, 8),
        ("100,000 uniform points", cl.datasets.load("uniform", n_samples=100_000).X, 0.03),
    ]:
        fits = [partial(method(eps).fit, points) for method in (cl.DBSCAN, sklearn.cluster.DBSCAN)]
        report_speedup(f"`DBSCAN.fit`, {name}", *seconds(*fits))


def main():
    sets = [("Iris", cl.datasets.load("iris").X, 3), ("digits", cl.datasets.load("digits").X, 10)]
    sets += [(f"{n:,} blobs", blobs(n), 10) for n in (1000, 10_000)]
    mean = np.exp(np.mean(np.log([kmeans(*each) for each in sets])))
    report("`KMeans.fit`, geometric mean of those four", f"{mean:.1f}x", "2x", mean >= 2)
    kmeans("100,000 blobs", blobs(100_000), 10, 0.8)
    dbscan()

    y = np.arange(100_000) % 10
    (taken,) = seconds(
        lambda: cl.Constraints.sample(y, 1_000_000, random_state=0).check_consistent(), repeats=1
    )
    report("`Constraints`: sample and check a million pairs", f"{taken:.1f} s", "seconds", taken < 10)


if __name__ == "__main__":
    main()
