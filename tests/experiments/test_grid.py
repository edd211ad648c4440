import sqlite3
import sys
import threading
from contextlib import closing
from dataclasses import replace
from types import ModuleType

import joblib
import numpy as np
import pandas as pd
import pytest
import scipy.stats
import sklearn.cluster
from sklearn.base import BaseEstimator
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import clusterlab as cl
from clusterlab.experiments import trial
from clusterlab.experiments.fingerprint import fingerprint
from clusterlab.experiments.knowledge import seeds_worth
from clusterlab.plots.curves import mean_curves, mean_map

IRIS = cl.datasets.load("iris")


def run(methods, datasets=IRIS, counts=(0, 20), repeats=2, store=False, **options):
    return cl.experiments.run(methods, datasets, counts, repeats, store=store, progress=False, **options)


def same(first, second):
    pd.testing.assert_frame_equal(first.drop(columns="seconds"), second.drop(columns="seconds"))


@pytest.fixture
def fits(monkeypatch):
    """The arguments of every fit that really happens."""
    calls, real = [], trial.fit
    monkeypatch.setattr(trial, "fit", lambda *arguments: calls.append(arguments) or real(*arguments))
    return calls


class Both(BaseEstimator):
    def fit(self, X, y=None, *, constraints=None, seeds=None):
        assert y is None
        self.labels_ = (X[:, 2] > 2.5).astype(int) + (X[:, 3] > 1.7)
        return self


class Seeds(Both):
    def fit(self, X, y=None, *, seeds=None):
        return super().fit(X, y)


class Pairs(Both):
    def fit(self, X, y=None, *, constraints=None):
        if len(constraints) == 13:
            raise RuntimeError("unlucky")
        return super().fit(X, y)


def test_each_kind_of_method_is_told_what_it_takes_and_scored_on_the_rest(fits):
    results = run([Both, Seeds, Pairs], counts=30, repeats=1).set_index(["method", "scope"])
    both, seeds, pairs = (call[-1] for call in fits)
    assert list(seeds) == ["seeds"] and list(pairs) == ["constraints"]
    assert both["constraints"] == pairs["constraints"] and len(pairs["constraints"]) == 30
    assert np.sum(seeds["seeds"] >= 0) == 9

    labels, by_seed, by_pair = (
        Both().fit(IRIS.X).labels_,
        seeds["seeds"] >= 0,
        pairs["constraints"].touched(150),
    )
    for method, touched in {"Both": by_seed | by_pair, "Seeds": by_seed, "Pairs": by_pair}.items():
        row = results.loc[method, "untouched"]
        assert row["points"] == np.sum(~touched)
        assert row["ari"] == pytest.approx(
            sklearn.metrics.adjusted_rand_score(IRIS.y[~touched], labels[~touched])
        )
        assert row["violations"] == pairs["constraints"].violations(labels)


def test_a_plain_method_runs_once_a_repeat_and_only_open_settings_are_filled(fits):
    methods = {
        "class": cl.KMeans,
        "open": cl.KMeans(None, n_init=1),
        "fixed": cl.KMeans(8, random_state=5),
        "function": lambda data: GaussianMixture(data.n_classes),
        "height": sklearn.cluster.AgglomerativeClustering(None, distance_threshold=9),
    }
    results = run(methods, counts=[0, 10, 20])
    assert len(results) == 5 * 3 * 2 * 2 and len(fits) == 5 * 2 and not results["error"].any()
    assert [call[1].n_clusters for call in fits[:3]] == [3, 3, 8]
    assert fits[0][1].random_state != fits[5][1].random_state and fits[2][1].random_state == 5
    assert methods["open"].n_clusters is None and not hasattr(methods["fixed"], "labels_")


def test_samplers(fits):
    run(Pairs, counts=40, repeats=1, sampler="balanced")
    assert fits[-1][-1]["constraints"].must.sum() == 20
    run(Pairs, counts=40, repeats=1, wrong=0.25)
    assert fits[-1][-1]["constraints"].violations(IRIS.y) == 10

    def chain(data, count, random_state):
        return cl.Constraints([(i, i + 1) for i in range(count)])

    assert set(run(Pairs, counts=8, repeats=1, sampler=chain, wrong=0.5)["sampler"]) == {"chain"}
    assert fits[-1][-1]["constraints"].must.sum() == 4


