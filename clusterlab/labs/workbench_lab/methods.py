"""Fitting a method by name, in the same way for the workbench and the command line."""

from typing import Any

from ...arrays import Floats
from ...classic.kmeans import KMeans
from ...constrained.cop_kmeans import COPKMeans
from ...constrained.guided.model import GuidedClustering
from ...constrained.mpck_means import MPCKMeans
from ...constrained.pck_means import PCKMeans
from ...constraints import Constraints

TAKE_PAIRS = {method.__name__: method for method in (GuidedClustering, COPKMeans, PCKMeans, MPCKMeans)}


def fit(method: str, X: Floats, n_clusters: int, pairs: Constraints, seed: int) -> Any:
    if method == "KMeans":
        return KMeans(n_clusters, random_state=seed).fit(X)
    return TAKE_PAIRS[method](n_clusters, random_state=seed).fit(X, constraints=pairs)
