from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from tests import contract


def test_contract():
    model = cl.KMedoids(3)
    contract.assert_sklearn_checks_pass(model)
    contract.assert_handles_awkward_input(model)
    contract.assert_steps_end_in_the_fit(model, cl.datasets.load("iris").X)


@pytest.mark.parametrize("init", ["build", "random"])
@pytest.mark.parametrize("seed", range(8))
def test_every_swap_helps_and_no_further_swap_would(seed, init):
    X, k = np.random.default_rng(seed).integers(0, 6, (14, 2)), 1 + seed % 4
    D = np.abs(X[:, None] - X).sum(axis=2)
    model = cl.KMedoids(k, metric="manhattan", init=init, random_state=seed)
    costs = [step.objective for step in model.steps(X)]
    assert all(after < before for before, after in pairwise(costs[:-1]))
    medoids = model.medoid_indices_
    assert model.inertia_ == D[medoids].min(axis=0).sum() == D[medoids[model.labels_], range(14)].sum()
    for kept in combinations(medoids, k - 1):
        assert all(D[[*kept, new]].min(axis=0).sum() >= model.inertia_ for new in range(14))


def test_iris_reaches_the_optimum_found_by_brute_force():
    X = cl.datasets.load("iris").X[::3]
    D = cl.distances.pairwise(X)
    best = D[np.array(list(combinations(range(len(X)), 3)))].min(axis=1).sum(axis=1).min()
    assert cl.KMedoids(3).fit(X).inertia_ == pytest.approx(best)


def test_categories_and_new_rows():
    table = pd.DataFrame({"age": [20, 22, 21, 60, 64, 62], "job": ["student"] * 3 + ["retired"] * 3})
    model = cl.KMedoids(2, metric="mixed").fit(table)
    assert model.medoid_indices_.tolist() in ([2, 5], [5, 2])
    later = pd.DataFrame({"age": [45, 58], "job": ["student", "baker"]})
    assert model.predict(later).tolist() == model.labels_[[0, 3]].tolist()


def test_a_matrix_a_function_and_other_units_give_the_same_clusters():
    X = cl.datasets.load("moons", n_samples=60).X
    expected, D = cl.KMedoids(4).fit_predict(X), cl.distances.pairwise(X)
    assert (cl.KMedoids(4, metric="precomputed").fit(D).predict(D[:9]) == expected[:9]).all()
    assert (cl.KMedoids(4, metric=lambda a, b: np.hypot(*(a - b))).fit_predict(X) == expected).all()
    assert (cl.KMedoids(4).fit_predict(X * 1e-7 + 1) == expected).all()


def test_repeated_points_at_the_start_are_swapped_apart():
    assert cl.KMedoids(2, init=[0, 1]).fit([[0], [0], [0], [5]]).inertia_ == 0


@pytest.mark.parametrize(
    ("model", "X", "message"),
    [
        (cl.KMedoids(2, init=[0, 0]), [[0], [1]], "2 different row numbers"),
        (cl.KMedoids(2, init=[0, 2]), [[0], [1]], "from 0 to 1"),
        (cl.KMedoids(3), [[0], [0], [1], [1]], "only 2 distinct"),
        (cl.KMedoids(2, metric="precomputed"), [[0, 1], [2, 0]], "symmetric"),
        (cl.KMedoids(2, metric="precomputed"), [[0, -1], [-1, 0]], "0 or more"),
        (cl.KMedoids(2), np.arange(10_001)[:, None], "at most 10,000.*KMeans"),
    ],
)
def test_bad_input_is_explained(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X)
