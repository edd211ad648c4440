"""The k-means family with pairs, beside active-semi-supervised-clustering 0.0.1 and scikit-learn.

    python -m benchmarks.pairs            speed on digits
    python -m benchmarks.pairs nmi        mean NMI beside the peer's (about 5 minutes, nearly all the peer's)
    python -m benchmarks.pairs mnist      70,000 images and 100,000 pairs (needs CLUSTERLAB_DATA)

Every fit is one start with default settings, on raw features, with uniform pairs. Draw s uses seed s for the
pairs and for the method.
"""

import sys
import time
import tracemalloc
from contextlib import suppress
from functools import partial
from itertools import product
from unittest.mock import Mock

import numpy as np
from sklearn.cluster import KMeans

import clusterlab as cl

from .harness import outside_data, report, report_speedup, seconds

# The peer imports metric-learn, which scikit-learn 1.10 breaks, for two methods that are not timed here.
sys.modules["metric_learn"] = Mock(spec=["MMC", "RCA"])
with np.errstate():  # Importing the peer makes NumPy raise on every underflow.
    from active_semi_clustering.exceptions import EmptyClustersException
    from active_semi_clustering.semi_supervised import pairwise_constraints as peer


def ours(name, X, k, pairs, seed):
    return getattr(cl, name)(k, n_init=1, random_state=seed).fit(X, constraints=pairs).labels_


def theirs(name, X, k, pairs, seed, **settings):
    np.random.seed(seed)  # noqa: NPY002 (the peer has no other seed)
    ml, cannot = (list(map(tuple, kind.tolist())) for kind in (pairs.must_link, pairs.cannot_link))
    return getattr(peer, name)(k, **settings).fit(X, ml=ml, cl=cannot).labels_


def speed():
    """Three draws of 1,000 pairs. The peer's MPCKMeans runs one round of its ten, on one draw."""
    data = cl.datasets.load("digits")
    draws = [(data.X, 10, cl.Constraints.sample(data.y, 1000, random_state=seed), seed) for seed in range(3)]
    for name in ("COPKMeans", "PCKMeans", "MPCKMeans"):
        tasks, settings = (draws[:1], {"max_iter": 1}) if name == "MPCKMeans" else (draws, {})
        our_times = seconds(*(partial(ours, name, *task) for task in tasks))
        start = time.perf_counter()
        for task in tasks:
            theirs(name, *task, **settings)
        peer_time = (time.perf_counter() - start) / len(tasks)
        note = " (the peer's first round only)" if settings else ""
        report_speedup(f"{name}, digits, 1,000 pairs{note}", np.mean(our_times), peer_time, at_least=50)


def nmi():
    """Ten draws each of 100 and 300 pairs; 1,000 pairs on digits. Fewer draws where the peer is slowest.

    A draw on which the peer stops with an empty cluster is left out for both.
    """
    outside_data()
    for name, title in product(["PCKMeans", "MPCKMeans"], ["iris", "wine", "wdbc", "seeds", "digits"]):
        data = cl.datasets.load(title)
        n_draws = {"wdbc": 3, "digits": 1}.get(title, 10) if name == "MPCKMeans" else 10
        scores = []
        for count, seed in product([1000] if title == "digits" else [100, 300], range(n_draws)):
            task = name, data.X, data.n_classes, cl.Constraints.sample(data.y, count, random_state=seed), seed
            with suppress(EmptyClustersException):
                scores.append([cl.metrics.nmi(data.y, fit(*task)) for fit in (ours, theirs)])
        our_mean, peer_mean = np.mean(scores or [[np.nan, np.nan]], axis=0)
        measured = f"{our_mean:.3f} against {peer_mean:.3f}"
        report(f"{name}, {title}, mean NMI of {len(scores)}", measured, "no lower", our_mean >= peer_mean)


def mnist():
    """The total over two seeds, all in float64. Memory is the images plus the peak of a fit's arrays."""
    outside_data()
    data = cl.datasets.load("mnist", split="all")
    X, pairs = data.X.astype(float), cl.Constraints.sample(data.y, 100_000, random_state=0)

    def total(fit):
        start = time.perf_counter()
        labels = [fit(seed) for seed in range(2)]
        return time.perf_counter() - start, np.mean([cl.metrics.nmi(data.y, each) for each in labels])

    peer_time, peer_nmi = total(lambda seed: KMeans(10, n_init=1, random_state=seed).fit(X).labels_)
    for name in ("COPKMeans", "PCKMeans"):
        ours(name, X[:2000], 10, cl.Constraints.sample(data.y[:2000], 2000, random_state=0), 0)  # Compile.
        tracemalloc.start()
        our_time, our_nmi = total(partial(ours, name, X, 10, pairs))
        memory = (X.nbytes + tracemalloc.get_traced_memory()[1]) / 1e9
        tracemalloc.stop()
        measured = f"{our_time:.1f} s against {peer_time:.1f} s; NMI {our_nmi:.3f} against {peer_nmi:.3f}"
        report(f"{name}, MNIST, beside k-means", measured, "at most 3x the time", our_time <= 3 * peer_time)
        report(f"{name}, MNIST, memory", f"{memory:.2f} GB", "2 GB", memory <= 2)


if __name__ == "__main__":
    {"speed": speed, "nmi": nmi, "mnist": mnist}[sys.argv[1] if sys.argv[1:] else "speed"]()
