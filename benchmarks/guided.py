"""GuidedClustering's time and memory, with its defaults. Accuracy is in guided_quality.py.

    python -m benchmarks.guided          # a refit with one more pair, against a fresh fit
    python -m benchmarks.guided mnist    # one fit to 60,000 pictures and 5,000 pairs

The second takes about two minutes, most of it the plain S3C2 recipe. It needs Linux or macOS.
"""

import sys
import time
from functools import partial

import clusterlab as cl

from .harness import outside_data, report, report_speedup, seconds


def refits():
    for name, count in [("iris", 30), ("moons", 100), ("digits", 70)]:
        data = cl.datasets.load(name)
        pairs = cl.Constraints.sample(data.y, count, random_state=0)
        model = cl.GuidedClustering(data.n_classes, random_state=0).fit(data.X, constraints=pairs[:-1])
        times = seconds(partial(model.refit, pairs), partial(model.fit, data.X, constraints=pairs))
        report_speedup(f"refit against fit, {name}, {count} pairs", *times)


def mnist():
    import resource  # Not on Windows.

    outside_data()
    data = cl.datasets.load("mnist")
    pairs = cl.Constraints.sample(data.y, 5000, random_state=0)
    start = time.perf_counter()
    cl.GuidedClustering(10, image_shape=(28, 28), random_state=0).fit(data.X, constraints=pairs)
    ours = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    report("MNIST fit, peak memory", f"{peak:.2f} GB", "2 GB", peak <= 2)

    from .plain_s3c2 import MNIST, plain_s3c2  # Only now, or torch would count towards the memory.

    start = time.perf_counter()
    plain_s3c2(data.X, pairs, **MNIST)
    report_speedup("MNIST fit against the plain S3C2 recipe", ours, time.perf_counter() - start, at_least=1)


if __name__ == "__main__":
    mnist() if sys.argv[1:] == ["mnist"] else refits()
