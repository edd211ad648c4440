from itertools import pairwise

import numpy as np
import pytest
import scipy.optimize
import sklearn.decomposition
from sklearn.base import clone
from sklearn.preprocessing import minmax_scale

import clusterlab as cl
from clusterlab.constrained.factorisation.ccsr import Targets
from clusterlab.constrained.factorisation.fcm_nmf import FuzzyFactors
from clusterlab.constrained.factorisation.nmf import PairFactors
from clusterlab.constrained.factorisation.pmf import PenalisedFactors
from clusterlab.constrained.factorisation.ssnmf import SimilarityFactors, edit, similarities
from tests import contract

METHODS = [cl.FCMNMF, cl.ConstrainedNMF, cl.PMF, cl.SSNMF, cl.CCSR]
WINE = cl.datasets.load("wine")


def small_case(seed=0):
    """X, W, H, weighted pairs, and the pairs as full matrices of must-link and cannot-link weights."""
    rng = np.random.default_rng(seed)
    drawn = cl.Constraints.sample(np.arange(12) % 3, 20, random_state=seed)
    pairs = cl.Constraints.from_arrays(drawn.pairs, drawn.must, rng.uniform(0.5, 2, 20))
    tables = np.zeros((2, 12, 12))
    for (i, j, must), weight in zip(pairs, pairs.weights, strict=True):
        tables[1 - must, i, j] = tables[1 - must, j, i] = weight
    return rng.random((12, 5)), rng.random((5, 3)), rng.random((12, 3)), pairs, *tables


def falls(values):
    return all(after <= before + 1e-9 * abs(before) for before, after in pairwise(values))


@pytest.mark.parametrize("method", METHODS)
def test_contract(method):
    model = method(3, max_iter=20, random_state=0)
    contract.assert_sklearn_checks_pass(model)
    for count in (0, 50):
        contract.assert_steps_end_in_the_fit(
            model, WINE.X, constraints=cl.Constraints.sample(WINE.y, count, random_state=0)
        )


@pytest.mark.parametrize("method", METHODS)
def test_raw_columns_work_as_well_as_standardised_and_pairs_help(method):
    model, pairs = method(3, random_state=0), cl.Constraints.sample(WINE.y, 400, random_state=0)
    alone, helped = model.fit_predict(WINE.X), model.fit_predict(WINE.X, constraints=pairs)
    assert 0.9 < cl.metrics.accuracy(WINE.y, alone) < cl.metrics.accuracy(WINE.y, helped)
    assert contract.same_partition(helped, model.fit_predict(WINE.standardized().X, constraints=pairs))


@pytest.mark.parametrize("method", METHODS)
def test_contradictions_and_degenerate_data_give_finite_results(method):
    pairs = cl.Constraints([(0, 1), (1, 2), (0, 2)], [(0, 2), (3, 4)])
    for X, k in [
        ([[0], [1], [2], [8], [9]], 2),
        ([[0]] * 30 + [[1]] * 30, 2),
        ([[3]] * 5, 1),
        (np.eye(5), 5),
    ]:
        with np.errstate(divide="raise", invalid="raise", over="raise"):
            model = method(k, random_state=0).fit(X, constraints=pairs)
        assert np.isfinite(model.objective_) and 0 <= model.labels_.min() <= model.labels_.max() < k


def test_without_pairs_the_updates_are_lee_and_seungs():
    X, W, H, *_ = small_case()
    ours = PairFactors(X, W, H, cl.Constraints(), 1, 1)
    for _ in range(30):
        ours.improve()
    theirs = sklearn.decomposition.NMF(3, init="custom", solver="mu", max_iter=30, tol=0)
    np.testing.assert_allclose(ours.W, theirs.fit_transform(X.T, W=W.copy(), H=H.T.copy()), atol=1e-8)
    np.testing.assert_allclose(ours.H, theirs.components_.T, atol=1e-8)


def test_fcm_nmf_has_the_articles_matrices_and_they_are_the_gradient():
    X, W, H, pairs, must, cannot = small_case()
    factors = FuzzyFactors(X, W, H, pairs, alpha=0.7, beta=0.5, balance=2, fuzzifier=1.5)
    Q, R, F, V = 0.7**2 * must + 0.5**2 * cannot, must > 0, factors.U**1.5, factors.V

    def objective(flat):
        H = flat.reshape(12, 3)
        fuzzy = np.sum(F * np.sum((H[:, None] - V) ** 2, axis=2))
        return fuzzy + 2 * (np.sum((X - H @ W.T) ** 2) + np.sum(Q * (H @ H.T - R) ** 2))

    up, down = factors.forces()
    assert factors.objective() == pytest.approx(objective(H))
    np.testing.assert_allclose(up, F @ V + 2 * (X @ W + 2 * (Q * R) @ H + 4 * Q @ H**3))
    np.testing.assert_allclose(
        2 * (down - up).ravel(), scipy.optimize.approx_fprime(H.ravel(), objective), atol=1e-4
    )


