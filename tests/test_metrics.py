from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from scipy.optimize import linear_sum_assignment
from sklearn import metrics as reference

import clusterlab as cl


@pytest.mark.parametrize("seed", range(25))
def test_external_scores_equal_their_references(seed):
    rng = np.random.default_rng(seed)
    truth, labels = rng.integers(0, rng.integers(1, 7), 40), rng.integers(-(seed % 2), rng.integers(1, 9), 40)
    singles = np.where(labels < 0, 100 + np.arange(40), labels)
    table = reference.cluster.contingency_matrix(truth, singles)
    pairs = np.array(
        [(truth[i] == truth[j], singles[i] == singles[j]) for i, j in combinations(range(40), 2)]
    )
    np.testing.assert_array_equal(cl.metrics.contingency(truth, labels), table)
    assert cl.metrics.scores(truth, labels) == pytest.approx(
        {
            "nmi": reference.normalized_mutual_info_score(truth, singles),
            "ari": reference.adjusted_rand_score(truth, singles),
            "rand": reference.rand_score(truth, singles),
            "accuracy": table[linear_sum_assignment(-table)].sum() / 40,
            "purity": table.max(axis=0).sum() / 40,
            "entropy": table.sum(axis=0) @ scipy.stats.entropy(table, base=2) / 40,
            "pair_f1": reference.f1_score(*pairs.T),
            "noise": np.mean(labels < 0),
        },
        abs=1e-9,
    )


def test_degenerate_labellings():
    assert cl.metrics.nmi([0, 0, 0, 0], [0, 0, 0, 0]) == 1
    assert cl.metrics.nmi([0, 0, 1, 1], [0, 1, 2, 3]) == pytest.approx(2 / 3)
    assert cl.metrics.nmi([0, 0, 1, 1], [0, 0, -1, -1]) == pytest.approx(0.8)
    assert cl.metrics.nmi(["a", "b", "b"], [7, 3, 3]) == cl.metrics.ari([0], [5]) == 1


@pytest.mark.parametrize("labels", [[], [0, 1], [0, np.nan, 1], [[0, 1, 2]]])
def test_bad_labels(labels):
    with pytest.raises(ValueError, match="abels"):
        cl.metrics.nmi([0, 1, 1], labels)


@pytest.mark.parametrize("n", [30, 1500])
def test_internal_indices_equal_scikit_learn(n):
    rng = np.random.default_rng(n)
    X, labels = rng.normal(size=(n, 3)), np.append(rng.integers(0, 4, n - 1), 4)
    assert cl.metrics.silhouette(X, labels) == pytest.approx(reference.silhouette_score(X, labels))
    assert cl.metrics.davies_bouldin(X, labels) == pytest.approx(reference.davies_bouldin_score(X, labels))
    assert cl.metrics.calinski_harabasz(X, labels) == pytest.approx(
        reference.calinski_harabasz_score(X, labels)
    )


def test_internal_indices_by_hand():
    X, labels = [[0], [2], [7], [10]], [0, 0, 1, 1]
    assert cl.metrics.sse(X, labels) == 2 + 4.5
    assert cl.metrics.dunn(X, labels) == pytest.approx(5 / 3)
    shares = [[1, 0], [0.5, 0.5], [0, 1], [0, 1]]
    assert cl.metrics.partition_coefficient(shares) == 3.5 / 4
    assert cl.metrics.xie_beni(X, shares, [[0], [8]]) == (0 + 1 + 9 + 1 + 4) / 4 / 64
    assert np.isnan(list(cl.metrics.internal_scores(X, [0] * 4).values())[1:]).all()


@pytest.mark.parametrize("truth", [["a", None, "b"], pd.Series(["a", None, "b"], dtype="string")])
def test_a_blank_among_named_classes_is_explained(truth):
    with pytest.raises(ValueError, match="no missing value"):
        cl.metrics.nmi(truth, [0, 1, 1])


def test_xie_beni_does_not_broadcast_memberships():
    with pytest.raises(ValueError, match="each of the 3 points"):
        cl.metrics.xie_beni([[0], [1], [2]], [[0.5, 0.5]], [[0], [2]])
