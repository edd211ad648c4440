import numpy as np
import pytest

import clusterlab as cl
from clusterlab.constrained.guided import model
from clusterlab.constrained.guided.strategies import STRATEGIES

IRIS = cl.datasets.load("iris")
each_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


def start(strategy="uncertainty", X=IRIS.X, n_clusters=3, **options):
    return cl.Interview(X, n_clusters, strategy=strategy, random_state=0, **options)


@each_strategy
def test_answers_are_true_and_none_follows_from_earlier_ones(strategy):
    pairs = start(strategy).simulate(IRIS.y, 12).constraints
    assert len(pairs) == 12 and pairs.violations(IRIS.y) == 0
    assert all(pairs[:n].relation(i, j) is None for n, (i, j, _) in enumerate(pairs))


@each_strategy
def test_undo_and_resume_lead_to_the_same_questions(strategy):
    interview = start(strategy).simulate(IRIS.y, 5)
    interview.answer(None)
    interview.simulate(IRIS.y, 4)
    answers, question, fitted = interview.answers, interview.question(), interview.model
    assert start(strategy, answers=answers[:7]).simulate(IRIS.y, 3).answers == answers
    interview.answer(False)
    assert interview.model is not fitted
    assert interview.undo() == (*question, False)
    assert interview.question() == question
    np.testing.assert_array_equal(interview.model.probabilities_, fitted.probabilities_)


@each_strategy
@pytest.mark.parametrize("reply", [True, False, None])
def test_questions_run_out(strategy, reply):
    interview = start(strategy, X=[[0], [1], [5], [6], [7]], n_clusters=2)
    assert interview.undo() is None
    for _ in range(4 if reply else 10):
        interview.answer(reply)
    assert interview.question() is None
    assert len({frozenset(answer[:2]) for answer in interview.answers}) == len(interview.answers)
    with pytest.raises(ValueError, match="Nothing is left"):
        interview.answer(True)


@each_strategy
def test_dont_know_adds_no_pair_and_moves_on(strategy):
    interview = start(strategy)
    for _ in range(6):
        interview.answer(None)
    assert not len(interview.constraints)
    assert len({i for i, _, _ in interview.answers}) == 6


def test_minmax_by_hand():
    X, y = np.array([[0.0], [1], [10], [14], [30], [32]]), np.array([0, 0, 1, 1, 2, 2])
    interview = start("minmax", X=X, answers=[(5, 0, False)]).simulate(y, 5)
    # 14 is farthest from 0 and 32, and opens the third neighbourhood. Then 10, 30 and 1 join their nearest.
    assert interview.answers[1:] == [(3, 0, False), (3, 5, False), (2, 3, True), (4, 5, True), (1, 0, True)]


def test_the_last_neighbourhood_is_inferred():
    interview = start("explore", X=[[0], [1], [2], [9]], n_clusters=2, answers=[(3, 0, False), (2, 0, False)])
    assert interview.question() == (1, 0)


def test_uncertainty_finds_the_flowers_on_the_border():
    assert cl.metrics.accuracy(IRIS.y, start().simulate(IRIS.y, 25).model.labels_) > 0.99


@each_strategy
def test_own_pairs_and_contradictions_on_sampled_data(strategy, monkeypatch):
    monkeypatch.setattr(model, "MAX_SURVEYED", 50)
    interview = start(strategy)
    for i, j, reply in [(0, 1, True), (1, 2, True), (0, 2, False), (3, 4, None)]:
        interview.answer(reply, (i, j))
    assert interview.constraints.contradiction() == [0, 1, 2]
    assert len(interview.simulate(IRIS.y, 3).answers) == 7
    assert len(interview.model.labels_) == 150


def test_bad_input_is_refused_and_changes_nothing():
    interview = start()
    for reply, pair, message in [
        ("no", None, "answer"),
        (True, (1, 1), "itself"),
        (None, (0, 150), "row 150"),
    ]:
        with pytest.raises(ValueError, match=message):
            interview.answer(reply, pair)
    assert interview.answers == []
    with pytest.raises(ValueError, match="strategy"):
        start("best")
    with pytest.raises(ValueError, match="row 150"):
        start(answers=[(0, 150, None)])
    with pytest.raises(ValueError, match="150 rows"):
        interview.simulate([0, 1], 1)
