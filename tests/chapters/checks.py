"""Shared by the tests of each chapter."""

import clusterlab as cl
from clusterlab.exercises import exercises_of


def assert_checks_reject(chapter, wrong_answers):
    """`wrong_answers` maps every exercise of the chapter to a function with a typical mistake."""
    assert wrong_answers.keys() == exercises_of(chapter).keys()
    for task, function in wrong_answers.items():
        verdict = cl.check(f"{chapter}.{task}", function)
        assert verdict.outcome == "failed" and "is wrong" in verdict.summary, (task, verdict)
