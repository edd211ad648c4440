import pytest

import clusterlab as cl
from clusterlab.experiments import reproductions
from clusterlab.experiments.reproductions import _networks


def hurried(methods, datasets, counts, repeats, **options):
    """The real grid on its last count, once, with networks that stop after a few steps."""
    for model in methods.values() if isinstance(methods, dict) else methods:
        if isinstance(model, cl.S3C2):
            model.set_params(labnet=cl.LabNet(epochs=2), clunet=cl.CluNet(max_iter=5))
        elif isinstance(model, cl.DGraph | cl.DCPR):
            model.set_params(max_iter=5)
        elif isinstance(model, cl.IDEC):
            model.set_params(pretrain_iter=5, max_iter=5)
    return cl.experiments.run(methods, datasets, counts[-1:], 1, store=False, progress=False, **options)


def test_iris_sets_six_methods_beside_the_claim():
    report = reproductions.find("iris").reproduce(hurried, True)
    assert report.failures().empty and report.results["method"].nunique() == 6
    assert "0.996" in report.text() and "balanced" in report.protocol and "plotly" in report.html()


@pytest.mark.parametrize("name", ["mnist", "fashion-mnist", "letter", "reuters"])
def test_the_others_score_the_test_split(name, monkeypatch):
    asked = []

    def stand_in(name, split):
        asked.append(name)
        return cl.datasets.load("blobs", n_samples={"train": 300, "test": 70}[split])

    monkeypatch.setattr(_networks, "load", stand_in)
    monkeypatch.setattr(_networks, "QUICK_COUNTS", [100])
    report = reproductions.find(name).reproduce(hurried, True)
    held_out = report.results[report.results["scope"] == "held-out"].set_index("method")
    assert set(asked) == {name} and report.failures().empty
    assert held_out["points"].to_dict() == dict.fromkeys(["S3C2", "DGraph", "DCPR", "IDEC"], 70)
    assert f"S3C2 {held_out.loc['S3C2', 'nmi']:.3f}" in report.claims[0].measured
