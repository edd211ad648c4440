"""Every clusterer through `fit` and `steps`, on 500 and 5,000 points, beside scikit-learn's if it has one.

The points are `make_blobs` with 5 features and 4 centres, on which nothing was tuned. Pair methods get n/2
uniform pairs and seed methods 20 seeds. Settings are the defaults, so the two sides' work may differ.
"""

import inspect
from functools import partial

import numpy as np
import sklearn.cluster
import sklearn.mixture
from sklearn.base import ClusterMixin
from sklearn.datasets import make_blobs

import clusterlab as cl
from clusterlab.steps import finish

from .harness import report, seconds

PEERS = {
    "KMeans": sklearn.cluster.KMeans(4, n_init=3),
    "HAC": sklearn.cluster.AgglomerativeClustering(4),
    "DBSCAN": sklearn.cluster.DBSCAN(1.5),
    "GaussianMixture": sklearn.mixture.GaussianMixture(4),
    "NJW": sklearn.cluster.SpectralClustering(4, affinity="nearest_neighbors"),
    "NormalizedCut": sklearn.cluster.SpectralClustering(4, affinity="nearest_neighbors"),
    "SSDBSCAN": sklearn.cluster.HDBSCAN(copy=True),
}
SETTINGS = {"n_clusters": 4, "eps": 1.5, "random_state": 0, "verbose": False}


def measure(name, n):
    X, y = make_blobs(n, n_features=5, centers=4, cluster_std=1.5, random_state=7)
    model = getattr(cl, name)()
    model.set_params(**{key: value for key, value in SETTINGS.items() if key in model.get_params()})
    offered = {
        "constraints": cl.Constraints.sample(y, n // 2, random_state=0),
        "seeds": np.where(np.arange(n) < 20, y, -1),
    }
    knowledge = {
        key: value for key, value in offered.items() if key in inspect.signature(model.fit).parameters
    }
    runs = [partial(model.fit, X, **knowledge), lambda: finish(model.steps(X, **knowledge))]
    if name in PEERS:
        runs.append(partial(PEERS[name].fit, X))
    fit, steps, *peer = (1000 * taken for taken in seconds(*runs, repeats=1))
    return f"{fit:,.0f}, {steps:,.0f}" + "".join(f" ({taken / fit:.1f}x)" for taken in peer)


def main():
    report(
        "Milliseconds for `fit`, `steps` (speed-up of `fit` on scikit-learn)", "500 points", "5,000 points"
    )
    for name in cl.__all__:
        thing = getattr(cl, name)
        if inspect.isclass(thing) and issubclass(thing, ClusterMixin):
            report(f"`{name}`", measure(name, 500), measure(name, 5000))


if __name__ == "__main__":
    main()