def test_held_out_points_are_never_fitted(fits):
    data = cl.datasets.load("blobs", n_samples=200)
    results = run(
        [make_pipeline(StandardScaler(), cl.COPKMeans(None, n_init=1)), cl.DBSCAN], data, holdout=0.2
    )
    _, _, X, held_out, _ = fits[0]
    assert len(held_out) == 40 and len(np.unique(np.vstack([X, held_out]), axis=0)) == 200
    held = results[results["scope"] == "held-out"].groupby("method")["nmi"].mean()
    assert held["Pipeline"] > 0.8 and np.isnan(held["DBSCAN"])
    assert not results.query("method == 'Pipeline'")["violations"].any()

    given = run(cl.KMeans, [(data, cl.datasets.load("blobs", n_samples=80, random_state=1))], counts=0)
    assert given["points"].tolist() == [200, 200, 80] * 2


def test_a_failing_run_is_recorded_and_tried_again_next_time(tmp_path, fits):
    for _ in range(2):
        results = run(Pairs, counts=[13, 14], store=tmp_path / "runs")
        assert set(results.query("count == 13")["error"]) == {"RuntimeError: unlucky"}
        assert (
            results.query("count == 13")["nmi"].isna().all()
            and results.query("count == 14")["nmi"].gt(0).all()
        )
    assert len(fits) == 4 + 2
    assert cl.experiments.summarize(results)[["runs", "failed"]].to_numpy().tolist() == [[0, 2], [2, 0]]


def test_an_interrupted_grid_resumes_and_a_wider_one_reuses_it(tmp_path, monkeypatch, fits):
    method, counting = cl.COPKMeans(3, n_init=1), trial.fit

    def interrupted(*arguments):
        if len(fits) == 3:
            raise KeyboardInterrupt
        return counting(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trial, "fit", interrupted)
        run(method, store=tmp_path / "runs")
    resumed = run(method, counts=[20, 40, 0], repeats=3, store=tmp_path / "runs")
    assert len(fits) == 9
    same(resumed, run(method, counts=[20, 40, 0], repeats=3))


def test_nothing_stale_is_reused(tmp_path):
    moved, shuffled = replace(IRIS, X=IRIS.X * [9, 1, 1, 1]), replace(IRIS, y=np.roll(IRIS.y, 20))
    usual = {"methods": cl.COPKMeans(3, n_init=1), "counts": 20, "repeats": 1}
    changes = [
        {},
        {"methods": cl.COPKMeans(4, n_init=1)},
        {"datasets": moved},
        {"datasets": shuffled},
        {"sampler": "balanced"},
        {"wrong": 0.1},
        {"holdout": 0.3},
        {"random_state": 1},
    ]
    for change in changes:
        same(run(**usual | change, store=tmp_path / "runs"), run(**usual | change))


NOTEBOOK = """
import numpy as np
from clusterlab.steps import Clusterer
LIMIT = {limit}
def split(X):
    return X[:, {column}] > LIMIT
class Mine(Clusterer):
    def fit(self, X, y=None):
        super().__init__()
        self.labels_ = np.array([{sign} * side for side in split(X)])
"""


def test_an_edit_to_a_class_in_a_notebook_changes_its_fingerprint():
    def define(limit=1, column=0, sign=1):
        cell = {"__name__": "a_notebook"}
        exec(NOTEBOOK.format(limit=limit, column=column, sign=sign), cell)
        return fingerprint(cell["Mine"]())

    assert define() == define()
    assert len({define(), define(limit=2), define(column=1), define(sign=2)}) == 4


def test_functions_among_the_parameters_count_by_what_they_do():
    def scaled(factor):
        return fingerprint(make_pipeline(FunctionTransformer(lambda X: X * factor), cl.KMeans()))

    assert scaled(2) == scaled(2) != scaled(3)
    lock = threading.Lock()
    assert scaled(lock) != scaled(lock)


def test_a_lazy_import_counts_alike_before_and_after_its_first_use():
    def define(name):
        cell = {"__name__": "a_notebook"}
        exec(f"lazy from statistics import {name} as middle\ndef mine(X): return middle(X)", cell)
        return cell["mine"]

    mine = define("median")
    before = fingerprint(mine)
    assert mine([1, 2, 9]) == 2
    assert before == fingerprint(mine) != fingerprint(define("mean"))


