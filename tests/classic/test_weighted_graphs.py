import itertools

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.graphs import bisect, leading_eigenvectors, neighbor_graph, pixel_graph, subgraph
from clusterlab.graphs.spectrum import _is_thin


def cloud(n, d, seed=0):
    return np.random.default_rng(seed).normal(size=(n, d))


def test_graph_matches_brute_force():
    X = cloud(40, 3)
    distances = cdist(X, X)
    listed = np.isin(distances.argsort(axis=1).argsort(axis=1), [1, 2, 3, 4])
    expected = (listed | listed.T) * np.exp(-(distances**2) / (2 * 0.7**2))
    np.testing.assert_allclose(neighbor_graph(X, 4, sigma=0.7).toarray(), expected)


def test_own_scales_ignore_units_and_survive_copies_and_outliers():
    X = np.vstack([cloud(40, 2), np.zeros((15, 2)), [[1e6, 0]]])
    graph = neighbor_graph(X)
    assert np.isfinite(graph.data).all() and graph.data.min() > 0 and not graph.diagonal().any()
    np.testing.assert_allclose(neighbor_graph(X[:40] * 1e-7).toarray(), neighbor_graph(X[:40]).toarray())


@pytest.mark.parametrize(
    ("X", "sigma"),
    [
        (cloud(50, 2), None),
        (cloud(600, 2), None),
        (cloud(700, 20), None),
        (cloud(600, 2) + 50 * (np.arange(600) % 3)[:, None], None),
        (cloud(600, 2), 0.02),
    ],
    ids=["dense", "factorised", "polynomial", "three pieces", "all but disconnected"],
)
def test_eigenvectors_match_a_dense_solver(X, sigma):
    graph = neighbor_graph(X, sigma=sigma)
    before = graph.toarray()
    values, vectors = leading_eigenvectors(graph, 8)
    scale = before.sum(axis=1) ** -0.5
    matrix = before * scale * scale[:, None]
    np.testing.assert_allclose(values, np.linalg.eigvalsh(matrix)[::-1][:8], atol=1e-6)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-4)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(8), atol=1e-6)
    np.testing.assert_array_equal(graph.toarray(), before)


def test_eigenvalues_that_crowd_together_still_converge():
    graph = neighbor_graph(cloud(300, 10), 100)
    exact = 1 - np.linalg.eigvalsh(csgraph.laplacian(graph.toarray(), normed=True))[:14]
    np.testing.assert_allclose(leading_eigenvectors(graph, 14).values, exact, atol=1e-5)


def test_only_graphs_that_factorise_cheaply_count_as_thin():
    noisy = cl.datasets.load("smiley", n_samples=10_000, noise=0.05).X
    assert all(_is_thin(neighbor_graph(noisy, count)) for count in (5, 10, 40))
    assert not any(_is_thin(neighbor_graph(cloud(3000, 20), count)) for count in (3, 10, 30))


def test_pieces_come_largest_first_and_a_lone_point_is_one():
    graph = sparse.block_diag([sparse.csr_array([[0]]), 1 - np.eye(2), 1 - np.eye(3)], format="csr")
    values, vectors = leading_eigenvectors(graph, 99)
    np.testing.assert_allclose(values, [1, 1, 1, -0.5, -0.5, -1], atol=1e-12)
    assert (vectors[:, :3] > 0).sum(axis=0).tolist() == [3, 2, 1]


@pytest.mark.parametrize("seed", range(8))
def test_a_cut_reports_its_cost_and_obeys_the_eigenvalue_bound(seed):
    graph = neighbor_graph(cloud(9, 2, seed), 3)
    W = graph.toarray()

    def ncut(side):
        return W[side][:, ~side].sum() * (1 / W[side].sum() + 1 / W[~side].sum())

    cut = bisect(graph)
    assert cut.ncut == pytest.approx(ncut(cut.side))
    assert cut.n_edges == np.count_nonzero(W[cut.side][:, ~cut.side])
    thresholds = np.unique(cut.positions.round(9))[:-1] + 1e-8
    assert cut.ncut <= min(ncut(cut.positions > t) for t in thresholds) + 1e-9
    best = min(ncut(np.array(s)) for s in itertools.product([False, True], repeat=9) if 0 < sum(s) < 9)
    assert 1 - leading_eigenvectors(graph, 2).values[1] <= best + 1e-12
    assert 4 <= bisect(graph, least_share=0.45).side.sum() <= 5


def test_pixel_weights_by_hand():
    W = pixel_graph(np.array([[0, 0, 200]], dtype=np.uint8), radius=1, contrast=1).toarray()
    np.testing.assert_allclose(W[np.triu_indices(3, 1)], [np.exp(-1), 0, np.exp(-2)])


@pytest.mark.parametrize("rows", [[3], [0, 5, 6, 7, 29], range(30), [9, 2, 4, 1]])
def test_a_subgraph_is_that_block_of_the_matrix(rows):
    graph = neighbor_graph(cloud(30, 2), 6)
    np.testing.assert_array_equal(
        subgraph(graph, np.array(rows)).toarray(), graph.toarray()[np.ix_(rows, rows)]
    )


def test_njws_spare_eigenvalues_are_right_to_four_digits():
    model = cl.NJW(3, random_state=0).fit(cloud(600, 3))
    exact = np.linalg.eigvalsh(csgraph.laplacian(model.affinity_matrix_.toarray(), normed=True))[:7]
    np.testing.assert_allclose(model.eigenvalues_, exact, rtol=1e-4, atol=1e-12)


def test_the_building_blocks_take_plain_tables_and_explain_bad_settings():
    graph = neighbor_graph([[0], [1], [2], [7], [8], [9]], 3)
    assert bisect(graph.toarray()).side.tolist() in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])
    for call, message in [
        (lambda: neighbor_graph(cloud(9, 2), sigma=0), "sigma must be"),
        (lambda: neighbor_graph(cloud(9, 2), -1), "n_neighbors must be"),
        (lambda: neighbor_graph(cloud(20_000, 1), 20_000), "fill the memory"),
        (lambda: bisect(graph, least_share=0.7), "least_share must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
