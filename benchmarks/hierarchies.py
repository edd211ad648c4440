"""HAC against fastcluster, on 10,000 standard normal points with 2 and with 10 features.

The peer is the faster of fastcluster's two routines: `linkage_vector` for single, centroid and Ward linkage,
and `linkage` otherwise. Our time is a whole `fit`, with checks and labels. Medians of 3, after a warm-up.
The linkages that need a table take the same time whatever the features, so they run on 2 only.
"""

from functools import partial

import fastcluster
import numpy as np

import clusterlab as cl

from .harness import report, seconds


def main():
    for n_features, with_table in [(2, ["complete", "average"]), (10, [])]:
        X = np.random.default_rng(0).normal(size=(10_000, n_features))
        for linkage in ["single", "centroid", "ward", *with_table]:
            link = fastcluster.linkage if linkage in with_table else fastcluster.linkage_vector
            model = cl.HAC(5, linkage=linkage)
            ours, peer = seconds(partial(model.fit, X), partial(link, X, linkage), repeats=3)
            np.testing.assert_allclose(model.linkage_matrix_, link(X, linkage))
            measured = f"{ours:.2f} s against {peer:.2f} s: {ours / peer:.2f} of its time"
            report(f"HAC, {linkage}, 10,000 x {n_features}", measured, "at most 1.2", ours <= 1.2 * peer)


if __name__ == "__main__":
    main()
