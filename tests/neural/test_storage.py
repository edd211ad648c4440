import json
import pickle

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from sklearn.exceptions import NotFittedError

import clusterlab as cl

IRIS = cl.datasets.load("iris")
TABLE = pd.DataFrame(IRIS.X, columns=["a", "b", "ç", "d"])
PAIRS = cl.Constraints.sample(IRIS.y, 30, random_state=0)


@pytest.fixture
def saved(tmp_path):
    cl.LabNet(epochs=2).fit(IRIS.X, constraints=PAIRS).save(tmp_path / "model")
    return tmp_path / "model"


def rewrite(path, **changes):
    with safe_open(path, "numpy") as file:
        header = file.metadata()
    save_file(load_file(path), path.with_name("changed"), header | changes)
    return path.with_name("changed")


@pytest.mark.parametrize(
    "model",
    [
        cl.S3C2(3, labnet=cl.LabNet(epochs=3, hidden=(5,)), clunet=cl.CluNet(max_iter=5), random_state=1),
        cl.LabNet(epochs=3, hidden=[7]),
        *(method(3, max_iter=5) for method in (cl.CluNet, cl.DGraph, cl.DCPR)),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_loaded_model_answers_as_the_saved_one(model, tmp_path):
    model.fit(TABLE, constraints=PAIRS).save(tmp_path / "mô hình.safetensors")
    loaded = type(model).load(str(tmp_path / "mô hình.safetensors"))
    answer = "transform" if isinstance(model, cl.LabNet) else "predict_proba"
    np.testing.assert_array_equal(getattr(loaded, answer)(TABLE), getattr(model, answer)(TABLE))
    assert repr(loaded) == repr(model)
    assert list(loaded.feature_names_in_) == list(TABLE)
    if isinstance(model, cl.S3C2):
        np.testing.assert_array_equal(loaded.with_threshold(TABLE, model.threshold_).labels_, model.labels_)


def test_saving_never_overwrites_unasked(saved):
    model, before = cl.LabNet(epochs=1).fit(IRIS.X), saved.read_bytes()
    with pytest.raises(FileExistsError):
        model.save(saved)
    assert saved.read_bytes() == before
    model.save(saved, overwrite=True)
    np.testing.assert_array_equal(cl.LabNet.load(saved).embedding_, model.embedding_)


def test_what_cannot_be_saved(tmp_path):
    with pytest.raises(NotFittedError):
        cl.S3C2().save(tmp_path / "model")
    with pytest.raises(ValueError, match="loss is a function"):
        cl.LabNet(loss=lambda d, must: d).fit(IRIS.X).save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_other_files_are_refused_in_plain_words(saved):
    with pytest.raises(ValueError, match="holds a LabNet, not a S3C2"):
        cl.S3C2.load(saved)
    with pytest.raises(ValueError, match="version 2"):
        cl.LabNet.load(rewrite(saved, version="2"))
    with pytest.raises(ValueError, match="no clusterlab model"):
        cl.LabNet.load(rewrite(saved, format="pt"))
    foreign = {"class": "LabNet", "state": {"network_": {"class": "Path", "state": {}}}}
    for model in ("{", "[]", json.dumps(foreign), json.dumps({"class": "LabNet", "state": {}})):
        with pytest.raises(ValueError, match="damaged"):
            cl.LabNet.load(rewrite(saved, model=model))
    for contents in (b"", saved.read_bytes()[:-9], pickle.dumps([1, 2])):
        saved.with_name("other").write_bytes(contents)
        with pytest.raises(ValueError, match="damaged"):
            cl.LabNet.load(saved.with_name("other"))
