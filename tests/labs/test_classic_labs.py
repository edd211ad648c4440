"""The labs of k-means, DBSCAN's steps and Chameleon, and the one that compares methods."""

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay, KDTree
from scipy.spatial.distance import cdist
from sklearn import cluster

import clusterlab as cl
from clusterlab.labs.frame import Dots, Gesture
from clusterlab.labs.kmeans_lab import nearest_regions
from tests.contract import same_partition


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e9, 1), (0, 1e-12)])
@pytest.mark.parametrize("centers", [[[0, 0]], [[-1, 0], [0, 0], [2, 0]], [[0, 1], [1, 0], [-1, -1], [2, 2]]])
def test_a_region_holds_the_places_nearest_to_its_centre(centers, offset, scale):
    places, centers = np.random.default_rng(0).normal(size=(300, 2)), np.array(centers)
    nearest = cdist(places, centers).argmin(axis=1)
    regions = nearest_regions(offset + scale * centers, offset + scale * places)
    assert [region.cluster for region in regions] == list(range(len(centers)))
    for region in regions:
        inside = Delaunay((np.array(region.xy) - offset) / scale).find_simplex(places) >= 0
        assert np.array_equal(inside, nearest == region.cluster)


def test_centres_on_one_spot_share_a_region():
    first, second, _ = nearest_regions(np.array([[0.0, 0], [0, 0], [1, 1]]), np.eye(2))
    assert np.array_equal(first.xy, second.xy)


def test_after_an_update_the_regions_foretell_the_next_labels():
    lab = cl.labs.kmeans()
    frames = lab.finish().frames
    assert (frames[2].labels != frames[3].labels).any()
    for region in frames[2].marks[:4]:
        inside = Delaunay(region.xy).find_simplex(lab.X) >= 0
        assert np.array_equal(inside, frames[3].labels == region.cluster)
    lab.close()


def test_only_true_border_points_are_drawn_as_such_and_the_queue_is_ringed():
    lab = cl.labs.dbscan_steps()
    core = (cdist(lab.X, lab.X) <= lab.eps.value).sum(axis=1) >= 4
    for frame in lab.finish().frames.values():
        assert np.array_equal(frame.hollow[~frame.faint], ~core[~frame.faint])
        rings = [mark.xy for mark in frame.marks if isinstance(mark, Dots)]
        assert np.array_equal(np.reshape(rings, (-1, 2)), lab.xy[frame.faint & (frame.labels >= 0)])
    lab.close()


def test_the_drawn_graph_has_the_bridges_between_its_clusters():
    lab = cl.labs.chameleon(settings={"step": 0})
    ends = np.reshape(lab.current.marks[0].xy, (-1, 3, 2))[:, :2]
    first, second = KDTree(lab.xy).query(ends)[1].T
    drawn = coo_array((np.ones(len(ends)), (first, second)), shape=(len(lab.X),) * 2)
    assert connected_components(drawn)[0] == connected_components(lab.model.affinity_matrix_)[0] == 1
    lab.close()


def test_the_rival_birch_follows_k():
    lab = cl.labs.chameleon(cl.datasets.load("blobs", n_samples=120))
    spread = np.sqrt(lab.X.var(axis=0).sum())
    for k in (4, 2):
        lab.apply({"k": k})
        tried = [cluster.Birch(threshold=s * spread, n_clusters=k).fit_predict(lab.X) for s in (0.1, 0.2)]
        best = max(tried, key=lambda labels: cl.metrics.nmi(lab.y, labels))
        assert same_partition(lab.current.beside[1].labels, best)
    lab.close()


def test_compare_fits_again_just_what_a_change_affects():
    methods = {"k-means": cl.KMeans(n_init=1), "HAC": cl.HAC(), "DBSCAN": cl.DBSCAN(0.4)}
    lab = cl.labs.compare(cl.datasets.load("uniform", n_samples=80), methods=methods, settings={"k": 5})
    first = lab.model
    lab.apply({"seed": 1})
    assert [lab.model[name] is first[name] for name in methods] == [False, True, True]
    lab.apply({"k": 6})
    assert [lab.model[name] is first[name] for name in methods] == [False, False, True]

    lab.brush(Gesture([], np.array([[9.0, 9.0], [9.1, 9.0]])))
    fresh = [cl.KMeans(6, n_init=1, random_state=1), cluster.AgglomerativeClustering(6), cluster.DBSCAN(0.4)]
    for panel, model in zip([lab.current, *lab.current.beside], fresh, strict=True):
        assert same_partition(panel.labels, model.fit_predict(lab.X))
    lab.close()


@pytest.mark.parametrize("name", ["compare", "scores"])
def test_no_score_stands_where_a_lecture_cannot_hide_it(name):
    lab = getattr(cl.labs, name)(lecture=True)
    frame = lab.current
    shown = " ".join([frame.caption, *(panel.title for panel in [frame, *frame.beside])])
    assert "0." not in shown and "1." not in shown
    assert f"{cl.metrics.nmi(lab.y, lab.labels):.2f}" in frame.note + frame.caption_note
    lab.close()


def test_a_drawn_graph_has_each_edge_once_with_its_weight():
    X, W = [[0, 0], [2, 0], [2, 4]], np.array([[0, 3, 0], [3, 0, 0.5], [0, 0.5, 0]])
    figure = cl.plots.graph(X, W)
    assert {(note.x, note.y, note.text) for note in figure.layout.annotations} == {(1, 0, "3"), (2, 2, "0.5")}
    np.testing.assert_array_equal(figure.data[-1].y, [0, 0, np.nan, 0, 4, np.nan])
    with pytest.raises(ValueError, match="a row and a column"):
        cl.plots.graph(X, W[:2])
