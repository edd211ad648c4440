import numpy as np
import pytest

import clusterlab as cl
from clusterlab.exercises.checking import GRADING


def unsolved(X, centers):
    raise NotImplementedError


def test_unsolved_says_so_in_class_and_fails_under_grading(monkeypatch):
    assert cl.check("02.assign", unsolved).outcome == "unsolved"
    monkeypatch.setenv(GRADING, "1")
    with pytest.raises(AssertionError, match="not written yet"):
        cl.check("02.assign", unsolved)


def test_a_failure_shows_a_small_input_the_expected_value_and_a_hint():
    text = repr(cl.check("02.assign", lambda X, centers: np.zeros(len(X))))
    assert all(part in text for part in ["X:", "expected:", "[1 1 1]", "you returned:", "Hint:"])


def test_an_answer_of_the_wrong_form_is_told_so():
    verdict = cl.check("08.potentials", lambda X, radius: np.ones((len(X), len(X))))
    assert "(3, 3)" in verdict.hint and "(3,)" in verdict.hint
    assert "return" in cl.check("08.potentials", lambda X, radius: None).hint
    assert "(7, 7)" in cl.check("10.implied_pairs", lambda seeds: (np.int64(7), np.int64(7))).details


@pytest.mark.parametrize("name", ["99.assign", "02.nothing", "assign", "", "../02.assign"])
def test_an_unknown_exercise_is_refused(name):
    with pytest.raises(ValueError, match="no exercise"):
        cl.check(name, print)


def test_a_crash_is_explained_and_stays_text():
    def crashes(X, centers):
        raise KeyError("<img src=x>")

    page = cl.check("02.assign", crashes)._repr_html_()
    assert "KeyError" in page and "<img" not in page


def test_label_numbers_do_not_matter():
    assert cl.check("02.kmeans", lambda X, centers: 9 - cl.KMeans(len(centers), init=centers).fit_predict(X))


def test_grading_uses_fresh_inputs(monkeypatch):
    totals = []

    def records(X, labels):
        totals.append(X.sum())
        return cl.metrics.sse(X, labels)

    monkeypatch.setenv(GRADING, "1")
    assert cl.check("02.sse", records) and cl.check("02.sse", records)
    assert totals[len(totals) // 2 - 1] != totals[-1]


def test_source_shows_the_real_code():
    assert "def nmi(" in cl.source(cl.metrics.nmi).data
