import json

import numpy as np
import pytest

import clusterlab as cl

IRIS = cl.datasets.load("iris")


@pytest.mark.parametrize(
    "method, twin",
    [
        ("CVQE", cl.CVQE(3, n_init=1, random_state=4)),
        (cl.MPCKMeans, cl.MPCKMeans(3, n_init=1, random_state=4)),
        (cl.PCKMeans(4, penalty=0.1, n_init=2), cl.PCKMeans(4, penalty=0.1, n_init=2, random_state=4)),
        (cl.FCMNMF(3), cl.FCMNMF(3, random_state=4)),
        (cl.GuidedClustering(3), cl.GuidedClustering(3, random_state=4)),
    ],
    ids=["name", "class", "estimator", "factorisation", "refitted"],
)
def test_a_frame_is_the_methods_own_fit(method, twin):
    lab = cl.labs.constraints(IRIS, method=method, wrong=0.1, seed=4, settings={"constraints": 150})
    pairs = cl.Constraints.sample(IRIS.y, 300, wrong=0.1, random_state=4)[:150]
    assert lab.constraints == pairs
    np.testing.assert_array_equal(lab.labels, twin.fit(IRIS.X, constraints=pairs).labels_)
    np.testing.assert_array_equal(lab.model.labels_, lab.labels)


def curves(lab):
    lab.finish()
    return {trace.name: trace for trace in lab.chart().data if trace.name}


def test_a_race_shows_means_over_draws_and_follows_the_controls():
    lab = cl.labs.constraints(
        IRIS, method={"soft": cl.LCVQE, "hard": "COP-k-Means", "none": cl.KMeans}, draws=3
    )
    scores = []
    for seed in range(3):
        pairs = cl.Constraints.sample(IRIS.y, 300, random_state=seed)
        labels = cl.LCVQE(3, n_init=1, random_state=seed).fit_predict(IRIS.X, constraints=pairs)
        scores.append(cl.metrics.nmi(IRIS.y, labels))
    drawn = curves(lab)
    assert drawn.keys() == {"soft", "hard", "none"}
    assert drawn["soft"].y[-1] == pytest.approx(np.mean(scores))
    assert np.ptp(drawn["none"].y) == 0
    assert sum(trace.fill == "toself" for trace in lab.chart().data) == 3

    lab.apply({"wrong answers": 0.3})
    assert np.isnan(curves(lab)["hard"].y[-1])
    lab.apply({"race": False})
    lab.finish()
    assert len(json.loads(lab.chart_json())["data"]) == 1


def test_a_race_without_true_labels_uses_the_given_pairs():
    pairs = cl.Constraints.sample(IRIS.y, 10, random_state=0)
    lab = cl.labs.constraints(IRIS.X, constraints=pairs, method=["CVQE", "CVQE"], draws=2)
    assert len(curves(lab)) == 2 and lab.wrong.disabled


def test_a_students_function_drives_the_lab_and_its_slips_are_shown():
    def by_groups(X, k, must_link, cannot_link):
        return cl.Constraints(must_link).groups(len(X)) % k

    lab = cl.labs.constraints(IRIS, method=by_groups)
    np.testing.assert_array_equal(lab.labels, lab.constraints.groups(150) % 3)

    lab = cl.labs.constraints(IRIS, method=[lambda X, k, must, cannot: [0, 1], "CVQE"], draws=1)
    assert np.isfinite(curves(lab)["CVQE"].y).all()
    with pytest.raises(ValueError, match="150 whole numbers"):
        _ = lab.labels
    lab.apply({"method": "CVQE"})
    assert len(lab.labels) == 150


@pytest.mark.parametrize("settings", [{"method": "PCK"}, {"method": []}, {"wrong": 5}, {"draws": 0}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValueError):
        cl.labs.constraints(**settings)
