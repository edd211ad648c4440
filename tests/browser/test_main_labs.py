"""The three main labs, and the habits that all labs share, in real JupyterLab."""

import re
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

import clusterlab as cl
from clusterlab.labs.frame.reruns import GRACE
from tests.browser.jupyter import Notebook, Page, Server

SLIDERS = {
    "dbscan": ["epsilon", "MinPts"],
    "constraints": ["constraints"],
    "s3c2": ["threshold T", "constraints"],
}


def assert_shows_the_librarys_nmi(notebook, lab):
    assert lab.score() == pytest.approx(notebook.ask("cl.metrics.nmi(lab.y, lab.model.labels_)"), abs=5e-4)


@pytest.mark.parametrize("data", ["iris", "chameleon_t4_8k"])
@pytest.mark.parametrize("name", SLIDERS)
def test_each_slider_moves_the_clusters(notebook, outside_data, name, data):
    lab = notebook.show(f"data = cl.datasets.load({data!r})\nlab = cl.labs.{name}(data.X, data.y)\nlab")
    assert_shows_the_librarys_nmi(notebook, lab)
    for slider in SLIDERS[name]:
        before = lab.picture()
        lab.slide(slider, "End")
        assert lab.picture() != before
        assert_shows_the_librarys_nmi(notebook, lab)
        lab.slide(slider, "ArrowLeft")
        assert_shows_the_librarys_nmi(notebook, lab)
        with lab.changing():
            lab.button("Reset").click()


def test_clicking_two_points_adds_a_pair_and_a_contradiction_is_shown(notebook):
    lab = notebook.show(
        "lab = cl.labs.constraints(np.array([[0, 0], [1, 0], [5, 1], [6, 0]]), n_clusters=2)\nlab"
    )
    for tool, rows in [("Must-link", (0, 2)), ("Must-link", (2, 3)), ("Cannot-link", (0, 3))]:
        lab.button(tool).click()
        with lab.changing():
            for row in rows:
                lab.page.mouse.click(*lab.place_of(row))
    expect(lab.root.get_by_role("alert")).to_contain_text("0-2-3")
    with lab.changing():
        lab.button("Undo").click()
    assert notebook.ask("[lab.constraints.must_link.tolist(), lab.constraints.violations(lab.labels)]") == [
        [[0, 2], [2, 3]],
        0,
    ]


def test_the_brush_adds_points_and_a_centre_can_be_dragged(notebook):
    lab = notebook.show("lab = cl.labs.kmeans()\nlab")
    with lab.changing():
        lab.drag(lab.place_of(center=1), lab.place_of(7))
    center, point = notebook.ask("[lab.steps[0].extras['centers'][1].tolist(), lab.X[7].tolist()]")
    np.testing.assert_allclose(center, point, atol=0.05)
    lab.button("Brush").click()
    x, y = lab.place_of(7)
    with lab.changing():
        lab.drag((x, y), (x + 60, y))
    assert notebook.ask("len(lab.labels)") > 610


def test_hover_shows_a_users_text_as_text(notebook):
    table = "__import__('pandas').DataFrame([[0, 0], [1, 2], [3, 1]], columns=['<img src=x>', 'b'])"
    lab = notebook.show(f"cl.labs.dbscan({table})")
    lab.page.mouse.move(*lab.place_of(1))
    expect(lab.root.locator(".cl-tip")).to_contain_text("row 1<img src=x>: 1")


def test_wild_dragging_ends_on_the_right_frame_and_survives_a_reload(notebook):
    lab = notebook.show("lab = cl.labs.dbscan()\nlab")
    for key in ["ArrowRight"] * 6 + ["ArrowLeft"] * 4:
        for slider in ["epsilon", "MinPts", "epsilon"]:
            lab.root.get_by_role("slider", name=slider).press(key)
    expect(lab.status).to_contain_text("MinPts 8 ")
    assert_shows_the_librarys_nmi(notebook, lab.wait())
    status = lab.status.text_content()
    assert notebook.ask("lab.slider.index - lab.opening_stop()") == 4
    notebook.command("docmanager:save")
    notebook.page.reload()
    notebook.wait_for_kernel()
    expect(lab.wait().status).to_have_text(status)


def test_a_lab_shown_twice_plays_to_the_end_in_both(notebook):
    notebook.show("lab = cl.labs.kmeans()\ndisplay(lab)\nlab").button("Play").click()
    last = notebook.ask("lab.stops[-1]")
    for number in (0, 1):
        expect(notebook.lab(number).status).to_contain_text(f"step {last} ")


def test_lecture_mode_hides_the_score_and_follows_a_clicker(notebook):
    lab = notebook.show("cl.labs.kmeans(lecture=True, hide=['seed'])")
    expect(lab.root.locator(".cl-score")).to_be_hidden()
    expect(lab.root.locator(".cl-seed")).to_be_hidden()
    objective, score = lab.root.locator(".scatterlayer .trace").all()
    expect(objective).to_have_css("opacity", "1")
    expect(score).to_have_css("opacity", "0")
    for key, step in [("PageDown", 2), ("PageDown", 3), ("PageUp", 2), ("r", 2)]:
        lab.canvas.press(key)
        expect(lab.status).to_contain_text(f"step {step} ")
    expect(lab.root.locator(".cl-score")).to_be_visible()
    expect(score).to_have_css("opacity", "1")


