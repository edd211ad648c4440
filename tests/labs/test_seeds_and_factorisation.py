import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

import clusterlab as cl
from clusterlab.labs.frame import Gesture, Raster
from clusterlab.labs.planting_lab import METHODS

BLOBS = cl.datasets.load("blobs", n_samples=80)


def click(lab, tool, *rows):
    next(each for each in lab.tools() if each.name == tool).use(Gesture(list(rows), np.zeros((1, 2))))


def test_a_click_plants_the_true_class_and_the_next_a_wrong_one():
    lab = cl.labs.seeds(BLOBS, method="pinned k-means", settings={"seeds": 0})
    click(lab, "Plant", 5)
    assert lab.seeds[5] == lab.labels[5] == BLOBS.y[5] and np.sum(lab.seeds >= 0) == 1
    click(lab, "Plant", 5)
    assert lab.labels[5] == (BLOBS.y[5] + 1) % 4
    click(lab, "Plant")  # On empty space.
    click(lab, "Uproot", 5)
    assert lab.seeds.max() == -1
    lab.undo()
    assert lab.seeds[5] == (BLOBS.y[5] + 1) % 4


@pytest.mark.parametrize("make", [cl.labs.seeds, cl.labs.seed_steps])
def test_without_true_labels_a_seed_takes_the_class_of_the_last_click(make):
    lab = make(BLOBS.X, n_clusters=4)
    for row in (0, 1, 1, 2):
        click(lab, "Plant", row)
    assert lab.seeds[:4].tolist() == [0, 1, 1, -1]
    assert not any(frame.error for frame in lab.finish().frames.values())


@pytest.mark.parametrize("method", METHODS)
def test_both_seed_labs_show_a_real_fit(method):
    seeds = cl.experiments.sample_seeds(BLOBS.y, 7, random_state=1)
    lab = cl.labs.seeds(BLOBS, seeds=seeds, method=method)
    np.testing.assert_array_equal(lab.seeds, seeds)
    np.testing.assert_array_equal(lab.labels, lab.model.fit_predict(BLOBS.X, seeds=seeds))
    steps = cl.labs.seed_steps(BLOBS, seeds=seeds, method=method, settings={"step": np.inf})
    np.testing.assert_array_equal(steps.labels, lab.labels)


def test_a_pair_switches_to_mcssgc_and_a_contradiction_can_be_undone():
    lab = cl.labs.seeds(BLOBS)
    first, second = np.flatnonzero(lab.seeds >= 0)[:2]
    click(lab, "Cannot-link", first, second)
    assert isinstance(lab.model, cl.MCSSGC) and len(lab.constraints) == 1
    click(lab, "Must-link", first, second)
    with pytest.raises(ValueError, match="contradict"):
        assert lab.labels
    lab.undo()
    assert lab.constraints.violations(lab.labels) == 0


@pytest.mark.parametrize("make", [cl.labs.seeds, cl.labs.seed_steps])
def test_given_seeds_survive_the_brush(make):
    lab = make(BLOBS, seeds=cl.experiments.sample_seeds(BLOBS.y, 5, random_state=0))
    click(lab, "Brush")
    assert len(lab.labels) == 81 and np.sum(lab.seeds >= 0) == 5


def test_the_last_round_is_the_fit_and_stays_on_screen():
    data = cl.datasets.load("wine")
    lab = cl.labs.factorisation(data, settings={"round": np.inf})
    lab.apply({"pairs": 200, "alpha": 0.3})
    model = cl.FCMNMF(3, alpha=0.3, init="random", random_state=0).fit(data.X, constraints=lab.constraints)
    assert len(lab.constraints) == 200 and lab.slider.value == model.n_iter_
    np.testing.assert_array_equal(lab.labels, model.labels_)


@pytest.mark.parametrize("make", [cl.labs.seeds, cl.labs.factorisation])
def test_the_score_of_the_other_points_is_where_a_lecture_hides_it(make):
    lab = make()
    others = lab.seeds < 0 if make is cl.labs.seeds else ~lab.constraints.touched(len(lab.X))
    score = normalized_mutual_info_score(lab.y[others], lab.labels[others])
    assert f"NMI {score:.3f}" in lab.current.note and "NMI" not in lab.current.caption + lab.current.title


def test_the_gallery_shows_the_clicked_picture_and_every_part():
    lab = cl.labs.parts(cl.datasets.load("digits"), settings={"parts": 4})
    click(lab, "Rebuild", 7)
    tiles = [mark.values[..., 0] for mark in lab.current.beside[0].marks if isinstance(mark, Raster)]
    assert len(tiles) == 2 + 4 and np.corrcoef(tiles[0].ravel(), lab.X[7])[0, 1] < -0.99


@pytest.mark.parametrize("make", [cl.labs.factorisation, cl.labs.parts])
def test_any_table_works(make):
    for X in (BLOBS.X[:12, :1], np.random.default_rng(0).normal(size=(15, 5))):
        assert not any(frame.error for frame in make(X).finish().frames.values())
