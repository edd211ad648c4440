"""What every lab promises, checked without a browser."""

import json

import numpy as np
import pytest

import clusterlab as cl
from clusterlab.labs.frame import gif
from tests.labs.catalog import LABS


@pytest.mark.parametrize("call", LABS)
def test_the_default_film_is_whole_and_changes(call):
    lab = eval(call, {"cl": cl} | {name: getattr(cl.labs, name) for name in [call.split("(")[0]]})
    opening = lab.labels
    film = lab.finish()
    assert film.complete and len(film.stops) > 1
    assert [frame.error for frame in film.frames.values() if frame.error] == []
    assert film.packed[0]["panels"] != film.packed[len(film.stops) - 1]["panels"]
    assert not lab.charted or json.loads(lab.chart_json())["data"]
    assert len(gif.draw(film.packed[lab.slider.index], lab.player.scene).getcolors()) > 5

    lab.apply({lab.slider_name: film.stops[-1]})
    assert lab.current is film.frames[len(film.stops) - 1]
    lab.reset()
    np.testing.assert_array_equal(lab.labels, opening)
    lab.close()
