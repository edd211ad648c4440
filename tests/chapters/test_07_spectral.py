"""What chapter 07 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.datasets import load_sample_image

import clusterlab as cl
from clusterlab.datasets.scenes import shaded_shapes
from tests.chapters.checks import assert_checks_reject

SEEDS = range(3)


def spectrum(W):
    return np.linalg.eigh(np.eye(len(W)) - W / np.sqrt(np.outer(W.sum(axis=1), W.sum(axis=1))))


def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "07",
        {
            "weights": lambda X, sigma: np.exp(-cdist(X, X, "sqeuclidean") / (2 * sigma**2)),
            "ncut": lambda W, side: W[side][:, ~side].sum() * (1 / side.sum() + 1 / (~side).sum()),
            "embedding": lambda W, k: spectrum(W)[1][:, :k],
            "best_cut": lambda W: spectrum(W)[1][:, 1] > 0,
        },
    )


def test_the_examples_by_hand():
    W = np.kron(np.eye(2), 1 - np.eye(3))
    W[2, 3] = W[3, 2] = 1
    assert (
        spectrum(W)[0][1]
        < cl.NormalizedCut(2, affinity="precomputed").fit(W).ncuts_[0]
        == pytest.approx(2 / 7)
    )
    values, vectors = spectrum(W)
    y = vectors[:, 1] / np.sqrt(W.sum(axis=1))
    assert [values[1], *abs(y[:3])] == pytest.approx([0.2, 0.31, 0.31, 0.19], abs=0.005)
    assert W @ y / W.sum(axis=1) == pytest.approx((1 - values[1]) * y)
    chain = np.diag([1.0, 2, 10], 1) + np.diag([1.0, 2, 10], -1)
    assert cl.NormalizedCut(2, affinity="precomputed").fit(chain).ncuts_ == pytest.approx([0.5 + 1 / 11])


@pytest.mark.parametrize("seed", SEEDS)
def test_sigma_on_the_rings(seed):
    rings = cl.datasets.load("rings", n_samples=300, random_state=seed)

    def score(**settings):
        return cl.metrics.nmi(rings.y, cl.NJW(2, **settings, random_state=seed).fit_predict(rings.X))

    assert score(n_neighbors=100, sigma=0.25) == 1 and score(n_neighbors=100, sigma=1) < 0.1
    assert cl.NJW(2, n_neighbors=100, sigma=0.028).fit(rings.X).eigenvalues_[3] < 1e-6
    assert all(score(sigma=sigma) == 1 for sigma in (0.028, 0.3, 2))
    assert cl.metrics.nmi(rings.y, cl.graphs.bisect(cl.graphs.neighbor_graph(rings.X, 100, 0.4)).side) == 1


def test_the_smallest_sigma_fails_in_the_lab():
    lab = cl.labs.spectral(settings={"sigma": 0})
    assert lab.current.score[1] < 0.5
    lab.close()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_eigengap_counts_the_blobs(seed):
    X = cl.datasets.load("blobs", n_samples=300, random_state=seed).X
    values = cl.NJW(4, n_neighbors=100, sigma=0.5).fit(X).eigenvalues_
    assert values[4] > 8 * values[3]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["spirals", "smiley"])
def test_noise_builds_bridges(name, seed):
    def score(noise):
        data = cl.datasets.load(name, noise=noise, random_state=seed)
        labels = cl.NJW(data.n_classes, random_state=seed).fit_predict(data.X)
        return cl.metrics.nmi(data.y[data.y >= 0], labels[data.y >= 0])

    assert score(0) == 1 and score(0.15) < 0.7


@pytest.mark.parametrize("seed", SEEDS)
def test_the_shaded_shapes(seed):
    picture, regions = shaded_shapes(seed)
    assert abs(picture[regions == 1].mean() - picture[regions == 2].mean()) < 0.03
    assert cl.metrics.nmi(regions.ravel(), cl.NormalizedCut(3).segment(picture).ravel()) > 0.99
    by_shade = cl.KMeans(3, random_state=seed).fit_predict(picture.reshape(-1, 1))
    assert cl.metrics.nmi(regions.ravel(), by_shade) < 0.4


def test_a_third_region_slices_the_photographs_background():
    photo = np.array(Image.fromarray(load_sample_image("flower.jpg")).reduce(6))
    two, three = (cl.NormalizedCut(k).segment(photo) for k in (2, 3))
    assert two[30, 5] == two[30, -5] != two[36, 52] and three[30, 5] != three[30, -5]


def winners(data, seed):
    lab = cl.labs.compare(seed=seed, settings={"data": data})
    panels = [lab.current, *lab.current.beside]
    lab.close()
    return [panel.title for panel in panels if panel.score[1] > 0.9]


@pytest.mark.parametrize("seed", SEEDS)
def test_four_methods_follow_the_moons_and_none_a_crossing(seed):
    assert winners("moons", seed) == ["HAC, single link", "DBSCAN", "Chameleon", "spectral (NJW)"]
    along, y = np.tile(np.linspace(-2, 2, 100), 2), np.repeat([0, 1], 100)
    crossing = np.column_stack([along, 0.4 * along**2 + (2 * y - 1) * along])
    crossing += np.random.default_rng(seed).normal(0, 0.08, crossing.shape)
    assert winners(cl.datasets.Dataset("crossing", crossing, y, ["x", "y"]), seed) == []


def test_with_most_seeds_the_mixture_alone_finds_the_stripes():
    found = [winners("stripes", seed) == ["Gaussian mixture"] for seed in range(6)]
    assert found[0] and sum(found) >= 4