@pytest.mark.parametrize(
    "model", [cl.FCMNMF(), cl.FCMNMF(init="random"), cl.ConstrainedNMF(), cl.SSNMF()], ids=repr
)
@pytest.mark.parametrize("seed", range(3))
def test_no_round_raises_the_objective(model, seed):
    pairs = cl.Constraints.sample(WINE.y, 150 * seed, wrong=0.1, random_state=seed)
    steps = list(
        clone(model).set_params(n_clusters=3, max_iter=60, random_state=seed).steps(WINE.X, constraints=pairs)
    )
    assert falls([step.objective for step in steps])
    shares = steps[-1].extras["memberships"]
    assert shares.min() >= 0 and np.allclose(shares.sum(axis=1), 1)


def test_pairs_of_no_weight_change_nothing():
    model = cl.FCMNMF(3, alpha=0, beta=0, random_state=0)
    codes = model.fit(WINE.X, constraints=cl.Constraints.sample(WINE.y, 99, random_state=0)).codes_
    np.testing.assert_array_equal(codes, model.fit(WINE.X).codes_)


@pytest.mark.parametrize("method", [cl.FCMNMF, cl.ConstrainedNMF])
def test_new_points(method):
    pairs = cl.Constraints.sample(WINE.y[::2], 100, random_state=0)
    model = method(3, random_state=0).fit(WINE.X[::2], constraints=pairs)
    labels = np.concatenate([model.labels_, model.predict(WINE.X[1::2])])
    assert cl.metrics.accuracy(np.concatenate([WINE.y[::2], WINE.y[1::2]]), labels) > 0.93


@pytest.mark.parametrize(("name", "count", "target"), [("wine", 200, 0.97), ("wdbc", 1000, 0.9586)])
def test_fcm_nmf_beats_the_published_accuracy(name, count, target):
    results = cl.experiments.run(cl.FCMNMF, name, count, 20, store=False, progress=False)
    assert cl.experiments.summarize(results, "accuracy")["mean"].item() >= target


def test_pmf_is_monotone_semi_nmf_before_its_repair_and_unbounded_with_must_links():
    X, _, G, pairs, must, cannot = small_case()
    factors = PenalisedFactors(X, G, pairs, 0.3)
    G = factors.G
    error = np.sum((X - G @ np.linalg.pinv(G) @ X) ** 2)
    assert factors.objective() == pytest.approx(error + 0.3 * np.trace(G.T @ (cannot - must) @ G))

    free, values = PenalisedFactors(X, G, cl.Constraints(), 1), []
    for _ in range(30):
        free.G = free.updated(free.G)
        values.append(free.objective())
    assert falls(values) and values[-1] < error

    greedy = PenalisedFactors(X, G, pairs[pairs.must], 3)
    for _ in range(8):
        G = greedy.updated(G)
    assert G.max() > 1000


def test_ssnmf_edits_only_the_pairs_and_knows_its_limit():
    X, _, G, pairs, must, cannot = small_case()
    plain, K = similarities(X, 3), similarities(X, 3)
    edit(K, pairs, 1.5)
    np.testing.assert_array_equal(np.sign(K - plain), np.sign(must - cannot))
    factors = SimilarityFactors(K, G)
    assert K.min() == 0 and factors.objective() == pytest.approx(np.sum((K - G @ factors.S @ G.T) ** 2))
    with pytest.raises(ValueError, match="at most 8,000"):
        cl.SSNMF(2).fit(np.arange(8001.0)[:, None])


def test_a_few_pairs_do_not_take_a_cluster_of_ssnmf_for_themselves():
    results = cl.experiments.run(cl.SSNMF, WINE, 25, 8, store=False, progress=False)
    assert results["accuracy"].min() > 0.88


def test_ccsr_reaches_the_minimum_that_a_general_solver_finds():
    E, _, _, pairs, must, cannot = small_case()
    weights, targets = must + cannot + np.eye(12), (must + np.eye(12)) > 0

    def cost(root):
        points = E @ root.reshape(5, 5)
        return np.sum(weights * (points @ points.T - targets) ** 2)

    best = scipy.optimize.minimize(cost, np.eye(5).ravel()).fun
    for start in (np.zeros((5, 5)), 3 * np.eye(5)):
        *_, M = Targets(E, pairs).descend(start, 3000, 1e-9)
        assert Targets(E, pairs).cost(M) == pytest.approx(best, rel=1e-4) and np.linalg.eigvalsh(M)[0] > -1e-9


def test_ccsr_follows_curves_and_is_njw_without_pairs():
    data = cl.datasets.load("moons", n_samples=200)
    pairs = cl.Constraints.sample(data.y, 150, random_state=0)
    assert cl.metrics.nmi(data.y, cl.CCSR(2, random_state=0).fit_predict(data.X, constraints=pairs)) > 0.95
    njw = cl.NJW(3, n_neighbors=20, random_state=0).fit_predict(minmax_scale(WINE.X))
    assert contract.same_partition(cl.CCSR(3, random_state=0).fit_predict(WINE.X), njw)
