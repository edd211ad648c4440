"""Every estimator through `fit` and `steps`, on 5 features, beside the fastest package that has the method.

Pair methods get n/2 uniform pairs and seed methods 20 seeds. Settings are each side's defaults but for the
number of starts and k-means' stopping rule, so their work may differ. A time is the median of three runs, or
one run if that takes over a second.

Memory is the peak of a fit's arrays, which leaves out torch's tensors.
"""

import inspect
import tracemalloc
import warnings
from functools import partial

import fastcluster
import kmedoids
import numpy as np
import pychameleon
import skfuzzy
from sklearn import cluster, linear_model, mixture, neural_network
from sklearn.base import BaseEstimator, is_classifier
from sklearn.datasets import make_blobs
from sklearn.metrics import euclidean_distances

import clusterlab as cl
from clusterlab.steps import finish

from ..harness import report, seconds
from . import SIZES

K, EPS = 4, 1.5
SETTINGS = {"n_clusters": K, "eps": EPS, "random_state": 0, "verbose": False}
SPECTRAL = cluster.SpectralClustering(K, affinity="nearest_neighbors", random_state=0)
PEERS = {
    "Chameleon": lambda X, y: pychameleon.Chameleon(n_clusters=K).fit(X),
    "DBSCAN": cluster.DBSCAN(EPS).fit,
    "FuzzyCMeans": lambda X, y: skfuzzy.cmeans(X.T, K, 2, cl.FuzzyCMeans().tol, 300, seed=0),
    "GaussianMixture": mixture.GaussianMixture(K, random_state=0).fit,
    "HAC": lambda X, y: fastcluster.linkage_vector(X, "ward"),
    "KMeans": cluster.KMeans(K, n_init=cl.KMeans().n_init, tol=0, random_state=0).fit,
    "KMedoids": lambda X, y: kmedoids.fasterpam(euclidean_distances(X), K, random_state=0),
    "MLP": neural_network.MLPClassifier(cl.MLP().hidden_layer_sizes, random_state=0).fit,
    "NJW": SPECTRAL.fit,
    "NormalizedCut": SPECTRAL.fit,
    "Perceptron": linear_model.Perceptron(max_iter=cl.Perceptron().max_iter, tol=None).fit,
    "SSDBSCAN": cluster.HDBSCAN(copy=True).fit,
}


def measure(name, n):
    X, y = make_blobs(n, n_features=5, centers=K, cluster_std=1.5, random_state=7)
    model = getattr(cl, name)()
    model.set_params(**{key: value for key, value in SETTINGS.items() if key in model.get_params()})
    offered = {
        "constraints": cl.Constraints.sample(y, n // 2, random_state=0),
        "seeds": np.where(np.arange(n) < 20, y, -1),
    }
    told = {key: offered[key] for key in offered.keys() & inspect.signature(model.fit).parameters}
    given = (X, y) if is_classifier(model) else (X,)
    runs = [partial(model.fit, *given, **told), lambda: finish(model.steps(*given, **told))]
    runs += [partial(PEERS[name], X, y)] if name in PEERS else []

    times = seconds(*runs, repeats=1)
    if max(times) < 1:
        times = seconds(*runs, repeats=3)
    tracemalloc.start()
    runs[0]()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    fit, steps, *peer = (1000 * taken for taken in times)
    speedup = "".join(f" ({taken / fit:.1f}x)" for taken in peer)
    return f"{fit:,.1f}{speedup} | {steps:,.1f} | {megabytes:,.1f}"


def main(names):
    report("Estimator", " | ".join(f"{n:,}: `fit` | `steps` | MB" for n in SIZES))
    for name in names or cl.__all__:
        thing = getattr(cl, name)
        if inspect.isclass(thing) and issubclass(thing, BaseEstimator):
            with warnings.catch_warnings(action="ignore"):  # Those of the peers.
                report(f"`{name}`", " | ".join(measure(name, n) for n in SIZES))
