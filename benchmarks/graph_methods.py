"""Chameleon against the chameleon-cluster package, and the spectral methods on 50,000 points.

Both Chameleons run with their defaults and the true k. ARI leaves out the points labelled noise. Each
spectral method runs with its defaults in a process of its own, on the "blobs" shapes with 2% noise, which
joins the graph up; the memory is that process's peak, which needs Linux or macOS.
"""

import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import clusterlab as cl

from .harness import outside_data, report, report_speedup, seconds

CHAMELEON_SETS = ["chameleon_t4_8k", "chameleon_t5_8k", "chameleon_t7_10k", "chameleon_t8_8k"]
OTHER_SETS = ["fcps_chainlink", "fcps_target", "sipu_pathbased", "sipu_r15", "digits"]


def ari(data, labels):
    return cl.metrics.ari(data.y[data.y >= 0], labels[data.y >= 0])


def chameleon(name):
    from pychameleon import Chameleon

    data = cl.datasets.load(name)
    ours, peer = cl.Chameleon(data.y.max() + 1), Chameleon(n_clusters=int(data.y.max()) + 1)
    if name in CHAMELEON_SETS:
        times = seconds(lambda: ours.fit(data.X), lambda: peer.fit(data.X), repeats=1)
        report_speedup(f"Chameleon, {name}", *times, at_least=2)
    else:
        ours.fit(data.X)
        peer.fit(data.X)
    report(f"ARI, {name}", f"{ari(data, ours.labels_):.3f} against {ari(data, peer.labels_):.3f}")
    return ari(data, ours.labels_)


def spectral(method):
    import resource

    data = cl.datasets.load("blobs", n_samples=50_000, noise=0.02)
    start = time.perf_counter()
    labels = getattr(cl, method)(4).fit(data.X).labels_
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, peak / 1e9, ari(data, labels)


def main():
    outside_data()
    for method in ("NJW", "NormalizedCut"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            duration, peak, score = pool.submit(spectral, method).result()
        report(
            f"{method}, 50,000 points", f"{peak:.2f} GB, {duration:.1f} s, ARI {score:.3f}", "2 GB", peak < 2
        )
    mean = np.mean([chameleon(name) for name in CHAMELEON_SETS])
    report("Chameleon, mean ARI of the four sets", f"{mean:.3f}", "0.90", mean >= 0.9)
    for name in OTHER_SETS:
        chameleon(name)


if __name__ == "__main__":
    main()
