import json

import numpy as np
import pytest

import clusterlab as cl

NAMES = ["chameleon", "spectral", "fuzzy", "mixture", "subtractive", "flats"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("n_features", [1, 5])
def test_any_unlabelled_table(name, n_features):
    X = 1000 + np.random.default_rng(0).normal(size=(40, n_features))
    lab = getattr(cl.labs, name)(X)
    errors = {str(frame.error) for frame in lab.finish().frames.values() if frame.error}
    if (name, n_features) == ("flats", 1):
        assert "n_features=1" in errors.pop()
    else:
        assert not errors and json.loads(lab.chart_json())["data"]
        lab.apply({lab.slider_name: lab.stops[-1]})
        np.testing.assert_array_equal(lab.labels, lab.model.labels_)
    lab.close()


@pytest.mark.parametrize("name", [name for name in NAMES if name != "subtractive"])
def test_too_many_clusters_is_shown_and_can_be_put_right(name):
    lab = getattr(cl.labs, name)(np.random.default_rng(0).normal(size=(6, 2)), n_clusters=9)
    with pytest.raises(ValueError, match="fewer clusters"):
        lab.current  # noqa: B018
    lab.apply({"k": 2})
    assert len(lab.labels) == 6
    lab.close()


@pytest.mark.parametrize("method", ["NJW", "Ncut"])
def test_the_spectral_labs_eigenvalues_are_those_of_its_graph(method):
    lab = cl.labs.spectral("iris", method=method)
    W = lab.model.affinity_matrix_.toarray()
    expected = 1 - np.linalg.eigvalsh(W / np.sqrt(np.outer(W.sum(axis=1), W.sum(axis=1))))[::-1][:7]
    np.testing.assert_allclose(lab.current.traces[1]["y"], expected, atol=1e-5)
    lab.close()
