import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

import clusterlab as cl
from clusterlab.constrained import coloring

LINE = [[0], [10], [5]]
MIDDLE_AVOIDS_BOTH = cl.Constraints(cannot_link=[(0, 2), (1, 2)])


def sse(X, labels):
    return sum(((X[labels == c] - X[labels == c].mean(axis=0)) ** 2).sum() for c in np.unique(labels))


def legal_labelings(n, k, pairs, least=1, most=np.inf):
    every = np.array(list(itertools.product(range(k), repeat=n)))
    keeps = ((every[:, pairs.pairs[:, 0]] == every[:, pairs.pairs[:, 1]]) == pairs.must).all(axis=1)
    sizes = (every[:, :, None] == np.arange(k)).sum(axis=1)
    return every[keeps & (sizes >= least).all(axis=1) & (sizes <= most).all(axis=1)]


def small_case(seed, n=7):
    rng = np.random.default_rng(seed)
    ends = rng.permutation(list(itertools.combinations(range(n), 2)))[: rng.integers(1, 13)]
    pairs = cl.Constraints.from_arrays(ends, rng.random(len(ends)) < 0.15)
    return rng.normal(size=(n, 2)), int(rng.integers(2, 4)), pairs


@pytest.mark.parametrize("seed", range(60))
def test_finds_the_optimum_or_proves_that_there_is_none(seed):
    X, k, pairs = small_case(seed)
    legal = legal_labelings(len(X), k, pairs)
    model = cl.COPKMeans(k, random_state=seed)
    if not len(legal):
        with pytest.raises((cl.ImpossibleError, cl.ContradictionError)):
            model.fit(X, constraints=pairs)
        return
    model.fit(X, constraints=pairs)
    assert pairs.violations(model.labels_) == 0
    assert model.inertia_ == pytest.approx(sse(X, model.labels_))
    assert model.inertia_ == pytest.approx(min(sse(X, labels) for labels in legal))


@pytest.mark.parametrize("seed", range(30))
def test_sizes_are_kept_or_proven_impossible(seed):
    X, k, pairs = small_case(seed)
    least, most = 7 // k, 7 // k + 1
    model = cl.COPKMeans(k, min_cluster_size=least, max_cluster_size=most, n_init=1, random_state=seed)
    legal = legal_labelings(len(X), k, pairs, least, most)
    if not len(legal):
        with pytest.raises((cl.ImpossibleError, cl.ContradictionError)):
            model.fit(X, constraints=pairs)
        return
    model.fit(X, constraints=pairs)
    assert (legal == model.labels_).all(axis=1).any()
    # No legal clustering suits the final centres better.
    best = ((X - model.cluster_centers_[legal]) ** 2).sum(axis=(1, 2)).min()
    assert model.inertia_ == pytest.approx(best, rel=1e-2)


@pytest.mark.parametrize("bounds", [{"max_cluster_size": 150}, {"min_cluster_size": 140}])
def test_sizes_hold_on_lopsided_data(bounds):
    X, y = make_blobs([350, 150, 50, 50], cluster_std=2, random_state=1)
    pairs = cl.Constraints.sample(y, 100, random_state=0)
    labels = cl.COPKMeans(4, n_init=1, random_state=0, **bounds).fit(X, constraints=pairs).labels_
    sizes = np.bincount(labels, minlength=4)
    assert (
        bounds.get("min_cluster_size", 1) <= sizes.min() <= sizes.max() <= bounds.get("max_cluster_size", 600)
    )
    assert pairs.violations(labels) == 0


@pytest.mark.parametrize(
    "settings, must_link, message",
    [
        ({"min_cluster_size": 3}, [], "share n_samples=4 points"),
        ({"max_cluster_size": 1}, [], "share n_samples=4 points"),
        ({"max_cluster_size": 2}, [(0, 1), (1, 2)], "point 0 with 2 others"),
        ({"max_cluster_size": 2, "algorithm": "textbook"}, [], "knows no cluster sizes"),
        ({}, [(0, 1), (1, 2), (2, 3)], "only 1 group"),
    ],
)
def test_hopeless_settings_are_explained(settings, must_link, message):
    with pytest.raises(ValueError, match=message):
        cl.COPKMeans(2, **settings).fit([[0], [1], [2], [3]], constraints=cl.Constraints(must_link))


@pytest.mark.parametrize("seed", range(20))
def test_search_gets_past_the_greedy_dead_end(seed):
    labels = cl.COPKMeans(2, n_init=1, random_state=seed).fit(LINE, constraints=MIDDLE_AVOIDS_BOTH).labels_
    assert labels[0] == labels[1] != labels[2]


def test_textbook_shows_its_dead_end_and_then_raises_it():
    steps = []
    with pytest.raises(cl.DeadEndError, match="point 2") as caught:
        steps.extend(
            cl.COPKMeans(2, algorithm="textbook", init=[[0], [10]]).steps(
                LINE, constraints=MIDDLE_AVOIDS_BOTH
            )
        )
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.point == steps[-1].extras["stuck"] == 2
    assert error.labels.tolist() == steps[-1].labels.tolist() == [0, 1, -1]
    assert error.blockers.tolist() == [[0, 2], [1, 2]]
    assert not isinstance(error, cl.ImpossibleError)


def test_textbook_lets_the_earlier_row_choose_and_the_search_does_better():
    X, pairs, init = [[4], [0], [1], [10], [11]], cl.Constraints(cannot_link=[(0, 1)]), [[1], [10]]
    for algorithm, expected in (("textbook", [0, 1, 0, 1, 1]), ("search", [1, 0, 0, 1, 1])):
        steps = list(cl.COPKMeans(2, algorithm=algorithm, init=init).steps(X, constraints=pairs))
        assert steps[1].labels.tolist() == expected


