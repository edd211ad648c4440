import pickle
import tracemalloc
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

import clusterlab as cl


@pytest.mark.parametrize("seed", range(20))
def test_relations_are_those_that_every_obedient_labelling_shares(seed):
    pairs = cl.Constraints.sample([0, 0, 1, 1, 2], 4, wrong=0.25, random_state=seed)
    every = np.array(list(product(range(5), repeat=5)))
    obedient = every[np.all([(every[:, i] == every[:, j]) == must for i, j, must in pairs], axis=0)]
    assert (pairs.contradiction() is None) == bool(len(obedient))
    for i, j in combinations(range(5), 2) if len(obedient) else ():
        together = obedient[:, i] == obedient[:, j]
        assert pairs.relation(i, j) is (True if together.all() else None if together.any() else False)


def test_a_contradiction_names_its_chain():
    pairs = cl.Constraints(must_link=[(0, 1), (2, 1), (5, 6)], cannot_link=[(0, 5), (2, 0)])
    with pytest.raises(cl.ContradictionError, match="0-1-2") as caught:
        pairs.check_consistent()
    assert pickle.loads(pickle.dumps(caught.value)).chain == [0, 1, 2]


def test_cannot_links_are_kept_between_groups():
    pairs = cl.Constraints(must_link=[(0, 1), (2, 3)], cannot_link=[(0, 2), (1, 3), (4, 3)])
    assert pairs.groups(6).tolist() == [0, 0, 1, 1, 2, 3]
    assert pairs.separated_groups().tolist() == [[0, 1], [1, 2]]


def test_noise_shares_a_cluster_with_nobody():
    pairs = cl.Constraints(must_link=[(0, 1), (2, 3)], cannot_link=[(0, 4), (2, 5)])
    assert pairs.broken([-1, -1, 0, 0, -1, 0]).tolist() == [True, False, False, True]


def test_a_repeated_pair_counts_once():
    assert list(cl.Constraints([(1, 0), (0, 1)], [(0, 1)])) == [(0, 1, True), (0, 1, False)]


@pytest.mark.parametrize(
    "bad", [[(0, 0)], [(-1, 2)], [(0.5, 2)], [(0, np.nan)], [0, 1], [(0, 1, 2)], "ab", 3]
)
def test_bad_pairs(bad):
    with pytest.raises(ValueError, match="air"):
        cl.Constraints(must_link=bad)


def test_a_pair_beyond_the_data():
    with pytest.raises(ValueError, match="row 7"):
        cl.Constraints([(0, 7)]).violations([0, 0, 1])


def test_sampling_is_uniform_and_skips_noise():
    y = ["b", "a", "b", "c", "a"]
    assert sorted(cl.Constraints.sample(y, 10)) == [
        (i, j, y[i] == y[j]) for i, j in combinations(range(5), 2)
    ]
    firsts = Counter(
        next(iter(cl.Constraints.sample([0, 1, -1, 0, 1], 3, random_state=s))) for s in range(1200)
    )
    assert len(firsts) == 6 and all(160 < count < 240 for count in firsts.values())
    with pytest.raises(ValueError, match="only 10"):
        cl.Constraints.sample(y, 11)


def test_every_prefix_of_a_balanced_sample_is_balanced():
    y = cl.datasets.load("digits").y
    pairs = cl.Constraints.sample(y, 200, balanced=True, random_state=0)
    assert pairs.violations(y) == 0
    assert [int(pairs[:count].must.sum()) for count in (2, 30, 200)] == [1, 15, 100]
    assert cl.Constraints.sample(y, 200, wrong=0.1, random_state=0).violations(y) == 20


def test_a_million_pairs_are_never_expanded():
    y = np.arange(100_000) % 2
    tracemalloc.start()
    pairs = cl.Constraints.sample(y, 1_000_000, random_state=0)
    assert len(pairs) == 1_000_000 and pairs.contradiction() is None and len(pairs.separated_groups()) < 1000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300e6
