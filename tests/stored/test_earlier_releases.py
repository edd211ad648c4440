"""Files written by earlier releases still open whole. Add a folder for a new format; never rewrite one."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import clusterlab as cl
from clusterlab.workfolder import RECORD, deliver

RELEASE = Path(__file__).with_name("release_0_1_0")
ANSWERS_OF_NETWORKS = json.loads((RELEASE / "answers_of_networks.json").read_bytes())


def test_pairs():
    pairs = cl.Constraints.load(RELEASE / "pairs.csv")
    assert pairs.pairs.tolist() == [[0, 1], [2, 5], [3, 4]]
    assert pairs.must.tolist() == [True, False, True]
    assert pairs.weights.tolist() == [1, 0.5, 2]


def test_answers_still_belong_to_their_table(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "copy"))
    bench = cl.labs.workbench("birds.csv")
    assert bench.answers == [(0, 2, True), (0, 1, False), (4, 5, None)]
    assert [bench.settings[name] for name in ("clusters", "method", "seed")] == [2, "PCKMeans", 3]
    assert bench.data.used == ["wing", "eggs", "mass", "coast", "note"]


@pytest.mark.parametrize("name", ANSWERS_OF_NETWORKS)
def test_networks_answer_as_they_did(name):
    model = getattr(cl, name).load(RELEASE / f"{name}.safetensors")
    [(method, answers)] = ANSWERS_OF_NETWORKS[name].items()
    flowers = cl.datasets.load("iris").X[[0, 60, 120]]
    np.testing.assert_allclose(getattr(model, method)(flowers)[:, :3], answers, atol=1e-4)


def test_an_untouched_chapter_is_still_known_as_untouched(tmp_path):
    work, newer = tmp_path / "work", tmp_path / "a.ipynb"
    work.mkdir()
    shutil.copy(RELEASE / "delivered.json", work / RECORD)
    (work / newer.name).write_bytes(b"first")
    newer.write_bytes(b"second")
    assert deliver([newer], work) == []
    assert (work / newer.name).read_bytes() == b"second"
