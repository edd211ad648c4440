"""Scores for a clustering: external ones need the true labels, internal ones only the points.

One rule for noise: each point labelled -1 counts as a cluster of its own.
"""

from .external import (
    accuracy,
    ari,
    contingency,
    entropy,
    nmi,
    noise_share,
    pair_counts,
    pair_f1,
    purity,
    rand,
    scores,
)
from .internal import (
    calinski_harabasz,
    davies_bouldin,
    dunn,
    internal_scores,
    partition_coefficient,
    silhouette,
    sse,
    xie_beni,
)
from .thresholds import precision_recall

__all__ = [
    "accuracy",
    "ari",
    "calinski_harabasz",
    "contingency",
    "davies_bouldin",
    "dunn",
    "entropy",
    "internal_scores",
    "nmi",
    "noise_share",
    "pair_counts",
    "pair_f1",
    "partition_coefficient",
    "precision_recall",
    "purity",
    "rand",
    "scores",
    "silhouette",
    "sse",
    "xie_beni",
]
