"""Each lab in real JupyterLab, on a 1366 x 768 screen."""

import pytest

from tests.labs.catalog import LABS

HEIGHT_OF_NOTEBOOK_AREA = 630


@pytest.mark.parametrize("call", LABS)
def test_the_slider_changes_the_picture(notebook, call):
    lab = notebook.show(f"lab = cl.labs.{call}\nlab")
    assert lab.root.bounding_box()["height"] < HEIGHT_OF_NOTEBOOK_AREA
    name, at_end = notebook.ask("[lab.slider_name, lab.slider.index == len(lab.stops) - 1]")
    before = lab.picture()
    lab.slide(name, "Home" if at_end else "End")
    lab.page.wait_for_timeout(300)  # Centres glide to their new places.
    assert lab.picture() != before
    status, score = notebook.ask("[lab.film.packed[lab.slider.index][key] for key in ('status', 'score')]")
    assert lab.status.text_content().startswith(status) and lab.status.text_content().endswith(score)
