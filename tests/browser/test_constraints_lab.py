"""The constraints lab's race and wrong answers, in real JupyterLab."""

import pytest
from playwright.sync_api import expect

import clusterlab as cl


def test_a_race_with_wrong_answers(notebook):
    lab = notebook.show(
        "lab = cl.labs.constraints('iris', method=['PCK-Means', 'COP-k-Means'], draws=2)\nlab"
    )
    expect(lab.root.locator(".legendtext")).to_have_text(["PCK-Means", "COP-k-Means"])
    lab.slide("constraints", "End")
    before = lab.picture()
    lab.slide("wrong answers", "End")
    expect(lab.status).to_contain_text("constraints 300 · wrong answers 0.3 ")
    assert lab.picture() != before

    iris = cl.datasets.load("iris")
    pairs = cl.Constraints.sample(iris.y, 300, wrong=0.3, random_state=0)
    labels = cl.PCKMeans(3, n_init=1, random_state=0).fit_predict(iris.X, constraints=pairs)
    assert lab.score() == pytest.approx(cl.metrics.nmi(iris.y, labels), abs=1e-3)
