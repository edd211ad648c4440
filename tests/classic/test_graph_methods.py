import numpy as np
import pytest
from scipy import sparse

import clusterlab as cl
from clusterlab.classic.chameleon import merges
from tests import contract
from tests.contract import same_partition

METHODS = [cl.NJW, cl.NormalizedCut, cl.Chameleon]
TRIANGLES = np.kron(np.eye(2), 1 - np.eye(3))


def make(method, n_clusters, **options):
    return method(n_clusters, **options, **({"random_state": 0} if method is cl.NJW else {}))


def ari(data, labels):
    return cl.metrics.ari(data.y[data.y >= 0], labels[data.y >= 0])


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    def test_contract(self, method):
        contract.assert_sklearn_checks_pass(make(method, 2))
        contract.assert_steps_end_in_the_fit(make(method, 3), cl.datasets.load("moons", n_samples=150).X)

    @pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, np.ndarray.tolist])
    def test_two_triangles_with_no_edge_between_them(self, method, form):
        labels = make(method, 2, affinity="precomputed").fit(form(TRIANGLES)).labels_
        assert same_partition(labels, [0, 0, 0, 1, 1, 1])

    @pytest.mark.parametrize("graph", [TRIANGLES, np.zeros((6, 6)), np.ones((6, 6))])
    def test_every_count_of_clusters_is_met(self, method, graph):
        for k in range(1, 7):
            assert set(make(method, k, affinity="precomputed").fit(graph).labels_) == set(range(k))

    def test_spare_pieces_join_their_nearest(self, method):
        X = np.r_[np.arange(20), 100 + np.arange(25), 130 + np.arange(3), -20 + np.arange(3)][:, None]
        assert same_partition(make(method, 2, n_neighbors=2).fit(X).labels_, X[:, 0] > 50)

    @pytest.mark.parametrize("shape", ["moons", "rings", "smiley", "blobs"])
    def test_shapes_in_any_units(self, method, shape):
        data = cl.datasets.load(shape, n_samples=400, random_state=11)
        assert ari(data, make(method, data.y.max() + 1).fit(data.X * 1e-5 + 1000).labels_) > 0.97

    def test_copies_of_a_few_points(self, method):
        X = np.repeat([[0.0], [1], [5]], 20, axis=0)
        assert same_partition(make(method, 3).fit(X).labels_, np.repeat([0, 1, 2], 20))

    def test_refusals(self, method):
        for bad in (np.triu(TRIANGLES), -TRIANGLES, TRIANGLES[:4]):
            with pytest.raises(ValueError, match="square, symmetric"):
                make(method, 2, affinity="precomputed").fit(bad)
        with pytest.raises(ValueError, match="10,000,000 edges"):
            make(method, 2, n_neighbors=5000).fit(np.arange(5000.0)[:, None])


def test_njw_maps_pieces_to_orthogonal_unit_vectors():
    rows = cl.NJW(2, affinity="precomputed").fit(TRIANGLES).embedding_
    np.testing.assert_allclose(rows @ rows.T, TRIANGLES + np.eye(6), atol=1e-12)


def test_ncut_by_hand():
    graph = TRIANGLES.copy()
    graph[2, 3] = graph[3, 2] = 1
    assert cl.NormalizedCut(2, affinity="precomputed").fit(graph).ncuts_ == pytest.approx([2 / 7])


@pytest.mark.parametrize("channels", [(), (3,)])
def test_segments_a_noisy_picture(channels):
    y, x = np.indices((30, 40))
    truth = np.where(np.hypot(y - 14, x - 12) < 8, 2, x > 26)
    shade = truth.reshape(truth.shape + (1,) * len(channels))
    image = (40 + 80 * shade + np.random.default_rng(0).normal(0, 8, truth.shape + channels)).astype(np.uint8)
    assert cl.metrics.ari(truth.ravel(), cl.NormalizedCut(3).segment(image).ravel()) > 0.99


def test_segment_refuses_what_is_no_small_picture():
    with pytest.raises(ValueError, match="Shrink"):
        cl.NormalizedCut(2).segment(np.zeros((1000, 1000)))
    with pytest.raises(ValueError, match="height, width"):
        cl.NormalizedCut(2).segment(np.zeros(9))


@pytest.mark.parametrize("scale", [1, 1e-8])
def test_chameleon_scores_by_hand(scale):
    # Three pairs, with inner edges 4, 2 and 2. Two edges of 1 join the first two, and one of 1.5 the others.
    graph = sparse.csr_array(
        (np.array([4, 2, 2, 1, 1, 1.5]), ([0, 2, 4, 0, 1, 3], [1, 3, 5, 2, 3, 4])), (6, 6)
    )
    graph, parts = (graph + graph.T) * scale, np.repeat([0, 1, 2], 2)
    assert next(merges(graph, parts, 2, 1)) == pytest.approx((1, 2, 0.75, 0.75))
    graph[3, 4] = graph[4, 3] = scale
    assert next(merges(graph, parts, 0, 1)) == pytest.approx((0, 1, 2 / 3, 1 / 3))
    assert next(merges(graph, parts, 2, 1)) == pytest.approx((1, 2, 0.5, 0.5))


@pytest.mark.parametrize("seed", range(20, 23))
def test_noise_does_not_use_up_chameleons_clusters(seed):
    data = cl.datasets.load("moons", n_samples=1000, noise=0.1, random_state=seed)
    model = cl.Chameleon(2).fit(data.X)
    assert ari(data, model.labels_) > 0.95
    assert np.bincount(model.parts_).max() <= 30


def test_chameleon_on_its_authors_data(outside_data):
    sets = [cl.datasets.load(f"chameleon_{name}") for name in ("t4_8k", "t5_8k", "t7_10k", "t8_8k")]
    assert np.mean([ari(data, cl.Chameleon(data.y.max() + 1).fit(data.X).labels_) for data in sets]) >= 0.9
