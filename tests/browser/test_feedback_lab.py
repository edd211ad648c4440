"""A drag in the feedback lab, in real JupyterLab."""

from playwright.sync_api import expect


def test_a_dragged_point_takes_its_group_along(notebook):
    lab = notebook.show("lab = cl.labs.feedback()\nlab")
    before = notebook.ask("lab.labels.tolist()")
    other = before.index(1 - before[0])
    lab.drag(lab.place_of(0), lab.place_of(other))
    expect(lab.status).to_contain_text("1 hint ")
    expect(lab.root.locator(".cl-caption")).to_contain_text("in place: 1 of 1")
    expect(lab.button("Play")).to_be_visible()  # The round has played to its end.
    assert notebook.ask("lab.hints[0][0]") == "include"
    assert set(notebook.ask("lab.labels[::4].tolist()")) == {before[other]}