def test_an_edit_to_a_function_inside_a_frozendict_counts(monkeypatch):
    def define(factor):
        notebook = ModuleType("a_notebook")
        monkeypatch.setitem(sys.modules, "a_notebook", notebook)
        exec(f"def mine(X): return X * {factor}", vars(notebook))
        return fingerprint(frozendict(scale=notebook.mine))

    assert define(2) == define(2) != define(3)


@pytest.mark.parametrize("kind", ["text", "database", "newer"])
def test_another_file_is_refused_and_left_alone(tmp_path, kind):
    path = tmp_path / "mine"
    if kind == "text":
        path.write_text("my thesis, " * 100, encoding="utf-8")
    else:
        if kind == "newer":
            run(Pairs, store=path)
        with closing(sqlite3.connect(path)) as database:
            database.executescript("CREATE TABLE notes (line); PRAGMA user_version = 2")
    before = path.read_bytes()
    with pytest.raises(ValueError, match="Name a new file"):
        run(Pairs, store=path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"methods": []}, "empty"),
        ({"methods": "KMeans"}, "not an estimator"),
        ({"methods": [cl.KMeans(2), cl.KMeans(3)]}, "same name"),
        ({"datasets": replace(IRIS, y=None)}, "true label"),
        ({"datasets": ("iris", "wine")}, "in a list"),
        ({"datasets": [(IRIS, "wine")]}, "same features"),
        ({"datasets": IRIS.X}, "must be a name"),
        ({"counts": [-1]}, "counts"),
        ({"counts": []}, "counts"),
        ({"counts": 10**6}, "allow only"),
        ({"sampler": "even"}, "sampler"),
        ({"holdout": 0.001}, "leaves out no point"),
    ],
)
def test_a_bad_grid_is_refused_before_any_fit(change, message, fits):
    with pytest.raises(ValueError, match=message):
        run(**{"methods": cl.KMeans} | change)
    assert not fits


def test_a_dask_cluster_gives_the_same_table_and_fills_the_store(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    grid = {"methods": [cl.COPKMeans(3, n_init=1), cl.KMeans(151)], "store": tmp_path / "runs"}
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        spread = run(**grid)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    same(spread, run(**grid | {"store": False}))
    monkeypatch.setattr(trial, "fit", None)
    same(
        spread.query("method == 'COPKMeans'").reset_index(drop=True),
        run(grid["methods"][0], store=grid["store"]),
    )


def test_seeds():
    assert [seeds_worth(pairs) for pairs in (0, 1, 2, 3, 4, 28, 30)] == [0, 2, 3, 3, 4, 8, 9]
    y = np.repeat([0, 1, 5, -1], [90, 5, 5, 20])
    for seed in range(10):
        few = cl.experiments.sample_seeds(y, 4, random_state=seed)
        assert set(few) == {-1, 0, 1, 5} and np.sum(few >= 0) == 4 and (few == y)[few >= 0].all()
        even = cl.experiments.sample_seeds(y, 12, balanced=True, wrong=0.25, random_state=seed)
        assert (
            np.bincount(y[even >= 0])[[0, 1, 5]].tolist() == [4, 4, 4] and np.sum((even != y)[even >= 0]) == 3
        )


def test_the_interval_is_students_and_the_plot_shows_it():
    results = run({"<b>k</b>": cl.KMeans(6, n_init=1)}, repeats=6)
    values = results.query("scope == 'all' and count == 20")["nmi"]
    row = cl.experiments.summarize(results).iloc[1]
    assert (row["low"], row["high"]) == pytest.approx(
        scipy.stats.ttest_1samp(values, 0).confidence_interval()
    )

    band, mean = mean_curves(results).data
    assert mean.y[1] == pytest.approx(values.mean()) and band.y[1] == row["low"] and "<" not in mean.name
    assert mean_map(results, "count", "method").data[0].z[0][1] == pytest.approx(values.mean())
    mixed = pd.concat([results, results.assign(sampler="balanced")])
    assert len(mean_curves(mixed).data) == 4
    with pytest.raises(ValueError, match="holdout"):
        mean_curves(results, scope="held-out")