def test_running_a_cell_again_frees_its_old_lab(notebook):
    counts = []
    for reruns in (1, 4):
        for _ in range(reruns):
            notebook.show("cl.labs.dbscan()")
        notebook.ask(f"__import__('time').sleep({GRACE})")
        notebook.page.wait_for_timeout(500)
        counts.append(notebook.ask("len(__import__('ipywidgets').widgets.widget._instances)"))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("name", SLIDERS)
def test_a_saved_lab_works_with_no_kernel(browser, tmp_path, name):
    live = getattr(cl.labs, name)()
    live.save_html(tmp_path / "lab.html")
    assert (tmp_path / "lab.html").stat().st_size < 10e6
    tab = Page(browser, offline=True)
    tab.page.goto((tmp_path / "lab.html").as_uri())
    lab = tab.lab().wait()
    before = lab.picture()
    lab.slide(SLIDERS[name][0], "End")
    assert lab.picture() != before and lab.score() == pytest.approx(live.finish().scores[-1], abs=5e-4)
    for second in SLIDERS[name][1:]:
        lab.slide(second, "End")
    with lab.changing():
        lab.button("Play").click()
    tab.page.close()
    assert tab.errors == []


def test_the_command_opens_the_tour_and_all_its_labs_run(browser, tmp_path):
    server = Server(tmp_path, [sys.executable, "-c", "from clusterlab.cli import main; main()", "lab"])
    try:
        tour = Notebook(browser)
        tour.page.goto(f"{server.url}/?token={server.token}")
        tour.wait_for_kernel()
        assert "00_start_here" in tour.page.url
        tour.run_all()
        expect(tour.page.locator(".cl-lab")).to_have_count(4)
        for number in range(4):
            assert 0 <= tour.lab(number).wait().score() <= 1
        expect(tour.page.locator(".jp-OutputArea-output").last).to_contain_text("with 100 pairs")
        tour.command("docmanager:save")
        tour.page.close()
    finally:
        server.close()
    saved = (tmp_path / "my-clusterlab" / "00_start_here.ipynb").read_text(encoding="utf-8")
    assert tour.errors == []
    assert re.search(r"with 100 pairs: \d+%", saved) and len(saved) < 100_000


def test_the_keys_work_when_the_stops_arrive_after_the_slider_is_drawn(notebook):
    lab = notebook.show("""
class Late(cl.labs.kmeans):
    def prepare(self):
        for _ in range(100):
            __import__("time").sleep(0.01)
            yield "Waiting"
        return (yield from super().prepare())
lab = Late()
lab""")
    last = notebook.ask("lab.stops[-1]")
    for key, step in [("ArrowRight", 2), ("End", last), ("ArrowLeft", last - 1), ("Home", 0)]:
        lab.slide("step", key)
        expect(lab.status).to_contain_text(f"step {step} ")


def test_end_follows_a_second_slider_that_has_grown(notebook):
    lab = notebook.show("lab = cl.labs.dbscan()\nlab")
    notebook.ask("lab.controls['MinPts'].set_trait('options', [(str(m), m) for m in range(2, 90)])")
    expect(lab.status).to_contain_text("MinPts 2 ")
    lab.slide("MinPts", "End")
    expect(lab.status).to_contain_text("MinPts 89 ")


def test_a_lab_works_in_a_browser_that_froze_while_loading_it(notebook):
    notebook.page.evaluate("""() => {
        const original = URL.createObjectURL;  // The step before a widget's script is loaded.
        URL.createObjectURL = (blob) => {
            URL.createObjectURL = original;
            for (const start = performance.now(); performance.now() - start < 2200; );
            return original(blob);
        };
    }""")
    notebook.page.evaluate(
        """() => addEventListener("unhandledrejection", (event) => event.preventDefault())"""
    )
    lab = notebook.show("lab = cl.labs.dbscan()\nlab")
    lab.slide("MinPts", "ArrowRight")
    assert_shows_the_librarys_nmi(notebook, lab)


def test_stop_ends_an_endless_loop_in_a_later_frame(notebook, server):
    notebook.run("""
import pathlib
class Endless(cl.labs.kmeans):
    def frame(self, stop):
        while stop == 3 and self.seed == 0:
            pathlib.Path("looping").touch()
        return super().frame(stop)
lab = Endless()
lab""")
    while not (server.folder / "looping").exists():
        notebook.page.wait_for_timeout(50)
    notebook.command("notebook:interrupt-kernel")
    lab = notebook.lab()
    expect(lab.root.get_by_role("alert")).to_contain_text("Interrupted")
    lab.root.locator(".cl-seed input").press("ArrowUp")
    expect(lab.root.get_by_role("alert")).to_have_count(0)
    lab.slide("step", "End")
    assert_shows_the_librarys_nmi(notebook, lab)
