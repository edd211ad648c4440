"""What holds for all estimators alike: each odd input gets a right result or a clear error."""

import inspect
import pickle

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClusterMixin, clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import clusterlab as cl
from tests import contract

CLASSES = {name: thing for name in cl.__all__ if inspect.isclass(thing := getattr(cl, name))}
NAMES = [name for name, thing in CLASSES.items() if issubclass(thing, ClusterMixin)]
OTHERS = [name for name, thing in CLASSES.items() if issubclass(thing, BaseEstimator) and name not in NAMES]
BLOBS = cl.datasets.load("blobs", n_samples=80)
X, Y = np.round(BLOBS.X * 1024) / 1024, BLOBS.y  # Rounded, so that an offset loses no digit.


def make(name, unit=1, y=Y, quick=False):
    """The model, and whatever it takes of some pairs and seeds drawn from `y`."""
    model = CLASSES[name]()
    # Unless they are affine, flats pass through the origin by definition.
    settings = {"n_clusters": 4, "eps": 0.7 * unit, "random_state": 0, "verbose": False, "affine": True}
    if quick:
        settings |= {"max_iter": 3, "pretrain_iter": 3, "epochs": 2}
    if quick and name == "S3C2":
        settings |= {"labnet": cl.LabNet(epochs=2), "clunet": cl.CluNet(max_iter=3)}
    model.set_params(**{key: value for key, value in settings.items() if key in model.get_params()})
    knowledge = {
        "constraints": cl.Constraints.sample(y, 60, random_state=0),
        "seeds": np.where(np.arange(len(y)) < 20, y, -1),
    }
    taken = inspect.signature(model.fit).parameters
    return model, {key: value for key, value in knowledge.items() if key in taken}


@pytest.mark.parametrize("name", NAMES)
def test_awkward_input(name):
    model, knowledge = make(name, y=cl.datasets.load("blobs", n_samples=60).y, quick=True)
    contract.assert_handles_awkward_input(model, **knowledge)
    for bad, cure in [(BLOBS, r"data\.X"), ([["cat", 1], ["dog", 2]], "from_table|mismatch")]:
        with pytest.raises(ValueError, match=cure):
            model.fit(bad)
    if "random_state" in model.get_params():
        with pytest.raises(ValueError, match="random_state must be"):
            model.set_params(random_state=0.5).fit(X)


@pytest.mark.filterwarnings("ignore:The perceptron did not converge")
@pytest.mark.parametrize("name", OTHERS)
def test_awkward_input_to_the_estimators_that_are_no_clusterers(name):
    model, knowledge = make(name, quick=True)

    def answer(points):
        fitted = clone(model).fit(points, Y[: np.shape(points)[0]], **knowledge)
        return fitted.transform(points) if knowledge else fitted.predict(points)

    contract.assert_reads_every_form(answer, np.round(X * 8) / 8)
    for odd in (X[:, :1], np.column_stack([X, np.ones(len(X))]), X + 1e9, X * 1e-9):
        assert np.isfinite(answer(odd)).all()
    assert np.ptp(answer(np.ones_like(X)), axis=0).max() < 1e-6


@pytest.mark.parametrize("name", NAMES)
def test_units_origin_and_a_constant_column_do_not_matter_and_no_global_seed_moves(name):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    results = []
    # Lines fit blobs in many ways, and one more column changes the random start that chooses among them.
    wider = X if name == "MedianKFlats" else np.column_stack([X, np.zeros(len(X))])
    for unit, points in [(1, X), (2.0**-30, X), (1, wider + 2.0**30)]:
        model, knowledge = make(name, unit)
        results.append(contract.sound_labels(model, points * unit, **knowledge))
    assert len(set(results[0])) > 1
    assert cl.metrics.ari(results[0], results[1]) > 0.9
    assert cl.metrics.ari(results[0], results[2]) > 0.9
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


# STING needs a map, and a flat would hold the whole line. Both refuse, as `test_awkward_input` allows.
@pytest.mark.parametrize("name", sorted({*NAMES} - {"STING", "MedianKFlats"}))
def test_two_clear_groups_on_one_feature_are_found(name):
    y = np.arange(60) % 2
    model, knowledge = make(name, y=y)
    model.set_params(**{"n_clusters": 2} if "n_clusters" in model.get_params() else {})
    line = (10 * y + np.linspace(0, 1, 60))[:, None]
    assert contract.same_partition(contract.sound_labels(model, line, **knowledge), y)


@pytest.mark.parametrize("name", [name for name in NAMES if "constraints" in make(name)[1]])
def test_bad_pairs_in_a_pipeline(name):
    model, knowledge = make(name, quick=True)
    pipeline = make_pipeline(StandardScaler(), model)

    def fit(pairs):
        given = knowledge | {"constraints": pairs}
        return pipeline.fit_predict(X, **{f"{name.lower()}__{key}": value for key, value in given.items()})

    with pytest.raises(ValueError, match="row 80"):
        fit(cl.Constraints([(0, 80)]))
    with pytest.raises(ValueError, match="Row 7 is paired with itself"):
        fit(cl.Constraints([(7, 7)]))
    with pytest.raises(ValueError, match=r"cl\.Constraints\("):
        fit([(0, 1)])
    pairs = knowledge["constraints"]
    mirrored = cl.Constraints.from_arrays(pairs.pairs[:, ::-1], pairs.must)
    np.testing.assert_array_equal(fit(pairs + mirrored), fit(pairs))
    contradictory = cl.Constraints([(30, 31), (31, 32)], [(30, 32)])
    if name in ("COPKMeans", "MCSSGC"):
        with pytest.raises(cl.ContradictionError, match="30-31-32"):
            fit(contradictory)
    else:  # It goes on, and one muddle does not collapse the clusters.
        assert len(set(fit(pairs + contradictory))) > 1


@pytest.mark.parametrize("name", [name for name in NAMES if "seeds" in make(name)[1]])
@pytest.mark.parametrize("seeds", [Y[1:], Y - 2, Y / 2, Y * 1e30, Y * np.nan, Y.astype(str)])
def test_bad_seeds(name, seeds):
    with pytest.raises(ValueError, match=r"^seeds (needs|must)"):
        make(name)[0].fit(X, seeds=seeds)
