"""STING on the generated house map, with 8 levels (128 x 128 leaves). Medians of 5, after a warm-up.

Building is a whole `fit` of a million points, with its distribution tests and labels, against
`numpy.histogram2d` of the positions at the leaf size. The query's density grows with the number of points,
so that it asks about the same districts. Its time should not grow.
"""

from functools import partial

import numpy as np

import clusterlab as cl

from .harness import report, seconds

QUERY = "select region from map where density in ({}, ∞) and x2 range (400000, ∞) with percent (0.7, 1)"


def main():
    X = cl.datasets.load("houses", n_samples=1_000_000).X
    histogram = partial(np.histogram2d, X[:, 0].copy(), X[:, 1].copy(), bins=128)
    for n_attributes in (0, 1, 2):
        ours, peer = seconds(partial(cl.STING(8).fit, X[:, : 2 + n_attributes].copy()), histogram)
        measured = f"{ours * 1000:.0f} ms against {peer * 1000:.0f} ms: {ours / peer:.2f} of its time"
        report(
            f"STING build, 1,000,000 points, {n_attributes} attributes",
            measured,
            "at most 3",
            ours <= 3 * peer,
        )

    sizes = (40_000, 400_000, 4_000_000)
    models = {n: cl.STING(6).fit(cl.datasets.load("houses", n_samples=n).X) for n in sizes}
    times = seconds(*(partial(model.query, QUERY.format(n / 200)) for n, model in models.items()), repeats=25)
    measured = ", ".join(f"{time * 1000:.1f} ms at {n:,}" for n, time in zip(sizes, times, strict=True))
    report("STING query, 6 levels", measured, "under 1.5x for 100x the points", max(times) < 1.5 * times[0])


if __name__ == "__main__":
    main()
