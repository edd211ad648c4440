import pytest

from clusterlab.experiments.reproductions import feedback


def test_the_quick_report(outside_data):
    pytest.importorskip("torch")
    report = feedback.reproduce(None, quick=True)
    toy = report.tables["Unit vectors"].query("method == 'target'").set_index("dataset")
    assert (toy["hints obeyed"] == 1).all()
    assert (toy.loc[["include", "exclude", "swap"], "kin that followed"] > 0.9).all()
    news = report.results.query("dataset in @feedback.NEWS").groupby(["dataset", "count"])["purity"].mean()
    assert all(news[name, 10] > news[name, 0] for name in feedback.NEWS)
    assert "News: purity" in report.text() and "0.983 after one swap" in report.html()
