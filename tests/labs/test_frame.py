"""The machinery under all labs."""

import asyncio
import gc
import weakref
from itertools import pairwise

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import clusterlab as cl
from clusterlab.labs.frame import Frame, Gesture, Lab, slider


class Counting(Lab):
    def __init__(self, X=None, y=None, **options):
        self.length, self.made = slider("length", [0, 3, 201], 201), []
        super().__init__(X, y, own_controls=[self.length], **options)

    def prepare(self):
        if not self.length.value:
            raise ValueError("Too short.")
        return range(self.length.value)

    def frame(self, stop):
        self.made.append(stop)
        return Frame(np.arange(len(self.X)) % (stop + 1))


@pytest.mark.parametrize("name", ["dbscan", "constraints", "s3c2"])
def test_the_default_curve_spans_a_fifth(name):
    film = getattr(cl.labs, name)().finish()
    assert len(film.stops) >= (100 if name == "dbscan" else 20)
    assert np.ptp(film.scores) >= 0.2


def test_every_frame_is_a_real_fit():
    lab = cl.labs.dbscan("iris", min_samples=7)
    for stop, frame in lab.finish().frames.items():
        np.testing.assert_array_equal(
            frame.labels, cl.DBSCAN(lab.stops[stop], min_samples=7).fit_predict(lab.X)
        )
    np.testing.assert_array_equal(lab.model.labels_, lab.labels)


def test_the_largest_cluster_keeps_its_colour():
    colors = cl.labs.dbscan().finish().colors
    for (before,), (after,) in pairwise(colors[stop] for stop in range(45, 100)):
        assert np.mean(before == after) > 0.5


def test_the_current_frame_comes_first_and_a_change_cancels_the_rest():
    async def session():
        lab = Counting(settings={"step": 50})
        assert lab.made == [50]
        lab.length.value = 3
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
        return lab.made

    assert asyncio.run(session()) == [50, 2, 1, 0]


def test_an_error_shows_and_the_lab_goes_on():
    lab = Counting(settings={"step": 2})
    lab.length.value = 0
    assert lab.player.reel["frames"][0]["caption"] == "Too short."
    with pytest.raises(ValueError, match="Too short"):
        _ = lab.labels
    lab.length.value = 3
    assert lab.labels.max() == 2


def test_an_interrupt_loses_nothing():
    lab = Counting()
    lab.frame = lambda stop: (_ for _ in ()).throw(KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        lab.finish()
    assert "Interrupted" in lab.player.problem
    del lab.frame
    assert lab.finish().complete


def test_brushed_points_land_where_they_were_drawn_and_can_be_undone():
    iris = cl.datasets.load("iris")
    lab, stroke = cl.labs.dbscan(iris.X, iris.y), np.array([[0.0, 2.0], [0.1, 2.0]])
    lab.brush(Gesture([], stroke))
    np.testing.assert_allclose(lab.xy[150:], stroke, atol=1e-9)
    assert len(lab.labels) == 152 and lab.y[150:].tolist() == [3, 3]
    lab.undo()
    assert len(lab.labels) == 150


def test_a_preset_restores_data_seed_and_sliders():
    lab = cl.labs.kmeans(seed=3, settings={"data": "moons", "k": 5, "step": 4})
    lab.brush(Gesture([], np.array([[9.0, 9.0]])))
    lab.remember("mine")
    labels, status = lab.labels, lab.film.packed[4]["status"]
    lab.apply({"data": "iris", "seed": 8, "step": 0})
    lab.controls["preset"].value = "mine"
    np.testing.assert_array_equal(lab.labels, labels)
    assert lab.film.packed[4]["status"] == status


def test_without_true_labels_the_score_is_the_silhouette():
    lab = cl.labs.dbscan(pd.DataFrame(cl.datasets.load("blobs", n_samples=200).X, columns=["a", "b"]))
    assert lab.current.score == ("silhouette", pytest.approx(cl.metrics.silhouette(lab.X, lab.labels)))
    assert lab.view.names == ("a", "b")


def test_large_data_is_drawn_in_part_and_clustered_whole():
    lab = cl.labs.kmeans(cl.datasets.load("blobs", n_samples=30_000))
    assert lab.player.scene["points"]["shape"] == [20_000, 2] and len(lab.labels) == 30_000


def test_a_closed_lab_leaves_nothing_behind():
    registry = ipywidgets.widgets.widget._instances
    before, lab = set(registry), cl.labs.dbscan()
    lab.close()
    reference = weakref.ref(lab)
    del lab
    gc.collect()
    assert set(registry) == before and reference() is None


def test_saving_keeps_the_lab_and_other_files_as_they_were(tmp_path):
    lab = cl.labs.kmeans()
    settings = lab.settings
    lab.save_html(tmp_path / "lab.html")
    lab.save_gif(tmp_path / "lab.gif")
    assert lab.settings == settings
    with Image.open(tmp_path / "lab.gif") as animation:
        assert animation.n_frames == len(lab.stops)
    with pytest.raises(FileExistsError):
        lab.save_html(tmp_path / "lab.gif")


def test_the_seed_redraws_the_example_of_a_method_without_chance():
    lab = cl.labs.dbscan()
    first = lab.X
    lab.controls["seed"].value = 1
    assert not np.array_equal(lab.X, first)
    lab.reset()
    assert lab.X is first and "seed" not in cl.labs.dbscan(first).controls
