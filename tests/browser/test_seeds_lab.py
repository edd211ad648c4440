"""Planting a seed in real JupyterLab."""


def test_a_click_plants_a_seed_and_its_class_appears(notebook):
    lab = notebook.show('lab = cl.labs.seeds("smiley", settings={"seeds": 3})\nlab')
    assert "3 clusters" in lab.status.text_content()
    row = notebook.ask("[row for row, label in enumerate(lab.y) if label not in lab.seeds][0]")
    with lab.changing():
        lab.page.mouse.click(*lab.place_of(row))
    assert "4 clusters" in lab.status.text_content() and lab.score() == 1
    with lab.changing():
        lab.button("Undo").click()
    assert notebook.ask("int((lab.seeds >= 0).sum())") == 3
