import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab.labs.frame import Gesture, Text
from clusterlab.plots.trees import Dendrogram
from tests.contract import same_partition


@pytest.mark.parametrize("name", ["unit_ball", "scores", "hac", "sting"])
@pytest.mark.parametrize("shape", [(4, 2), (130, 5)])
def test_any_unlabelled_table_will_do(name, shape):
    lab = getattr(cl.labs, name)(np.random.default_rng(0).normal(1000, 30, shape))
    assert [frame.error for frame in lab.finish().frames.values() if frame.error] == []
    assert json.loads(lab.chart_json())["data"]
    lab.close()


def test_the_ball_holds_the_points_within_the_radius_of_a_dragged_centre():
    lab = cl.labs.unit_ball(settings={"p": 1})
    lab.tools()[0].use(Gesture([0], np.array([[1.0, 0.5]])))
    assert ((lab.labels == 0) == (np.abs(lab.X - [1, 0.5]).sum(axis=1) <= 1)).all()
    assert lab.current.score[1] == pytest.approx(0.3)


def test_the_drawn_table_is_the_contingency_table():
    lab = cl.labs.scores(settings={"damage": "split", "share damaged": 0.6})
    numbers = [int(mark.text) for mark in lab.current.beside[0].marks[:54] if isinstance(mark, Text)]
    assert numbers == cl.metrics.contingency(lab.y, lab.labels).ravel().tolist()


def test_each_frame_is_a_real_cut_and_only_the_smaller_cluster_changes_colour():
    lab = cl.labs.hac(linkage="centroid")
    frames = lab.finish().frames
    for stop in range(1, len(frames)):
        before, after = frames[stop - 1].labels, frames[stop].labels
        assert same_partition(after, frames[stop].model().labels_)
        changed = before != after
        assert len(set(before[changed])) == 1 and 2 * changed.sum() <= np.sum(after == after[changed][0])


def test_a_students_linkage_drives_the_lab():
    lab = cl.labs.hac(function=lambda A, B: cdist(A, B).max())
    assert same_partition(lab.labels, lab.y)
    np.testing.assert_allclose(lab.tree, hierarchy.linkage(lab.X, "complete"))
    with pytest.raises(ValueError, match="one number from 0 up"):
        _ = cl.labs.hac(function=cdist).labels


@pytest.mark.parametrize("n", [2, 40, 300])
def test_the_dendrogram_is_laid_out_like_scipys(n):
    tree = cl.HAC().fit(np.random.default_rng(n).normal(size=(n, 2))).linkage_matrix_
    theirs = hierarchy.dendrogram(tree, 100, "lastp", no_plot=True)
    expected = {
        (x[i], y[i], y[1]) for x, y in zip(theirs["icoord"], theirs["dcoord"], strict=True) for i in (0, 3)
    }
    assert {(10 * x + 5, y, top) for (x, y), (_, top), _ in Dendrogram(tree).branches[:-1]} == expected


def test_a_mistyped_query_is_marked_as_text_and_the_lab_recovers():
    table = pd.DataFrame(np.random.default_rng(0).random((200, 3)), columns=["x", "y", "<b>"])
    lab = cl.labs.sting(table, query='select region from map where "<i>" range (0, 1)', n_levels=2)
    with pytest.raises(ValueError, match="no attribute"):
        _ = lab.labels
    assert "<mark>&quot;&lt;i&gt;&quot;</mark>" in lab.mistake.value
    lab.apply({"query": 'select region from map where "<b>" range (0, 1) and location west'})
    assert ((lab.labels == 0) == (table.x < lab.model.edges_[0][1])).all() and not lab.mistake.value
