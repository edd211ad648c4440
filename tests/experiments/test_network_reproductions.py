from dataclasses import replace

import pytest

import clusterlab as cl
from clusterlab.experiments import reproductions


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


def test_letter_scores_four_methods_on_a_held_out_quarter(outside_data):
    report = reproductions.find("letter").reproduce(hurried, True)
    held_out = report.results[report.results["scope"] == "held-out"].set_index("method")
    assert report.failures().empty and list(held_out.index) == ["S3C2", "DGraph", "DCPR", "IDEC"]
    assert held_out["points"].between(4990, 5010).all()
    assert f"S3C2 {held_out.loc['S3C2', 'nmi']:.3f}" in report.claims[0].measured


@pytest.mark.parametrize("name", ["mnist", "fashion-mnist", "reuters"])
def test_the_others_score_their_own_test_split(name, outside_data):
    def on_a_sample(methods, datasets, counts, repeats, **options):
        train, test = datasets[name]
        assert train.X.shape[0] > 2 * test.X.shape[0]
        few = tuple(replace(part, X=part.X[:n], y=part.y[:n]) for part, n in [(train, 300), (test, 70)])
        return hurried(methods, {name: few}, [100], repeats, **options)

    report = reproductions.find(name).reproduce(on_a_sample, True)
    assert report.failures().empty and "Trained on 300 points and scored on 70 others" in report.protocol
