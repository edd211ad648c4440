"""What holds for all clusterers alike."""

import inspect
import pickle

import numpy as np
import pytest
from sklearn.base import ClusterMixin
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import clusterlab as cl

NAMES = [
    name
    for name in cl.__all__
    if inspect.isclass(getattr(cl, name)) and issubclass(getattr(cl, name), ClusterMixin)
]
BLOBS = cl.datasets.load("blobs", n_samples=80)
X, Y = np.round(BLOBS.X * 1024) / 1024, BLOBS.y  # Rounded, so that an offset loses no digit.
KNOWLEDGE = {
    "constraints": cl.Constraints.sample(Y, 60, random_state=0),
    "seeds": np.where(np.arange(80) < 20, Y, -1),
}


def make(name, unit=1):
    model = getattr(cl, name)()
    # Unless they are affine, flats pass through the origin by definition.
    settings = {"n_clusters": 4, "eps": 0.7 * unit, "random_state": 0, "verbose": False, "affine": True}
    model.set_params(**{key: value for key, value in settings.items() if key in model.get_params()})
    taken = inspect.signature(model.fit).parameters
    return model, {key: value for key, value in KNOWLEDGE.items() if key in taken}


@pytest.mark.parametrize("name", NAMES)
def test_units_and_origin_do_not_matter_and_no_global_seed_moves(name):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    results = []
    for unit, origin in [(1, 0), (2.0**-30, 0), (1, 2.0**30)]:
        model, knowledge = make(name, unit)
        results.append(model.fit_predict(X * unit + origin, **knowledge))
    assert cl.metrics.ari(results[0], results[1]) > 0.9
    assert cl.metrics.ari(results[0], results[2]) > 0.9
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


@pytest.mark.parametrize("name", [name for name in NAMES if "constraints" in make(name)[1]])
def test_bad_pairs_in_a_pipeline(name):
    model, knowledge = make(name)
    pipeline = make_pipeline(StandardScaler(), model)

    def fit(pairs):
        given = knowledge | {"constraints": pairs}
        return pipeline.fit_predict(X, **{f"{name.lower()}__{key}": value for key, value in given.items()})

    with pytest.raises(ValueError, match="row 80"):
        fit(cl.Constraints([(0, 80)]))
    contradictory = cl.Constraints([(30, 31), (31, 32)], [(30, 32)])
    if name in ("COPKMeans", "MCSSGC"):
        with pytest.raises(cl.ContradictionError, match="30-31-32"):
            fit(contradictory)
    else:
        assert contradictory.violations(fit(contradictory)) >= 1
