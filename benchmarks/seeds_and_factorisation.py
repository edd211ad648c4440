"""FCMNMF against its published accuracy, and the speed of the seeded and factorisation methods.

Accuracy: defaults, raw columns, mean of 20 draws of uniform pairs. Speed: the digits (1,797 x 64), with 3
seeds a class or 1,000 pairs; NMF has 10 parts, a random start and 200 multiplicative rounds on both sides.
"""

import numpy as np
import sklearn.cluster
import sklearn.decomposition
from sklearn.preprocessing import minmax_scale

import clusterlab as cl

from .harness import report, report_speedup, seconds


def accuracy():
    for name, count, target in [("wine", 200, 0.97), ("wdbc", 1000, 0.9586)]:
        results = cl.experiments.run(cl.FCMNMF, name, count, 20, store=False, progress=False)
        means = results.groupby("scope")[["accuracy", "rand", "points"]].mean()
        every, untouched = means.loc["all"], means.loc["untouched"]
        measured = (
            f"{every['accuracy']:.4f} (Rand {every['rand']:.4f}; {untouched['accuracy']:.4f} on the "
            f"{untouched['points']:.0f} untouched points)"
        )
        report(f"FCMNMF accuracy, {name}, {count:,} pairs", measured, target, every["accuracy"] >= target)


def speed():
    data = cl.datasets.load("digits")
    X, seeds = data.X, cl.experiments.sample_seeds(data.y, 30, balanced=True, random_state=0)

    def peer_seeded():
        means = np.array([X[seeds == label].mean(axis=0) for label in range(10)])
        return sklearn.cluster.KMeans(10, init=means, n_init=1, tol=0).fit(X)

    times = seconds(lambda: cl.SeededKMeans(10).fit(X, seeds=seeds), peer_seeded)
    report_speedup("SeededKMeans against scikit-learn's k-means from the same means", *times)
    times = seconds(
        lambda: cl.SSDBSCAN(5).fit(X, seeds=seeds), lambda: sklearn.cluster.HDBSCAN(copy=True).fit(X)
    )
    report_speedup("SSDBSCAN against scikit-learn's HDBSCAN, which builds the same tree", *times)

    shared = {"init": "random", "max_iter": 200, "tol": 0, "random_state": 0}
    ours, peer = (
        cl.ConstrainedNMF(10, complement=False, **shared),
        sklearn.decomposition.NMF(10, solver="mu", **shared),
    )
    times = seconds(lambda: ours.fit(X), lambda: peer.fit(minmax_scale(X)))
    report_speedup("ConstrainedNMF with no pairs against scikit-learn's NMF", *times)

    pairs = cl.Constraints.sample(data.y, 1000, random_state=0)
    for method in (cl.FCMNMF, cl.ConstrainedNMF, cl.PMF, cl.SSNMF, cl.CCSR):
        [time] = seconds(
            lambda method=method: method(10, random_state=0).fit(X, constraints=pairs), repeats=1
        )
        report(f"{method.__name__}, digits, 1,000 pairs", f"{time * 1000:,.0f} ms")


if __name__ == "__main__":
    accuracy()
    speed()
