import numpy as np
import pytest

import clusterlab as cl

MOONS = cl.datasets.load("moons", n_samples=60)


def colors_of_rows(figure, axis):
    drawn = [trace for trace in figure.data if trace.xaxis == axis and trace.customdata is not None]
    return {row: trace.marker.color for trace in drawn for row in trace.customdata}


def test_panels_of_the_same_points_colour_a_cluster_alike():
    named = np.array(["b", "a"])[MOONS.y]
    figure = cl.plots.panels(
        {"one": (MOONS.X, MOONS.y), "two": (MOONS.X, 5 - MOONS.y), "3": (MOONS.X, named)}
    )
    first, second, third = (colors_of_rows(figure, axis) for axis in ["x", "x2", "x3"])
    assert first == second == third and len(set(first.values())) == 2


def test_with_seeds_a_colour_stays_with_its_class():
    seeds = np.where(np.arange(60) < 4, MOONS.y, -1)
    figure = cl.plots.panels({"right": (MOONS.X, MOONS.y), "swapped": (MOONS.X, 1 - MOONS.y)}, seeds=seeds)
    right, swapped = colors_of_rows(figure, "x"), colors_of_rows(figure, "x2")
    assert all(right[row] != swapped[row] for row in range(60))
    planted = [trace for trace in figure.data if trace.name.startswith("seed") and trace.xaxis == "x2"]
    found = {(x, trace.marker.color) for trace in planted for x in trace.x}
    assert found == {(MOONS.X[row, 0], right[row]) for row in range(4)}


def test_each_panel_marks_the_pairs_that_its_own_labels_break():
    X, pairs = [[0, 0], [1, 0], [5, 1]], cl.Constraints([(1, 2)], [(0, 1)])
    figure = cl.plots.panels({"before": (X, [0, 0, 1]), "after": (X, [0, 1, 1])}, constraints=pairs)
    assert [(trace.xaxis, trace.name) for trace in figure.data if trace.mode == "lines"] == [
        ("x", "broken must-link"),
        ("x", "broken cannot-link"),
        ("x2", "must-link"),
        ("x2", "cannot-link"),
    ]


@pytest.mark.parametrize("X", [[[1.0]], [[2, 2]] * 3, [[0], [1], [2]], [[0, 0], [0, 1]], np.eye(5)])
def test_points_with_no_width_or_height_still_get_a_figure(X):
    labels = -np.ones(len(X), dtype=int)
    for figure in [cl.plots.scatter(X, labels), cl.plots.panels({"a": (X, labels), "b": (X, labels)})]:
        assert 150 < figure.layout.height < 500 and figure.data[0].name == "noise"


@pytest.mark.parametrize(
    "wrong", [{"labels": [0]}, {"names": ["a"]}, {"seeds": [0]}, {"constraints": cl.Constraints([(0, 9)])}]
)
def test_what_does_not_fit_the_points_is_refused(wrong):
    with pytest.raises(ValueError, match=r"points|rows"):
        cl.plots.scatter([[0, 0], [1, 1]], **wrong)