def test_textbook_restarts_skip_dead_ends():
    pairs = cl.Constraints(cannot_link=[(0, 2), (1, 2)])
    model = cl.COPKMeans(2, algorithm="textbook", n_init=20, random_state=0)
    assert model.fit([[0], [3], [5]], constraints=pairs).inertia_ == 4.5


def test_impossible_names_only_the_points_to_blame():
    X = np.arange(12.0)[:, None]
    bystanders = [(0, 1), (1, 2), (2, 3), (3, 0), (3, 5), (9, 11)]
    with pytest.raises(cl.ImpossibleError, match="points 5, 7, 9 ") as caught:
        cl.COPKMeans(2).fit(X, constraints=cl.Constraints(cannot_link=[*bystanders, (5, 7), (7, 9), (5, 9)]))
    assert pickle.loads(pickle.dumps(caught.value)).points == [5, 7, 9]
    clique = list(itertools.combinations([4, 6, 8, 10], 2))
    with pytest.raises(cl.ImpossibleError, match="points 4, 6, 8, 10 "):
        cl.COPKMeans(3).fit(X, constraints=cl.Constraints(cannot_link=bystanders + clique))


def test_contradiction_names_the_chain():
    with pytest.raises(cl.ContradictionError, match="0-1-2"):
        cl.COPKMeans(2).fit(LINE, constraints=cl.Constraints([(0, 1), (1, 2)], [(0, 2)]))


def test_giving_up_is_not_called_impossible(monkeypatch):
    for limit in ("QUICK_BACKTRACKS", "PATIENT_BACKTRACKS", "PATIENT_ROUNDS"):
        monkeypatch.setattr(coloring, limit, 1)
    monkeypatch.setattr(coloring, "ANNEALING_SWEEPS", ())
    rng = np.random.default_rng(0)
    pairs = cl.Constraints.sample(np.arange(100), 500, random_state=0)
    with pytest.raises(cl.GaveUpError, match="gave up"):
        cl.COPKMeans(4, random_state=0).fit(rng.normal(size=(100, 2)), constraints=pairs)


def test_exhaustive_search_alone_colours_what_can_be_coloured(monkeypatch):
    monkeypatch.setattr(coloring, "QUICK_ROUNDS", 0)
    for seed in range(20):
        rng = np.random.default_rng(seed)
        pairs = cl.Constraints.sample(rng.integers(3, size=30), 100, random_state=seed)
        pairs = pairs[~pairs.must]
        model = cl.COPKMeans(3, n_init=1, random_state=seed).fit(rng.normal(size=(30, 2)), constraints=pairs)
        assert pairs.violations(model.labels_) == 0


def test_thousands_of_cannot_links_on_overlapping_clusters():
    X, y = make_blobs(1000, centers=3, cluster_std=6, random_state=1)
    pairs = cl.Constraints.sample(y, 4000, random_state=0)
    pairs = pairs[~pairs.must]
    assert pairs.violations(cl.COPKMeans(3, n_init=1, random_state=0).fit(X, constraints=pairs).labels_) == 0


def test_faint_features_and_many_cannot_links_together_reveal_the_classes():
    X, y = make_blobs(1000, centers=5, cluster_std=8, random_state=0)
    pairs = cl.Constraints.sample(y, 11_200, random_state=0)
    pairs = pairs[~pairs.must][:7000]
    labels = cl.COPKMeans(5, n_init=1, random_state=0).fit(X, constraints=pairs).labels_
    assert pairs.violations(labels) == 0 and cl.metrics.accuracy(y, labels) > 0.85


def test_groups_with_one_mean_still_fill_every_cluster():
    pairs = cl.Constraints(must_link=[(0, 1), (2, 3)])
    labels = cl.COPKMeans(2, random_state=0).fit([[-1], [1], [-2], [2]], constraints=pairs).labels_
    assert labels[0] == labels[1] != labels[2] == labels[3]


@pytest.mark.parametrize("settings", [{}, {"max_cluster_size": 55}])
def test_every_step_is_legal_and_no_worse_than_the_last(settings):
    data = cl.datasets.load("iris")
    pairs = cl.Constraints.sample(data.y, 150, random_state=1)
    steps = list(cl.COPKMeans(4, random_state=0, **settings).steps(data.X, constraints=pairs))[1:]
    assert all(pairs.violations(step.labels) == 0 for step in steps)
    assert (np.diff([step.objective for step in steps]) <= 1e-9).all()
    assert steps[-1].objective == pytest.approx(sse(data.X, steps[-1].labels))


@pytest.mark.parametrize("name, percent", [("iris", 5), ("wine", 20), ("n500-k20", 20), ("n500-k50", 10)])
def test_reaches_the_inertia_published_for_pccc(outside_data, name, percent):
    folder = outside_data / "pccc"
    row = pd.read_csv(folder / "instances.csv").set_index(["dataset", "percent"]).loc[name, percent]
    table = pd.read_csv(folder / f"{name}.constraints.csv.gz").query("percent == @percent")
    pairs = cl.Constraints.from_arrays(table[["i", "j"]], table.kind.str.lower().str[0] == "m")
    X = pd.read_csv(folder / f"{name}.csv").drop(columns="label")
    model = cl.COPKMeans(int(row.k), random_state=0).fit(X, constraints=pairs)
    assert pairs.violations(model.labels_) == 0
    assert model.inertia_ <= row.pccc_min_inertia + 0.05
