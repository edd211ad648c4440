"""The workbench, driven from Python and through the messages that its page sends."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import clusterlab as cl
from clusterlab.labs.workbench_lab import METHODS, answers

RNG = np.random.default_rng(0)
TRUTH = np.arange(36) % 2
BIRDS = pd.DataFrame(
    {
        "id": range(36),
        "wing": (10 + 5 * TRUTH + RNG.normal(size=36)).round(2),
        "mass": RNG.normal(size=36).round(2),
        "coast": np.where(TRUTH, "east", "west"),
    }
)
STRIPES = RNG.random((36, 6, 6)) + 3 * np.eye(2)[TRUTH].repeat(3, axis=1)[:, None, :]
TEXTS = [
    f"{['oil barrel', 'wheat farm'][c]} {word}"
    for c, word in zip(TRUTH, ["news", "talks", "deal"] * 12, strict=True)
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    BIRDS.to_csv("birds.csv", index=False, sep=";", decimal=",")


@pytest.fixture
def bench(folder):
    return cl.labs.workbench("birds.csv", n_clusters=2)


def reply_truthfully(bench, count):
    for _ in range(count):
        i, j = bench.question
        bench.answer(TRUTH[i] == TRUTH[j])


def send(bench, kind, *buffers, **message):
    bench._serve({"kind": kind, **message}, buffers)
    return bench.player.problem


def test_answers_and_choices_outlive_the_kernel(bench):
    bench.choose_columns(["wing", "mass"])
    reply_truthfully(bench, 2)
    bench.answer(None)
    again = cl.labs.workbench("birds.csv")
    assert again.answers == bench.answers and len(again.constraints) == 2
    assert again.data.used == ["wing", "mass"] and again.question == bench.question
    assert np.array_equal(again.labels, bench.labels)


def test_version_1_of_the_answers_stays_readable():
    identity = "03ef5861a70e05d56416ad83385a8980f902e947664429bdf8cc0d30114b0ac4"
    saved = {"format": "clusterlab answers", "version": 1, "data": identity, "settings": {}}
    Path("old.json").write_text(json.dumps(saved | {"answers": [[0, 1, False], [2, 0, None]]}), "utf-8")
    table = pd.DataFrame({"x": [0.5, 7.0, 1.5, None], "kind": ["a", "B", "a", "b"]})
    bench = cl.labs.workbench(table, n_clusters=2, answers="old.json")
    assert bench.answers == [(0, 1, False), (2, 0, None)]


def test_answers_refuse_other_data_but_not_another_spelling(bench):
    reply_truthfully(bench, 1)
    BIRDS.to_csv("birds.csv", index=False)
    assert len(cl.labs.workbench("birds.csv").answers) == 1
    BIRDS.sort_values("wing").to_csv("birds.csv", index=False)
    with pytest.raises(ValueError, match="about other data"):
        cl.labs.workbench("birds.csv")


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"format": "clusterlab answers", "version": 2}', "Upgrade"), ("[1", "damaged"), ("[]", "damaged")],
)
def test_a_strange_answer_file_is_left_alone(content, message):
    Path("birds.csv.answers.json").write_text(content, "utf-8")
    with pytest.raises(ValueError, match=message):
        cl.labs.workbench("birds.csv")
    assert Path("birds.csv.answers.json").read_text("utf-8") == content


def test_a_failed_save_keeps_the_earlier_answers_and_says_so(bench, monkeypatch):
    reply_truthfully(bench, 1)

    def full_disk(descriptor):
        raise OSError("No space left")

    monkeypatch.setattr("os.fsync", full_disk)
    assert "No space" in send(bench, "answer", pair=bench.question, reply=True)
    saved = json.loads(Path("birds.csv.answers.json").read_bytes())
    assert len(saved["answers"]) == len(bench.answers) == 1 and saved["version"] == answers.VERSION


def test_two_workbenches_lose_none_of_each_others_answers(bench):
    other = cl.labs.workbench("birds.csv", n_clusters=2)
    bench.answer(True, (0, 2))
    other.answer(False, (0, 1))
    assert other.answers == [(0, 2, True), (0, 1, False)]


def test_undo_asks_again_and_reset_keeps_the_answers(bench):
    first = bench.question
    send(bench, "answer", pair=first, reply=True)
    send(bench, "answer", pair=first, reply=True)  # A double click.
    bench.apply({"clusters": 3})
    bench.reset()
    assert len(bench.answers) == 1 and len(set(bench.labels)) == 2
    bench.undo()
    assert bench.question == first and cl.labs.workbench("birds.csv").answers == []


def test_a_contradiction_is_shown_with_its_answers(bench):
    for reply, pair in [(True, (0, 2)), (True, (5, 7)), (False, (4, 0)), (None, (1, 9)), (True, (4, 2))]:
        bench.answer(reply, pair)
    assert bench.sidebar.question["clash"] == [0, 4, 2]
    bench.finish()
    assert len(bench.sidebar.broken) == bench.constraints.violations(bench.labels) > 0
    bench.apply({"method": "COPKMeans"})
    with pytest.raises(cl.ContradictionError):
        _ = bench.labels
    send(bench, "remove", position=2, answer=[4, 0, False])
    assert bench.sidebar.question["clash"] == [] and bench.constraints.violations(bench.labels) == 0
    bench.undo()
    assert bench.answers[2] == (4, 0, False)


def test_each_stop_is_the_fit_to_a_prefix(bench):
    bench.choose_columns("mass")
    reply_truthfully(bench, 3)
    for count, frame in bench.finish().frames.items():
        model = cl.GuidedClustering(2, random_state=0).fit(bench.X, constraints=bench.constraints[:count])
        assert np.array_equal(frame.labels, model.labels_)


def test_clusters_are_described_in_the_units_of_the_table(bench):
    bench.finish()
    east = bench.labels[1]
    wings = BIRDS.wing.groupby(TRUTH).mean()
    traits = ["coast is east (100%, others 0%)", f"high wing (mean {wings[1]:.1f}, others {wings[0]:.1f})"]
    assert bench.sidebar.clusters[east]["traits"][:2] == traits
    assert f"Cluster {east}, 18 rows:\n  {traits[0]}" in bench.describe() and "id" not in bench.describe()


@pytest.mark.parametrize("method", METHODS)
def test_the_exported_script_repeats_the_result(bench, method):
    bench.apply({"method": method, "seed": 4, "clusters": 3})
    bench.choose_columns(["mass", "coast"])
    bench.answer(False, (0, 2))
    first, second = bench.export(), bench.export()
    assert first != second and cl.Constraints.load(first / "pairs.csv") == bench.constraints
    table = pd.read_csv(first / "clusters.csv", sep=";", decimal=",")
    pd.testing.assert_frame_equal(table, BIRDS.assign(cluster=bench.labels))
    assert np.array_equal(runpy.run_path(str(first / "repeat.py"))["labels"], bench.labels)
    with pytest.raises(ValueError, match="exists already"):
        bench.export(first)


def picture_folder():
    Path("shots").mkdir()
    for row, pixels in enumerate(STRIPES):
        colored = np.dstack([60 * pixels, 255 - 60 * pixels, 0 * pixels]).astype(np.uint8)
        Image.fromarray(colored).save(f"shots/{row:02}.png")
    return "shots"


SOURCES = {
    "frame": lambda: BIRDS,
    "array": lambda: BIRDS[["wing"]].to_numpy(),
    "data set": lambda: cl.datasets.Dataset("wings", BIRDS[["wing"]].to_numpy(), TRUTH, ["wing"], ["w", "e"]),
    "table": lambda: cl.datasets.from_table("birds.csv"),
    "texts": lambda: TEXTS,
    "pixels": lambda: STRIPES,
    "folder": picture_folder,
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_kind_of_data_is_clustered_shown_and_exported(kind):
    source = SOURCES[kind]()
    bench = cl.labs.workbench(source, n_clusters=2)
    _ = bench.labels
    reply_truthfully(bench, 2)
    assert cl.metrics.ari(TRUTH, bench.labels) > 0.85
    assert len(bench.sidebar.question["pictures"]) == 2 * (kind in ("pixels", "folder"))
    assert kind != "texts" or "wheat" in bench.describe()
    assert np.array_equal(runpy.run_path(str(bench.export() / "repeat.py"))["labels"], bench.labels)
    assert cl.labs.workbench(source).answers == bench.answers


def test_an_upload_is_kept_beside_others_of_its_name(bench):
    reply_truthfully(bench, 1)
    for rows in (20, 30, 20):
        assert not send(bench, "upload", BIRDS[:rows].to_csv().encode(), name="..\\new.csv")
        assert len(bench.labels) == rows and bench.answers == []
    assert sorted(path.name for path in Path("uploads").iterdir()) == ["new (2).csv", "new.csv"]
    assert "no file" in send(bench, "open", path="nothing.csv") and len(bench.labels) == 20
    assert not send(bench, "open", path='"birds.csv"') and len(bench.answers) == 1
    assert "at least one column" in send(bench, "columns", names=[])


def test_a_column_with_a_typo_is_set_aside_with_the_reason():
    Path("typo.csv").write_text(
        BIRDS.to_csv(index=False).replace(str(BIRDS.wing[3]), "1o.5"), "utf-8", newline=""
    )
    wing = cl.labs.workbench("typo.csv", n_clusters=2).sidebar.columns["choices"][1]
    assert not wing["used"] and not wing["allowed"] and "'1o.5' in row 5" in wing["note"]


@pytest.mark.parametrize("method", METHODS)
def test_of_large_data_a_sample_is_drawn_and_every_row_clustered(monkeypatch, method):
    monkeypatch.setattr("clusterlab.labs.frame.stage.MAX_DRAWN_POINTS", 10)
    monkeypatch.setattr("clusterlab.labs.frame.stage.SILHOUETTE_SAMPLE", 10)
    monkeypatch.setattr("clusterlab.labs.workbench_lab.lab.MAX_LEARNED", 20)
    bench = cl.labs.workbench(BIRDS, TRUTH, columns=["wing", "coast"], n_clusters=2, method=method)
    outside = int(np.argmin(bench.current.labels))
    reply_truthfully(bench, 2)
    bench.answer(False, (outside, outside ^ 1))
    assert len(bench.player.scene["descriptions"]) == 10 and "labels all 36" in bench.current.caption
    assert cl.metrics.ari(TRUTH, bench.labels) == 1 and bench.current.score == ("sampled NMI", 1)
    assert np.array_equal(runpy.run_path(str(bench.export() / "repeat.py"))["labels"], bench.labels)
    bench.finish()
    assert [card["title"].endswith("in the sample") for card in bench.sidebar.clusters] == [True, True]
