"""S3C2 against the plain recipe in plain_s3c2.py. Pairs are balanced, and draw i has seed i.

`python -m benchmarks.s3c2`: Iris, scored on all points. 20 draws of 90 pairs; the plain recipe runs on the
first 5. Then the thesis's 120 runs (30 to 160 pairs, 20 each), and the lab's 25 thresholds.

`python -m benchmarks.s3c2 mnist [DRAWS]`: trained on the training split, scored on the test split, at 1,000
and 5,000 pairs. Each draw (default 1) takes about five minutes, nearly all of it the plain recipe.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import psutil

import clusterlab as cl

from .harness import outside_data, report, report_speedup
from .plain_s3c2 import IRIS, MNIST, plain_s3c2


def ours(X, pairs, seed, n_clusters, **_):
    return cl.S3C2(n_clusters, verbose=False, random_state=seed).fit(X, constraints=pairs).predict


def measure(method, settings, train, test, count, draws):
    """The mean processor time of a fit, and the NMI of each draw."""
    times, scores = [], []
    for seed in range(draws):
        pairs = cl.Constraints.sample(train.y, count, balanced=True, random_state=seed)
        start = time.process_time()
        predict = method(train.X, pairs, seed=seed, **settings)
        times.append(time.process_time() - start)
        scores.append(cl.metrics.nmi(test.y, predict(test.X)))
    return np.mean(times), np.array(scores)


def warm_up(iris):
    for method in (ours, plain_s3c2):  # The first use of torch.optim spends seconds on imports.
        measure(method, IRIS, iris, iris, 30, 1)


def on_iris(iris):
    plain, plain_nmi = measure(plain_s3c2, IRIS, iris, iris, 90, 5)
    runs = {count: measure(ours, IRIS, iris, iris, count, 20) for count in (30, 60, 90, 120, 140, 160)}
    seconds, nmi = runs[90]
    report_speedup("S3C2, Iris, 90 pairs", seconds, plain, at_least=5)
    measured = f"{nmi.mean():.3f}, worst {nmi.min():.3f} (plain: {plain_nmi.mean():.3f})"
    report("Its mean NMI over 20 draws", measured, "0.85", nmi.mean() >= 0.85)
    total = 20 * sum(seconds for seconds, _ in runs.values()) / plain
    report("The 120 Iris runs", f"{total:.1f} plain fits", "under 25", total < 25)

    pairs = cl.Constraints.sample(iris.y, 90, balanced=True, random_state=0)
    start = time.process_time()
    model = cl.S3C2(3, verbose=False, random_state=0)
    model.sweep(iris.X, threshold=np.geomspace(1e-4, 8, 25), constraints=pairs)
    film = (time.process_time() - start) / plain
    report("25 thresholds on Iris", f"{film:.2f} plain fits", "5", film <= 5)


def ours_on_mnist(count, draws):
    train, test = (cl.datasets.load("mnist", split=split) for split in ("train", "test"))
    return *measure(ours, MNIST, train, test, count, draws), peak_bytes()


def peak_bytes():
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def on_mnist(draws):
    outside_data()
    counts = (1000, 5000)
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:  # So that the memory is ours alone.
        results = list(pool.map(ours_on_mnist, counts, (draws, draws)))
    train, test = (cl.datasets.load("mnist", split=split) for split in ("train", "test"))
    for count, (seconds, nmi, peak) in zip(counts, results, strict=True):
        plain, plain_nmi = measure(plain_s3c2, MNIST, train, test, count, draws)
        report_speedup(f"S3C2, MNIST, {count:,} pairs", seconds, plain, at_least=5)
        measured = f"{nmi.mean():.3f} against {plain_nmi.mean():.3f}"
        report("Its mean test NMI", measured, "no lower", nmi.mean() >= plain_nmi.mean())
        report("Its peak memory, with the data", f"{peak / 1e9:.2f} GB", "1.5 GB", peak <= 1.5e9)


if __name__ == "__main__":
    flowers = cl.datasets.load("iris")
    warm_up(flowers)
    if sys.argv[1:2] == ["mnist"]:
        on_mnist(int(sys.argv[2]) if sys.argv[2:] else 1)
    else:
        on_iris(flowers)
