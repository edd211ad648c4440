"""A whole sitting at the workbench in real JupyterLab: upload, answer, contradict, export, come back."""

import pandas as pd
from playwright.sync_api import expect

import clusterlab as cl

MARKUP = "<img src=x onerror=console.error(1)><b>ring</b>"


def test_a_sitting(notebook, server):
    lab = notebook.show("lab = cl.labs.workbench()\nlab")
    page, root = lab.page, lab.root
    assert root.bounding_box()["height"] < 630

    def turn_to(name):
        root.get_by_role("tab", name=name).click()

    def after(count):
        expect(lab.status).to_contain_text(f"answers {count} ")
        lab.wait()

    birds = pd.read_csv(cl.datasets.PENGUINS_CSV)[::3].assign(note=MARKUP)
    content = birds.to_csv(index=False, sep=";", decimal=",").encode("utf-16")
    turn_to("Files")
    root.get_by_label("Upload a file").set_input_files(
        {"name": "b.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(root.locator(".cl-note")).to_contain_text("115 rows")
    turn_to("Columns")
    before = lab.picture()
    root.get_by_role("checkbox", name="year").click()
    expect(root.locator(".cl-column", has_text="year")).to_contain_text("not chosen")
    assert "year" not in notebook.ask("lab.data.used") and lab.wait().picture() != before

    turn_to("Question")
    expect(root.get_by_role("cell", name=MARKUP)).to_have_count(2)
    lab.button("Yes").click()
    after(1)
    for count, key in [(2, "n"), (3, "?"), (2, "u")]:
        page.keyboard.press(key)
        after(count)
    assert notebook.ask("[reply for _, _, reply in lab.answers]") == [True, False]
    lab.slide("answers", "Home")
    after(0)

    # Pick the first pair again by hand, and give the opposite answer.
    i, j, _ = notebook.ask("lab.answers[0]")
    for row in (i, j):
        page.mouse.click(*lab.place_of(row))
    expect(root.get_by_role("columnheader")).to_have_text([f"row {i}", f"row {j}"])
    expect(root.locator(".cl-tip")).to_contain_text("species: ")
    lab.button("No").click()
    clash = root.get_by_role("alert")
    expect(clash).to_contain_text(f"1. Rows {i} and {j}: same group")
    clash.get_by_role("button", name="Remove answer 3").click()
    expect(clash).to_have_count(0)
    after(2)

    turn_to("Clusters")
    expect(root.locator(".cl-cluster")).to_have_count(3)
    turn_to("Files")
    lab.button("Export").click()
    expect(root.locator(".cl-note")).to_contain_text("repeat.py")
    exported = pd.read_csv(server.folder / "b-clusters-1" / "clusters.csv", sep=";")
    assert exported.cluster.tolist() == notebook.ask("lab.labels.tolist()")

    lab = notebook.show("lab = cl.labs.workbench('uploads/b.csv')\nlab")
    expect(lab.status).to_contain_text("answers 2 ")
