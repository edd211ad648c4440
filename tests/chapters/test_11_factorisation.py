"""What chapter 11 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

import clusterlab as cl
from clusterlab.constrained.factorisation.nmf import PairFactors
from tests.chapters.checks import assert_checks_reject

every_seed = pytest.mark.parametrize("seed", range(3))
WINE = cl.datasets.load("wine")


def means(methods, data, counts, seed):
    results = cl.experiments.run(methods, data, counts, 3, random_state=seed, store=False, progress=False)
    return results.groupby(["scope", "count", "method"])[["accuracy", "points"]].mean()


def test_checks_reject_typical_mistakes():
    def one_end_only(H, must_link, cannot_link, alpha, beta):
        slope = np.zeros_like(H)
        for pairs, weight, target in [(must_link, alpha, 1), (cannot_link, beta, 0)]:
            for i, j in pairs:
                slope[i] += 4 * weight**2 * (H[i] @ H[j] - target) * H[j]
        return slope

    def unsquared_weights(H, must_link, cannot_link, alpha, beta):
        together = sum((H[i] @ H[j] - 1) ** 2 for i, j in must_link)
        return 2 * alpha * together + 2 * beta * sum((H[i] @ H[j]) ** 2 for i, j in cannot_link)

    assert_checks_reject(
        "11",
        {
            "rebuild_error": lambda X, H, W: np.linalg.norm(X - H @ W.T),
            "update_parts": lambda X, H, W: (X.T @ H) / (W @ H.T @ H),
            "factorise": lambda X, H, W, rounds: (H * (X @ W) / (H @ W.T @ W), W * (X.T @ H) / (W @ H.T @ H)),
            "pair_penalty": unsquared_weights,
            "pair_gradient": one_end_only,
        },
    )


def test_the_example_by_hand():
    factors = PairFactors(
        np.array([[1.0, 2], [2, 4]]), np.ones((2, 1)), np.ones((2, 1)), cl.Constraints(), 0, 0
    )
    assert factors.objective() == 11
    factors.improve()
    assert factors.W.ravel() == pytest.approx([1.5, 3]) and factors.H.ravel() == pytest.approx([2 / 3, 4 / 3])


@every_seed
def test_parts_are_strokes_and_poor_clusters(seed):
    lab = cl.labs.parts(seed=seed)
    film = lab.finish()
    models = [film.frames[stop].model for stop in range(len(film.stops))]
    assert np.all(np.diff([model.objective_ for model in models]) < 0) and film.scores.max() < 0.6
    assert np.corrcoef(models[0].components_[0], models[0].features_(lab.X).mean(axis=0))[0, 1] > 0.99

    def blank_share(parts):
        return np.mean(np.abs(parts) < 0.1 * np.abs(parts).max(axis=1, keepdims=True))

    assert (
        blank_share(models[film.stops.index(16)].components_)
        > 0.6
        > blank_share(PCA(16).fit(lab.X).components_)
    )


@every_seed
def test_the_lab_on_wine(seed):
    def fit(count, method=cl.FCMNMF, **settings):
        pairs = cl.Constraints.sample(WINE.y, 1000, random_state=seed)[:count]
        model = method(3, random_state=seed, **settings).fit(WINE.X, constraints=pairs)
        return model, pairs.violations(model.labels_)

    def looseness(model):
        return cl.metrics.sse(model.codes_, model.labels_) / np.sum(model.codes_**2)

    assert fit(100, max_iter=50)[1] <= 1 < fit(100, max_iter=1)[1]
    assert looseness(fit(200, cl.ConstrainedNMF)[0]) > 2 * looseness(fit(200)[0])
    assert fit(200, alpha=0.1, beta=0.1)[1] >= 0.8 * fit(200, alpha=0, beta=0)[1] > 0


def test_the_lab_opens_on_a_heap_that_parts_into_three():
    lab = cl.labs.factorisation()
    scores = lab.finish().scores
    assert np.all(np.diff([step.objective for step in lab.steps]) < 0)
    assert scores[:5].max() < 0.1 and scores[-1] > 0.8
    first, last = (lab.pairs.violations(lab.steps[stop].labels) for stop in (0, -1))
    codes = lab.steps[-1].extras["codes"]
    assert first > 30 and last <= 1 and np.mean(codes.max(axis=1) / codes.sum(axis=1)) > 0.7


def test_some_random_starts_end_badly():
    results = cl.experiments.run(cl.FCMNMF(3, init="random"), WINE, 200, 8, store=False, progress=False)
    assert results.query("scope == 'all'")["nmi"].min() < 0.8


@every_seed
def test_pairs_do_not_bend_the_border_on_moons(seed):
    table = means([cl.FCMNMF, cl.CCSR], cl.datasets.load("moons", n_samples=300), 200, seed)["accuracy"]
    assert table["untouched", 200, "FCMNMF"] < 0.9 < table["all", 200, "FCMNMF"]
    assert table["untouched", 200, "CCSR"] > 0.97


@pytest.mark.parametrize(("name", "published"), [("wine", 0.931), ("wdbc", 0.9586)])
def test_the_published_claim_and_what_it_hides(name, published):
    table = means([cl.FCMNMF, cl.ConstrainedNMF, cl.PMF, cl.SSNMF, cl.CCSR], name, [0, 500], 0)
    accuracy = table["accuracy"]
    assert accuracy["all", 500, "FCMNMF"] > published and (accuracy["all", 500] > accuracy["all", 0]).all()
    assert (accuracy["all", 0, "FCMNMF"] > published) == (name == "wine")
    if name == "wdbc":
        assert 80 < table["points"]["untouched", 500, "FCMNMF"] < 120
        assert accuracy["untouched", 500, "FCMNMF"] == pytest.approx(accuracy["all", 0, "FCMNMF"], abs=0.025)


@pytest.mark.parametrize("name", ["wine", "wdbc"])
def test_the_surface_rises_with_the_weights(name):
    weights = [(0, 0), (0.1, 0.1), (0.5, 0.5), (0.5, 0.9), (0.9, 0.5), (0.9, 0.9)]
    models = {number: cl.FCMNMF(None, alpha=alpha, beta=beta) for number, (alpha, beta) in enumerate(weights)}
    none, small, *large = means(models, name, 200, 0)["accuracy"]["all", 200]
    assert small == pytest.approx(none, abs=0.005) and min(large) > small
    assert (large[-1] - large[0] > 0.01) == (name == "wdbc")
